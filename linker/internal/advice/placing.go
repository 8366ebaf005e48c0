package advice

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// overlap says where each of two sections got its address.
func (q *inquiry) overlap() {
	upper, lower := q.opening(q.d.Facts["section"]), q.opening(q.d.Facts["other"])
	if upper == record.None || lower == record.None || upper == lower {
		return
	}
	high, low := q.Statement(upper), q.Statement(lower)
	from, to := low.Placing.Address, high.Placing.Address
	isStored := q.d.Facts["kind"] == "LMA"
	if isStored {
		from, to = low.Placing.LoadAddress, high.Placing.LoadAddress
	}
	q.note("overlap-room", "other", low.Name, "size", low.Placing.Size, "section", high.Name, "room", to-from)
	// The script runs from the top, so the later of the two is the one that ran into the other.
	later, earlier := max(upper, lower), q.Statement(min(upper, lower))
	s, move := q.Statement(later), q.Statement(q.MoveBefore(later))
	switch p := s.Placing; {
	case isStored && p.LoadBy == record.ByExpression:
		q.note("load-address-given", "section", s.Name, "line", q.Line(s.Span), "address", report.Hex(p.LoadAddress), "other", earlier.Name, "name", report.InScript(earlier.Name))
	case isStored && p.LoadBy == record.AsPrevious:
		q.note("load-address-follows", "section", s.Name)
	case isStored && p.LoadBy == record.ByRegion:
		q.noteSharedAddresses(p.LoadRegion, earlier)
	case p.By == record.ByFlag:
		q.note("address-from-flag", "section", s.Name, "address", report.Hex(p.Address))
	case p.By == record.ByExpression:
		q.note("address-given", "section", s.Name, "line", q.Line(s.Span), "address", report.Hex(p.Address))
	case p.By == record.ByCounter && move.Kind != "":
		q.note("counter-was-set", "section", s.Name, "line", q.Line(move.Span), "from", report.Hex(move.Before), "to", report.Hex(move.After))
		q.Blame(q.d, move.Span)
	case p.By == record.ByRegion || p.By == record.ByAttributes:
		q.noteSharedAddresses(p.Region, earlier)
	}
	for _, open := range []*record.Statement{low, high} {
		if open.Placing.Orphan {
			q.note("orphan-has-no-line", "section", open.Name, "name", report.InScript(open.Name))
		}
	}
	q.noteOffsetIn(lower)
}

// noteSharedAddresses explains a section that took a region's next free address, where another already was.
func (q *inquiry) noteSharedAddresses(region int, other *record.Statement) {
	if p := other.Placing; region != record.None && p.Region != region && p.LoadRegion != region {
		q.note("region-is-unaware", "region", q.Script.Regions[region].Name, "section", other.Name)
	}
}

// noteOffsetIn tells of an address that was taken for an offset, and so made a section far too large.
func (q *inquiry) noteOffsetIn(open record.StatementID) {
	for _, s := range q.Statements(record.MoveCounter) {
		if s.Open == open && q.IsAddressForOffset(s) {
			q.plain.notes = append(q.plain.notes, q.AddressForOffset(s))
			return
		}
	}
}

// counterBackwards says what has already gone past the place that the counter was to move to.
func (q *inquiry) counterBackwards() {
	id := q.StatementAt(q.d, record.MoveCounter)
	s := q.Statement(id)
	if s.Open == record.None {
		return
	}
	open := q.Statement(s.Open)
	start := open.Placing.Address
	if s.Value < start {
		q.note("counter-before-section", "section", open.Name, "address", report.Hex(start))
		return
	}
	q.note("section-is-past", "section", open.Name, "size", s.Before-start, "room", s.Value-start, "excess", s.Before-s.Value)
	var inputs []record.SectionID
	for _, earlier := range q.Script.Statements[s.Open:id] {
		inputs = append(inputs, earlier.Took...)
	}
	q.noteLargest(inputs)
	const signatureOffset = 510
	if s.Value-start == signatureOffset {
		q.note("boot-sector-is-full")
	}
	q.noteOffsetIn(s.Open)
}

// unsettled names the values that a statement takes from further down.
func (q *inquiry) unsettled() {
	var names []string
	for i := 0; q.Script != nil && i < len(q.Script.Statements) && len(names) <= report.Few; i++ {
		s := &q.Script.Statements[i]
		for _, n := range s.Working.Names {
			if n.Forward && q.IsWritten(s.Span) {
				names = append(names, n.Text+" ("+q.Line(s.Span)+")")
			}
		}
	}
	if names != nil {
		q.note("values-from-ahead", "names", report.Some(slices.Compact(names)))
	}
}

