package relocs

import "glasslink/linker/internal/arch"

// requestUnusedEntry handles a call to __tls_get_addr that relaxation has removed. GNU ld still makes
// the PLT entry or GOT slot that the call would have used. The unused entry matters: .text is laid
// out after .plt, so it shifts the address of every function.
func (s *fileScan) requestUnusedEntry(r *Reader) {
	switch {
	case r.Traits&Imported == 0:
	case r.Formula&arch.G != 0:
		s.request(r.Symbol, NeedsSlot(arch.AddressSlot))
	default:
		s.request(r.Symbol, NeedsPLT)
	}
}
