package i386

import (
	"debug/elf"
	"strings"

	. "glasslink/linker/internal/arch" //lint:ignore ST1001 the formulas then read as in the psABI
	"glasslink/linker/internal/elfio"
)

// I386 describes the processor to the passes.
var I386 = &Arch{
	Name: "i386", Format: "elf32-i386", Machine: elf.EM_386, Class: elfio.ELF32,
	ImageBase: 0x8048000, Interpreter: "/usr/lib/libc.so.1",
	SearchDirs: strings.Fields(`/usr/local/lib/i386-linux-gnu /lib/i386-linux-gnu /usr/lib/i386-linux-gnu
		/usr/local/lib32 /lib32 /usr/lib32 /usr/local/lib /lib /usr/lib`),
	Nops:         []string{"\x90", "\x66\x90"},
	RelocTypes:   relocTypes,
	RelocNames:   relocNames,
	Relax:        relax,
	DynamicTypes: FindDynamicTypes(relocTypes),
	TextRelocs:   true,
	PLT:          plt,
	Unwind:       Unwind{StackPointer: 4, ReturnAddress: 8},
}
