// Package image writes the output file: the inputs' bytes, relocated, and the linker's own tables.
package image

import (
	"debug/elf"
	"strconv"
	"sync/atomic"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/tables"
	"glasslink/linker/record"
)

// Image is a link in which everything has its address.
type Image struct {
	Entry       uint64
	EntrySymbol resolve.SymbolID

	p    *resolve.Program
	kept *sections.Selection
	t    *tables.Tables
	cuts *sections.Fragments
	l    *layout.Layout

	addresses []uint64 // by SymbolID
	got       uint64   // the address of _GLOBAL_OFFSET_TABLE_

	file    []byte
	usesGNU atomic.Bool // a symbol has a type or binding that only GNU systems know
}

// New works out the address of every symbol.
func New(p *resolve.Program, kept *sections.Selection, t *tables.Tables, cuts *sections.Fragments, l *layout.Layout, log *report.Log) *Image {
	im := &Image{p: p, kept: kept, t: t, cuts: cuts, l: l, EntrySymbol: resolve.None}
	im.got = im.madeAddress(tables.GOTPLT)
	im.findAddresses(log)
	im.findEntry(log)
	return im
}

func (im *Image) findEntry(log *report.Log) {
	o, name := im.p.Options, im.p.Entry
	if id := im.p.Lookup(name); id != resolve.None && im.p.Globals[id].DefinedHere() {
		im.Entry, im.EntrySymbol = im.addresses[id], id
	} else if number, err := strconv.ParseUint(name, 0, 64); err == nil {
		im.Entry = number
	} else if name != "" && o.Kind != record.Relocatable {
		if text := im.l.Named(".text"); text != nil && !text.Empty && o.Executable() {
			im.Entry = text.Address
		}
		log.Add(report.Warning("no-entry", "symbol", name, "address", report.Hex(im.Entry)))
	}
}

// Write fills file, which holds zeros. Each part of it has one writer, so they all work at once.
func (im *Image) Write(file []byte, log *report.Log) {
	im.file = file
	tasks, batches := []func(){im.writeSymbolTable, im.writeDynamicSymbols, im.writePLT, im.writeKnownTables}, im.makeBatches()
	parallel.For(len(tasks)+len(batches), func(i int) {
		if i < len(tasks) {
			tasks[i]()
		} else {
			im.writeBatch(&batches[i-len(tasks)])
		}
	})
	forLoader := [][]elfio.Reloc{}
	for _, b := range batches {
		forLoader = append(forLoader, b.forLoader)
		log.Add(b.problems...)
	}
	parallel.Do(
		func() { im.writeDynamic(im.writeLoaderRelocs(append(forLoader, im.writeGOT()))) },
		func() { im.writeFrames(); im.writeFrameHeader() },
		im.writeCarried,
	)
	im.writeHeaders()
	im.writeBuildID()
}

// batch is a run of neighbouring sections for one processor to write, and what that leaves over.
type batch struct {
	sections  []resolve.SectionID
	forLoader []elfio.Reloc
	problems  []*diag.Diagnostic
}

func (im *Image) makeBatches() (batches []batch) {
	const batchSize = 64 << 10
	for _, o := range im.l.Outputs {
		first := 0
		for i, id := range o.Sections {
			if last := im.l.Placements[id]; i == len(o.Sections)-1 || last.Offset+last.Size-im.l.Placements[o.Sections[first]].Offset >= batchSize {
				batches, first = append(batches, batch{sections: o.Sections[first : i+1]}), i+1
			}
		}
	}
	return batches
}

func (im *Image) writeBatch(b *batch) {
	r := im.newRelocator()
	for _, id := range b.sections {
		if int(id) >= im.p.NumSections {
			continue
		}
		f, i := im.p.SectionFile(id)
		if out := im.copySection(id, f.Object.Contents(i)); f.Object.HasRelocs(i) && im.p.Options.Kind != record.Relocatable {
			r.apply(f, i, out, b)
		}
	}
}

// copySection puts a section's bytes in their place, and gives that place.
func (im *Image) copySection(id resolve.SectionID, contents []byte) []byte {
	output, place := im.l.OutputOf(id), im.l.Placements[id]
	if output == nil || output.FileSize() == 0 {
		return nil
	}
	start := output.Offset + place.Offset
	if output.Is(elf.SHF_EXECINSTR) {
		im.p.Arch.FillWithNops(im.file[start-uint64(place.Padding) : start])
	}
	out := im.file[start:][:place.Size:place.Size]
	cut := im.cuts.Of(id)
	if cut == nil {
		copy(out, contents)
		return out
	}
	for _, piece := range cut.Fragments {
		if piece.Written {
			copy(out[piece.OutputOffset:], contents[piece.InputOffset:][:piece.Size])
		}
	}
	return out
}

// writeKnownTables writes those of the linker's sections whose bytes do not depend on addresses.
func (im *Image) writeKnownTables() {
	for kind, made := range im.t.Made {
		if made.Data != nil {
			im.copySection(im.t.ID(tables.Kind(kind)), made.Data)
		}
	}
}

func (im *Image) madeAddress(kind tables.Kind) uint64 { return im.l.Address(im.t.ID(kind)) }

// made gives the bytes of one of the linker's sections, or nil if the output has none.
func (im *Image) made(kind tables.Kind) []byte {
	if id := im.t.ID(kind); im.t.Has(kind) {
		return im.file[im.l.FileOffset(id):][:im.l.Placements[id].Size]
	}
	return nil
}

func (im *Image) writer(b []byte) *elfio.Writer {
	return &elfio.Writer{Class: im.p.Arch.Class, Rest: b}
}
