package timeline

import (
	"maps"
	"slices"
	"strings"

	"glasslink/internal/machine"
	"glasslink/internal/machine/image"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
	"glasslink/linker/reloc"
)

// slots holds the places that the loader has yet to fill in.
type slots struct {
	pending map[uint64]*slot // by address
	// wide says that one range spanning each object's slots is watched, which is quicker while most are pending.
	wide bool
	// relocating says that the loader has got past setting itself up.
	relocating bool
}

type slot struct {
	image.Relocation
	object *Object
	value  uint64
	stub   uint64 // the PLT code that it points to until it is bound, or 0
	// calls are on their way through the PLT. Several threads can each make the first, and one of them binds the slot.
	calls map[*machine.Thread]firstCall
}

type firstCall struct {
	Event
	began uint64 // by its thread's own count of instructions
}

func (r *Recorder) watchSlots(o *Object) {
	span := memory.Range{Start: memory.Top}
	for _, relocation := range o.Relocations {
		if o.Role == Loader && relocation.Symbol == "" {
			continue
		}
		relocation.Slot += o.Bias
		if relocation.PLT != 0 {
			relocation.PLT += o.Bias
		}
		r.pending[relocation.Slot] = &slot{Relocation: relocation, object: o, value: r.p.Word(relocation.Slot)}
		span = memory.Range{Start: min(span.Start, relocation.Slot), End: max(span.End, relocation.Slot+1)}
	}
	if span.Start < span.End {
		r.mem.Watch(append(slices.Clone(r.mem.Watches()), span)...)
		r.wide = true
	}
}

// narrowWatch watches the pending slots alone, so that the program's own stores do not stop it.
func (r *Recorder) narrowWatch() {
	var ranges []memory.Range
	for _, addr := range slices.Sorted(maps.Keys(r.pending)) {
		if last := len(ranges) - 1; last >= 0 && ranges[last].End == addr {
			ranges[last].End += r.p.WordSize()
		} else {
			ranges = append(ranges, memory.Range{Start: addr, End: addr + r.p.WordSize()})
		}
	}
	r.mem.Watch(ranges...)
	r.wide = false
}

func (r *Recorder) onStore(stop x86.Stop) {
	if !r.inLoader(stop.PC) {
		if r.wide {
			r.narrowWatch()
		}
		return
	}
	for addr := stop.Addr; addr < stop.Addr+uint64(stop.Size); addr++ {
		if s := r.pending[addr]; s != nil {
			r.onFilled(s)
		}
	}
}

func (r *Recorder) onFilled(s *slot) {
	before := s.value
	s.value = r.p.Word(s.Slot)
	// The loader first binds its own slots to itself in order to start, and binds them again later. Only the
	// second binding is recorded.
	r.relocating = r.relocating || s.object.Role != Loader
	if !r.relocating {
		return
	}
	b := Binding{Relocation: s.Relocation, Before: before, After: s.value, Section: s.object.sectionAt(s.Slot)}
	b.Lazy = s.Action == reloc.BindFunction && s.object.sectionAt(s.value) == ".plt"
	if b.Lazy {
		r.awaitFirstCall(s)
	} else {
		delete(r.pending, s.Slot)
		r.findDefinition(&b, s.object)
	}
	if call, found := s.calls[r.p.Thread]; found {
		r.stopAt(s.stub, nil)
		call.Bindings, call.Took = []Binding{b}, r.p.Retired-call.began
		r.Events = append(r.Events, call.Event)
		return
	}
	if last := len(r.Events) - 1; last < 0 || r.Events[last].Kind != Relocate || r.Events[last].Object != s.object {
		r.endSearch(nil)
		r.add(Event{Kind: Relocate, Object: s.object})
	}
	switch e := &r.Events[len(r.Events)-1]; {
	case s.Symbol != "":
		e.Bindings = append(e.Bindings, b)
	case s.Action == reloc.AddBase:
		e.Relative++
	case s.Action == reloc.CallResolver:
		e.Indirect++
	}
}

func (o *Object) sectionAt(addr uint64) string {
	section, _ := o.SectionAt(addr - o.Bias)
	return section.Name
}

// awaitFirstCall sets a stop at the PLT code that an unbound slot points to. Only the function's first
// call reaches it.
func (r *Recorder) awaitFirstCall(s *slot) {
	s.stub, s.calls = s.value, map[*machine.Thread]firstCall{}
	r.stopAt(s.stub, func() {
		caller := r.locate(r.p.Word(r.p.CPU.Reg(x86.RSP)))
		s.calls[r.p.Thread] = firstCall{Event{Kind: FirstCall, At: r.p.CPU.Retired, Object: s.object, Caller: caller}, r.p.Retired}
	})
}

// findDefinition finds whose definition a slot got: the object that the stored address lies in. A copied or
// thread-local variable leaves no address, and goes to the first definition in the order of search.
func (r *Recorder) findDefinition(b *Binding, owner *Object) {
	if b.Symbol == "" {
		return
	}
	definers := slices.DeleteFunc(r.searchOrder(), func(o *Object) bool {
		_, defines := o.Exports[b.Symbol]
		return !defines || b.Action == reloc.CopyVariable && o == owner
	})
	addend, mask := uint64(b.Addend), ^uint64(0)>>(64-8*r.p.WordSize())
	if strings.HasSuffix(b.Type, "386_32") || strings.HasSuffix(b.Type, "386_PC32") {
		addend = b.Before // REL keeps it in the slot
	}
	storesAddress := true
	switch b.Action {
	case reloc.StoreAddress, reloc.BindFunction:
		b.Winner = r.objectAt((b.After - addend) & mask)
	case reloc.StoreDistance:
		b.Winner = r.objectAt((uint64(int32(b.After)) - addend + b.Slot) & mask)
	default:
		storesAddress = false
	}
	// An address that equals the addend belongs to a weak symbol that the loader left undefined.
	isUndefined := storesAddress && b.After == addend
	if b.Winner == nil && len(definers) > 0 && !isUndefined {
		b.Winner = definers[0]
	}
	b.Losers = slices.DeleteFunc(definers, func(o *Object) bool { return o == b.Winner })
}

// searchOrder is the order in which the loader searches objects for a symbol: the order of loading, except
// that the loader itself comes last, although the kernel maps it early.
func (r *Recorder) searchOrder() []*Object {
	return slices.SortedStableFunc(slices.Values(r.objects), func(a, b *Object) int { return int(a.Role/Loader) - int(b.Role/Loader) })
}
