package relocs

import "glasslink/linker/internal/arch"

// The tests in this file change no result. They spare the commonest relocations a closer look.

// plainlyNeedsNothing is true of an ordinary reference to a symbol that this link has settled.
func (s *fileScan) plainlyNeedsNothing(r *Reader) bool {
	const ordinaryTerms = arch.S | arch.L | arch.A | arch.MinusP
	if r.Fault != NoFault {
		return false
	}
	return r.Formula == 0 || r.Traits&^far == resolved && r.Formula&^ordinaryTerms == 0 && !s.MayNeedLoader(r) && r.Symbol != s.gotSymbol
}

// MayNeedLoader is false if this link has settled the symbol, and either the output never moves or
// the relocation asks only for a distance within it.
func (n *Needs) MayNeedLoader(r *Reader) bool {
	return r.Traits&resolved == 0 || r.Formula&arch.MinusP == 0 && n.output&arch.InPIC != 0
}
