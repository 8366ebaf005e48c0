package image

import (
	"debug/elf"
	"os"
	"slices"
	"testing"

	"glasslink/internal/machine/machinetest"
	"glasslink/internal/objfile"
	"glasslink/linker/reloc"
)

func TestOnlyThreadLocalTypesAreThreadLocal(t *testing.T) {
	data, err := os.ReadFile(machinetest.Build(t, "-shared -fpic -nostdlib", "extern int x; int *p = &x;") + "/prog")
	if err != nil {
		t.Fatal(err)
	}
	f := objfile.Read(data)
	entry := f.Relocation(f.SectionNamed(".rela.dyn").Index, 0)
	for _, c := range []struct {
		number elf.R_X86_64
		name   string
		action reloc.Action
	}{
		{elf.R_X86_64_64, "R_X86_64_64", reloc.StoreAddress},
		{elf.R_X86_64_TPOFF64, "R_X86_64_TPOFF64", reloc.StoreThreadLocal},
		{elf.R_X86_64_SIZE64, "R_X86_64_SIZE64", reloc.NoAction},
		{99, "0x63", reloc.NoAction},
	} {
		entry.Field("r_info").Put(data, f.RelocationInfo(uint64(entry.SymbolIndex), uint32(c.number)))
		want := []Relocation{{Slot: entry.Offset, Type: c.name, Action: c.action, Symbol: "x"}}
		if got := Parse(data).Relocations; !slices.Equal(got, want) {
			t.Errorf("the relocations are %+v, want %+v", got, want)
		}
	}
}
