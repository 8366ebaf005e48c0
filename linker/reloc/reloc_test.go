package reloc

import (
	"debug/elf"
	"testing"
)

func TestTypesAreAsThePsABISays(t *testing.T) {
	for _, c := range []struct {
		machine elf.Machine
		number  uint32
		want    Type
	}{
		{elf.EM_X86_64, 0, Type{Name: "R_X86_64_NONE"}},
		{elf.EM_X86_64, 1, Type{Name: "R_X86_64_64", Width: 8, AtLoad: StoreAddress}},
		{elf.EM_X86_64, 4, Type{Name: "R_X86_64_PLT32", Width: 4, PCRelative: true, Signed: true}},
		{elf.EM_X86_64, 7, Type{Name: "R_X86_64_JUMP_SLOT", Width: 8, AtLoad: BindFunction}},
		{elf.EM_X86_64, 10, Type{Name: "R_X86_64_32", Width: 4}},
		{elf.EM_X86_64, 11, Type{Name: "R_X86_64_32S", Width: 4, Signed: true}},
		{elf.EM_X86_64, 16, Type{Name: "R_X86_64_DTPMOD64", Width: 8, ThreadLocal: true, AtLoad: StoreThreadLocal}},
		{elf.EM_X86_64, 23, Type{Name: "R_X86_64_TPOFF32", Width: 4, Signed: true, ThreadLocal: true}},
		{elf.EM_386, 2, Type{Name: "R_386_PC32", Width: 4, PCRelative: true, Signed: true, AtLoad: StoreDistance}},
		{elf.EM_386, 5, Type{Name: "R_386_COPY", AtLoad: CopyVariable}},
		{elf.EM_386, 11, Type{Name: "R_386_32PLT", Width: 4}},
		{elf.EM_386, 42, Type{Name: "R_386_IRELATIVE", Width: 4, AtLoad: CallResolver}},
	} {
		if got, known := Lookup(c.machine, c.number); !known || got != c.want {
			t.Errorf("type %d of %v is %+v, want %+v", c.number, c.machine, got, c.want)
		}
		if got, known := Named(c.want.Name); !known || got != c.want {
			t.Errorf("%s is %+v, want %+v", c.want.Name, got, c.want)
		}
	}
}

func TestAnUnknownTypeHasOnlyAName(t *testing.T) {
	for _, c := range []struct {
		machine elf.Machine
		number  uint32
		name    string
	}{{elf.EM_X86_64, 99, "0x63"}, {elf.EM_386, 12, "0xc"}, {elf.EM_RISCV, 2, "2"}} {
		if got, known := Lookup(c.machine, c.number); known || got != (Type{Name: c.name}) {
			t.Errorf("type %d of %v is %+v, want only the name %s", c.number, c.machine, got, c.name)
		}
	}
}
