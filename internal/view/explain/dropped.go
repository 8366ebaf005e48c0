package explain

import (
	"cmp"
	"debug/elf"
	"slices"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// This file is the text's chapter on the sections that the linker dropped.

var (
	msgDroppedTitle = lang.M("Dropped", "丢弃的节")
	msgCollected    = lang.M("--gc-sections starts from roots, such as the entry point and what a script marks KEEP, and keeps all that their relocations lead to. It collected the rest:",
		"--gc-sections 从根（例如入口点和脚本中标记了 KEEP 的节）出发，保留沿着重定位条目能到达的一切。其余的都被回收：")
	msgDiscarded  = lang.M("The script dropped these, by /DISCARD/ or --orphan-handling=discard:", "脚本通过 /DISCARD/ 或 --orphan-handling=discard 丢弃了这些节：")
	msgDuplicates = lang.M("These were dropped because an earlier file had the same COMDAT group:", "这些节被丢弃，是因为前面的文件已有同一个 COMDAT 节组：")
	msgCommons    = lang.M("These COMMON variables of yours were given no space: %s", "你的这些 COMMON 变量没有分到空间：%s")
	msgEmptied    = lang.M("No code or data is left of these files of yours: %s", "你的这些文件没有留下任何代码或数据：%s")

	msgFunction     = lang.M("function %s", "函数 %s")
	msgVariable     = lang.M("variable %s", "变量 %s")
	msgMoreOwn      = lang.M("%s more of your code and data", "你的代码和数据的另外 %s")
	msgOwnUnloaded  = lang.M("%s of yours, such as debugging information, that would not be loaded", "你的 %s，本来就不会被加载，例如调试信息")
	msgOfLibrary    = lang.M("%s of %s", "%[2]s 的 %[1]s")
	msgOtherLibrary = lang.M("%s of other libraries and start-up code", "其他库和启动代码的 %s")
)

// A loss is the sections that met one fate. Empty ones are left out, as --print-gc-sections leaves them out.
type loss struct {
	tally
	own       []record.SectionID // the user's code and data, the largest first
	unloaded  tally              // the user's other sections
	libraries []library          // the largest first
}

// A tally counts sections, and the bytes that they have in the inputs.
type tally struct {
	sections int
	bytes    uint64
}

func (t *tally) add(sections int, bytes uint64) {
	t.sections += sections
	t.bytes += bytes
}

// A library is a system archive, or an object of start-up code.
type library struct {
	file record.FileID
	tally
}

// losses is what was dropped, by its cause.
type losses struct {
	collected, discarded, duplicates loss
	commons                          []record.SymbolID // the user's; a dropped COMMON never had a section
}

func lossesOf(s *story.Story) *losses {
	l := &losses{collected: lossOf(s, record.Unused), discarded: lossOf(s, record.Discarded), duplicates: lossOf(s, record.Duplicate)}
	for i := range s.Symbols {
		if id := record.SymbolID(i); s.Symbols[i].State == record.Common && s.IsDroppedSymbol(id) && s.SymbolRank(id) == story.Own {
			l.commons = append(l.commons, id)
		}
	}
	return l
}

func (l *losses) isEmpty() bool {
	return l.collected.sections+l.discarded.sections+l.duplicates.sections+len(l.commons) == 0
}

func lossOf(s *story.Story, fate record.Fate) (l loss) {
	indexes := map[record.FileID]int{} // in l.libraries
	for i := range s.Sections {
		section := &s.Sections[i]
		if section.Fate != fate || section.InputSize == 0 {
			continue
		}
		l.add(1, section.InputSize)
		switch file := section.File; {
		case s.RankOf(file) != story.Own:
			file = s.Container(file)
			if _, seen := indexes[file]; !seen {
				indexes[file] = len(l.libraries)
				l.libraries = append(l.libraries, library{file: file})
			}
			l.libraries[indexes[file]].add(1, section.InputSize)
		case story.IsLoaded(section.Flags):
			l.own = append(l.own, record.SectionID(i))
		default:
			l.unloaded.add(1, section.InputSize)
		}
	}
	slices.SortStableFunc(l.own, func(a, b record.SectionID) int { return cmp.Compare(s.Sections[b].InputSize, s.Sections[a].InputSize) })
	slices.SortStableFunc(l.libraries, func(a, b library) int { return cmp.Compare(b.bytes, a.bytes) })
	return l
}

func (t textWriter) dropped() {
	const mostOwn, mostOwnCopies = 40, 10
	t.loss(msgCollected, t.lost.collected, mostOwn)
	t.loss(msgDiscarded, t.lost.discarded, mostOwn)
	t.loss(msgDuplicates, t.lost.duplicates, mostOwnCopies)
	if len(t.lost.commons) > 0 {
		t.say(0, story.Say(msgCommons, some(t, each(t.lost.commons, func(id record.SymbolID) string { return t.sized(t.Text(id), t.Symbols[id].Size) }))))
	}
	if files := t.emptied(); len(files) > 0 {
		t.say(0, story.Say(msgEmptied, some(t, files)))
	}
}

// loss writes a table whose rows add up to the loss's bytes.
func (t textWriter) loss(heading lang.Message, l loss, mostOwn int) {
	const mostLibraries = 8
	if l.sections == 0 {
		return
	}
	row := func(part tally, label lang.Message, args ...any) {
		if part.sections > 0 {
			t.row(part.bytes, t.Text(story.Say(label, append([]any{t.count(part.sections, sectionNoun)}, args...)...)))
		}
	}
	const mostLines = 3
	for _, line := range display.Wrap(t.S(heading), screenColumns, mostLines) {
		t.line(0, line)
	}
	t.line(0, tableRow(t.S(msgBytesColumn), t.S(msgSectionColumn)))
	var moreOwn, moreLibraries tally
	for i, id := range l.own {
		if i < mostOwn {
			t.row(t.Sections[id].InputSize, t.Text(id)+t.contents(id))
		} else {
			moreOwn.add(1, t.Sections[id].InputSize)
		}
	}
	row(moreOwn, msgMoreOwn)
	row(l.unloaded, msgOwnUnloaded)
	for i, lib := range l.libraries {
		if i < mostLibraries {
			row(lib.tally, msgOfLibrary, lib.file)
		} else {
			moreLibraries.add(lib.sections, lib.bytes)
		}
	}
	row(moreLibraries, msgOtherLibrary)
	t.line(0, "")
}

// residents is the functions and variables that went with a section, the largest first. A name whose
// definition there had lost to another is not among them.
func (t textWriter) residents(id record.SectionID) []record.SymbolID {
	found := slices.DeleteFunc(slices.Clone(t.symbols[id]), func(id record.SymbolID) bool {
		return !slices.Contains([]elf.SymType{elf.STT_FUNC, elf.STT_GNU_IFUNC, elf.STT_OBJECT, elf.STT_TLS}, t.Symbols[id].Type)
	})
	slices.SortStableFunc(found, func(a, b record.SymbolID) int { return cmp.Compare(t.Symbols[b].Size, t.Symbols[a].Size) })
	return found
}

// contents names a section's residents, to follow the section's own name. One that is not the whole section has its size.
func (t textWriter) contents(id record.SectionID) string {
	var names []string
	for _, resident := range t.residents(id) {
		symbol, kind := &t.Symbols[resident], msgFunction
		if symbol.Type == elf.STT_OBJECT || symbol.Type == elf.STT_TLS {
			kind = msgVariable
		}
		name := t.Text(story.Say(kind, resident))
		if symbol.Size != t.Sections[id].InputSize {
			name = t.sized(name, symbol.Size)
		}
		names = append(names, name)
	}
	return strings.TrimRight("  "+some(t, names), " ")
}

// emptied is the user's files that lost code or data to --gc-sections, and kept none.
func (t textWriter) emptied() (files []record.FileID) {
	hasKept := map[record.FileID]bool{}
	for i := range t.Sections {
		if s := &t.Sections[i]; s.Output != record.None && s.InputSize > 0 && s.Type != elf.SHT_NOTE && !story.IsBookkeeping(s) {
			hasKept[s.File] = true
		}
	}
	for _, id := range t.lost.collected.own {
		if file := t.Sections[id].File; !hasKept[file] {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
