package evidence

import (
	"bytes"
	"debug/elf"
	"path"
	"slices"
	"strings"

	"glasslink/linker/outline"
	"glasslink/linker/record"
)

// A Tool is the program that made an object, and so the language in which advice about it must be given.
type Tool uint8

const (
	Compiler     Tool = iota // also whatever cannot be told
	GNUAssembler             // or clang's, which takes the same syntax
	NASM                     // or yasm
)

// Tool tells what made an object. A compiler signs the section .comment, and names its source in a symbol.
// The assemblers sign nothing, but nasm puts the sections' names before the symbol table, and as after it.
func (l *Link) Tool(id record.FileID) Tool {
	if id == record.None || l.Object(id) == nil || !l.IsUserFile(id) {
		return Compiler
	}
	file, source := l.Object(id), l.Source(id)
	var namesFirst, seenSymbols, signed, hasUnwinding bool
	for i := 1; i < file.NumSections; i++ {
		switch name := file.SectionName(i); {
		case name == ".comment":
			signed = !bytes.Contains(file.Contents(i), []byte("Netwide"))
		case name == ".eh_frame":
			hasUnwinding = true
		case name == ".shstrtab":
			namesFirst = !seenSymbols
		case file.Section(i).Type == elf.SHT_SYMTAB:
			seenSymbols = true
		}
	}
	switch {
	case signed:
		return Compiler
	case namesFirst && source != "" && (outline.IsAssembly(source) || !outline.IsSource(source)):
		return NASM
	case outline.IsAssembly(source) || hasUntypedLabel(l.Files[id].Data) || source == "" && !hasUnwinding:
		return GNUAssembler
	}
	return Compiler // whose signature has been stripped
}

// hasUntypedLabel finds a label that is neither a function nor a variable. A compiler makes none but its .L
// ones, and the names of C++'s COMDAT groups.
func hasUntypedLabel(object []byte) bool {
	for name, s := range Symbols(object, elf.SHT_SYMTAB) {
		if s.Type() == elf.STT_NOTYPE && s.InSection() && !strings.HasPrefix(name, ".L") && !strings.HasPrefix(name, "_Z") {
			return true
		}
	}
	return false
}

// CompiledWith gives the last flag with this prefix that an object's DWARF says it was compiled with, or "".
func (l *Link) CompiledWith(id record.FileID, prefix string) (flag string) {
	for word := range strings.FieldsSeq(l.debugInfo(id).producer) {
		if strings.HasPrefix(word, prefix) {
			flag = word
		}
	}
	return flag
}

// IsFromDriver tells whether gcc or clang wrote the linker's arguments.
func IsFromDriver(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return arg == "-plugin" || IsCrtbegin(arg) })
}

// IsCrtbegin recognises the last start-up file that the compiler driver puts before the programmer's inputs.
func IsCrtbegin(arg string) bool { return strings.HasPrefix(path.Base(arg), "crtbegin") }
