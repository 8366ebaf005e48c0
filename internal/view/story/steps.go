package story

import (
	"cmp"
	"slices"

	"glasslink/internal/lang"
	"glasslink/linker/record"
)

var (
	msgCommandLine   = lang.M("the link itself", "链接本身")
	msgRequire       = lang.M("%s is wanted from the start, as the entry point or by a flag, so it goes into U.", "%s 从一开始就是需要的（作为入口点或由选项指定），所以把它放入 U。")
	msgAddObject     = lang.M("%s is an object file, so it joins E, needed or not.", "%s 是目标文件，所以不论是否需要都加入 E。")
	msgAddConverted  = lang.M("%s %s joins E.", "%s%s 加入 E。")
	msgFromBinary    = lang.M("Because of -b binary, %s is not read as an object. The linker makes one whose .data is its %d bytes, with symbols for their start, end and size.", "由于 -b binary，%s 不被当作目标文件读取。链接器生成一个目标文件，其 .data 就是它的 %d 个字节，并带有表示起点、终点和大小的符号。")
	msgFromSymbols   = lang.M("Because of --just-symbols, only the addresses of the global symbols of %s are taken. The linker makes an object that has those and no bytes.", "由于 --just-symbols，只取 %s 中全局符号的地址。链接器生成一个只有这些符号、没有任何字节的目标文件。")
	msgSearch        = lang.M("%s is an archive, so its index is searched for the names in U.", "%s 是存档文件，所以在它的索引中查找 U 里的名字。")
	msgSearchAgain   = lang.M("U has changed, so %s is searched again (round %d).", "U 发生了变化，所以再次搜索 %s（第 %d 轮）。")
	msgPull          = lang.M("%s joins E: it defines %s, which %s needs.", "%s 加入 E：它定义了 %s，而 %s 需要这个符号。")
	msgPullCommon    = lang.M("%s joins E: it has a real definition of %s, for which %s had only a COMMON.", "%s 加入 E：它有 %s 的真正定义，而 %s 只有一个 COMMON。")
	msgPullWhole     = lang.M("%s joins E because of --whole-archive.", "由于 --whole-archive，%s 加入 E。")
	msgLeave         = lang.M("Nothing more in %s is needed at this point, so the linker moves on without the rest of it.", "此刻 %s 中没有别的成员被需要，链接器丢下其余成员继续向后。")
	msgRepeatGroup   = lang.M("U grew inside the group, so the group's archives are searched again.", "U 在这一组内增加了，所以再次搜索组内的存档文件。")
	msgAddShared     = lang.M("%s is a shared library: its definitions count, but none of its code is copied.", "%s 是共享库：它的定义有效，但它的代码不会被复制。")
	msgAddSharedFor  = lang.M("%s is a shared library, kept because it defines %s. None of its code is copied.", "%s 是共享库，因为定义了 %s 而被保留。它的代码不会被复制。")
	msgDropShared    = lang.M("%s defines nothing that is needed at this point, so --as-needed drops it.", "此刻 %s 没有定义任何需要的符号，所以 --as-needed 丢弃了它。")
	msgAddIndirect   = lang.M("%s is read only because %s needs it.", "读取 %s 只是因为 %s 依赖它。")
	msgReadScript    = lang.M("%s is a linker script: a text file that names other inputs.", "%s 是链接脚本：一个列出其他输入的文本文件。")
	msgReadOwnScript = lang.M("%s is a linker script. Any inputs that it names are read now, and any addresses that it gives are worked out after the scan.", "%s 是链接脚本。它列出的输入（如果有）现在就读取；它指定的地址要到扫描之后才计算。")
	msgAssigned      = lang.M("A linker script or --defsym assigns to %s, so it is in D. Its value is worked out after the scan.", "链接脚本或 --defsym 给 %s 赋值，所以它在 D 中。它的值要到扫描之后才计算。")
	msgProvides      = lang.M("The linker notes any names that the script uses, and defines any that it or the script provides.", "链接器记下脚本用到的名字，并定义由它自己或脚本提供的名字（如果有）。")
	msgDefines       = lang.M("The linker defines the names that are its own to give, such as _end.", "链接器定义由它自己提供的名字，例如 _end。")

	// SetE, SetU and SetD are what the textbook's three sets hold.
	SetE = lang.M("files that go into the output", "将被合并到输出中的文件")
	SetU = lang.M("names used but not yet defined", "已引用但尚未定义的符号")
	SetD = lang.M("names defined so far", "到目前为止已定义的符号")
	// Folded stands for the members of a set that are not the student's.
	Folded = lang.M("%d of start-up code and libraries", "启动代码和库的 %d 个")
)

