package layout

import (
	"cmp"
	"debug/elf"
	"math"
	"slices"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// An output may be this much larger than its inputs. Without a limit, a small object could ask for
// gigabytes of padding.
const (
	sizeAllowance = 64 << 20
	sizeFactor    = 4
	maxOutputs    = int(elf.SHN_LORESERVE) - 2
)

func (b *builder) check() {
	if b.p.Options.Kind == record.Relocatable {
		b.checkSize()
		return
	}
	b.checkRegions()
	b.checkSegmentNames()
	b.checkCrossReferences()
	if b.checkAddresses() && b.checkOverlaps() {
		b.checkSize()
		b.checkPermissions()
	}
}

func (b *builder) checkSize() {
	limit := sizeAllowance + sizeFactor*b.p.InputSize
	if b.p.Arch.Class == elfio.ELF32 {
		limit = min(limit, 1<<32-1)
	}
	if b.Size > limit && b.p.Options.Flat {
		b.log.Add(b.flatTooLarge(limit))
	} else if b.Size > limit {
		b.log.Add(report.Error("output-too-large", "size", b.Size, "limit", limit))
	}
	if count := max(len(b.Outputs), len(b.Segments)); count > maxOutputs && b.p.Options.Kind != record.Relocatable {
		b.log.Add(report.OverLimit(b.p.Options.Output, "e_shnum", count, maxOutputs))
	}
}

// flatTooLarge blames the widest gap, since a flat binary stores every byte between its sections.
func (b *builder) flatTooLarge(limit uint64) *diag.Diagnostic {
	list := slices.DeleteFunc(b.inMemory(), func(o *OutputSection) bool { return o.FileSize() == 0 })
	low, high := list[0], list[0]
	gap := func(x, y *OutputSection) uint64 {
		return max(y.LoadAddress, x.LoadAddress+x.Size) - (x.LoadAddress + x.Size)
	}
	for i := 1; i < len(list); i++ {
		if gap(list[i-1], list[i]) > gap(low, high) {
			low, high = list[i-1], list[i]
		}
	}
	if gap(low, high) < limit/2 {
		return report.Error("output-too-large", "size", b.Size, "limit", limit)
	}
	return high.blame(report.Error("flat-too-large", "size", b.Size, "limit", limit, "section", high.Name, "address", report.Hex(high.LoadAddress),
		"other", low.Name, "end", report.Hex(low.LoadAddress+low.Size)))
}

// checkAddresses reports a section that runs off the end of the address space.
func (b *builder) checkAddresses() (ok bool) {
	highest := uint64(math.MaxUint64) >> (64 - 8*b.p.Arch.Class.Word())
	for _, o := range b.inMemory() {
		if start := max(o.Address, o.LoadAddress); o.Size >= sizeCap || start > highest || o.Size > 0 && o.Size-1 > highest-start {
			b.log.Add(o.blame(report.Error("address-overflow", "section", o.Name)))
			return false
		}
	}
	return true
}

// checkOverlaps reports two sections that would be stored in the same place, or run in it. If any two start at
// exactly one address, GNU ld takes the program for one with overlays, and checks no run address at all.
func (b *builder) checkOverlaps() (ok bool) {
	if b.p.Options.MayOverlap && !b.p.Options.Flat { // a flat binary has one byte for each address
		return true
	}
	running := slices.DeleteFunc(b.inMemory(), func(o *OutputSection) bool { return o.memorySize() == 0 })
	stored := slices.DeleteFunc(slices.Clone(running), func(o *OutputSection) bool { return !o.has(loaded) })
	if !b.checkApart(stored, "LMA", func(o *OutputSection) uint64 { return o.LoadAddress }) {
		return false
	}
	slices.SortStableFunc(running, func(x, y *OutputSection) int { return cmp.Compare(x.Address, y.Address) })
	for i := 1; i < len(running); i++ {
		if running[i].Address == running[i-1].Address || b.p.Options.MayOverlap {
			return true
		}
	}
	return b.checkApart(running, "VMA", func(o *OutputSection) uint64 { return o.Address })
}

func (b *builder) checkApart(list []*OutputSection, kind string, start func(*OutputSection) uint64) (ok bool) {
	for i := 1; i < len(list); i++ {
		if o, other := list[i], list[i-1]; start(o)-start(other) < other.Size {
			b.log.Add(overlap(o, other, kind, start))
			return false
		}
	}
	return true
}

func overlap(o, other *OutputSection, kind string, start func(*OutputSection) uint64) *diag.Diagnostic {
	bounds := func(o *OutputSection) string {
		return "[" + report.Hex(start(o)) + "," + report.Hex(start(o)+o.Size-1) + "]"
	}
	return other.blame(o.blame(report.Error("sections-overlap", "section", o.Name, "other", other.Name, "kind", kind, "range", bounds(o), "otherRange", bounds(other))))
}

func (b *builder) checkPermissions() {
	const all = elf.PF_R | elf.PF_W | elf.PF_X
	isRWX := func(s Segment) bool { return s.Type == elf.PT_LOAD && s.Flags&all == all && s.MemorySize > 0 }
	if !b.p.Options.QuietRWX && !b.log.Failed() && slices.ContainsFunc(b.Segments, isRWX) {
		b.log.Add(report.Warning("rwx-segment", "file", b.p.Options.Output))
	}
}

// checkCrossReferences serves NOCROSSREFS. The parts of an overlay are never in memory together, so one must not use another.
func (b *builder) checkCrossReferences() {
	for _, rule := range b.p.Script.NoCrossRefs {
		targets := rule.Sections
		if rule.OnlyToFirst {
			targets = targets[:min(1, len(targets))]
		}
		for _, name := range slices.Compact(slices.Sorted(slices.Values(rule.Sections))) {
			if from := b.present(name); from != nil && b.reportCrossReference(from, targets, rule.Span) {
				return
			}
		}
	}
}

func (b *builder) reportCrossReference(from *OutputSection, targets []string, where script.Span) (found bool) {
	for _, id := range from.Sections {
		if int(id) >= b.p.NumSections {
			continue
		}
		f, i := b.p.SectionFile(id)
		for relocs, n := f.Object.Relocs(i), 0; n < relocs.Count; n++ {
			r := relocs.At(n)
			if int(r.Symbol) >= f.Object.NumSymbols {
				continue
			}
			symbol := f.SymbolID(int(r.Symbol))
			if owner, _ := b.p.DefiningFile(symbol); owner == nil || owner.Object == nil {
				continue
			}
			if to := b.relativeValue(b.sectionAndOffset(symbol)).section; to != nil && to != from && slices.Contains(targets, to.Name) {
				problem := report.Error("cross-reference", "symbol", b.p.Name(symbol), "section", from.Name, "other", to.Name)
				b.log.Add(where.Blame(report.At(problem, f.Object.Place(i, r.Offset))))
				return true
			}
		}
	}
	return false
}
