package script

import (
	"debug/elf"
	"encoding/binary"
	"encoding/hex"
	"strings"

	"glasslink/linker/internal/report"
)

// sections reads what is between the braces of SECTIONS.
func (p *parser) sections(closer string) {
	for p.until(closer) {
		switch start := p.next(); {
		case p.keyword("INCLUDE", &inCommand):
			p.included(p.sections)
		case p.keyword("ENTRY", &inCommand):
			p.namedCommand(Entry, start)
		case p.keyword("OVERLAY", &inCommand):
			p.overlay(start)
		case p.seesAssignment(&inCommand):
			p.place(p.assignmentOrAssertion())
		default:
			p.place(p.section())
		}
	}
}

func (p *parser) section() *Section {
	s := &Section{}
	if p.failsIn(func() { p.heading(s) }) {
		p.noteSectionForm(s)
	}
	p.body(s)
	if p.failsIn(func() { p.regionsOf(s) }) {
		p.note("script-section-form")
	}
	p.headersAndFill(s)
	return s
}

func (p *parser) noteSectionForm(s *Section) {
	if s.Name != "" && s.Address != nil && strings.HasPrefix(p.text[p.failedAt:], "{") {
		p.note("script-needs-colon", "section", report.InScript(s.Name))
	} else if s.Name != "" || strings.HasPrefix(p.text[p.failedAt:], ">") {
		p.note("script-section-form")
	}
}

// heading reads an output section up to its opening brace.
func (p *parser) heading(s *Section) {
	start := p.next()
	s.Name = p.word(&inCommand)
	p.failIfGlued(s.Name, start, "=")
	p.failIfGlued(s.Name, start, ":")
	if !p.sectionType(s) && !p.sees(":") {
		s.Address = p.expression()
		p.sectionType(s)
	}
	p.expect(":")
	s.LoadAddress, s.Align = p.attribute("AT"), p.attribute("ALIGN")
	s.AlignWithInput = p.keyword("ALIGN_WITH_INPUT", &inExpression)
	s.SubAlign = p.attribute("SUBALIGN")
	if p.keyword("ONLY_IF_RO", &inExpression) {
		s.Constraint = OnlyIfReadOnly
	} else if p.keyword("ONLY_IF_RW", &inExpression) {
		s.Constraint = OnlyIfWritable
	}
	s.Span = p.since(start)
	p.doubtDiscard(s)
	if !p.sees("{") {
		p.fail("{")
	}
}

// attribute reads a keyword with an expression in parentheses, if it is next.
func (p *parser) attribute(keyword string) (e *Expr) {
	if p.keyword(keyword, &inExpression) {
		p.inParentheses(func() { e = p.expression() })
	}
	return e
}

var sectionTypes = map[string]elf.SectionType{
	"SHT_PROGBITS": elf.SHT_PROGBITS, "SHT_STRTAB": elf.SHT_STRTAB, "SHT_NOTE": elf.SHT_NOTE, "SHT_NOBITS": elf.SHT_NOBITS,
	"SHT_INIT_ARRAY": elf.SHT_INIT_ARRAY, "SHT_FINI_ARRAY": elf.SHT_FINI_ARRAY, "SHT_PREINIT_ARRAY": elf.SHT_PREINIT_ARRAY,
}

// sectionType reads a type such as (NOLOAD), and leaves an address in parentheses alone.
func (p *parser) sectionType(s *Section) bool {
	before := *p.lexer
	if !p.take("(") {
		return false
	}
	switch word := p.peek(&inExpression); {
	case word == "NOLOAD":
		s.NoLoad = p.take(word)
	case word == "DSECT", word == "COPY", word == "INFO", word == "OVERLAY":
		s.NotAllocated = p.take(word)
	case word == "READONLY":
		s.ReadOnly = p.take(word)
		p.nested(func() { p.sectionType(s) })
	case p.keyword("TYPE", &inExpression):
		p.expect("=")
		if name := p.peek(&inExpression); sectionTypes[name] != 0 {
			s.Type = sectionTypes[p.word(&inExpression)]
		} else {
			s.Type = elf.SectionType(p.constant(p.expression(), "TYPE"))
		}
	case !p.sees(")"):
		*p.lexer = before
		return false
	}
	p.expect(")")
	return true
}

// constant gives the value of an expression that is needed before any address is known.
func (p *parser) constant(e *Expr, purpose string) uint64 {
	if p.problem != nil {
		return 0
	}
	value, ok := e.constant()
	if !ok {
		p.stop(e.Blame(report.Error("not-constant", "expression", e.Text(), "purpose", purpose)))
	}
	return value
}

// maxOutputs limits the output sections that a script describes.
const maxOutputs = 10000

func (p *parser) body(s *Section) {
	p.outputs++
	if p.outputs > maxOutputs {
		p.stop(report.OverLimit(p.source.Name, "count(output sections)", p.outputs, maxOutputs))
	}
	p.expect("{")
	p.contents(s, "}")
	s.Tail = p.since(max(p.end-1, 0))
}

var dataSizes = map[string]uint64{"BYTE": 1, "SHORT": 2, "LONG": 4, "QUAD": 8, "SQUAD": 8}

