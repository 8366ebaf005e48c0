package input

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"glasslink/linker/diag"
	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// An archive starts with one of these. A thin one holds the paths of its members, and not their bytes.
const (
	ArchiveMagic     = "!<arch>\n"
	ThinArchiveMagic = "!<thin>\n"
)

// maxFileSize lets an offset in an input be held in 32 bits.
const maxFileSize = 1<<32 - 1

// foreign lists the formats that people hand to a Linux linker by mistake.
var foreign = []struct{ magic, format string }{
	{"\xcf\xfa\xed\xfe", "Mach-O"}, {"\xce\xfa\xed\xfe", "Mach-O"}, {"\xca\xfe\xba\xbe", "Mach-O"},
	{"MZ", "PE/COFF"}, {"\x64\x86", "PE/COFF"}, {"\x4c\x01", "PE/COFF"}, {"\x64\xaa", "PE/COFF"},
	{"\x00\x00\xff\xff", "PE/COFF"}, {"\x00asm", "WebAssembly"}, {"PK\x03\x04", "zip"}, {"\x1f\x8b", "gzip"},
}

// Identify tells a file's kind and processor from its first bytes. Like GNU ld, it ignores the name.
// Anything that is text is taken for a linker script.
func Identify(name string, data []byte) (record.FileKind, elf.Machine, *diag.Diagnostic) {
	text := elfio.View(data)
	switch {
	case uint64(len(data)) > maxFileSize:
		return "", 0, report.OverLimit(name, "st_size", len(data), uint64(maxFileSize))
	case strings.HasPrefix(text, elf.ELFMAG):
		return identifyELF(name, data)
	case strings.HasPrefix(text, ArchiveMagic), strings.HasPrefix(text, ThinArchiveMagic):
		return record.ArchiveFile, elf.EM_NONE, nil
	case strings.HasPrefix(text, "BC\xc0\xde"), strings.HasPrefix(text, "\xde\xc0\x17\x0b"):
		return "", 0, report.Error("lto-object", "file", name)
	case len(text) > 0 && (strings.HasPrefix(elf.ELFMAG, text) || strings.HasPrefix(ArchiveMagic, text)):
		return "", 0, report.Truncated(name, "magic", uint64(len(text)+1), len(data))
	}
	isText := bytes.IndexByte(data, 0) < 0
	for _, f := range foreign {
		if strings.HasPrefix(text, f.magic) && !(isText && utf8.Valid(data)) {
			return "", 0, report.Error("foreign-format", "file", name, "format", f.format)
		}
	}
	if isText {
		return record.ScriptFile, elf.EM_NONE, nil
	}
	return "", 0, report.Error("unknown-format", "file", name)
}

func identifyELF(name string, data []byte) (record.FileKind, elf.Machine, *diag.Diagnostic) {
	const throughMachine = 20
	if len(data) < throughMachine {
		return "", 0, report.Truncated(name, "Elf_Ehdr", elfio.ELF32.HeaderSize(), len(data))
	}
	class := elf.Class(data[elf.EI_CLASS])
	if class != elf.ELFCLASS32 && class != elf.ELFCLASS64 {
		return "", 0, report.Damaged(name, "e_ident[EI_CLASS]", uint8(class))
	}
	var order binary.ByteOrder = binary.LittleEndian
	if elf.Data(data[elf.EI_DATA]) == elf.ELFDATA2MSB {
		order = binary.BigEndian
	} else if elf.Data(data[elf.EI_DATA]) != elf.ELFDATA2LSB {
		return "", 0, report.Damaged(name, "e_ident[EI_DATA]", data[elf.EI_DATA])
	}
	machine := elf.Machine(order.Uint16(data[18:]))
	switch {
	case machine == elf.EM_X86_64 && class == elf.ELFCLASS32:
		return "", machine, report.Error("foreign-machine", "file", name, "machine", "x32")
	case machine != elf.EM_X86_64 && machine != elf.EM_386:
		return "", machine, report.Error("foreign-machine", "file", name, "machine", machineName(machine))
	case order == binary.BigEndian:
		return "", machine, report.Damaged(name, "e_ident[EI_DATA]", data[elf.EI_DATA])
	case machine == elf.EM_386 && class == elf.ELFCLASS64:
		return "", machine, report.Damaged(name, "e_ident[EI_CLASS]", uint8(class))
	}
	switch kind := elf.Type(order.Uint16(data[16:])); kind {
	case elf.ET_REL:
		return record.ObjectFile, machine, nil
	case elf.ET_DYN:
		return record.SharedFile, machine, nil
	case elf.ET_EXEC:
		return "", machine, report.Error("executable-input", "file", name)
	default:
		return "", machine, report.Damaged(name, "e_type", uint16(kind))
	}
}

func machineName(machine elf.Machine) string {
	switch machine {
	case elf.EM_AARCH64:
		return "ARM64 (AArch64)"
	case elf.EM_RISCV:
		return "RISC-V"
	}
	return strings.TrimPrefix(machine.String(), "EM_")
}
