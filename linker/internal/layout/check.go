package layout

import (
	"debug/elf"
	"slices"

	"glasslink/linker/internal/elfio"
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
	} else {
		b.checkAddresses()
	}
}

func (b *builder) checkSize() {
	limit := sizeAllowance + sizeFactor*b.p.InputSize
	if b.p.Arch.Class == elfio.ELF32 {
		limit = min(limit, 1<<32-1)
	}
	if b.Size > limit {
		b.log.Add(report.Error("output-too-large", "size", b.Size, "limit", limit))
	}
	if count := max(len(b.Outputs), len(b.Segments)); count > maxOutputs {
		b.log.Add(report.OverLimit(b.p.Options.Output, "e_shnum", count, maxOutputs))
	}
}

// checkAddresses reports a layout that could not be loaded.
func (b *builder) checkAddresses() {
	var previous *OutputSection
	for _, o := range b.loadedOutputs() {
		switch {
		case o.End() < o.Address || o.Size >= sizeCap || b.p.Arch.Class == elfio.ELF32 && o.End() > 1<<32:
			b.log.Add(report.Error("address-overflow", "section", o.Name))
			return
		case o.memorySize() == 0:
			continue
		case previous != nil && o.Address < previous.End():
			b.log.Add(report.Error("sections-overlap", "section", o.Name, "other", previous.Name))
			return
		}
		previous = o
	}
	b.checkSize()
	const all = elf.PF_R | elf.PF_W | elf.PF_X
	if !b.p.Options.QuietRWX && slices.ContainsFunc(b.Segments, func(s Segment) bool { return s.Type == elf.PT_LOAD && s.Flags == all }) {
		b.log.Add(report.Warning("rwx-segment", "file", b.p.Options.Output))
	}
}
