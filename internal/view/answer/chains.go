package answer

import (
	"glasslink/internal/ask"
	"glasslink/internal/lang"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

var reasonWords = [...]lang.Message{
	graph.Entry:      lang.M("the entry point", "入口点"),
	graph.Asked:      lang.M("a name that -u or a script asks for", "-u 或脚本要求的名字"),
	graph.Exported:   lang.M("a name that the output exports", "输出文件导出的名字"),
	graph.InitOrFini: lang.M("the function of DT_INIT or DT_FINI", "DT_INIT 或 DT_FINI 的函数"),
	graph.Kept:       lang.M("a section that the script's KEEP holds", "被脚本的 KEEP 保留的节"),
	graph.Retained:   lang.M("a section marked SHF_GNU_RETAIN", "标有 SHF_GNU_RETAIN 的节"),
	graph.Note:       lang.M("a note section", "注记节"),
	graph.StartUp:    lang.M("a section that ld -r keeps for the final link", "ld -r 为最终链接保留的节"),
	graph.Binary:     lang.M("the contents of a file taken by -b binary", "由 -b binary 读入的文件内容"),
}

var kindWords = [...]lang.Message{
	graph.Unwinding:  lang.M("through .eh_frame", "经由 .eh_frame"),
	graph.LinkOrder:  lang.M("by SHF_LINK_ORDER", "由于 SHF_LINK_ORDER"),
	graph.Grouped:    lang.M("in the same group", "在同一个组中"),
	graph.Bounds:     lang.M("a section that the symbol bounds", "该符号标出了这个节的边界"),
	graph.Expression: lang.M("in the symbol's expression", "出现在该符号的表达式中"),
}

var (
	msgIsRoot        = lang.M("It is a root, which stays whether or not anything refers to it: %s.", "它是一个根，即使没有被引用也会保留：%s。")
	msgHasRoot       = lang.M("It holds a root, %s, which stays whether or not anything refers to it: %s.", "它含有一个根 %s，即使没有被引用也会保留：%s。")
	msgChainFrom     = lang.M("The shortest chain of references to it starts at %s:", "到达它的最短引用链从%s开始：")
	msgSomeChainFrom = lang.M("A chain of references to it starts at %s:", "有一条到达它的引用链从%s开始：")
	msgLibraryUses   = lang.M("The shared library %s uses %s.", "共享库 %s 用到了 %s。")
	msgCoarse        = lang.M("A section stays whole, so “=” below does not mean that one thing uses the other. Compile with -ffunction-sections -fdata-sections to see that.",
		"一个节总是整体保留，所以下面的“=”并不表示前者用到了后者。编译时加上 -ffunction-sections -fdata-sections 才能看出来。")
	msgSameSection   = lang.M("in the same section", "在同一个节中")
	msgUsedAt        = lang.M("used at %s", "在 %s 处被引用")
	msgRefersToArrow = lang.M("→ %s", "→ %s")
	msgBeside        = lang.M("= %s", "= %s")
	msgFirst         = lang.M("  %s", "  %s")
)

// Chain draws a chain to a thing in at most some rows. An arrow is a reference, and "=" a step within what stays or goes whole.
func (t Teller) Chain(to ask.Thing, c *ask.Chain, room int) Block {
	if len(c.References) == 0 && (t.AreAliases(c.Root, to) || to.Kind == ask.Section && t.SectionOf(c.Root) == t.SectionOf(to) && c.Reason >= graph.Kept) {
		return Paragraph(append([]Phrase{Say(msgIsRoot, reasonWords[c.Reason])}, t.libraryUser(c)...)...)
	}
	if len(c.References) == 0 && to.Kind == ask.File {
		return Paragraph(Say(msgHasRoot, t.Named(c.Root), reasonWords[c.Reason]))
	}
	var rows [][]any
	arrived, isCoarse := c.Root, false
	add := func(mark lang.Message, thing ask.Thing, note any) {
		rows, arrived = append(rows, []any{Say(mark, t.Named(thing)), t.whose(thing), note}), thing
	}
	stepTo := func(thing ask.Thing) {
		switch {
		case t.AreAliases(thing, arrived), thing.Kind == ask.File:
		case t.SectionOf(thing) != t.SectionOf(arrived):
			add(msgBeside, thing, kindWords[graph.Grouped])
		case thing.Kind == ask.Symbol:
			add(msgBeside, thing, msgSameSection)
			isCoarse = isCoarse || t.IsOwn(t.FileOf(thing))
		}
	}
	add(msgFirst, c.Root, nil)
	for _, r := range c.References {
		stepTo(r.From)
		var note any
		if r.Kind != graph.Relocation {
			note = kindWords[r.Kind]
		} else if r.Line.Number != 0 {
			note = Say(msgUsedAt, r.Line)
		}
		add(msgRefersToArrow, r.To, note)
	}
	stepTo(to)
	heading := msgChainFrom
	if t.Inferred {
		heading = msgSomeChainFrom
	}
	sentences := t.libraryUser(c)
	if isCoarse {
		sentences = append(sentences, Say(msgCoarse))
	}
	return Block{Sentences: append(sentences, Say(heading, reasonWords[c.Reason])), Rows: t.outerRows(rows, room)}
}

// libraryUser names a shared library that uses an exported root, which is reason enough to export it.
func (t Teller) libraryUser(c *ask.Chain) []Phrase {
	if c.Reason != graph.Exported || c.Root.Kind != ask.Symbol {
		return nil
	}
	for _, m := range t.Mentions(graph.SymbolID(c.Root.ID), graph.Uses, graph.UsesWeakly) {
		if t.Files[m.File].Kind == record.SharedFile {
			return []Phrase{Say(msgLibraryUses, t.File(m.File), t.Named(c.Root))}
		}
	}
	return nil
}

var (
	msgPulled      = lang.M("The scan pulled it from its archive for an undefined name:", "扫描时，它因为一个未定义的名字而从静态库中被取出：")
	msgItsPulled   = lang.M("The scan pulled its member for an undefined name:", "扫描时，它所在的成员因为一个未定义的名字而被取出：")
	msgFirstPulled = lang.M("The scan pulled the first of them for an undefined name:", "扫描时，其中第一个成员因为一个未定义的名字而被取出：")
	msgAsNeeded    = lang.M("Under --as-needed, the scan took the library for an undefined name:", "在 --as-needed 之下，扫描时因为一个未定义的名字而采用了这个库：")
	msgRootPulled  = lang.M("%s is a root only because the scan pulled its member:", "%s 之所以成为根，只是因为扫描时取出了它所在的成员：")

	msgOnCommandLine = lang.M("is on the command line", "出现在命令行上")
	msgInScript      = lang.M("is named by %s", "由 %s 指定")
	msgWhole         = lang.M("was taken by --whole-archive", "由 --whole-archive 取出")
	msgNeededBy      = lang.M("is needed by %s", "被 %s 依赖")
	msgFor           = lang.M("for %s", "为了 %s")
	msgForAsked      = lang.M("for %s, which -u, -e or a script asks for", "为了 %s，它是 -u、-e 或脚本要求的")
	msgForUsedBy     = lang.M("for %s, used by %s", "为了 %s，引用者是 %s")
	msgForUsedByDead = lang.M("for %s, used only by dead code: %s", "为了 %s，只有死代码引用它：%s")
)

func (t Teller) pullsHeading(w ask.Why) Phrase {
	switch last := w.Pulls[len(w.Pulls)-1].File; {
	case t.Files[last].Kind == record.SharedFile:
		return Say(msgAsNeeded)
	case w.Kind != ask.File:
		return Say(msgItsPulled)
	case graph.FileID(w.ID) != last:
		return Say(msgFirstPulled)
	}
	return Say(msgPulled)
}

// Entered says, as the end of a sentence about it, how a file that no name pulled came into the link.
func (t Teller) Entered(file graph.FileID) any {
	switch f := &t.Files[file]; {
	case f.Action == record.PullWhole:
		return msgWhole
	case t.IsIndirect(file):
		return Say(msgNeededBy, t.File(f.By))
	case f.Parent != graph.None && t.Files[f.Parent].Kind == record.ScriptFile:
		return Say(msgInScript, t.File(f.Parent))
	}
	return msgOnCommandLine
}

// Pulls draws how one file pulled the next, in at most some rows.
func (t Teller) Pulls(heading Phrase, pulls []ask.Pull, room int) Block {
	var rows [][]any
	if first := pulls[0].By; first != graph.None {
		rows = append(rows, []any{Say(msgFirst, t.File(first)), t.Entered(first)})
	}
	for _, p := range pulls {
		rows = append(rows, []any{Say(msgRefersToArrow, t.File(p.File)), t.PulledFor(p)})
	}
	return Block{Sentences: []Phrase{heading}, Rows: t.outerRows(rows, room)}
}

// PulledFor says for which name a file was pulled, and what uses that.
func (t Teller) PulledFor(p ask.Pull) Phrase {
	switch {
	case p.By == graph.None:
		return Say(msgForAsked, t.symbol(p.For))
	case p.From.Kind == "":
		return Say(msgFor, t.symbol(p.For))
	case p.IsFromDead:
		return Say(msgForUsedByDead, t.symbol(p.For), At(t.Named(p.From), p.Line))
	}
	return Say(msgForUsedBy, t.symbol(p.For), At(t.Named(p.From), p.Line))
}
