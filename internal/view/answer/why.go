package answer

import (
	"slices"

	"glasslink/internal/ask"
	"glasslink/internal/lang"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

var (
	msgFailedLink = lang.M("This link failed, so it has no output. This is what it had decided by then.", "这次链接失败了，没有输出文件。以下是它在失败之前做出的决定。")
	msgStopped    = lang.M("This link stopped among its inputs, so only the files that it had read by then are known.",
		"这次链接在读取输入的过程中就停止了，所以只知道它此前读过的文件。")
	msgInferred = lang.M("This JSON is from an earlier glasslink. It lacks source lines and some names, roots and references, so it cannot tell what would go. Link again for a full answer.",
		"这份 JSON 来自较早的 glasslink，其中没有源代码行号，也缺少一部分名字、根和引用，所以无法得知可以减少多少字节。重新链接可以得到完整的答案。")
	msgNothingNamed = lang.M("No symbol, section, member or library of this link is called %s, or has that in its name.",
		"这次链接中没有任何符号、节、成员或库叫作 %s，名字中也都不含它。")
	msgUnseen = lang.M("The linker never sees a macro, a function that was inlined everywhere, or a static one that the compiler dropped. Nor does it see the local names of a member that it did not pull, or the unused names of a library that --as-needed dropped.",
		"宏、处处都被内联的函数，以及被编译器删掉的 static 函数，链接器都看不到。没有取出的成员中的局部名字，以及被 --as-needed 略去的库中没人用到的名字，它也看不到。")
	msgOnlyPart    = lang.M("Nothing is called exactly %s. This is the nearest.", "没有恰好叫作 %s 的对象。下面是最接近的一个。")
	msgAlsoMatches = lang.M("These also match:", "以下这些也匹配：")
)

// Caveats say what limits every answer about the link.
func (t Teller) Caveats() (blocks []Block) {
	if t.Reached == record.Scanning {
		blocks = append(blocks, Paragraph(Say(msgStopped)))
	} else if t.Reached != record.Completed {
		blocks = append(blocks, Paragraph(Say(msgFailedLink)))
	}
	if t.Inferred {
		blocks = append(blocks, Paragraph(Say(msgInferred)))
	}
	return blocks
}

// NotFound says that a name means nothing in the link.
func NotFound(name string) Block { return Paragraph(Say(msgNothingNamed, Code(name)), Say(msgUnseen)) }

// Nearest says that the answer which follows is for another name than was asked about.
func Nearest(name string) Block { return Paragraph(Say(msgOnlyPart, Code(name))) }

// WhyNamed answers for the first of the things that Find gave for a name. It lists the others, unless All is set:
// the caller then asks Why of each in turn, since there may be too many to hold.
func (t Teller) WhyNamed(name string, found []ask.Thing, isWhole bool) []Block {
	blocks := t.Caveats()
	if len(found) == 0 {
		return append(blocks, NotFound(name))
	}
	if !isWhole {
		blocks = append(blocks, Nearest(name))
	}
	blocks = append(blocks, t.Why(t.Link.Why(found[0]))...)
	if t.All {
		return blocks
	}
	const mostOthers = 3
	others := make([][]any, len(found)-1)
	for i := range min(len(others), mostOthers) {
		others[i] = t.Glance(found[i+1])
	}
	if len(others) > 0 {
		blocks = append(blocks, Block{Sentences: []Phrase{Say(msgAlsoMatches)}, Rows: t.FirstRows(others, mostOthers)})
	}
	return blocks
}

// Glance is a row with a thing, its file, and its size or why it has none.
func (t Teller) Glance(thing ask.Thing) []any {
	w := t.Link.Glance(thing)
	row := []any{t.Named(thing), t.whose(thing), verdictWords[w.Verdict]}
	if w.Verdict == ask.Present {
		row[2] = Bytes(w.Size)
	}
	return row
}

// whose is a thing's file, or nil if it is one or has none.
func (t Teller) whose(thing ask.Thing) any {
	if thing.Kind == ask.File || t.FileOf(thing) == graph.None {
		return nil
	}
	return t.File(t.FileOf(thing))
}

// Why answers for one thing.
func (t Teller) Why(w ask.Why) []Block {
	blocks := []Block{Paragraph(append(t.verdict(w), t.rivals(w)...)...)}
	// The tables share one screen.
	room := max(4, 14/max(1, count(w.Chain != nil)+count(w.Pulls != nil)+count(w.RootPulls != nil)))
	switch {
	case w.Kind == ask.Output:
	case w.Chain != nil:
		blocks = append(blocks, t.Chain(w.Thing, w.Chain, room))
	case w.Verdict == ask.Present && t.Reached != record.Scanning || w.Verdict == ask.Collected:
		blocks = append(blocks, t.unreached(w))
	case w.Verdict == ask.Undefined && w.Referrers != nil && !t.Inferred:
		blocks = append(blocks, t.deadUsers(w))
	}
	if w.Chain != nil && w.RootPulls != nil {
		blocks = append(blocks, t.Pulls(Say(msgRootPulled, t.Named(w.Chain.Root)), w.RootPulls, room))
	}
	if w.Pulls != nil {
		blocks = append(blocks, t.Pulls(t.pullsHeading(w), w.Pulls, room))
	}
	if w.Misses != nil || w.Verdict == ask.NotPulled && len(w.Users) == 0 && !t.Inferred { // that lacks the names that only shared libraries use
		blocks = append(blocks, t.misses(w))
	}
	if w.Loss != nil && w.Loss.Bytes != (graph.Bytes{}) {
		blocks = append(blocks, Paragraph(t.Loss(*w.Loss)...))
	}
	return blocks
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}

var (
	msgNoChain      = lang.M("No chain of references leads to it from the entry point or any other root.", "从入口点或其他任何根出发，都没有引用链能到达它。")
	msgNoKnownChain = lang.M("This JSON holds no chain of references to it, though the link may have had one.", "这份 JSON 中没有到达它的引用链，不过链接时可能存在这样的引用链。")
	msgStaysAnyway  = lang.M("It stays because its file is in the link.", "它之所以保留，是因为它所在的文件参与了链接。")
	msgWouldDrop    = lang.M("--gc-sections would drop it.", "加上 --gc-sections 就会丢弃它。")
	msgFileUnneeded = lang.M("--gc-sections would drop all of its code and data.", "加上 --gc-sections 就会丢弃它的全部代码和数据。")
	msgNotLoaded    = lang.M("It is not loaded, and only describes the program. It stays because its file is in the link.",
		"它不会被加载，只是对程序的描述。它之所以保留，是因为它所在的文件参与了链接。")
	msgNoReferrer = lang.M("Nothing refers to it.", "没有任何地方引用它。")
	msgNoOutsider = lang.M("Nothing outside its section refers to it.", "它所在的节之外没有任何地方引用它。")
	msgReferrers  = lang.M("These refer to it, but no chain leads to them either:", "以下这些引用了它，但同样没有引用链能到达它们：")
	msgNeighbours = lang.M("No relocation names it. These refer to some place in its section, but no chain leads to them either:",
		"没有重定位条目指名引用它。以下这些引用了它所在节中的某个位置，但同样没有引用链能到达它们：")
	msgDeadUsers      = lang.M("These refer to it, though no chain of references leads to them:", "以下这些引用了它，不过没有引用链能到达它们：")
	msgCollectedUsers = lang.M("These refer to it, but --gc-sections collected them:", "以下这些引用了它，但它们已被 --gc-sections 回收：")
)

// unreached is for something in the link that no chain leads to.
func (t Teller) unreached(w ask.Why) Block {
	section := t.SectionOf(w.Thing)
	switch {
	case section != graph.None && !t.IsLoaded(section) && w.Verdict == ask.Present:
		return Paragraph(Say(msgNotLoaded))
	case w.Kind == ask.Symbol && section == graph.None && w.Verdict == ask.Present, w.Kind == ask.File && !t.HasContent(graph.FileID(w.ID)):
		return Block{}
	}
	if t.Inferred && w.Verdict == ask.Present {
		return Paragraph(Say(msgNoKnownChain))
	}
	b := Paragraph(Say(msgNoChain))
	if w.Verdict == ask.Present && !t.Collected && w.Kind != ask.File {
		b.Sentences = append(b.Sentences, Say(msgStaysAnyway))
	}
	// --gc-sections does nothing to a flat binary, and ld -r has no roots until it is given some.
	if w.Verdict == ask.Present && !t.Collected && !t.Flat && t.Kind != record.Relocatable {
		b.Sentences = append(b.Sentences, Say(map[bool]lang.Message{true: msgFileUnneeded, false: msgWouldDrop}[w.Kind == ask.File]))
	}
	switch {
	case w.Kind == ask.File:
	case w.Referrers != nil && w.Kind == ask.Symbol && w.Referrers[0].To.Kind == ask.Section:
		b.Sentences = append(b.Sentences, Say(msgNeighbours))
	case w.Referrers != nil:
		b.Sentences = append(b.Sentences, Say(msgReferrers))
	case t.Inferred:
	case section != graph.None && t.SoleSymbol(section).Kind != ask.Symbol:
		b.Sentences = append(b.Sentences, Say(msgNoOutsider)) // within a section, the assembler needs no relocation
	default:
		b.Sentences = append(b.Sentences, Say(msgNoReferrer))
	}
	b.Rows = t.referrerRows(w.Referrers)
	return b
}

// deadUsers is for an undefined name that no chain leads to.
func (t Teller) deadUsers(w ask.Why) Block {
	heading := msgDeadUsers
	if t.Collected {
		heading = msgCollectedUsers
	}
	return Block{Sentences: []Phrase{Say(heading)}, Rows: t.referrerRows(w.Referrers)}
}

func (t Teller) referrerRows(referrers []ask.Reference) (rows [][]any) {
	for _, r := range referrers {
		rows = append(rows, []any{t.Named(r.From), t.whose(r.From), r.Line})
	}
	return t.FirstRows(rows, 4)
}

var (
	msgNeverWanted  = lang.M("A member is pulled only for a name that is undefined when its archive is searched. No file in the link uses %s.", "只有在搜索静态库时某个名字仍未定义，才会为它取出成员。参与链接的文件都没有用到%s。")
	msgThisName     = lang.M("this name", "这个名字")
	msgAnyOfItsName = lang.M("any name that it defines", "它定义的任何名字")
	msgWhyMissed    = lang.M("A member is pulled only for a name that is undefined when its archive is searched.", "只有在搜索静态库时某个名字仍未定义，才会为它取出成员。")
	msgWhyDropped   = lang.M("Under --as-needed, a library is kept only for a name that is undefined when the scan reaches it.", "在 --as-needed 之下，只有扫描到一个库时某个名字仍未定义，才会为它保留这个库。")
	missWords       = map[ask.Cause]lang.Message{
		ask.TooLate:        lang.M("%s uses %s, but comes after %s was searched", "%s 用到了 %s，但它出现时 %s 已经搜索完了"),
		ask.AlreadyDefined: lang.M("%s had already defined %s when %s was searched", "%s 已经定义了 %s，之后才搜索 %s"),
		ask.OnlyWeak:       lang.M("%s refers to %s only weakly, which pulls nothing from %s", "%s 对 %s 只有弱引用，弱引用不会从 %s 中取出成员"),
	}
)

func (t Teller) misses(w ask.Why) Block {
	switch {
	case len(w.Misses) == 0 && w.Kind == ask.Symbol:
		return Paragraph(Say(msgNeverWanted, msgThisName))
	case len(w.Misses) == 0:
		return Paragraph(Say(msgNeverWanted, msgAnyOfItsName))
	}
	b := Paragraph(Say(msgWhyMissed))
	if t.Files[w.Misses[0].Member].Kind == record.SharedFile {
		b = Paragraph(Say(msgWhyDropped))
	}
	for _, m := range w.Misses {
		b.Rows = append(b.Rows, []any{Say(missWords[m.Cause], t.File(m.Other), t.symbol(m.Symbol), t.File(t.LibraryOf(m.Member)))})
	}
	b.Rows = t.FirstRows(b.Rows, 6)
	return b
}

var (
	msgOneRival     = lang.M("%s also has a definition, which is not used.", "%s 中也有一个定义，但没有被采用。")
	msgManyRivals   = lang.M("%s and %s also have definitions, which are not used.", "%s 和%s中也有定义，但都没有被采用。")
	msgOneRepeat    = lang.M("%s has a copy in a COMDAT group, which was dropped.", "%s 的 COMDAT 组中有一份副本，已被丢弃。")
	msgManyRepeats  = lang.M("%s and %s have copies in COMDAT groups, which were dropped.", "%s 和%s的 COMDAT 组中有副本，都已被丢弃。")
	msgOneOtherFile = lang.M("1 other file", "另外 1 个文件")
	msgOtherFiles   = lang.M("%s other files", "另外 %s 个文件")
)

func (t Teller) rivals(w ask.Why) (sentences []Phrase) {
	if w.Verdict == ask.NotPulled {
		return nil
	}
	tell := func(isRepeat bool, one, many lang.Message) {
		files := slices.DeleteFunc(slices.Clone(w.Rivals), func(m ask.Mention) bool { return (m.Role == graph.Repeats) != isRepeat })
		if len(files) > 0 {
			sentences = append(sentences, t.someFiles(files, one, many))
		}
	}
	tell(false, msgOneRival, msgManyRivals)
	tell(true, msgOneRepeat, msgManyRepeats)
	return sentences
}

// someFiles names the first of some files in one of two messages, and counts the others.
func (t Teller) someFiles(files []ask.Mention, one, many lang.Message) Phrase {
	switch len(files) {
	case 1:
		return Say(one, t.File(files[0].File))
	case 2:
		return Say(many, t.File(files[0].File), msgOneOtherFile)
	}
	return Say(many, t.File(files[0].File), Say(msgOtherFiles, len(files)-1))
}
