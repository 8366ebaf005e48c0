package script

import "debug/elf"

// Statement is a step of the layout. Inside an output section it is an *Assignment, a *Pattern, a *Data,
// a *Fill or an *Assert. Outside, it is an *Assignment, a *Section, an *Assert or an *Insert.
type Statement interface{ Where() Span }

// Assignment gives a symbol a value, or moves the location counter.
type Assignment struct {
	Span
	Name    string
	Value   *Expr // for x += 4, this is x + 4
	Provide bool  // only if something refers to the name, and nothing else defines it
	Hidden  bool
}

// MovesCounter tells whether the assignment is to the location counter.
func (a *Assignment) MovesCounter() bool { return a.Name == "." }

// Assert fails the link if its condition is 0.
type Assert struct{ *Expr }

// Data puts a number into the output: BYTE, SHORT, LONG or QUAD.
type Data struct {
	Span
	Size  uint64
	Value *Expr
}

// Fill sets the bytes that later gaps in the output section are filled with.
type Fill struct {
	Span
	Bytes []byte
}

// Insert moves the statements before it into the default script, beside one of its output sections.
type Insert struct {
	Span
	Section string
	After   bool
}

// Discard is the output section whose input sections are left out of the link.
const Discard = "/DISCARD/"

// Section describes an output section:
//
//	name address (type) : AT(load address) ALIGN(n) SUBALIGN(n) constraint { body } >region AT>region :header =fill
type Section struct {
	Span      // up to the opening brace
	Tail Span // from the closing brace on

	Name                 string
	Address, LoadAddress *Expr
	Align, SubAlign      *Expr
	AlignWithInput       bool // pad the load address by as much as the address
	Body                 []Statement
	Region, LoadRegion   string
	Headers              []string // the segments that it is in, by their names in PHDRS
	Fill                 []byte
	Constraint           Constraint

	NoLoad       bool // it has addresses, but no bytes in the file
	NotAllocated bool // INFO, COPY and their like: it has bytes in the file, but is not loaded
	ReadOnly     bool
	Type         elf.SectionType

	Overlay *Overlay // the one that it is part of, or nil
}

// Constraint makes an output section depend on its input sections.
type Constraint uint8

const (
	Unconstrained Constraint = iota
	OnlyIfReadOnly
	OnlyIfWritable
)

// Overlay is a run of output sections that have one address, and are stored one after another.
// The program copies in whichever it needs.
type Overlay struct{ Sections []*Section }

// Region is a range of addresses that MEMORY names.
type Region struct {
	Span
	Name           string
	Attributes     string // as in "rx" or "rw!x": the sections that go here if they name no region
	Origin, Length *Expr
}

// Alias is another name for a region.
type Alias struct {
	Span
	Name, Region string
}

// Header is a program header that PHDRS asks for.
type Header struct {
	Span
	Name                       string
	Type                       elf.ProgType
	FileHeader, ProgramHeaders bool // the segment starts with these
	LoadAddress, Flags         *Expr
}

// NoCrossRefs forbids references between output sections. With OnlyToFirst, it forbids only those
// from the others to the first.
type NoCrossRefs struct {
	Span
	Sections    []string
	OnlyToFirst bool
}

// Layout is all that a link's scripts say of its layout.
type Layout struct {
	Sources    []*Source
	Statements []Statement
	// Patterns lists the patterns of all output sections in order, since the first to match wins.
	// Patterns[0] is nil, and stands for no pattern.
	Patterns    []*Pattern
	Regions     []*Region
	Aliases     []Alias
	Headers     []*Header
	NoCrossRefs []NoCrossRefs
	SaneNumbers bool // LD_FEATURE("SANE_EXPR"): a number is never taken for an address
}

// Add appends a statement, and numbers its patterns.
func (l *Layout) Add(statement Statement) {
	l.Statements = append(l.Statements, statement)
	if section, ok := statement.(*Section); ok {
		for _, inner := range section.Body {
			if p, ok := inner.(*Pattern); ok {
				p.ID, p.Output = PatternID(len(l.Patterns)), section
				l.Patterns = append(l.Patterns, p)
			}
		}
	}
}

// Expressions calls visit for each whole expression in a statement.
func Expressions(statement Statement, visit func(*Expr)) {
	switch s := statement.(type) {
	case *Assignment:
		visit(s.Value)
	case *Assert:
		visit(s.Expr)
	case *Data:
		visit(s.Value)
	case *Section:
		for _, e := range []*Expr{s.Address, s.LoadAddress, s.Align, s.SubAlign} {
			if e != nil {
				visit(e)
			}
		}
		for _, inner := range s.Body {
			Expressions(inner, visit)
		}
	}
}
