package grapher

import (
	"bytes"
	"compress/zlib"
	"debug/elf"
	"encoding/binary"
	"io"
	"slices"

	"glasslink/linker/graph"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// addLines copies the output's table of source lines. Decoding it can wait until someone asks.
func (g *grapher) addLines(file []byte) {
	if g.Kind == record.Relocatable { // there the lines have no addresses yet
		return
	}
	g.Lines, g.LineStrings = g.copyOf(".debug_line", file), g.copyOf(".debug_line_str", file)
	if g.Lines != nil {
		parallel.For(len(g.Program.Objects), func(n int) { g.readdress(g.Program.Objects[n]) })
	}
}

// readdress gives each of an object's sections addresses of its own in the copy. In the output, the lines of all
// dropped code lie on top of each other at address 0, and a reader may well ask about that code.
func (g *grapher) readdress(f *resolve.File) {
	o, next := f.Object, uint64(1)
	addresses := make([]uint64, o.NumSections)
	for i := 1; i < o.NumSections; i++ {
		if h := o.Section(i); h.Flags&elf.SHF_EXECINSTR != 0 {
			addresses[i], next = next, next+h.Size+1
		}
	}
	for i := 1; i < o.NumSections; i++ {
		id := g.sectionIDs[f.SectionID(i)]
		if id == graph.None || g.Sections[id].Name != ".debug_line" || g.Sections[id].Output == graph.None {
			continue
		}
		lines, relocs, word := &g.Sections[id], o.Relocs(i), o.Class.Word()
		if g.Outputs[lines.Output].Name != ".debug_line" || !elfio.Fits(lines.Address, lines.Size, uint64(len(g.Lines))) {
			continue
		}
		for n := range relocs.Count {
			r := relocs.At(n)
			if int(r.Symbol) >= o.NumSymbols || !elfio.Fits(r.Offset, word, lines.Size) {
				continue
			}
			symbol := o.Symbol(int(r.Symbol))
			if !symbol.InSection() || addresses[symbol.Section] == 0 {
				continue
			}
			if !relocs.Rela {
				r.Addend = elfio.Signed(o.Contents(i)[r.Offset:], uint8(word))
			}
			address := binary.LittleEndian.AppendUint64(nil, addresses[symbol.Section]+symbol.Value+uint64(r.Addend))
			copy(g.Lines[lines.Address+r.Offset:], address[:word])
			if code := g.sectionIDs[f.SectionID(int(symbol.Section))]; code != graph.None {
				g.Sections[code].LineAddress = addresses[symbol.Section]
			}
		}
	}
}

// copyOf gives the bytes of an output section, uncompressed.
func (g *grapher) copyOf(name string, file []byte) []byte {
	i := slices.IndexFunc(g.Layout.Outputs, func(o *layout.OutputSection) bool { return o.Name == name && o.FileSize() > 0 })
	if i < 0 {
		return nil
	}
	o := g.Layout.Outputs[i]
	if o.Compressed == nil {
		return slices.Clone(file[o.Offset:][:o.Size])
	}
	// The writer has just made the stream, so it reads without error.
	stream, _ := zlib.NewReader(bytes.NewReader(o.Compressed[3*g.Program.Arch.Class.Word():]))
	data, _ := io.ReadAll(stream)
	return data
}
