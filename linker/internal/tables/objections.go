package tables

import (
	"debug/elf"
	"fmt"

	"glasslink/linker/diag"
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// Objection tells why the current relocation cannot be applied in this link, or gives nil.
func (t *Tables) Objection(w *Walk) *diag.Diagnostic {
	code := t.objection(w)
	if code == "" {
		return nil
	}
	place := w.reference().place()
	field := fmt.Sprintf("%s.relocation[%d]", place.Section, w.Index)
	switch w.Fault {
	case UnknownType:
		return report.At(report.Error(code, "file", w.File.Name, "type", t.p.Arch.TypeName(w.Type), "number", w.Type), place)
	case BadSymbol:
		return report.Damaged(w.File.Name, field+".r_sym", w.Entry.Symbol)
	case BadOffset:
		return report.Damaged(w.File.Name, field+".r_offset", report.Hex(w.Entry.Offset))
	}
	output, flag := outputPhrase(t.p.Options.Kind)+" object", "-fPIE"
	if t.p.Options.Kind == record.Library {
		output, flag = "shared object", "-fPIC"
	}
	facts := []any{"file", w.File.Name, "type", t.p.Arch.TypeName(w.Type), "symbol", t.p.Name(w.Symbol)}
	if code == "needs-pic" {
		facts = append(facts, "output", output, "flag", flag)
	}
	return report.At(report.Error(code, facts...), place)
}

func (t *Tables) objection(w *Walk) diag.Code {
	switch {
	case w.Fault == UnknownType:
		return "unknown-relocation"
	case w.Fault == BadSymbol || w.Fault == BadOffset:
		return "damaged-file"
	case w.Fault == BadSequence:
		return "bad-tls-sequence"
	case w.Fault != NoFault || w.Flags&elf.SHF_ALLOC == 0 || w.Formula == 0 || w.Traits&Unresolved != 0:
		return ""
	case w.Traits&Dead != 0 && !t.describesCode(w):
		return "discarded-reference"
	case w.ThreadLocal && w.Traits&(ThreadLocal|Missing) == 0 && w.Slot != arch.LocalDynamicSlots:
		return "not-thread-local"
	case t.needsPIC(w):
		return "needs-pic"
	}
	return ""
}

// describesCode tells whether the section is an unwinding table, which may mention dropped code.
func (t *Tables) describesCode(w *Walk) bool {
	output := sections.Rules[t.kept.Rules[w.File.SectionID(w.Section)]].Output
	return output == ".eh_frame" || output == ".gcc_except_table"
}

// needsPIC finds references that would have to change with the load address, or with the loader's
// choice of definition, in a field that the loader cannot patch.
func (t *Tables) needsPIC(w *Walk) bool {
	o, patchable := t.p.Options, t.p.Arch.TextRelocs
	library, readOnly := o.Kind == record.Library, w.Flags&elf.SHF_WRITE == 0
	uncopied := o.NoCopyRelocs && w.Traits&(Imported|Function) == Imported && !patchable
	switch w.Formula &^ arch.Negated {
	case arch.S | arch.A:
		return !t.isPointer(w.Use()) && w.Rewrite == record.NotRewritten && (o.PIC() && w.Traits&absolute == 0 || uncopied)
	case arch.S | arch.A | arch.MinusP:
		elsewhere := library || o.PIC() && w.Traits&(Function|Missing) != 0 || uncopied
		return w.Traits&Preemptible != 0 && elsewhere && (readOnly && !patchable || w.Width < 4)
	case arch.S | arch.A | arch.MinusGOT:
		return library && w.Traits&(Imported|Missing) != 0
	case arch.S | arch.A | arch.MinusTP:
		return library && w.Width < uint8(t.p.Arch.Class) || !library && w.Traits&Imported != 0
	case arch.G | arch.GOT | arch.A:
		return o.PIC() && !w.ThreadLocal
	}
	return false
}

// reportMissing makes one diagnostic for each undefined symbol, with the first places that use it.
func (t *Tables) reportMissing(references []reference) {
	const maxPlaces, maxSymbols = 5, 1000
	var order []*diag.Diagnostic
	bySymbol := map[resolve.SymbolID]*diag.Diagnostic{}
	for _, r := range references {
		if bySymbol[r.symbol] == nil && len(order) < maxSymbols {
			severity := t.p.UndefinedSeverity()
			if t.p.Globals[r.symbol].Visibility != 0 {
				severity = diag.Error
			}
			bySymbol[r.symbol] = report.New(severity, "undefined-reference", "symbol", t.p.Name(r.symbol))
			order = append(order, bySymbol[r.symbol])
		}
		if d := bySymbol[r.symbol]; d != nil && len(d.Places) < maxPlaces {
			report.At(d, r.place())
		}
	}
	t.log.Add(order...)
}
