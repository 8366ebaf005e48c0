package arch

import "glasslink/linker/record"

// Formula says how a relocation's value is computed. It is a set of terms to add up, so the
// psABI's S + A - P is written S | A | MinusP.
type Formula uint16

// The terms, in the order in which the psABI writes them. The psABI is the processor's supplement
// to the ELF specification. Every term from MinusP on is subtracted.
const (
	S        Formula = 1 << iota // the symbol's address
	L                            // the address of the symbol's PLT entry
	Z                            // the symbol's size
	G                            // the offset of the symbol's slot from the GOT's address
	GOT                          // the address of the global offset table
	A                            // the addend, a constant that the assembler chose
	MinusP                       // less the place: the address of the field being patched
	MinusGOT                     // less the address of the global offset table
	MinusTP                      // less the thread pointer
	MinusTLS                     // less the start of the output's thread-local variables
	Negated                      // the sign of the whole sum is reversed
)

// Operands are the numbers that a formula's terms stand for.
type Operands struct{ S, L, Z, G, GOT, A, P, TP, TLS uint64 }

// Evaluate gives a relocation's value. The two formulas written out here are the textbook's, and
// make up nearly all of any link.
func (f Formula) Evaluate(o *Operands) uint64 {
	switch f {
	case S | A: // an absolute address
		return o.S + o.A
	case S | A | MinusP: // a PC-relative address
		return o.S + o.A - o.P
	}
	var sum uint64
	f.eachTerm(o, func(t record.Term) {
		if t.Subtract {
			sum -= t.Value
		} else {
			sum += t.Value
		}
	})
	return sum
}

// Terms lists the numbers that Evaluate adds up, for the record.
func (f Formula) Terms(o *Operands) (terms []record.Term) {
	f.eachTerm(o, func(t record.Term) { terms = append(terms, t) })
	return terms
}

func (f Formula) eachTerm(o *Operands, visit func(record.Term)) {
	term := func(bit Formula, name string, value uint64) {
		if f&bit != 0 {
			visit(record.Term{Name: name, Subtract: (bit >= MinusP) != (f&Negated != 0), Value: value})
		}
	}
	term(S, "S", o.S)
	term(L, "L", o.L)
	term(Z, "Z", o.Z)
	term(G, "G", o.G)
	term(GOT, "GOT", o.GOT)
	term(A, "A", o.A)
	term(MinusP, "P", o.P)
	term(MinusGOT, "GOT", o.GOT)
	term(MinusTP, "TP", o.TP)
	term(MinusTLS, "TLS", o.TLS)
}
