package explain

import (
	"bytes"
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"glasslink/internal/diagnosis"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view/hazardview"
	"glasslink/internal/view/layoutview"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/provenance"
	"glasslink/internal/view/relocate"
	"glasslink/internal/view/resolveview"
	"glasslink/internal/view/scriptview"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgMore        = lang.M("and %d more", "另有 %d 个")
	msgRoutine     = lang.M("(%d more steps, in which the library's members pull one another.)", "（另有 %d 步，是库的成员之间互相引用而被取出。）")
	msgStayedOut   = lang.M("Stayed out of %s: %s", "%s 中未取出的成员：%s")
	msgWhereNamed  = lang.M("Where each name ended up:", "每个名字的解析结果：")
	msgSegment     = lang.M("Segment %s at %#x, from file offset %#x: %#x bytes in the file, %#x in memory", "段 %s，地址 %#x，文件偏移 %#x：文件中 %#x 字节，内存中 %#x 字节")
	msgUnloaded    = lang.M("Not loaded: %s", "不加载：%s")
	msgSize        = lang.M("%#x bytes", "%#x 字节")
	msgPadding     = lang.M("after %d of padding", "之前有 %d 字节填充")
	msgFolded      = lang.M("%d sections of start-up code and libraries", "启动代码和库的 %d 个节")
	msgByLinker    = lang.M("made by the linker", "由链接器生成")
	msgByScript    = lang.M("made by the script", "由脚本生成")
	msgLoadedAt    = lang.M("load address %#x", "加载地址 %#x")
	msgNoSegment   = lang.M("In no segment:", "不在任何段中：")
	msgEntry       = lang.M("The program starts at %#x.", "程序从 %#x 开始执行。")
	msgBefore      = lang.M("before", "修改前")
	msgAfter       = lang.M("after ", "修改后")
	msgOthers      = lang.M("%d more relocations, such as those of libraries and debugging information, are in --explain=FILE.json.", "另有 %d 个重定位条目（例如库和调试信息的），见 --explain=FILE.json。")
	msgForLoader   = lang.M("Left for load time, %d of type %s: %s", "留到加载时的 %[2]s 有 %[1]d 个：%[3]s")
	msgRestOfTable = lang.M("These are the sources that the summary's table folded into its last row:", "概要的表格把这些来源合并成了最后一行：")
	msgEveryByte   = lang.M("--explain=FILE.json gives the origin of every byte.", "--explain=FILE.json 给出每个字节的来源。")
)

// mostNamed is how many members of a set or list are named. A turn of more than longTurn steps is told
// without its routine steps (see story.IsRoutine).
const (
	mostNamed  = 10
	longTurn   = 8
	mostWorked = 1000 // relocations
)

// A textWriter writes the story as text. Every name must reach it through Story.Text or Printable.
type textWriter struct {
	*story.Story
	out     *bytes.Buffer
	symbols map[record.SectionID][]record.SymbolID
	lost    *losses
}

// A chapter is a part of the text after its summary.
type chapter struct {
	title lang.Message
	tell  func()
}

func asText(s *story.Story) []byte {
	t := textWriter{s, &bytes.Buffer{}, s.SymbolsBySection(), lossesOf(s)}
	var folded []story.Share
	told := []chapter{{resolveview.View.Title, t.resolve}}
	if !t.lost.isEmpty() {
		told = append(told, chapter{msgDroppedTitle, t.dropped})
	}
	// The summary says how far a failed link got, and no chapter goes further.
	if s.Reached >= record.Placed {
		told = append(told, chapter{scriptview.View.Title, t.script}, chapter{layoutview.View.Title, t.layout}, chapter{relocate.View.Title, t.relocate})
	}
	if t.succeeded() {
		told = append(told, chapter{provenance.View.Title, func() { t.provenance(folded) }})
	}
	var headings []string
	for i, c := range told {
		headings = append(headings, fmt.Sprintf("%d. %s", i+1, s.S(c.title)))
	}
	folded = t.summary(headings)
	for i, c := range told {
		t.heading(headings[i])
		t.line(0, "")
		c.tell()
	}
	t.hazards()
	return t.out.Bytes()
}

func (t textWriter) heading(title string) {
	if !bytes.HasSuffix(t.out.Bytes(), []byte("\n\n")) {
		t.line(0, "")
	}
	t.line(0, "== "+title+" ==")
}

// hazards come last, where a terminal leaves them in sight.
func (t textWriter) hazards() {
	if len(t.Link.Hazards) == 0 {
		return
	}
	t.heading(t.S(hazardview.Title, len(t.Link.Hazards)))
	for _, d := range t.Link.Hazards {
		t.line(0, "")
		t.line(0, fmt.Sprintf("%s [%s]", t.headline(d), d.Code))
		for _, line := range diagnosis.QuotedPlaces(t.Lang, d) {
			t.line(1, line)
		}
		for _, note := range d.Notes {
			t.line(1, diagnosis.Sentence(t.Lang, note))
		}
	}
}

