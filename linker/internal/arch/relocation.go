package arch

import "glasslink/linker/record"

// Formula is a set of terms to add up. See record.Term for what each one means.
type Formula uint16

// The terms, in the order that the psABI writes them.
const (
	S Formula = 1 << iota
	L
	Z
	G
	GOT
	A
	MinusP
	MinusGOT
	MinusTP
	MinusTLS
	Negated // the sign of the whole is reversed
)

// Operands are the numbers that a formula's terms stand for.
type Operands struct{ S, L, Z, G, GOT, A, P, TP, TLS uint64 }

// Evaluate is the heart of relocation. If terms is not nil, it also writes down its working.
func (f Formula) Evaluate(o *Operands, terms *[]record.Term) (sum uint64) {
	if terms == nil { // the two formulas that make up nearly all of any link
		switch f {
		case S | A:
			return o.S + o.A
		case S | A | MinusP:
			return o.S + o.A - o.P
		}
	}
	term := func(bit Formula, name string, value uint64) {
		if f&bit == 0 {
			return
		}
		subtract := (bit >= MinusP) != (f&Negated != 0)
		if terms != nil {
			*terms = append(*terms, record.Term{Name: name, Subtract: subtract, Value: value})
		}
		if subtract {
			value = -value
		}
		sum += value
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
	return sum
}

// Range says how the processor widens a field, and so which values fit it.
type Range uint8

// The ranges.
const (
	Wraps Range = iota // the field is as wide as an address
	Signed
	Unsigned
	Either
)

// Slot is a kind of GOT entry.
type Slot uint8

// The kinds. The last three take two words.
const (
	AddressSlot       Slot = iota
	ThreadSlot             // a thread-local variable's offset from the thread pointer
	NegatedThreadSlot      // the same with the sign reversed, on i386
	VariableSlots          // a module and an offset: the argument of __tls_get_addr
	DescriptorSlots        // a function and its argument
	ModuleSlots            // this module and offset 0
	NumSlotKinds
)

// Howto says how to apply one type of relocation.
type Howto struct {
	Formula     Formula
	Width       uint8
	Range       Range
	Slot        Slot // the entry that G refers to
	Known       bool
	Rewritable  bool // Arch.Rewrite must look at it
	ThreadLocal bool
}

// Field is the Howto of an ordinary relocation.
func Field(formula Formula, width uint8, fits Range) Howto {
	return Howto{Formula: formula, Width: width, Range: fits, Known: true}
}

// Relaxable marks h for Arch.Rewrite.
func (h Howto) Relaxable() Howto { h.Rewritable = true; return h }

// TLS marks h as referring to a thread-local variable, through slot if its formula has G.
func (h Howto) TLS(slot Slot) Howto { h.ThreadLocal, h.Slot = true, slot; return h }

// Fits tells whether value survives being cut to the field's width.
func (h *Howto) Fits(value uint64) bool {
	bits := 8 * uint(h.Width) & 63
	switch h.Range {
	case Signed:
		return (value+1<<(bits-1))>>bits == 0
	case Unsigned:
		return value>>bits == 0
	case Either:
		return (value+1<<bits)>>(bits+1) == 0
	}
	return true
}

// Target is what is known of a relocation's symbol before there are any addresses.
type Target uint16

// The facts.
const (
	Fixed      Target = 1 << iota // its address is settled by this link, and the loader has no say
	Absolute                      // it does not move with the program
	Null                          // it is weak, undefined and certain to be 0
	Far                           // it may lie beyond the reach of 32 bits
	InPIC                         // the output is position-independent
	InProgram                     // the output is an executable
	NoRelaxing                    // --no-relax
)

// Plan is one relocation, ready to apply: where, by what formula, and after what rewriting.
type Plan struct {
	Howto
	Type   uint32
	Offset uint64
	Addend int64

	Rewrite   record.Rewrite
	Start     uint64 // where Code goes
	Code      [22]byte
	CodeSize  uint8
	TakesNext bool // the call that the next relocation patches was rewritten away
}

// Replace plans to write code at start. The field is then patched as usual.
func (p *Plan) Replace(rewrite record.Rewrite, start uint64, code ...byte) {
	p.Rewrite, p.Start, p.CodeSize = rewrite, start, uint8(copy(p.Code[:], code))
}

// Become gives the plan a new field.
func (p *Plan) Become(h Howto, offset uint64, addend int64) {
	h.ThreadLocal = p.ThreadLocal
	p.Howto, p.Offset, p.Addend = h, offset, addend
}

// Sees tells whether code holds want at a distance from the field. In want, '?' stands for any byte.
func (p *Plan) Sees(code []byte, distance int, want string) bool {
	start := int64(p.Offset) + int64(distance)
	if start < 0 || start+int64(len(want)) > int64(len(code)) {
		return false
	}
	for i := range len(want) {
		if want[i] != '?' && want[i] != code[start+int64(i)] {
			return false
		}
	}
	return true
}
