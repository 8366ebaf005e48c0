package answer

import (
	"glasslink/internal/ask"
	"glasslink/internal/lang"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// causeWords has, for each kind of cause, the words for what came and those for what went.
var causeWords = map[ask.ChangeKind][2]lang.Message{
	ask.ByReference:  {lang.M("%s now refers to %s", "%s 现在引用了 %s"), lang.M("%s no longer refers to %s", "%s 不再引用 %s")},
	ask.ByInput:      {lang.M("%s is a new input", "%s 是新增的输入文件"), lang.M("%s is no longer an input", "%s 不再是输入文件")},
	ask.ByRoot:       {lang.M("now a root: %s (%s)", "现在是根：%s（%s）"), lang.M("no longer a root: %s (%s)", "不再是根：%s（%s）")},
	ask.ByDefinition: {lang.M("%s now supplies %s", "%s 现在提供 %s"), lang.M("%s no longer supplies %s", "%s 不再提供 %s")},
	ask.ByContent:    {lang.M("%s has new sections", "%s 有了新的节"), lang.M("%s has lost sections", "%s 少了一些节")},
	ask.ByDebugging: {lang.M("objects have gained debug sections, or others that are not loaded", "目标文件多了调试信息或其他不加载的节"),
		lang.M("objects have lost debug sections, or others that are not loaded", "目标文件少了调试信息或其他不加载的节")},
	ask.ByCollecting: {lang.M("--gc-sections no longer collects unused sections", "不再用 --gc-sections 回收未用到的节"),
		lang.M("--gc-sections now collects unused sections", "现在用 --gc-sections 回收未用到的节")},
	ask.ByStripping: {lang.M("-s or -S no longer strips symbols or debug sections", "不再用 -s 或 -S 剥离符号表或调试信息"),
		lang.M("-s or -S now strips symbols or debug sections", "现在用 -s 或 -S 剥离符号表或调试信息")},
	ask.ByDiscarding: {lang.M("the script no longer discards some sections", "脚本不再丢弃某些节"), lang.M("the script now discards some sections", "脚本现在丢弃某些节")},
}

var (
	wholeWords  = [2]lang.Message{lang.M("--whole-archive takes more of %s", "--whole-archive 从 %s 中取出了更多成员"), lang.M("--whole-archive no longer takes some of %s", "--whole-archive 不再取出 %s 的某些成员")}
	weakWords   = [2]lang.Message{lang.M("%s now refers strongly to %s", "%s 对 %s 的引用由弱变强"), lang.M("%s now refers only weakly to %s", "%s 对 %s 的引用由强变弱")}
	neededWords = [2]lang.Message{lang.M("%s is now needed", "现在需要 %s"), lang.M("%s is no longer needed", "不再需要 %s")}

	msgCause       = lang.M("Cause", "原因")
	msgFiles       = lang.M("Files", "文件数")
	msgUnderKeep   = lang.M("under KEEP", "由 KEEP 保留")
	msgMoreRefs    = lang.M("%s (1 of %s such references)", "%s（这样的引用共 %s 个）")
	msgSharedCause = lang.M("%s *", "%s *")
	msgSharedNote  = lang.M("* Another cause leads to some of these bytes too. They are counted once.", "* 其中一部分字节也可以归于别的原因，这里只计算一次。")
	msgMoreCauses  = lang.M("%s more causes, which --all lists", "其余 %s 个原因，可用 --all 列出")
	msgRest        = lang.M("all else: sections that changed in size, the linker's tables, padding", "其余：大小有变化的节、链接器的各种表，以及填充")
)

// causes is a table that adds up to the whole change.
func (d Differ) causes() Block {
	const mostCauses = 5
	if len(d.Causes) == 0 {
		return Block{}
	}
	table := Block{Columns: []Column{{msgFile, true}, {msgMemory, true}, {msgFiles, true}, {msgCause, false}}}
	add := func(delta ask.Delta, files int64, words any) {
		row := []any{signed(delta.File), signed(delta.Memory), nil, words}
		if files != 0 {
			row[2] = signed(files)
		}
		table.Rows = append(table.Rows, row)
	}
	shown, isAnyShared := d.Causes, false
	if !d.All && len(shown) > mostCauses {
		shown = shown[:mostCauses-1]
	}
	for _, c := range shown {
		words := d.Cause(c)
		if c.Shared != (graph.Bytes{}) {
			words, isAnyShared = Say(msgSharedCause, words), true
		}
		add(c.Delta(), filesOf(c), words)
	}
	if others := d.Causes[len(shown):]; len(others) > 0 {
		sum, files := ask.Delta{}, int64(0)
		for _, c := range others {
			sum, files = sum.Plus(c.Delta()), files+filesOf(c)
		}
		add(sum, files, Say(msgMoreCauses, len(others)))
	}
	if d.Rest != (ask.Delta{}) {
		add(d.Rest, 0, msgRest)
	}
	if isAnyShared {
		table.Rows = append(table.Rows, []any{msgSharedNote})
	}
	return table
}

func filesOf(c ask.ChangeCause) int64 {
	if c.Trend == ask.Went {
		return -int64(len(c.Files))
	}
	return int64(len(c.Files))
}

// Cause words one.
func (d Differ) Cause(c ask.ChangeCause) Phrase {
	t, tense := d.tellerOf(c.Trend), count(c.Trend == ask.Went)
	words := causeWords[c.Kind][tense]
	var things any = t.Named(c.Thing)
	if c.Thing.Kind == ask.Section { // every constructor's is called .init_array
		things = t.Referrer(ask.Reference{From: c.Thing})
	}
	if c.Others > 0 {
		things = Say(msgAndOthers, things, c.Others)
	}
	switch c.Kind {
	case ask.ByReference:
		if c.WasWeak {
			words = weakWords[tense]
		}
		first := Say(words, t.Referrer(c.References[0]), t.Named(c.References[0].To))
		if len(c.References) > 1 {
			return Say(msgMoreRefs, first, len(c.References))
		}
		return first
	case ask.ByInput:
		switch t.Files[c.Thing.ID].Kind {
		case record.ArchiveFile:
			words = wholeWords[tense]
		case record.SharedFile:
			words = neededWords[tense]
		}
		return Say(words, things)
	case ask.ByContent:
		return Say(words, things)
	case ask.ByRoot:
		if c.Reason == graph.Kept { // the section's file has taken the room for more
			return Say(words, things, msgUnderKeep)
		}
		return Say(words, things, reasonWords[c.Reason])
	case ask.ByDefinition:
		return Say(words, t.File(c.Supplier), things)
	}
	return Say(words)
}
