package amd64

import (
	"debug/elf"
	"strings"

	. "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI
	"glasslink/linker/internal/elfio"
)

// X86_64 describes the processor to the passes.
var X86_64 = &Arch{
	Name: "x86-64", Format: "elf64-x86-64", Machine: elf.EM_X86_64, Class: elfio.ELF64, Rela: true,
	ImageBase: 0x400000, Interpreter: "/lib/ld64.so.1",
	SearchDirs: strings.Fields(`/usr/local/lib/x86_64-linux-gnu /lib/x86_64-linux-gnu /usr/lib/x86_64-linux-gnu
		/usr/local/lib64 /lib64 /usr/lib64 /usr/local/lib /lib /usr/lib`),
	Nops: []string{
		"\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00", "\x66\x0f\x1f\x44\x00\x00",
		"\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00", "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
		"\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
	},
	RelocTypes:   relocTypes,
	RelocNames:   relocNames,
	Relax:        relax,
	DynamicTypes: FindDynamicTypes(relocTypes),
	PLT:          plt,
	Unwind:       Unwind{StackPointer: 7, ReturnAddress: 16},
}
