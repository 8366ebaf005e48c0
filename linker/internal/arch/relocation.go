package arch

import "glasslink/linker/record"

// Relocation is one entry of a relocation table, ready to apply: where the field is, by what
// formula it is filled, and which instructions are replaced first.
//
// Replacing instructions is called relaxation. The compiler sees one file, so it must assume the
// worst of any symbol that the file does not define. The linker knows where the symbol really is,
// and can often put in a quicker instruction of the same length.
type Relocation struct {
	RelocType
	Type   uint32 // its number in the input file
	Offset uint64 // of the field, in the input section
	Addend int64

	Rewrite       record.Rewrite // which relaxation was made, if any
	NewCodeOffset uint64
	NewCode       [22]byte // an array, so that no relocation allocates
	NewCodeSize   uint8
	ConsumesNext  bool // NewCode replaces the call that the next relocation would patch
}

// Target is what relaxation may know of a symbol and of the output, before there are any addresses.
type Target uint16

const (
	Resolved      Target = 1 << iota // this link settles its address, and the loader cannot choose another definition
	Absolute                         // it does not move with the program
	UndefinedWeak                    // it is undefined and certain to be 0
	Far                              // it may lie beyond the reach of 32 bits
	InPIC                            // the output is position-independent
	InExecutable                     // the output is an executable, and not a library
	NoRelaxing                       // --no-relax was given
)

// ReplaceCode arranges for code to be written at an offset of the section, before the field is patched.
func (r *Relocation) ReplaceCode(rewrite record.Rewrite, offset uint64, code ...byte) {
	r.Rewrite, r.NewCodeOffset, r.NewCodeSize = rewrite, offset, uint8(copy(r.NewCode[:], code))
}

// SetField describes the field of the instruction that replaces the old one.
func (r *Relocation) SetField(t RelocType, offset uint64, addend int64) {
	t.ThreadLocal = r.ThreadLocal
	r.RelocType, r.Offset, r.Addend = t, offset, addend
}

// Matches tells whether code holds a pattern at a distance from the field. A '?' matches any byte.
func (r *Relocation) Matches(code []byte, distance int, pattern string) bool {
	start := int64(r.Offset) + int64(distance)
	if start < 0 || start+int64(len(pattern)) > int64(len(code)) {
		return false
	}
	for i := range len(pattern) {
		if pattern[i] != '?' && pattern[i] != code[start+int64(i)] {
			return false
		}
	}
	return true
}
