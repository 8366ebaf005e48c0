// Package reloc describes relocation types to programs that show or check ELF files.
//
// It is a read-only view of the table that the linker itself links by, so that no second table can
// disagree with the first. The table is relocations.go in each folder under internal/arch.
package reloc

import (
	"debug/elf"
	"strconv"

	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/arch/supported"
)

// Type describes one type of relocation.
type Type struct {
	Name        string // as the psABI spells it: "R_X86_64_JUMP_SLOT"
	Width       int    // of the field that it patches, in bytes; 0 if it has none
	PCRelative  bool   // the address of the place is subtracted
	Signed      bool   // the field is read with its sign
	ThreadLocal bool   // it refers to a thread-local variable
	AtLoad      Action
}

// Action is what the dynamic loader does for an entry of some type.
type Action uint8

const (
	NoAction         Action = iota // the type is unknown, or is for the linker alone
	AddBase                        // it adds the address that the file was loaded at
	CallResolver                   // it calls an IFUNC's resolver, and stores the answer
	StoreAddress                   // it stores a symbol's address, in a GOT slot or a pointer
	StoreDistance                  // it stores the distance from the place to a symbol
	BindFunction                   // it stores a function's address, perhaps not before its first call
	CopyVariable                   // it copies a library's variable into the program
	StoreThreadLocal               // it stores a thread-local variable's module, offset or descriptor
)

var actions = map[arch.DynamicKind]Action{
	arch.DynRelative: AddBase, arch.DynIRelative: CallResolver, arch.DynPointer: StoreAddress, arch.DynGlobalData: StoreAddress,
	arch.DynPCRelative: StoreDistance, arch.DynJumpSlot: BindFunction, arch.DynCopy: CopyVariable,
}

// Lookup finds a processor's relocation type by its number. Of an unknown type it gives only a
// Name, which may be just the number.
func Lookup(machine elf.Machine, number uint32) (t Type, known bool) {
	a := supported.Machines[machine]
	if a == nil {
		return Type{Name: strconv.FormatUint(uint64(number), 10)}, false
	}
	var row arch.RelocType
	if uint64(number) < uint64(len(a.RelocTypes)) {
		row = a.RelocTypes[number]
	}
	t = Type{
		Name: a.TypeName(number), Width: int(row.Width), PCRelative: row.Formula&arch.MinusP != 0,
		ThreadLocal: row.ThreadLocal, AtLoad: actions[row.Dynamic],
	}
	t.Signed = t.PCRelative || row.Range == arch.Signed
	if row.ThreadLocal && row.Dynamic != arch.NotDynamic {
		t.AtLoad = StoreThreadLocal
	}
	return t, row != arch.RelocType{}
}

// Named finds a relocation type by its name.
func Named(name string) (t Type, known bool) {
	for machine, a := range supported.Machines {
		for number := range uint32(len(a.RelocTypes)) {
			if a.TypeName(number) == name {
				return Lookup(machine, number)
			}
		}
	}
	return Type{Name: name}, false
}