// contents reads what is between the braces of an output section.
func (p *parser) contents(s *Section, closer string) {
	for p.until(closer) {
		switch start, word := p.next(), p.peek(&inSection); {
		case p.take(";"):
		case word == "CONSTRUCTORS", word == "CREATE_OBJECT_SYMBOLS": // they serve formats older than ELF
			p.take(word)
		case p.keyword("INCLUDE", &inSection):
			p.included(func(closer string) { p.contents(s, closer) })
		case p.keyword("ENTRY", &inSection):
			p.namedCommand(Entry, start)
		case word == "ASSERT":
			s.Body = append(s.Body, &Assert{p.operand()})
			p.endAssignment(start)
		case dataSizes[word] > 0:
			value := p.attribute(word)
			s.Body = append(s.Body, &Data{p.since(start), dataSizes[word], value})
		case word == "FILL":
			bytes := p.fill(p.attribute(word))
			s.Body = append(s.Body, &Fill{p.since(start), bytes})
		case strings.Contains(word, "=") || p.seesAssignment(&inSection):
			if p.failsIn(func() { s.Body = append(s.Body, p.wholeAssignment(&inSection)) }) {
				p.noteSwallowedPattern(start)
			}
		default:
			var pattern *Pattern
			if p.failsIn(func() { pattern = p.pattern() }) { // patterns.go
				p.note("script-pattern-form")
			} else if pattern.File != "CONSTRUCTORS" {
				s.Body = append(s.Body, pattern)
			}
		}
	}
}

// fill gives the bytes of a fill. A plain hexadecimal number gives as many as it is written with,
// and anything else gives four. Either way the most significant comes first.
func (p *parser) fill(e *Expr) []byte {
	value := p.constant(e, "FILL")
	if p.problem != nil {
		return nil
	}
	if digits, ok := strings.CutPrefix(strings.ToLower(e.Text()), "0x"); ok && e.Op == OpNumber {
		if bytes, err := hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits); err == nil {
			p.forgetWarningsOf(e) // it may be longer than any number
			return bytes
		}
	}
	return binary.BigEndian.AppendUint32(nil, uint32(value))
}

func (p *parser) forgetWarningsOf(e *Expr) {
	if last := len(p.warnings) - 1; last >= 0 && p.warnings[last].Facts["word"] == e.Text() {
		p.warnings = p.warnings[:last]
	}
}

func (p *parser) regionsOf(s *Section) {
	if p.take(">") {
		s.Region = p.word(&inCommand)
	}
	if p.keyword("AT", &inCommand) {
		p.expect(">")
		s.LoadRegion = p.word(&inCommand)
	}
	s.Tail = p.since(s.Tail.Start)
	if s.LoadAddress != nil && s.LoadRegion != "" {
		p.stop(s.Blame(report.Error("two-load-addresses", "section", s.Name)))
	}
}

func (p *parser) headersAndFill(s *Section) {
	for p.take(":") {
		s.Headers = append(s.Headers, p.word(&inCommand))
	}
	if p.take("=") {
		s.Fill = p.fill(p.expression())
	}
	s.Tail = p.since(s.Tail.Start)
	p.take(",")
}

// overlay reads OVERLAY, which is short for output sections that all start where the first does.
// It also provides symbols for where each is stored, such as __load_start_text0.
func (p *parser) overlay(start int) {
	overlay, shared := &Overlay{}, &Section{Name: "OVERLAY"}
	if !p.sees(":") {
		shared.Address = p.expression()
	}
	p.expect(":")
	noCrossRefs := p.keyword("NOCROSSREFS", &inExpression)
	shared.LoadAddress, shared.SubAlign = p.attribute("AT"), p.attribute("SUBALIGN")
	shared.Span = p.since(start)
	var names []string
	for p.expect("{"); p.until("}"); {
		s := &Section{Span: Span{p.source, p.next(), 0}, Name: p.word(&inCommand), SubAlign: shared.SubAlign, Overlay: overlay}
		s.End = p.end
		s.Address = shared.Address
		if len(names) > 0 {
			s.Address = &Expr{Span: s.Span, Op: "ADDR", Name: names[0]}
		}
		p.body(s)
		p.headersAndFill(s)
		overlay.Sections, names = append(overlay.Sections, s), append(names, s.Name)
		p.place(s)
		p.provideLoadBounds(s)
	}
	shared.Tail = p.since(max(p.end-1, 0))
	p.regionsOf(shared)
	p.headersAndFill(shared)
	for i, s := range overlay.Sections {
		s.Region, s.LoadRegion = shared.Region, shared.LoadRegion
		if i == 0 {
			s.LoadAddress = shared.LoadAddress
		}
		if s.Headers == nil {
			s.Headers = shared.Headers
		}
		if s.Fill == nil {
			s.Fill = shared.Fill
		}
	}
	if noCrossRefs {
		p.add(Command{Kind: Separate, NoCrossRefs: &NoCrossRefs{Span: shared.Span, Sections: names}})
	}
}

func (p *parser) provideLoadBounds(s *Section) {
	inC := lettersDigitsAnd("_")
	clean := strings.Map(func(c rune) rune {
		if c < 256 && inC[c] {
			return c
		}
		return -1
	}, s.Name)
	loadAddress, size := &Expr{Span: s.Span, Op: "LOADADDR", Name: s.Name}, &Expr{Span: s.Span, Op: "SIZEOF", Name: s.Name}
	p.place(&Assignment{Span: s.Span, Name: "__load_start_" + clean, Provide: true, Value: loadAddress})
	p.place(&Assignment{Span: s.Span, Name: "__load_stop_" + clean, Provide: true, Value: &Expr{Span: s.Span, Op: "+", Args: []*Expr{loadAddress, size}, IsImplied: true}})
}
