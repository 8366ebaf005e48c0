package writer

import (
	"bytes"
	"compress/zlib"
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/report"
)

// CompressDebug serves --compress-debug-sections. A section's compressed size depends on its relocated
// bytes, so the debug sections are written on their own first. Those that do not shrink are left out of the result.
func (w *Writer) CompressDebug(log *report.Log) map[*layout.OutputSection][]byte {
	outputs := slices.DeleteFunc(slices.Clone(w.layout.Outputs), func(o *layout.OutputSection) bool {
		return o.Is(elf.SHF_ALLOC) || o.FileSize() == 0 || !strings.HasPrefix(o.Name, ".debug_")
	})
	w.file = make([]byte, w.layout.Size) // most of it is never touched, and so takes no memory
	batches := w.makeBatches(outputs)
	parallel.For(len(batches), func(i int) { w.writeBatch(&batches[i]) })
	for _, b := range batches {
		log.Add(b.errors...)
	}
	w.writeScriptsBytes(outputs)
	w.writeCarriedRelocs()

	packed := make([][]byte, len(outputs))
	parallel.For(len(outputs), func(i int) { packed[i] = w.compress(outputs[i]) })
	smaller := map[*layout.OutputSection][]byte{}
	for i, o := range outputs {
		if uint64(len(packed[i])) < o.Size {
			smaller[o] = packed[i]
		}
	}
	return smaller
}

// compress gives a header with the method, the size and the alignment, and then the zlib stream.
func (w *Writer) compress(o *layout.OutputSection) []byte {
	header := make([]byte, 3*w.p.Arch.Class.Word())
	fields := w.at(header)
	fields.Address(uint64(elf.COMPRESS_ZLIB))
	fields.Address(o.Size)
	fields.Address(o.Align)
	out := bytes.NewBuffer(header)
	stream := zlib.NewWriter(out)
	stream.Write(w.file[o.Offset:][:o.Size]) // writing to memory cannot fail
	stream.Close()
	return out.Bytes()
}
