// Package supported lists the processors that the linker links for.
package supported

import (
	"debug/elf"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/arch/amd64"
	"glasslink/linker/internal/arch/i386"
)

// Machines gives each processor's description, by its number in an ELF header.
var Machines = map[elf.Machine]*arch.Arch{elf.EM_X86_64: amd64.X86_64, elf.EM_386: i386.I386}