// requester is who asked for a member: a file, or the command line.
func requester(id record.FileID) any {
	if id == record.None {
		return msgCommandLine
	}
	return id
}

// Step says what one move of the scan did.
func (s *Story) Step(index int) Phrase {
	switch step := &s.Steps[index]; step.Action {
	case record.Require:
		return Say(msgRequire, step.Symbol)
	case record.AddObject:
		if s.File(step.File).Conversion != "" {
			return Say(msgAddConverted, s.Conversion(step.File), step.File)
		}
		return Say(msgAddObject, step.File)
	case record.SearchArchive:
		if step.Round > 1 {
			return Say(msgSearchAgain, step.File, step.Round)
		}
		return Say(msgSearch, step.File)
	case record.PullMember:
		return Say(msgPull, step.File, step.Symbol, requester(step.By))
	case record.PullForCommon:
		return Say(msgPullCommon, step.File, step.Symbol, requester(step.By))
	case record.PullWhole:
		return Say(msgPullWhole, step.File)
	case record.LeaveArchive:
		return Say(msgLeave, step.File)
	case record.RepeatGroup:
		return Say(msgRepeatGroup)
	case record.AddShared:
		if step.Symbol != record.None {
			return Say(msgAddSharedFor, step.File, step.Symbol)
		}
		return Say(msgAddShared, step.File)
	case record.DropShared:
		return Say(msgDropShared, step.File)
	case record.AddIndirect:
		return Say(msgAddIndirect, step.File, requester(step.By))
	case record.ReadScript:
		if s.RankOf(step.File) == Own {
			return Say(msgReadOwnScript, step.File)
		}
		return Say(msgReadScript, step.File)
	case record.LinkerDefines:
		return s.defining(step)
	}
	return Phrase{}
}

// Conversion says how the linker made an object of a file of another kind. It is empty for any other input.
func (s *Story) Conversion(id record.FileID) Phrase {
	switch f := s.File(id); f.Conversion {
	case record.FromBinary:
		return Say(msgFromBinary, Code(f.Path), len(f.Original))
	case record.FromSymbols:
		return Say(msgFromSymbols, Code(f.Path))
	}
	return Phrase{}
}

// defining tells of a step in which no file was read. Only a script defines _end, and not every script does.
func (s *Story) defining(step *record.Step) Phrase {
	isDefaultEnd := func(c record.Change) bool {
		return c.To == record.Strong && s.Symbols[c.Symbol].Name == "_end" && !s.IsAssignedByUser(c.Symbol)
	}
	switch {
	case step.Symbol != record.None:
		return Say(msgAssigned, step.Symbol)
	case slices.ContainsFunc(step.Changes, isDefaultEnd):
		return Say(msgDefines)
	}
	return Say(msgProvides)
}

// Joins reports whether a step puts its file into E.
func Joins(step *record.Step) bool {
	return step.Action == record.AddObject || step.Action == record.PullMember ||
		step.Action == record.PullForCommon || step.Action == record.PullWhole
}

// IsRoutine reports whether a step is internal to a system library: one of its members pulling in another,
// or another round of its search.
func (s *Story) IsRoutine(step *record.Step) bool {
	if step.File == record.None || s.RankOf(step.File) == Own {
		return false
	}
	return Joins(step) && step.Action != record.AddObject && s.RankOf(step.By) != Own || step.Round > 1 && step.Action == record.SearchArchive
}