func (t textWriter) line(depth int, text string) {
	t.out.WriteString(strings.TrimRight(strings.Repeat("  ", depth)+text, " ") + "\n")
}

func (t textWriter) say(depth int, phrases ...story.Phrase) {
	for _, phrase := range phrases {
		if !phrase.IsEmpty() {
			t.line(depth, t.Text(phrase))
		}
	}
}

func some[ID any](t textWriter, ids []ID) string {
	var names []string
	for _, id := range ids[:min(len(ids), mostNamed)] {
		names = append(names, t.Text(id))
	}
	if len(ids) > mostNamed {
		names = append(names, t.S(msgMore, len(ids)-mostNamed))
	}
	return strings.Join(names, t.S(msgSeparator))
}

// set names the student's members of a set, which come first, and only counts the rest if they are many.
func set[ID any](t textWriter, ids []ID, rank func(ID) story.Rank) string {
	const fewOthers = 3
	own := slices.IndexFunc(ids, func(id ID) bool { return rank(id) != story.Own })
	if own < 0 || len(ids)-own <= fewOthers {
		return some(t, ids)
	}
	return strings.TrimPrefix(some(t, ids[:own])+"; "+t.S(story.Folded, len(ids)-own), "; ")
}

func (t textWriter) resolve() {
	const mostSets = 100 // each set shown needs a replay of the scan
	t.line(0, fmt.Sprintf("E: %s. U: %s. D: %s.", t.S(story.SetE), t.S(story.SetU), t.S(story.SetD)))
	turns := t.Turns()
	for n, turn := range turns {
		t.line(0, "")
		routine, changed := 0, false
		for i := turn.From; i < turn.To; i++ {
			changed = changed || len(t.Steps[i].Changes) > 0
			if t.IsRoutine(&t.Steps[i]) && turn.To-turn.From > longTurn {
				routine++
				continue
			}
			if t.Steps[i].Action == record.LeaveArchive && routine > 0 {
				t.say(0, story.Say(msgRoutine, routine))
				routine = 0
			}
			t.say(0, t.Step(i))
		}
		if routine > 0 {
			t.say(0, story.Say(msgRoutine, routine))
		}
		if changed && n < mostSets || n == len(turns)-1 {
			sets := t.SetsAfter(turn.To)
			t.line(1, "E = {"+set(t, sets.E, t.RankOf)+"}")
			t.line(1, "U = {"+set(t, sets.U, t.SymbolRank)+"}")
			t.line(1, "D = {"+set(t, sets.D, t.SymbolRank)+"}")
		}
	}
	t.line(0, "")
	for i, f := range t.Record.Files {
		if f.Kind != record.ArchiveFile || t.RankOf(record.FileID(i)) != story.Own {
			continue
		}
		if _, left := t.Members(record.FileID(i)); len(left) > 0 {
			t.say(0, story.Say(msgStayedOut, record.FileID(i), some(t, left)))
		}
	}
	t.say(0, story.Say(msgWhereNamed))
	for _, id := range t.Globals() {
		if t.SymbolRank(id) == story.Own {
			t.symbol(id)
		}
	}
}

func (t textWriter) symbol(id record.SymbolID) {
	t.say(1, t.Verdict(id))
	if name := t.Symbols[id].Name; objfile.Demangle(name) != name {
		t.say(2, story.Say(listing.Mangled, name))
	}
	if story.IsUndefined(t.Symbols[id].State) {
		t.say(2, t.MissedOffers(id)...)
	}
	if !t.IsContested(id) {
		return
	}
	for i, m := range t.Symbols[id].Mentions {
		if m.Rule != record.Reference {
			t.line(2, fmt.Sprintf("%s, %s, %s: %s", t.Text(m.File), t.S(t.KindOf(&m)), t.S(msgSize, m.Size), t.Text(t.Ruling(id, i))))
		}
	}
}

func (t textWriter) layout() {
	if t.IsMovable() {
		t.say(0, story.Say(story.Relative))
	}
	for _, segment := range t.Segments {
		if segment.Type != elf.PT_LOAD {
			continue
		}
		t.say(0, story.Say(msgSegment, objfile.Permissions(segment.Flags), segment.Address, segment.Offset, segment.FileSize, segment.MemorySize))
		for _, id := range segment.Outputs {
			t.output(id)
		}
	}
	outside := t.OutsideSegments()
	if t.Flat {
		t.say(0, story.Say(story.FlatBinary))
	} else if len(outside) > 0 && t.Kind != record.Relocatable {
		t.say(0, story.Say(msgNoSegment))
	}
	for _, id := range outside {
		t.output(id)
	}
	var unloaded []string
	for _, output := range t.Outputs {
		if !story.IsLoaded(output.Flags) {
			unloaded = append(unloaded, output.Name)
		}
	}
	if len(unloaded) > 0 {
		t.say(0, story.Say(msgUnloaded, strings.Join(unloaded, " ")))
	}
	if t.Entry != 0 && !t.Flat {
		t.say(0, story.Say(msgEntry, t.Entry))
	}
}