// flatTooLarge explains the widest gap of a flat binary.
func (q *inquiry) flatTooLarge() {
	image := q.Image()
	for i := 1; i < len(image); i++ {
		if image[i].Name == q.d.Facts["section"] && image[i-1].Name == q.d.Facts["other"] {
			q.plain.notes = append(q.plain.notes, q.WhyFar(image[i-1], image[i])...)
			return
		}
	}
}

// outputTooLarge looks for an assignment that skips most of the output's bytes.
func (q *inquiry) outputTooLarge() {
	for _, s := range q.Statements(record.MoveCounter) {
		if s.Open == record.None || !q.IsWritten(s.Span) || !q.Statement(s.Open).Placing.Loaded || s.After-s.Before < q.Size/2 {
			continue
		}
		q.Blame(q.d, s.Span)
		q.note("gap-is-stored", "line", q.Line(s.Span), "statement", q.Quote(s.Span), "size", s.After-s.Before, "section", q.Statement(s.Open).Name)
		q.noteOffsetIn(s.Open)
		return
	}
}

// sharedSegment explains code and variables that a script has put in one segment.
func (q *inquiry) sharedSegment() {
	if !q.HasOwnScript() || slices.ContainsFunc(q.Args, func(arg string) bool { return arg == "-N" || arg == "--omagic" }) {
		return
	}
	for _, segment := range q.Segments {
		having := func(flag elf.SectionFlag) int {
			return slices.IndexFunc(segment.Outputs, func(id record.OutputID) bool { return q.Outputs[id].Flags&flag != 0 })
		}
		if code, data := having(elf.SHF_EXECINSTR), having(elf.SHF_WRITE); segment.Type == elf.PT_LOAD && code >= 0 && data >= 0 && code != data {
			q.noteParting(segment.Outputs, code, data)
			return
		}
	}
}

// noteParting says how to part two of a segment's sections. In a region, assigning to the location counter moves nothing.
func (q *inquiry) noteParting(outputs []record.OutputID, codeAt, dataAt int) {
	code, data, later := q.Outputs[outputs[codeAt]].Name, q.Outputs[outputs[dataAt]].Name, &q.Outputs[outputs[max(codeAt, dataAt)]]
	hasVariables := slices.ContainsFunc(outputs, func(id record.OutputID) bool {
		return q.Outputs[id].Flags&elf.SHF_WRITE != 0 && !isFunctionList(&q.Outputs[id])
	})
	switch by := q.Statement(later.Statement).Placing.By; {
	case by != record.ByRegion && by != record.ByAttributes:
		q.note("code-beside-data", "code", code, "data", data)
	case hasVariables:
		q.note("code-beside-data-in-region", "code", code, "data", data, "name", report.InScript(later.Name))
	default:
		q.note("code-beside-list", "code", code, "data", data, "name", report.InScript(data))
	}
}

// isFunctionList tells whether a section lists constructors or destructors. Only a dynamic loader writes to one.
func isFunctionList(o *record.Output) bool {
	return o.Type == elf.SHT_INIT_ARRAY || o.Type == elf.SHT_FINI_ARRAY || o.Type == elf.SHT_PREINIT_ARRAY || o.Name == ".ctors" || o.Name == ".dtors"
}

// placedOutOfReach explains a relocation whose target a script has put too high or too far. It tells whether it did.
func (q *inquiry) placedOutOfReach(r record.Relocation) bool {
	if !q.HasOwnScript() || r.Symbol == record.None {
		return false
	}
	target := &q.Symbols[r.Symbol]
	section, span := target.Name, q.Statement(target.Statement).Span
	if target.Statement == record.None && target.Section != record.None && q.Sections[target.Section].Output != record.None {
		output := &q.Outputs[q.Sections[target.Section].Output]
		if output.Fixed {
			return false
		}
		section, span = output.Name, q.Statement(output.Statement).Span
	} else if !q.IsWritten(span) {
		return false
	}
	user, file := q.referringFile()
	isAbsolute := !slices.ContainsFunc(r.Terms, func(t record.Term) bool { return t.Subtract })
	const topTwoGigabytes = 1<<64 - 1<<31
	q.Blame(q.d, span)
	q.note("script-puts-target", "name", section, "address", report.Hex(target.Address))
	switch {
	case r.Width == 2:
		q.note("beyond-real-mode").sharing("16 bits")
	case r.Width != 4 || q.Machine != elf.EM_X86_64:
	case q.tool(user) == evidence.Compiler && isAbsolute && target.Address >= topTwoGigabytes:
		q.note("needs-kernel-model", "file", file).sharing("model " + file)
	case q.tool(user) == evidence.Compiler:
		q.note("needs-large-model", "file", file).sharing("model " + file)
	default:
		q.note("needs-wide-address").sharing("model " + file)
	}
	return true
}
