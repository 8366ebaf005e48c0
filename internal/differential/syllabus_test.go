package differential

import (
	"debug/elf"
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"glasslink/examples"
)

// These are the figures that the textbook and its homework give, held against our own output.

func TestWhereVariablesLive(t *testing.T) {
	p := linkExample(t, "variables", 0)
	object := p.open("places.o")
	expect(t, "size of .data", object.Section(".data").Size, 0xc)
	expect(t, "size of .bss", object.Section(".bss").Size, 0x14)
	expect(t, "section of global_unset", symbol(t, object, "global_unset").Section, elf.SHN_COMMON)
	variables := slices.DeleteFunc(definitions(object), func(s elf.Symbol) bool { return elf.ST_TYPE(s.Info) != elf.STT_OBJECT })
	expect(t, "variables with a symbol, of twelve", len(variables), 9)

	program := p.open("prog")
	bss := program.Sections[symbol(t, program, "global_unset").Section]
	expect(t, "where the COMMON went", bss.Name, ".bss")
	data := loads(program)[len(loads(program))-1]
	expect(t, "memory that is not in the file", data.Memsz-data.Filesz, bss.Size)
}

func TestClobber(t *testing.T) {
	for i, want := range []string{"x = 0x0, y = 0x80000000\n", "before: x = 0x7e2, y = 0x7e3\nafter: x = 0x0, y = 0xbff00000\n"} {
		p := linkExample(t, "clobber", i)
		expect(t, "output", p.run().Stdout, want)
		expect(t, "whether it warns", p.messages != "", true)
	}
}

func TestOneMemberOfTwo(t *testing.T) {
	p := linkExample(t, "static-library", 0)
	expect(t, "output", p.run().Stdout, "z = [4 6]\n")
	taken, _ := members(filepath.Join(p.dir, mapName(0)))
	expect(t, "add.o taken", slices.Contains(taken, "libvector.a(add.o)"), true)
	expect(t, "printf.o taken", slices.Contains(taken, "libmini.a(printf.o)"), true)
	expect(t, "scale.o taken", slices.Contains(taken, "libvector.a(scale.o)"), false)
}

func TestRelocationOnX8664(t *testing.T) {
	for i := range 2 {
		program := linkExample(t, "relocation-x86-64", i).open("prog")
		expect(t, "main", symbol(t, program, "main").Value, 0x4004d0)
		expect(t, "size of main", symbol(t, program, "main").Size, 0x18)
		expect(t, "sum", symbol(t, program, "sum").Value, 0x4004e8)
		expect(t, "array", symbol(t, program, "array").Value, 0x601018)
		expect(t, "the mov", bytesAt(t, program, ".text", 0xa-1, 5), "bf 18 10 60 00")
		expect(t, "the call", bytesAt(t, program, ".text", 0xf-1, 5), "e8 05 00 00 00")
	}
}

func TestRelocationOnI386(t *testing.T) {
	p := linkExample(t, "relocation-i386", 0)
	expect(t, "the addend", bytesAt(t, p.open("main.o"), ".text", 7, 4), "fc ff ff ff")
	program := p.open("prog")
	expect(t, ".text", program.Section(".text").Addr, 0x80483b4)
	expect(t, "rotate", symbol(t, program, "rotate").Value, 0x80483c8)
	expect(t, "the call", bytesAt(t, program, ".text", 7-1, 5), "e8 09 00 00 00")

	ring := symbol(t, program, "ring").Value
	head := symbol(t, program, "head").Value - program.Section(".data").Addr
	expect(t, "head", bytesAt(t, program, ".data", head, 4), fmt.Sprintf("% x", []byte{byte(ring), byte(ring >> 8), byte(ring >> 16), byte(ring >> 24)}))
}

func TestExecutables(t *testing.T) {
	classic := linkExample(t, "relocation-i386", 1).open("prog")
	expect(t, "program headers", len(classic.Progs), 3)
	expect(t, "LOAD segments", len(loads(classic)), 2)
	expect(t, "i386 base", loads(classic)[0].Vaddr, 0x8048000)
	expect(t, "offset of .text", classic.Section(".text").Offset, 0x94)

	cases, err := Parse("hello", []byte("arch 64\nmodes no-pie\nlink gcc -o prog main.o\n-- main.c --\nint zero; int main(void) {}\n"))
	if err != nil {
		t.Fatal(err)
	}
	program := linkOurs(t, cases[0]).open("prog")
	expect(t, "x86-64 base", loads(program)[0].Vaddr, 0x400000)
	expect(t, "entry point", program.Entry, symbol(t, program, "_start").Value)
	expect(t, "_init", symbol(t, program, "_init").Value, program.Section(".init").Addr)
	var permissions []elf.ProgFlag
	for _, load := range loads(program) {
		permissions = append(permissions, load.Flags)
		expect(t, "place in its page", load.Vaddr%0x1000, load.Off%0x1000)
		expect(t, "larger in memory", load.Memsz > load.Filesz, load.Flags&elf.PF_W != 0)
	}
	expect(t, "permissions", fmt.Sprint(permissions), "[PF_R PF_X+PF_R PF_R PF_W+PF_R]")
}

// linked is a folder in which glasslink has made a case's links.
type linked struct {
	t             *testing.T
	dir, messages string
}

func linkExample(t *testing.T, id string, command int) linked {
	example, ok := examples.Find(id)
	if !ok {
		t.Fatalf("no example %s", id)
	}
	return linkOurs(t, exampleCase(example, command))
}

func linkOurs(t *testing.T, c Case) linked {
	compiled, dir := t.TempDir(), t.TempDir()
	if err := c.Compile(compiled); err != nil {
		t.Fatal(err)
	}
	outcomes, err := c.Link(compiled, dir, ours)
	if err != nil || outcomes[0].Status != 0 {
		t.Fatalf("%s does not link: %v %+v", c.Name, err, outcomes)
	}
	return linked{t, dir, outcomes[0].Stderr}
}

func (l linked) run() Outcome { return Run{Args: []string{"./prog"}}.OnHost(l.dir) }

func (l linked) open(name string) *elf.File {
	file, err := elf.Open(filepath.Join(l.dir, name))
	if err != nil {
		l.t.Fatal(err)
	}
	l.t.Cleanup(func() { file.Close() })
	return file
}

func symbol(t *testing.T, file *elf.File, name string) elf.Symbol {
	symbols := definitions(file)
	i := slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("no symbol %s", name)
	}
	return symbols[i]
}

func bytesAt(t *testing.T, file *elf.File, section string, offset uint64, size int) string {
	data := make([]byte, size)
	if _, err := file.Section(section).ReadAt(data, int64(offset)); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("% x", data)
}

func loads(file *elf.File) []*elf.Prog {
	return slices.DeleteFunc(slices.Clone(file.Progs), func(p *elf.Prog) bool { return p.Type != elf.PT_LOAD })
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}
