package story_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"glasslink/internal/disasm"
	"glasslink/internal/display"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// A witness reads a link's inputs and output with debug/elf, which knows nothing of the record.
type witness struct {
	*story.Story
	t      *testing.T
	file   []byte
	output *elf.File
	inputs map[record.SectionID][]byte
}

func eachOutput(t *testing.T, check func(w witness)) {
	for _, l := range links(t) {
		if l.result.Failed {
			continue
		}
		t.Run(l.name, func(t *testing.T) {
			output, err := elf.NewFile(bytes.NewReader(l.result.Output))
			if l.result.Record.Flat {
				output = sectionsOfImage(l.result.Record)
			} else if err != nil {
				t.Fatal(err)
			}
			check(witness{l.story(), t, l.result.Output, output, map[record.SectionID][]byte{}})
		})
	}
}

// sectionsOfImage stands in for the section headers that a flat binary lacks. A section's offset is how
// far its load address is from the lowest.
func sectionsOfImage(r *record.Record) *elf.File {
	lowest := ^uint64(0)
	for _, o := range r.Outputs {
		if o.FileSize > 0 {
			lowest = min(lowest, o.LoadAddress)
		}
	}
	f := &elf.File{Sections: []*elf.Section{{}}}
	for _, o := range r.Outputs {
		f.Sections = append(f.Sections, &elf.Section{SectionHeader: elf.SectionHeader{Addr: o.Address, Offset: o.LoadAddress - lowest, FileSize: o.FileSize}})
	}
	return f
}

func (w witness) input(id record.SectionID) []byte {
	if w.inputs[id] == nil {
		f, err := elf.NewFile(bytes.NewReader(w.File(w.Sections[id].File).Data))
		if err == nil {
			w.inputs[id], err = f.Sections[w.Sections[id].Index].Data()
		}
		if err != nil {
			w.t.Fatal(err)
		}
	}
	return w.inputs[id]
}

// sectionAt is the index of the output's section that holds a file offset, or 0.
func (w witness) sectionAt(offset uint64) int {
	return max(0, slices.IndexFunc(w.output.Sections, func(s *elf.Section) bool {
		return s.Type != elf.SHT_NOBITS && offset-s.Offset < s.FileSize
	}))
}

// header is where the ELF header says that entry n of one of its tables lies.
func (w witness) header(source record.Source, n int) (start, end uint64) {
	var h elf.Header64
	_ = binary.Read(bytes.NewReader(w.file), binary.LittleEndian, &h)
	if w.output.Class == elf.ELFCLASS32 {
		var narrow elf.Header32
		_ = binary.Read(bytes.NewReader(w.file), binary.LittleEndian, &narrow)
		h = elf.Header64{Ehsize: narrow.Ehsize, Phoff: uint64(narrow.Phoff), Phentsize: narrow.Phentsize, Shoff: uint64(narrow.Shoff), Shentsize: narrow.Shentsize}
	}
	switch source {
	case record.FromProgramHeader:
		return h.Phoff + uint64(n)*uint64(h.Phentsize), h.Phoff + uint64(n+1)*uint64(h.Phentsize)
	case record.FromSectionHeader:
		return h.Shoff + uint64(n)*uint64(h.Shentsize), h.Shoff + uint64(n+1)*uint64(h.Shentsize)
	}
	return 0, uint64(h.Ehsize)
}

func (w witness) isPadding(data []byte) bool {
	for len(bytes.Trim(data, "\x00")) > 0 {
		in := disasm.Decode(data, 0, map[elf.Machine]int{elf.EM_386: 32, elf.EM_X86_64: 64}[w.Machine])
		if text := in.Text(func(uint64) string { return "" }); !strings.Contains(text, "nop") && !strings.HasPrefix(text, "xchg   %ax,%ax") {
			return false
		}
		data = data[len(in.Bytes):]
	}
	return true
}

// holds reports whether the file agrees with what is said of a run of its bytes.
func (w witness) holds(o record.Origin) bool {
	data, within := w.file[o.Start:o.End], w.sectionAt(o.Start)
	if within != w.sectionAt(o.End-1) || within != 0 && within != int(o.Output)+1 {
		return false
	}
	switch o.Source {
	case record.FromELFHeader, record.FromProgramHeader, record.FromSectionHeader:
		start, end := w.header(o.Source, o.Index)
		return o.Start == start && o.End == end
	case record.FromInput:
		return bytes.HasPrefix(w.input(o.Section)[o.InputOffset:], data)
	case record.FromRelocation:
		r := w.RelocationsOf(o.Section)[o.Index]
		return o.Start >= r.FileOffset && bytes.HasPrefix(r.After[o.Start-r.FileOffset:], data)
	case record.FromEdit:
		return w.Sections[o.Section].Name == ".eh_frame" && len(data) <= 8
	case record.FromTable:
		return within != 0 && w.Sections[o.Section].Index == record.None
	case record.FromScript:
		s := w.Statement(record.StatementID(o.Index))
		address := w.output.Sections[within].Addr + o.Start - w.output.Sections[within].Offset
		return s.Before == address && s.After == address+uint64(len(data)) && (s.Kind == record.MoveCounter || bytes.Equal(data, s.Bytes))
	case record.FromSectionPadding:
		return within != 0 && w.isPadding(data)
	case record.FromFilePadding:
		return within == 0 && len(bytes.Trim(data, "\x00")) == 0
	}
	return false
}

