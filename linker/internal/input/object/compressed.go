package object

import (
	"bytes"
	"debug/elf"
	"io"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/report"
)

// An object's compressed sections may together grow to this many times the object's size, plus
// the allowance. Debug information shrinks about fourfold.
const (
	maxInflation       = 50
	inflationAllowance = 16 << 20
)

// inflated is a debug section that gcc -gz compressed.
type inflated struct {
	data  []byte
	align uint64
}

func (f *File) inflate(i int, h elfio.SectionHeader) *diag.Diagnostic {
	word, header := f.Class.Word(), f.Bytes(h)
	if h.Flags&elf.SHF_ALLOC != 0 || uint64(len(header)) < 3*word {
		return f.Damaged(h.Flags, "section[%d].sh_flags", i)
	}
	size, align := f.Class.Address(header[word:]), f.Class.Address(header[2*word:])
	if align&(align-1) != 0 || align > input.MaxAlign {
		return f.Damaged(align, "section[%d].ch_addralign", i)
	}
	room := uint64(len(f.Data))*maxInflation + inflationAllowance
	for _, earlier := range f.inflated {
		room -= uint64(len(earlier.data))
	}
	if size > room {
		return report.OverLimit(f.Name, f.NameOf(h)+" ch_size", size, room)
	}
	// The standard library decompresses zstd only through debug/elf, which handles zlib too.
	data := make([]byte, size)
	whole, err := elf.NewFile(bytes.NewReader(f.Data))
	if err == nil {
		_, err = io.ReadFull(whole.Sections[i].Open(), data)
	}
	if err != nil {
		return report.Error("bad-compression", "file", f.Name, "section", f.NameOf(h), "cause", err)
	}
	if f.inflated == nil {
		f.inflated = map[int]inflated{}
	}
	f.inflated[i] = inflated{data, align}
	return nil
}

// HasCompressed tells whether an object has a compressed section, without inflating it.
func HasCompressed(data []byte) bool {
	f, problem := input.ParseELF("", data)
	for i := 1; problem == nil && i < f.NumSections; i++ {
		if f.Section(i).Flags&elf.SHF_COMPRESSED != 0 {
			return true
		}
	}
	return false
}