// Turn is the steps, From up to To, that one word of the command line caused.
type Turn struct {
	Word     string
	File     record.FileID // the first that it met, or None
	From, To int
}

// Turns divides the scan's steps by the word of the command line that caused them. A word in a group may
// have several turns.
func (s *Story) Turns() []Turn {
	var turns []Turn
	for i, step := range s.Steps {
		if i > 0 && step.Arg == s.Steps[i-1].Arg && (step.Arg != record.None || step.Action == s.Steps[i-1].Action) {
			turns[len(turns)-1].To++
			continue
		}
		turn := Turn{File: step.File, From: i, To: i + 1}
		switch {
		case step.Action == record.Require:
			turn.Word = s.Text(step.Symbol)
		case step.Action == record.RepeatGroup:
			turn.Word = "↻"
		case step.File == record.None:
			turn.Word = s.S(msgTheLinker)
		case step.Arg == record.None || len(s.Record.Args[step.Arg]) <= len("-l"):
			turn.Word = s.Short(s.File(step.File).Path)
		default:
			turn.Word = s.Short(s.Record.Args[step.Arg])
		}
		turns = append(turns, turn)
	}
	return turns
}

// Sets is E, U and D at one moment of the scan.
type Sets struct {
	E    []record.FileID
	U, D []record.SymbolID
	// States is the state of each symbol then.
	States []record.State
}

// IsUndefined reports whether a state belongs to the set U.
func IsUndefined(state record.State) bool {
	return state == record.Undefined || state == record.WeakUndefined
}

// SetsAfter replays the first count steps. Each set lists the student's own first, in order of arrival.
func (s *Story) SetsAfter(count int) Sets {
	sets := Sets{States: make([]record.State, len(s.Symbols))}
	var seen []record.SymbolID
	for i := range s.Steps[:count] {
		step := &s.Steps[i]
		if Joins(step) {
			sets.E = append(sets.E, step.File)
		}
		for _, change := range step.Changes {
			if sets.States[change.Symbol] == record.Unseen {
				seen = append(seen, change.Symbol)
			}
			sets.States[change.Symbol] = change.To
		}
	}
	for _, id := range s.OwnFirst(seen) {
		if IsUndefined(sets.States[id]) {
			sets.U = append(sets.U, id)
		} else if sets.States[id] != record.Unseen {
			sets.D = append(sets.D, id)
		}
	}
	slices.SortStableFunc(sets.E, func(a, b record.FileID) int { return cmp.Compare(s.RankOf(a), s.RankOf(b)) })
	return sets
}

// OwnFirst orders symbols by rank, and otherwise as they were.
func (s *Story) OwnFirst(symbols []record.SymbolID) []record.SymbolID {
	var byRank [Linker + 1][]record.SymbolID
	for _, id := range symbols {
		rank := s.SymbolRank(id)
		byRank[rank] = append(byRank[rank], id)
	}
	return slices.Concat(byRank[:]...)
}

// Global finds the global symbol of a name, or gives None.
func (s *Story) Global(name string) record.SymbolID {
	return record.SymbolID(slices.IndexFunc(s.Symbols, func(symbol record.Symbol) bool { return !symbol.Local && symbol.Name == name }))
}

// Globals is every global symbol, the student's first.
func (s *Story) Globals() []record.SymbolID {
	var globals []record.SymbolID
	for i := range s.Symbols {
		if !s.Symbols[i].Local && s.Symbols[i].State != record.Unseen {
			globals = append(globals, record.SymbolID(i))
		}
	}
	return s.OwnFirst(globals)
}

// Why is the steps that brought a file into the link: its own, then that of the file that
// needed it, and so on back to the command line.
func (s *Story) Why(id record.FileID) []int {
	var chain []int
	for id != record.None && s.File(id).Step != record.None {
		index := s.File(id).Step
		if len(chain) > 0 && index >= chain[len(chain)-1] {
			break
		}
		chain = append(chain, index)
		id = s.Steps[index].By
		if id == record.None && s.File(s.Steps[index].File).Kind != record.MemberFile {
			id = s.File(s.Steps[index].File).Parent
		}
	}
	return chain
}
