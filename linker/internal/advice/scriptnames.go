package advice

import (
	"debug/elf"
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// defaultMarks pairs the symbols that the default script defines with where each belongs.
var defaultMarks = []struct {
	is             func(string) bool
	side, sections string
}{
	{nameMatcher(`_{0,2}etext`), "after", ".text"},
	{nameMatcher(`_?edata`), "after", ".data"},
	{nameMatcher(`__bss_start`), "before", ".bss"},
	{nameMatcher(`_?end`), "after", ".bss"},
	{nameMatcher(`__executable_start`), "before", ".text"},
	{nameMatcher(`__preinit_array_(start|end)`), "around", ".preinit_array"},
	{nameMatcher(`__init_array_(start|end)`), "around", ".init_array"},
	{nameMatcher(`__fini_array_(start|end)`), "around", ".fini_array"},
	{nameMatcher(`__rela_iplt_(start|end)`), "around", ".rela.iplt"},
	{nameMatcher(`__rel_iplt_(start|end)`), "around", ".rel.iplt"},
}

// looksLikeMark matches the names that scripts give to the bounds of things.
var looksLikeMark = nameMatcher(`(?i)_*(s|e|si)(text|data|rodata|bss|stack)|(.*_)?_*(start|end|begin|top|bottom)(_.*)?`)

// scriptSymbol explains a name that a script, and no object, was to define.
func (m *missing) scriptSymbol() {
	if m.symbol == "_GLOBAL_OFFSET_TABLE_" && m.Flat {
		_, file := m.referringFile()
		m.prove(inTheLink, "flat-has-no-got", "file", file)
		return
	}
	if m.isMangled() || m.isCalled() {
		return
	}
	if m.HasOwnScript() {
		m.inOwnScript()
	}
	m.scriptLeftOut()
}

func (m *missing) inOwnScript() {
	for _, mark := range defaultMarks {
		switch {
		case !mark.is(m.symbol):
		case mark.side == "after":
			m.prove(byItsName, "default-defines-after", "symbol", m.symbol, "section", mark.sections)
		case mark.side == "before":
			m.prove(byItsName, "default-defines-before", "symbol", m.symbol, "section", mark.sections)
		default:
			stem := m.symbol[:strings.LastIndex(m.symbol, "_")]
			m.prove(byItsName, "default-defines-around", "symbol", m.symbol, "section", mark.sections, "stem", stem).sharing(stem)
		}
	}
	if looksLikeMark(m.symbol) {
		m.note("assign-in-script", "symbol", m.symbol, "name", report.InScript(m.symbol))
	}
	for i := range m.Script.Statements { // with each PROVIDE that nothing wanted
		if s := &m.Script.Statements[i]; s.Kind == record.AssignSymbol && m.IsWritten(s.Span) && slipBetween(m.symbol, s.Name) != noSlip {
			if m.isSolved() {
				m.findings[len(m.findings)-1].and("script-has-similar", "name", s.Name, "line", m.Line(s.Span))
			} else {
				m.guess(likely, "near-miss", "file", m.Line(s.Span), "symbol", s.Name)
			}
			m.Blame(m.d, s.Span)
			return
		}
	}
}

func isScriptName(file string) bool {
	return slices.Contains([]string{".ld", ".lds", ".ldscript", ".lnk", ".x"}, path.Ext(file))
}

// scriptLeftOut looks for a script nearby that assigns the name, when the link has none.
func (m *missing) scriptLeftOut() {
	if m.Script == nil || m.HasOwnScript() {
		return
	}
	for _, spare := range m.spareScripts() {
		if spare.assigns[m.symbol] {
			f := m.guess(likely, "perhaps-script-left-out", "file", spare.path, "symbol", m.symbol, "word", report.ForShell(spare.path)).sharing(spare.path)
			if !m.line.fromDriver {
				f.repair.add("-T"+spare.path, m.line.lastItem())
			}
			return
		}
	}
}

// A spareScript is a linker script that lies nearby, and that the link did not read.
type spareScript struct {
	path    string
	assigns map[string]bool
}

func (a *advisor) spareScripts() []spareScript {
	if a.scripts != nil {
		return a.scripts
	}
	const most, largest = 20, 1 << 20
	a.scripts = []spareScript{}
	for _, f := range a.survey.Files() {
		if !isScriptName(f.Name) || f.IsFolder || f.Size > largest || len(a.scripts) == most || a.hasInput(f.Name) {
			continue
		}
		text, _ := a.host.ReadFile(f.Path) // one that cannot be read assigns nothing
		spare := spareScript{f.Path, map[string]bool{}}
		parsed, _ := script.Parse(script.NewSource(f.Path, string(text)), nil)
		for _, c := range parsed.Commands {
			statements := []script.Statement{c.Statement}
			if section, ok := c.Statement.(*script.Section); ok {
				statements = section.Body
			}
			for _, s := range statements {
				if assignment, ok := s.(*script.Assignment); ok {
					spare.assigns[assignment.Name] = true
				}
			}
		}
		a.scripts = append(a.scripts, spare)
	}
	return a.scripts
}

// unresolvable explains a name in an expression that is no symbol of the link.
func (q *inquiry) unresolvable() {
	typed := q.d.Facts["symbol"]
	if q.Script == nil || q.Global(typed).State != record.Undefined && q.Global(typed).State != record.WeakUndefined {
		return
	}
	switch defines := regexp.MustCompile(`(?m)^#\s*define\s+` + regexp.QuoteMeta(strings.ToValidUTF8(typed, "")) + `\b`); {
	case strings.Contains(typed, "/"):
		q.prove(inTheLink, "script-needs-spaces", "word", typed, "sign", "/")
	case slices.ContainsFunc(q.Script.Sources, func(s record.ScriptSource) bool { return defines.MatchString(s.Text) }):
		q.prove(inTheLink, "name-is-a-macro", "symbol", typed)
	case slices.Contains(q.outputNames(), typed):
		q.prove(inTheLink, "name-is-a-section", "section", typed, "name", report.InScript(typed))
	case slices.Contains(q.declaredRegions(), typed):
		q.prove(inTheLink, "name-is-a-region", "region", typed)
	default:
		q.note("expression-needs-symbol", "symbol", typed)
		q.guessSpelling(typed, q.assignedNames())
		if m := (&missing{q, parseName(typed), record.None}); q.mayCompareNames() {
			m.definedLocally()
			m.misspelt()
		}
	}
}

func (a *advisor) assignedNames() (names []string) {
	for _, s := range a.Statements(record.AssignSymbol) {
		if a.IsWritten(s.Span) {
			names = append(names, s.Name)
		}
	}
	return names
}

// outputNames lists the output sections that the user's script describes, even those that are empty.
func (a *advisor) outputNames() (names []string) {
	for i := 0; a.Script != nil && i < len(a.Script.Statements); i++ {
		if s := &a.Script.Statements[i]; s.Kind == record.OpenSection && a.IsWritten(s.Span) && !s.Placing.Discards {
			names = append(names, s.Name)
		}
	}
	return names
}

// undefinedSection explains an ADDR or the like that names no output section.
func (q *inquiry) undefinedSection() {
	typed := q.d.Facts["section"]
	for _, s := range q.Sections {
		if s.Name == typed && s.Output != record.None && q.Outputs[s.Output].Name != typed {
			q.prove(inTheLink, "name-is-an-input-section", "section", typed, "output", q.Outputs[s.Output].Name)
			return
		}
	}
	if names := q.outputNames(); names != nil {
		q.note("sections-are", "sections", report.Some(names))
		q.guessSpelling(typed, names)
	}
}

// discarded finds the line that dropped the section which a reference leads into.
func (q *inquiry) discarded() {
	user, _ := q.referringFile()
	if user == record.None || len(q.d.Places) == 0 {
		return
	}
	target := q.targetAt(user, q.d.Places[0].Section, q.d.Places[0].Offset)
	if target == record.None || q.Sections[target].Fate != record.Discarded {
		return
	}
	name := q.SectionName(target)
	if pattern := q.Statement(q.Sections[target].Statement); pattern.Source == record.None {
		q.prove(inTheLink, "discarded-as-orphan", "section", name).sharing(name)
	} else {
		q.prove(inTheLink, "discarded-by-line", "section", name, "line", q.Line(pattern.Span), "pattern", q.Quote(pattern.Span)).sharing(name)
		q.Blame(q.d, pattern.Span)
	}
}

// targetAt gives the section that defines the symbol of a file's relocation, or None.
func (a *advisor) targetAt(file record.FileID, section string, offset uint64) record.SectionID {
	object := a.Object(file)
	for i := 1; object != nil && i < object.NumSections; i++ {
		if object.SectionName(i) != section {
			continue
		}
		for relocs, n := object.Relocs(i), 0; n < relocs.Count; n++ {
			if r := relocs.At(n); r.Offset == offset && int(r.Symbol) < len(a.Files[file].Symbols) && a.Files[file].Symbols[r.Symbol] != record.None {
				s := &a.Symbols[a.Files[file].Symbols[r.Symbol]]
				if s.Section == record.None && s.Winner != record.None {
					return s.Mentions[s.Winner].Section
				}
				return s.Section
			}
		}
	}
	return record.None
}

// orphan says how to give a place to a section that --orphan-handling reports.
func (q *inquiry) orphan() {
	name := q.d.Facts["section"]
	i := slices.IndexFunc(q.Sections, func(s record.Section) bool {
		return s.Name == name && (s.File == record.None || q.Files[s.File].Name == q.d.Facts["file"])
	})
	if pattern := q.PatternForFamily(name); pattern != nil {
		q.prove(inTheLink, "widen-pattern", "line", q.Line(pattern.Span), "pattern", q.Quote(pattern.Span), "family", evidence.Family(name), "section", name).sharing("orphan " + name)
		q.Blame(q.d, pattern.Span)
	} else if name == "COMMON" {
		q.note("orphan-is-common").sharing("orphan " + name)
	} else if i < 0 || q.Sections[i].File == record.None {
		q.note("orphan-is-the-linkers", "section", name)
	} else if q.Sections[i].Flags&elf.SHF_ALLOC == 0 {
		q.note("orphan-takes-no-memory", "section", name, "name", report.InScript(name)).sharing("orphan " + name)
	} else {
		q.note("orphan-has-no-line", "section", name, "name", report.InScript(name)).sharing("orphan " + name)
	}
}
