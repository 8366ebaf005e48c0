package relocs

import (
	"cmp"
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// Some values cannot be known until the program is loaded. For each, the linker leaves a dynamic
// relocation: an entry in the output that tells the dynamic loader which place to patch, and how.

// Work is what the dynamic loader must do to a place.
type Work uint8

const (
	NoWork       Work = iota
	AddBase           // add the address that the output was loaded at
	CallResolver      // call an IFUNC's resolver, and store its answer
	LookUp            // find the symbol by name, and apply the same relocation
	AddTLSBlock       // add the offset of this library's thread-local block
)

// Use is how a relocation uses its symbol.
type Use struct {
	Formula arch.Formula
	Width   uint8
	Flags   elf.SectionFlag // of the section that it patches
}

// Use describes the current relocation.
func (r *Reader) Use() Use { return Use{r.Formula, r.Width, r.Flags} }

// isPointer tells whether the field holds a whole address.
func (n *Needs) isPointer(u Use) bool {
	return u.Formula == arch.S|arch.A && uint64(u.Width) == n.p.Arch.Class.Word()
}

// LoaderWork tells what a relocation leaves for the loader.
func (n *Needs) LoaderWork(id resolve.SymbolID, u Use) Work {
	o := n.p.Options
	switch {
	case !n.p.Dynamic || u.Flags&elf.SHF_ALLOC == 0:
		return NoWork
	case u.Formula == arch.S|arch.A, u.Formula == arch.S|arch.A|arch.MinusP:
		return n.workForDirectReference(id, u)
	case u.Formula == arch.G|arch.GOT|arch.A && o.PIC(): // a GOT slot's own address moves with the output
		return AddBase
	case u.Formula&arch.MinusTP == 0 || o.Kind != record.Library:
		return NoWork
	case n.Traits[id]&Preemptible != 0: // what is left is a library's offset from the thread pointer
		return LookUp
	}
	return AddTLSBlock
}

func (n *Needs) workForDirectReference(id resolve.SymbolID, u Use) Work {
	traits := n.Traits[id]
	isPointerThatMoves := n.p.Options.PIC() && n.isPointer(u) && traits&(Preemptible|Undefined|Absolute) == 0
	switch {
	case isPointerThatMoves && traits&IFunc == 0:
		return AddBase
	case isPointerThatMoves:
		return CallResolver
	case traits&Preemptible != 0 && n.needsLookUp(id, u):
		return LookUp
	}
	return NoWork
}

// needsLookUp tells whether a direct reference to a preemptible symbol is left to the loader.
// Otherwise it refers to the executable's stand-in for the symbol: a copy, or a PLT entry.
func (n *Needs) needsLookUp(id resolve.SymbolID, u Use) bool {
	o, traits := n.p.Options, n.Traits[id]
	switch {
	case o.Kind == record.Library:
		return true
	case traits&Undefined != 0:
		return n.isPointer(u) && !n.IsUndefinedAtZero(id)
	case traits&ImportedFunction == 0 && o.NoCopyRelocs:
		return true
	case n.isPointer(u):
		return n.Of(id)&NeedsAddress == 0 || o.PIC()
	}
	// An i386 PIE's PLT expects the GOT's address in %ebx. Code that is not position-independent has
	// not put it there, so the loader must patch the call itself.
	return o.PIC() && n.p.Arch.TextRelocs && traits&ImportedFunction != 0 && u.Flags&elf.SHF_EXECINSTR != 0
}

// dynamicCount counts dynamic relocations.
type dynamicCount struct {
	count     int
	firstText *reference // the first text relocation: one that patches a read-only section
}

func (d *dynamicCount) add(n *Needs, r reference, use Use) {
	d.count++
	if d.firstText == nil && !n.selection.EndsUpWritable(r.file, r.section, use.Flags) {
		d.firstText = new(r)
	}
}

// undecided is a direct reference to a preemptible symbol. Whether the loader gets it depends on
// whether some other relocation, perhaps in a later file, gives the symbol a stand-in.
type undecided struct {
	reference
	Use
}

func (s *fileScan) noteLoaderWork(r *Reader) {
	if r.Traits&Preemptible != 0 && r.Formula&arch.S != 0 {
		s.undecided = append(s.undecided, undecided{r.reference(), r.Use()})
	} else if s.LoaderWork(r.Symbol, r.Use()) != NoWork {
		s.dynamic.add(s.Needs, r.reference(), r.Use())
	}
}

// countDynamic adds up the dynamic relocations, once every symbol's needs are known.
func (n *Needs) countDynamic(files []fileScan, log *report.Log) {
	var all dynamicCount
	for i := range files {
		all.count += files[i].dynamic.count
		all.firstText = cmp.Or(all.firstText, files[i].dynamic.firstText)
	}
	for i := range files {
		for _, r := range files[i].undecided {
			if n.LoaderWork(r.symbol, r.Use) != NoWork {
				all.add(n, r.reference, r.Use)
			}
		}
	}
	n.NumDynamic, n.HasTextRelocs = all.count, all.firstText != nil
	if n.HasTextRelocs {
		log.Add(n.textRelocation(all.firstText))
	}
}
