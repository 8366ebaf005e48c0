package script

import (
	"debug/elf"
	"slices"
	"strings"
)

// regions reads what is between the braces of MEMORY: name (attributes) : ORIGIN = address, LENGTH = size.
func (p *parser) regions(closer string) {
	for ; p.until(closer); p.take(",") {
		if p.keyword("INCLUDE", &inCommand) {
			p.included(p.regions)
			continue
		}
		if p.failsIn(p.region) {
			p.note("script-region-form")
		}
	}
}

func (p *parser) region() {
	start := p.next()
	r := &Region{Name: p.word(&inCommand)}
	p.failIfGlued(r.Name, start, ":")
	if p.take("(") {
		for p.until(")") {
			if !strings.Contains("rwxail!", strings.ToLower(p.text[p.at:p.at+1])) {
				p.fail("r, w, x, a, i, l, !")
			}
			r.Attributes += strings.ToLower(p.text[p.at : p.at+1])
			p.advance(1)
		}
	}
	p.expect(":")
	r.Origin = p.regionField("ORIGIN", "org", "o")
	p.take(",")
	r.Length = p.regionField("LENGTH", "len", "l")
	r.Span = p.since(start)
	p.add(Command{Kind: Memory, Span: r.Span, Region: r})
}

func (p *parser) regionField(spellings ...string) *Expr {
	word := p.peek(&inCommand)
	if word != "" {
		p.failIfGlued(word, p.next(), "=")
	}
	if !slices.Contains(spellings, word) {
		p.fail(spellings[0])
	}
	p.take(word)
	p.expect("=")
	return p.expression()
}

func (p *parser) regionAlias(start int) {
	c := Command{Kind: RegionAlias}
	p.inParentheses(func() {
		c.Name = p.word(&inFileList)
		p.expect(",")
		c.Alias = p.word(&inFileList)
	})
	c.Span = p.since(start)
	p.add(c)
}

var headerTypes = map[string]elf.ProgType{
	"PT_NULL": elf.PT_NULL, "PT_LOAD": elf.PT_LOAD, "PT_DYNAMIC": elf.PT_DYNAMIC, "PT_INTERP": elf.PT_INTERP, "PT_NOTE": elf.PT_NOTE,
	"PT_SHLIB": elf.PT_SHLIB, "PT_PHDR": elf.PT_PHDR, "PT_TLS": elf.PT_TLS, "PT_GNU_EH_FRAME": elf.PT_GNU_EH_FRAME,
	"PT_GNU_STACK": elf.PT_GNU_STACK, "PT_GNU_RELRO": elf.PT_GNU_RELRO, "PT_GNU_PROPERTY": elf.PT_GNU_PROPERTY,
}

// headers reads what is between the braces of PHDRS: name type FILEHDR PHDRS AT(address) FLAGS(bits);
func (p *parser) headers(closer string) {
	for p.until(closer) {
		start := p.next()
		h := &Header{Name: p.word(&inCommand)}
		if kind, ok := headerTypes[p.peek(&inExpression)]; ok {
			h.Type = kind
			p.word(&inExpression)
		} else if e := (&Expr{}); p.number(e) {
			h.Type = elf.ProgType(e.Number)
		} else {
			p.fail("PT_LOAD, PT_NOTE, PT_DYNAMIC, …")
		}
		for p.until(";") {
			switch word := p.peek(&inExpression); word {
			case "FILEHDR":
				h.FileHeader = p.take(word)
			case "PHDRS":
				h.ProgramHeaders = p.take(word)
			case "AT":
				h.LoadAddress = p.attribute(word)
			case "FLAGS":
				h.Flags = p.attribute(word)
			default:
				p.fail(";")
			}
		}
		h.Span = p.since(start)
		p.add(Command{Kind: Segment, Span: h.Span, Header: h})
	}
}
