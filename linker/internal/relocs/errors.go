package relocs

import (
	"debug/elf"
	"fmt"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// RelocError tells why the current relocation cannot be applied in this link, or gives nil.
func (n *Needs) RelocError(r *Reader) *diag.Diagnostic {
	switch {
	case r.Fault == UnknownType:
		return report.At(report.Error("unknown-relocation", "file", r.File.Name, "type", r.arch.TypeName(r.Type), "number", r.Type), r.reference().place())
	case r.Fault == BadSymbol:
		return r.damaged("r_sym", r.Entry.Symbol)
	case r.Fault == BadOffset:
		return r.damaged("r_offset", report.Hex(r.Entry.Offset))
	case r.Fault == BadSequence:
		return r.errorAboutSymbol("bad-tls-sequence")
	case r.Fault == ConsumedByPrevious || r.Flags&elf.SHF_ALLOC == 0 || r.Formula == 0:
		return nil
	case r.Traits&UndefinedError != 0:
		return nil // reportUndefined makes one message of all the references to a symbol
	case r.Traits&Discarded != 0 && !n.isUnwindTable(r):
		return r.errorAboutSymbol("discarded-reference")
	case r.ThreadLocal && r.Traits&(ThreadLocal|Undefined) == 0 && r.Slot != arch.LocalDynamicSlots:
		return r.errorAboutSymbol("not-thread-local")
	case !n.needsPIC(r):
		return nil
	case n.p.Options.Kind == record.Library:
		return r.errorAboutSymbol("needs-pic", "output", "shared object", "flag", "-fPIC")
	}
	return r.errorAboutSymbol("needs-pic", "output", outputPhrase(n.p.Options.Kind)+" object", "flag", "-fPIE")
}

func (r *Reader) damaged(field string, value any) *diag.Diagnostic {
	return report.Damaged(r.File.Name, fmt.Sprintf("%s.relocation[%d].%s", r.File.Object.SectionName(r.Section), r.Index, field), value)
}

func (r *Reader) errorAboutSymbol(code diag.Code, facts ...any) *diag.Diagnostic {
	facts = append(facts, "file", r.File.Name, "type", r.arch.TypeName(r.Type), "symbol", r.needs.p.Name(r.Symbol))
	return report.At(report.Error(code, facts...), r.reference().place())
}

// isUnwindTable tells whether the section being patched is one that may mention discarded code.
func (n *Needs) isUnwindTable(r *Reader) bool {
	name := r.File.Object.SectionName(r.Section)
	return name == ".eh_frame" || strings.HasPrefix(name, ".gcc_except_table")
}

// needsPIC finds a reference that would have to change with the load address, or with the loader's
// choice of definition, in a field that the loader cannot patch. The cure is to compile with -fPIC.
func (n *Needs) needsPIC(r *Reader) bool {
	o, canPatchCode := n.p.Options, n.p.Arch.TextRelocs
	inLibrary, readOnly := o.Kind == record.Library, r.Flags&elf.SHF_WRITE == 0
	copyRefused := o.NoCopyRelocs && r.Traits&(Imported|ImportedFunction) == Imported && !canPatchCode
	switch r.Formula &^ arch.Negated {
	case arch.S | arch.A: // mov $x, %eax: an address that moves does not fit a field narrower than a pointer
		moves := o.PIC() && r.Traits&Absolute == 0 || copyRefused
		return moves && !n.isPointer(r.Use()) && r.Rewrite == record.NotRewritten
	case arch.S | arch.A | arch.MinusP: // mov x(%rip), %eax: the distance to another module is not known
		noStandIn := inLibrary || o.PIC() && r.Traits&(ImportedFunction|Undefined) != 0 || copyRefused
		return r.Traits&Preemptible != 0 && noStandIn && (readOnly && !canPatchCode || r.Width < 4)
	case arch.S | arch.A | arch.MinusGOT: // mov x@GOTOFF(%ebx), %eax: the same, measured from the GOT
		return inLibrary && r.Traits&(Imported|Undefined) != 0
	case arch.S | arch.A | arch.MinusTP: // mov %fs:x@tpoff, %eax: only the loader knows where a library's thread-local block is
		return inLibrary && r.Width < uint8(n.p.Arch.Class) || !inLibrary && r.Traits&Imported != 0
	case arch.G | arch.GOT | arch.A: // mov x@GOT, %eax: a slot's own address moves with the output
		return o.PIC() && !r.ThreadLocal
	}
	return false
}

// reportUndefined makes one diagnostic for each undefined symbol, with the first places that use it.
// An undefined symbol is reported here, and not by package resolve, because it is an error only if
// a relocation in live code or data refers to it.
func (n *Needs) reportUndefined(files []fileScan, log *report.Log) {
	const maxPlaces, maxSymbols = 5, 1000
	var inOrder []*diag.Diagnostic
	bySymbol := map[resolve.SymbolID]*diag.Diagnostic{}
	for i := range files {
		for _, r := range files[i].undefined {
			if bySymbol[r.symbol] == nil && len(inOrder) < maxSymbols {
				bySymbol[r.symbol] = n.undefinedReference(r.symbol)
				inOrder = append(inOrder, bySymbol[r.symbol])
			}
			if d := bySymbol[r.symbol]; d != nil && len(d.Places) < maxPlaces {
				report.At(d, r.place())
			}
		}
	}
	log.Add(inOrder...)
}

func (n *Needs) undefinedReference(id resolve.SymbolID) *diag.Diagnostic {
	severity := n.p.UndefinedSeverity()
	if !n.p.Globals[id].HasDefaultVisibility() { // the loader could not supply it either
		severity = diag.Error
	}
	return report.New(severity, "undefined-reference", "symbol", n.p.Name(id))
}

// textRelocation reports that the loader will have to write to code, which processes then cannot share.
func (n *Needs) textRelocation(first *reference) *diag.Diagnostic {
	o, place := n.p.Options, first.place()
	facts := []any{"symbol", n.p.Name(first.symbol), "section", place.Section, "file", first.file.Name, "output", outputPhrase(o.Kind)}
	switch {
	case o.NoTextRelocs:
		return report.At(report.Error("text-relocation-refused", facts...), place)
	case o.QuietTextRels:
		return nil
	}
	return report.At(report.Warning("text-relocation", facts...), place)
}

// outputPhrase is what GNU ld's messages call each kind of output.
func outputPhrase(kind record.Kind) string {
	switch kind {
	case record.Library:
		return "shared object"
	case record.PIE:
		return "PIE"
	}
	return "PDE" // a position-dependent executable
}