func TestEveryOutputByteHasATrueOrigin(t *testing.T) {
	outputs, total := 0, 0
	eachOutput(t, func(w witness) {
		for offset := uint64(0); offset < uint64(len(w.file)); {
			o := w.Origin(offset)
			if o.Start != offset || o.End <= offset || w.Origin(o.End-1) != o {
				w.t.Fatalf("the run at %#x is %+v", offset, o)
			}
			if said := w.Text(w.Provenance(o, offset)); !w.holds(o) || said == "" {
				w.t.Fatalf("the bytes at %#x are % .32x, and it is said: %s\n%+v", offset, w.file[o.Start:o.End], said, o)
			}
			offset = o.End
		}
		var shared uint64
		for _, share := range w.Shares() {
			shared += min(share.Bytes, w.Size)
		}
		if shared != uint64(len(w.file)) {
			w.t.Errorf("the shares add up to %d of %d bytes", shared, len(w.file))
		}
		outputs, total = outputs+1, total+len(w.file)
	})
	t.Logf("%d bytes in %d outputs", total, outputs)
}

// evaluate works a sum as it is shown, such as "0x4004e8 + (-0x4) - 0x4004df".
func evaluate(t *testing.T, shown string) (sum int64) {
	sign := int64(1)
	for _, word := range strings.Fields(shown) {
		if word == "+" || word == "-" {
			sign = map[string]int64{"+": 1, "-": -1}[word]
		} else if n, err := strconv.ParseInt(strings.Trim(word, "()"), 0, 64); err == nil {
			sum += sign * n
		} else {
			t.Fatalf("%q is no sum", shown)
		}
	}
	return sum
}

func (w witness) checkWorking(id record.SectionID, index int) {
	working := w.Work(id, index)
	fail := func(format string, args ...any) {
		w.t.Fatalf("%s+%#x, %s: %s", w.Text(id), working.Offset, working.TypeName, fmt.Sprintf(format, args...))
	}
	section := w.output.Sections[w.Sections[id].Output+1]
	inFile := func(address uint64, length int) []byte { return w.file[section.Offset+address-section.Addr:][:length] }
	for _, line := range working.Old {
		if !bytes.HasPrefix(w.input(id)[line.Address:], line.Bytes) {
			fail("the input does not have % x at %#x", line.Bytes, line.Address)
		}
	}
	for _, line := range working.New {
		if got := inFile(line.Address, len(line.Bytes)); !bytes.Equal(got, line.Bytes) {
			fail("the file has % x at %#x, and % x is shown", got, line.Address, line.Bytes)
		}
	}
	if working.Outcome != record.Applied || working.Width == 0 {
		return
	}
	sum := evaluate(w.t, working.Numbers)
	stored := binary.LittleEndian.AppendUint64(nil, uint64(sum))[:working.Width]
	if got := inFile(working.Place, working.Width); sum != evaluate(w.t, working.Result) || !bytes.Equal(got, stored) {
		fail("%s = %s is shown, and the file has % x", working.Numbers, working.Result, got)
	}
	if said := w.Text(working.Storing); !strings.HasSuffix(said, " "+display.HexBytes(stored)+".") || len(working.New) == 0 {
		fail("the file has % x, and it is said: %s", stored, said)
	}
}

func TestEveryRelocationsWorkingGivesTheFilesBytes(t *testing.T) {
	worked, rewritten := 0, 0
	eachOutput(t, func(w witness) {
		for i, section := range w.Sections {
			for index, r := range w.RelocationsOf(record.SectionID(i)) {
				if section.Output == record.None || w.Outputs[section.Output].FileSize == 0 {
					break
				}
				w.checkWorking(record.SectionID(i), index)
				worked++
				if r.Rewrite != record.NotRewritten {
					rewritten++
				}
			}
		}
	})
	t.Logf("%d relocations, %d of them rewritten", worked, rewritten)
	if worked < 10_000 || rewritten == 0 {
		t.Error("static glibc was not among the links")
	}
}

func TestAnUndefinedSymbolGetsNoMadeUpAddress(t *testing.T) {
	s := linkNamed(t, "undefined-reference: ld -o prog crt0.o main.o libmini.a").story()
	text := s.File(s.FileNamed("main.o")).Sections[1]
	if w := s.Work(text, 0); !strings.HasPrefix(w.Numbers, "? + (-0x4) - 0x") || w.Result != "?" || w.New != nil {
		t.Errorf("%s = %s, giving %v", w.Numbers, w.Result, w.New)
	}
}