func (t textWriter) output(id record.OutputID) {
	at := func(address uint64, depth int, words ...string) {
		t.line(1, fmt.Sprintf("%#x  %s%s", address, strings.Repeat("  ", depth), strings.Join(words, ", ")))
	}
	output := &t.Outputs[id]
	inputs := slices.DeleteFunc(slices.Clone(output.Sections), func(id record.SectionID) bool { return t.Sections[id].Size == 0 })
	heading := []string{t.Text(id), t.S(msgSize, output.Size)}
	if story.HasTwoAddresses(output) {
		heading = append(heading, t.S(msgLoadedAt, output.LoadAddress))
	}
	if len(inputs) == 0 && output.Size > 0 {
		at(output.Address, 0, append(heading, t.S(msgByScript))...)
		return
	}
	if !slices.ContainsFunc(inputs, func(id record.SectionID) bool { return t.Sections[id].File != record.None }) {
		at(output.Address, 0, append(heading, t.S(msgByLinker))...)
		return
	}
	at(output.Address, 0, heading...)
	for len(inputs) > 0 {
		section := &t.Sections[inputs[0]]
		folded := slices.IndexFunc(inputs, func(id record.SectionID) bool { return t.RankOf(t.Sections[id].File) != story.System })
		if folded < 0 {
			folded = len(inputs)
		}
		if folded > 1 {
			at(section.Address, 1, t.S(msgFolded, folded))
			inputs = inputs[folded:]
			continue
		}
		words := []string{t.Text(inputs[0]), t.S(msgSize, section.Size)}
		if section.File == record.None {
			words = append(words, t.S(msgByLinker))
		}
		if section.Padding > 0 {
			words = append(words, t.S(msgPadding, section.Padding))
		}
		at(section.Address, 1, words...)
		for _, symbol := range t.symbols[inputs[0]] {
			if t.RankOf(section.File) == story.Own && t.Symbols[symbol].HasAddress {
				at(t.Symbols[symbol].Address, 2, t.placedName(symbol))
			}
		}
		inputs = inputs[1:]
	}
}

// placedName adds the mangled form to a local C++ name. A global has had it in the first chapter.
func (t textWriter) placedName(id record.SymbolID) string {
	if symbol := &t.Symbols[id]; symbol.Local && objfile.Demangle(symbol.Name) != symbol.Name {
		return t.Text(id) + "  (" + t.S(listing.Mangled, symbol.Name) + ")"
	}
	return t.Text(id)
}

func (t textWriter) relocate() {
	worked, others, unapplied := 0, 0, 0
	for i := range t.Sections {
		id, section := record.SectionID(i), &t.Sections[i]
		if t.LacksBytes(id) {
			unapplied += section.Relocations
			continue
		}
		if t.RankOf(section.File) != story.Own || story.IsBookkeeping(section) || worked >= mostWorked {
			others += section.Relocations
			continue
		}
		for index := range t.RelocationsOf(id) {
			worked++
			if worked <= mostWorked {
				t.working(t.Work(id, index))
			} else {
				others++
			}
		}
	}
	if unapplied > 0 {
		t.say(0, story.Say(story.Unapplied, unapplied))
	}
	if others > 0 {
		t.say(0, story.Say(msgOthers, others))
	}
	var types []string
	counts := map[string]int{}
	for _, r := range t.ForLoader() {
		name := t.Output().RelocationName(r.Type)
		counts[name]++
		if counts[name] == 1 {
			types = append(types, name)
		}
	}
	for _, name := range types {
		t.say(0, story.Say(msgForLoader, counts[name], name, story.LoaderTask(name)))
	}
}

func (t textWriter) working(w story.Working) {
	t.line(0, fmt.Sprintf("%s+%#x  %s  r.symbol = %s, r.addend = %#x", t.Text(w.Section), w.Offset, w.TypeName, t.Text(w.Symbol), w.Addend))
	for _, o := range w.Operands {
		t.line(1, fmt.Sprintf("%-3s = %-10s %s", o.Name, o.Value, t.Text(o.Meaning)))
	}
	if w.Formula != "" {
		t.line(1, w.Formula+" = "+w.Book)
		t.line(1, strings.Repeat(" ", len(w.Formula))+" = "+w.Numbers+" = "+w.Result)
	}
	t.say(1, w.Storing)
	for i, lines := range [][]story.Line{w.Old, w.New} {
		for _, line := range lines {
			t.line(1, fmt.Sprintf("%s %8x:  %-21s %s", t.S([]lang.Message{msgBefore, msgAfter}[i]), line.Address, display.HexBytes(line.Bytes), line.Text))
		}
	}
	t.say(1, w.Notes...)
	t.line(0, "")
}

// provenance lists the sources of bytes for which the summary had no room.
func (t textWriter) provenance(folded []story.Share) {
	if len(folded) > 0 {
		t.say(0, story.Say(msgRestOfTable))
		for _, line := range t.shareRows(folded) {
			t.line(0, line)
		}
	}
	t.say(0, story.Say(msgEveryByte))
}
