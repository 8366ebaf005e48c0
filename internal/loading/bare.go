package loading

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"path"
	"slices"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/machine"
	"glasslink/internal/objfile"
	"glasslink/internal/shellword"
	"glasslink/linker/diag"
)

// This file recognises what is linked for a machine with no operating system: boot sectors, kernels and firmware.

const (
	bootAddress    = 0x7c00
	bootSectorSize = 512
)

// IsForBareMachine tells whether a link's output is no Linux program: it is a flat binary, or a kernel with a
// Multiboot header, or it has a segment that Linux cannot map.
func IsForBareMachine(output []byte) bool {
	if !objfile.IsELF(output) {
		return len(output) > 0
	}
	return multiboot(output) != "" || machine.CannotBeMapped(output)
}

func isBootSector(data []byte) bool {
	return !objfile.IsELF(data) && len(data) >= bootSectorSize && bytes.HasSuffix(data[:bootSectorSize], []byte{0x55, 0xaa})
}

// multiboot names the standard whose header a boot loader would find in a file, or gives "". A header
// lies near the start, aligned, and its first words add up to zero.
func multiboot(data []byte) string {
	for _, standard := range []struct {
		name                 string
		magic                uint32
		within, align, words int
	}{{"Multiboot", 0x1badb002, 8 << 10, 4, 3}, {"Multiboot2", 0xe85250d6, 32 << 10, 8, 4}} {
		for at := 0; at+4*standard.words <= min(len(data), standard.within); at += standard.align {
			if binary.LittleEndian.Uint32(data[at:]) != standard.magic {
				continue
			}
			var sum uint32
			for word := range slices.Chunk(data[at:at+4*standard.words], 4) {
				sum += binary.LittleEndian.Uint32(word)
			}
			if sum == 0 {
				return standard.name
			}
		}
	}
	return ""
}

// bareNotes says what a file is for, if it bears the mark of a boot sector or a kernel.
func bareNotes(name string, program *file) []diag.Message {
	onlyLinux := say("only-linux-programs")
	inQEMU := func(args ...string) diag.Message {
		return say("boot-in-qemu", "command", shellword.Line(append([]string{"qemu-system-i386"}, args...)))
	}
	asDisk := func(image string) diag.Message {
		return inQEMU("-drive", "format=raw,file="+strings.ReplaceAll(path.Clean(image), ",", ",,"))
	}
	switch standard := multiboot(program.data); {
	case isBootSector(program.data):
		return []diag.Message{say("is-boot-sector", "file", name), onlyLinux, asDisk(name)}
	case standard != "":
		notes := []diag.Message{say("has-multiboot-header", "file", name, "standard", standard), onlyLinux}
		// QEMU itself loads only 32-bit kernels of the first standard.
		if standard == "Multiboot" && !program.elf.Is64 {
			notes = append(notes, inQEMU("-kernel", path.Clean(name)))
		}
		return notes
	case program.elf.Type == elf.ET_EXEC && program.elf.Entry == bootAddress:
		image := path.Clean(strings.TrimSuffix(name, ".elf")) + ".bin"
		flatten := shellword.Line([]string{"objcopy", "-O", "binary", path.Clean(name), image})
		return []diag.Message{say("holds-boot-sector", "file", name, "command", flatten), onlyLinux, asDisk(image)}
	}
	return nil
}

// kernelRunAsProgram explains the crash of a kernel that Linux was able to load. It gives nothing for any other file.
func kernelRunAsProgram(s Setting, place string) []*Finding {
	program := s.open(place)
	if program == nil || multiboot(program.data) == "" || program.elf.Interpreter() != "" {
		return nil
	}
	f := newFinding(diag.Error, say("kernel-run-as-program", "file", s.show(place)))
	f.Notes = bareNotes(s.show(place), program)
	return []*Finding{f}
}

// offPageNotes names the segment whose address and file offset lie differently in their pages.
func offPageNotes(name string, program *file) []diag.Message {
	i := slices.IndexFunc(program.elf.Segments, machine.IsOffPage)
	if i < 0 {
		return nil
	}
	segment := program.elf.Segments[i]
	return []diag.Message{
		say("segment-off-page", "file", name, "address", display.Hex(segment.Address), "offset", display.Hex(segment.Offset)),
		say("keep-page-alignment"),
	}
}
