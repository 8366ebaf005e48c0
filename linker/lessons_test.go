package linker_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/linker/internal/input/object"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
	"glasslink/linker/reloc"
)

// Each function here makes the worked example of one lesson. lessontext_test.go checks that the
// lesson quotes what the function prints.

func Example_options() {
	const line = "-lc main.o -Bstatic -lnum -Bdynamic -lm -o prog -L lib"
	fmt.Println("$ ld", line)
	o := options.Parse(strings.Fields(line), folder{}.ReadFile, &report.Log{})
	fmt.Println("output", o.Output, "and search path", o.SearchDirs)
	for i, item := range o.Items {
		kind := map[script.Kind]string{script.File: "file", script.Library: "library"}[item.Kind]
		fmt.Printf("item %d: %-7s %-6s static=%v\n", i+1, kind, item.Name, item.Static)
	}
	// Output:
	// $ ld -lc main.o -Bstatic -lnum -Bdynamic -lm -o prog -L lib
	// output prog and search path [lib]
	// item 1: library c      static=false
	// item 2: file    main.o static=false
	// item 3: library num    static=true
	// item 4: library m      static=false
}

func Example_input() {
	f, _ := object.Parse("main.o", lessonFiles()["main.o"])
	for i := range f.NumSections {
		if h := f.Section(i); h.Type == elf.SHT_PROGBITS && h.Size > 0 {
			fmt.Printf("section %s: % x\n", f.SectionName(i), f.Contents(i))
		}
	}
	for i := f.FirstGlobal; i < f.NumSymbols; i++ {
		if s := f.Symbol(i); s.InSection() {
			fmt.Printf("symbol %s: at offset %d of %s\n", f.SymbolName(i), s.Value, f.SectionName(int(s.Section)))
		} else {
			fmt.Printf("symbol %s: undefined\n", f.SymbolName(i))
		}
	}
	text := f.Relocs(1)
	for i := range text.Count {
		r := text.At(i)
		fmt.Printf("relocation: offset %d of .text, %v, %s, addend %d\n", r.Offset, elf.R_X86_64(r.Type), f.SymbolName(int(r.Symbol)), r.Addend)
	}
	// Output:
	// section .text: 8b 3d 00 00 00 00 e8 00 00 00 00 89 c7 b8 3c 00 00 00 0f 05
	// section .data: 15 00 00 00
	// symbol _start: at offset 0 of .text
	// symbol count: at offset 0 of .data
	// symbol twice: undefined
	// relocation: offset 2 of .text, R_X86_64_PC32, count, addend -4
	// relocation: offset 7 of .text, R_X86_64_PLT32, twice, addend -4
}

func Example_resolve() {
	for _, line := range []string{"main.o libnum.a", "libnum.a main.o"} {
		l := ld(line)
		undefined := map[string]bool{}
		for _, step := range l.Steps {
			for _, change := range step.Changes {
				undefined[l.Symbols[change.Symbol].Name] = true
				if change.To != record.Undefined {
					delete(undefined, l.Symbols[change.Symbol].Name)
				}
			}
			verb := map[record.Action]string{record.AddObject: "add", record.PullMember: "pull", record.LeaveArchive: "leave"}[step.Action]
			if step.Action == record.Require {
				fmt.Printf("%-23s U = %v\n", "begin", slices.Sorted(maps.Keys(undefined)))
			} else if verb != "" {
				fmt.Printf("%-5s %-17s U = %v\n", verb, l.Files[step.File].Name, slices.Sorted(maps.Keys(undefined)))
			}
		}
	}
	// Output:
	// $ ld main.o libnum.a
	// begin                   U = [_start]
	// add   main.o            U = [twice]
	// pull  libnum.a(twice.o) U = [add]
	// pull  libnum.a(add.o)   U = []
	// leave libnum.a          U = []
	// $ ld libnum.a main.o
	// undefined reference to `twice'
	// begin                   U = [_start]
	// leave libnum.a          U = [_start]
	// add   main.o            U = [twice]
}

func Example_sections() {
	l := ld("--gc-sections parts.o")
	for _, s := range l.Sections {
		switch {
		case s.File == record.None || s.InputSize == 0:
		case s.Output != record.None:
			fmt.Printf("%-13s %4d bytes  joins %s\n", s.Name, s.InputSize, l.Outputs[s.Output].Name)
		default:
			fmt.Printf("%-13s %4d bytes  is %s\n", s.Name, s.InputSize, s.Fate)
		}
	}
	// Output:
	// $ ld --gc-sections parts.o
	// .text._start    12 bytes  joins .text
	// .text.spare      7 bytes  is unused
	// .rodata.table    4 bytes  joins .rodata
	// .bss.cache    4096 bytes  is unused
	// plugins          4 bytes  joins plugins
}

func Example_relocs() {
	l := ld("-pie uses.o libnum.so")
	for _, r := range append(l.relocations(".text"), l.relocations(".data")...) {
		s, need := l.Symbols[r.Symbol], "nothing"
		switch {
		case s.PLT != 0:
			need = "a PLT entry"
		case s.GOT != 0:
			need = "a GOT slot"
		case s.Copied:
			need = "a copy in the program"
		case r.Dynamic != "":
			need = "a dynamic relocation, " + r.Dynamic
		}
		fmt.Printf("%-22s %-6s needs %s\n", r.TypeName, s.Name, need)
	}
	// Output:
	// $ ld -pie uses.o libnum.so
	// R_X86_64_PLT32         twice  needs a PLT entry
	// R_X86_64_REX_GOTPCRELX add    needs a GOT slot
	// R_X86_64_PC32          limit  needs a copy in the program
	// R_X86_64_PLT32         helper needs nothing
	// R_X86_64_64            helper needs a dynamic relocation, R_X86_64_RELATIVE
}

func Example_synthetic() {
	l := ld("-pie --hash-style=gnu uses.o libnum.so")
	for _, s := range l.Sections {
		if s.File == record.None && s.Flags&elf.SHF_ALLOC != 0 {
			fmt.Printf("%-9s %3d bytes\n", s.Name, s.Size)
		}
	}
	// Output:
	// $ ld -pie --hash-style=gnu uses.o libnum.so
	// .interp    28 bytes
	// .gnu.hash  36 bytes
	// .dynsym    96 bytes
	// .dynstr    27 bytes
	// .rela.dyn  72 bytes
	// .rela.plt  24 bytes
	// .plt       32 bytes
	// .dynamic  336 bytes
	// .got.plt   32 bytes
	// .got        8 bytes
	// .dynbss     4 bytes
}

// disassemble prints the x86-64 instructions at an address.
func (l lessonLink) disassemble(address, size uint64) {
	for code := l.bytesAt(address, size); len(code) > 0; {
		instruction, _ := x86asm.Decode(code, 64)
		text, next := x86asm.GNUSyntax(instruction, address, nil), address+uint64(instruction.Len)
		for _, arg := range instruction.Args {
			if memory, ok := arg.(x86asm.Mem); ok && memory.Base == x86asm.RIP {
				text += fmt.Sprintf("  # %#x", next+uint64(memory.Disp))
			}
		}
		fmt.Printf("%#x: %s\n", address, strings.Replace(text, "%fs:,", "%fs:0,", 1)) // x86asm leaves out an offset of 0
		code, address = code[instruction.Len:], next
	}
}

// printDynamicRelocations prints a table of the output that the loader reads.
func (l lessonLink) printDynamicRelocations(table string) {
	f, _ := elf.NewFile(bytes.NewReader(l.result.Output))
	symbols, _ := f.DynamicSymbols()
	entries := make([]elf.Rela64, f.Section(table).Size/24)
	binary.Read(f.Section(table).Open(), binary.LittleEndian, entries)
	for _, e := range entries {
		t, _ := reloc.Lookup(elf.EM_X86_64, elf.R_TYPE64(e.Info))
		fmt.Printf("%s: %s at %#x for %s\n", table, t.Name, e.Off, symbols[elf.R_SYM64(e.Info)-1].Name)
	}
}

func Example_got() {
	l := ld("-shared peek.o")
	l.disassemble(l.symbol("peek").Address, 9)
	fmt.Println(working(l.relocations(".text")[0]))
	l.printDynamicRelocations(".rela.dyn")

	l = ld("-pie -e peek peek.o limit.o")
	l.disassemble(l.symbol("peek").Address, 9)
	fmt.Printf("limit is at %#x\n", l.symbol("limit").Address)
	// Output:
	// $ ld -shared peek.o
	// 0x1000: mov 0x1fd9(%rip),%rax  # 0x2fe0
	// 0x1007: mov (%rax),%eax
	// G + GOT + A - P = -0x8 + 0x2fe8 - 0x4 - 0x1003 = 0x1fd9
	// .rela.dyn: R_X86_64_GLOB_DAT at 0x2fe0 for limit
	// $ ld -pie -e peek peek.o limit.o
	// 0x1000: lea 0x1ff9(%rip),%rax  # 0x3000
	// 0x1007: mov (%rax),%eax
	// limit is at 0x3000
}

func Example_plt() {
	l := ld("main.o libnum.so")
	twice := l.symbol("twice")
	l.disassemble(l.relocations(".text")[1].Place-1, 5)
	l.disassemble(twice.PLT, 16)
	l.disassemble(l.output(".plt").Address, 12)
	fmt.Printf("the slot at %#x holds %#x\n", twice.PLTSlot, binary.LittleEndian.Uint64(l.bytesAt(twice.PLTSlot, 8)))
	l.printDynamicRelocations(".rela.plt")
	// Output:
	// $ ld main.o libnum.so
	// 0x401026: callq 0x401010
	// 0x401010: jmpq *0x1fea(%rip)  # 0x403000
	// 0x401016: pushq $0x0
	// 0x40101b: jmpq 0x401000
	// 0x401000: pushq 0x1fea(%rip)  # 0x402ff0
	// 0x401006: jmpq *0x1fec(%rip)  # 0x402ff8
	// the slot at 0x403000 holds 0x401016
	// .rela.plt: R_X86_64_JUMP_SLOT at 0x403000 for twice
}

func Example_tls() {
	l := ld("-shared tally.o")
	l.disassemble(l.symbol("where").Address+1, 16)
	l.printDynamicRelocations(".rela.dyn")

	l = ld("-e where tally.o")
	l.disassemble(l.symbol("where").Address+1, 16)
	fmt.Println(working(l.relocations(".text")[0]))
	// Output:
	// $ ld -shared tally.o
	// 0x1021: data16 lea 0x1faf(%rip),%rdi  # 0x2fd8
	// 0x1029: data16 data16 callq 0x1010
	// .rela.dyn: R_X86_64_DTPMOD64 at 0x2fd8 for misses
	// .rela.dyn: R_X86_64_DTPOFF64 at 0x2fe0 for misses
	// $ ld -e where tally.o
	// 0x401001: mov %fs:0,%rax
	// 0x40100a: lea -0x4(%rax),%rax
	// S + A - TP = 0x402ffc + 0x0 - 0x403000 = -0x4
}

func Example_fragments() {
	l := ld("say.o reply.o")
	rodata := l.output(".rodata")
	fmt.Printf(".rodata at %#x holds %q\n", rodata.Address, l.bytesAt(rodata.Address, rodata.Size))
	for id, s := range l.Sections {
		for _, r := range l.Relocations(record.SectionID(id)) {
			text, _, _ := bytes.Cut(l.bytesAt(r.Value, 5), []byte{0})
			fmt.Printf("%-7s finds %-6q at %#x\n", l.Files[s.File].Name, text, r.Value)
		}
	}
	// Output:
	// $ ld say.o reply.o
	// .rodata at 0x402000 holds "yes\x00look\x00no\x00"
	// say.o   finds "yes"  at 0x402000
	// say.o   finds "look" at 0x402004
	// reply.o finds "ok"   at 0x402006
	// reply.o finds "no"   at 0x402009
	// reply.o finds "yes"  at 0x402000
}

func Example_ehframe() {
	l := ld("--eh-frame-hdr main.o twice.o add.o")
	for _, s := range l.Sections {
		if s.Name == ".eh_frame" {
			fmt.Printf("%-7s gives %d bytes, and %d are written\n", l.Files[s.File].Name, s.InputSize, s.Size)
		}
	}
	word := func(address uint64) uint64 { return uint64(int32(binary.LittleEndian.Uint32(l.bytesAt(address, 4)))) }
	frames, header := l.output(".eh_frame"), l.output(".eh_frame_hdr")
	for at := frames.Address; at < frames.Address+frames.Size; at += 4 + word(at) {
		if word(at+4) == 0 {
			fmt.Printf("%#x: CIE\n", at)
		} else {
			fmt.Printf("%#x: FDE with the CIE at %#x, for %d bytes at %#x\n", at, at+4-word(at+4), word(at+12), at+8+word(at+8))
		}
	}
	for row := header.Address + 12; row < header.Address+header.Size; row += 8 {
		fmt.Printf(".eh_frame_hdr: %#x has the FDE at %#x\n", header.Address+word(row), header.Address+word(row+4))
	}
	// Output:
	// $ ld --eh-frame-hdr main.o twice.o add.o
	// twice.o gives 48 bytes, and 48 are written
	// add.o   gives 48 bytes, and 20 are written
	// 0x402020: CIE
	// 0x402038: FDE with the CIE at 0x402020, for 7 bytes at 0x401014
	// 0x402050: FDE with the CIE at 0x402020, for 4 bytes at 0x40101b
	// .eh_frame_hdr: 0x401014 has the FDE at 0x402038
	// .eh_frame_hdr: 0x40101b has the FDE at 0x402050
}

func Example_layout() {
	l := ld("main.o libnum.a")
	for _, segment := range l.Segments {
		if segment.Type != elf.PT_LOAD {
			continue
		}
		fmt.Printf("segment at %#x, file offset %#04x, %v\n", segment.Address, segment.Offset, segment.Flags)
		for _, id := range segment.Outputs {
			for _, member := range l.Outputs[id].Sections {
				if s := l.Sections[member]; s.Size > 0 {
					fmt.Printf("  %#x %-9s %2d bytes from %s\n", s.Address, s.Name, s.Size, l.Files[s.File].Name)
				}
			}
		}
	}
	fmt.Printf("twice = %#x, count = %#x\n", l.symbol("twice").Address, l.symbol("count").Address)
	// Output:
	// $ ld main.o libnum.a
	// segment at 0x400000, file offset 0x0000, PF_R
	// segment at 0x401000, file offset 0x1000, PF_X+PF_R
	//   0x401000 .text     20 bytes from main.o
	//   0x401014 .text      7 bytes from libnum.a(twice.o)
	//   0x40101b .text      4 bytes from libnum.a(add.o)
	// segment at 0x402000, file offset 0x2000, PF_R
	//   0x402000 .eh_frame 48 bytes from libnum.a(twice.o)
	//   0x402030 .eh_frame 20 bytes from libnum.a(add.o)
	// segment at 0x403000, file offset 0x3000, PF_W+PF_R
	//   0x403000 .data      4 bytes from main.o
	// twice = 0x401014, count = 0x403000
}

func Example_script() {
	for _, s := range ld("-T rom.ld main.o libnum.a").Script.Statements {
		switch place := s.Placing; {
		case s.Kind == record.MoveCounter:
			fmt.Printf("the counter moves to %#x\n", s.After)
		case s.Kind == record.AssignSymbol:
			fmt.Printf("%s = %#x\n", s.Name, s.Value)
		case s.Kind == record.OpenSection && place.Size > 0:
			stored := strings.TrimPrefix(fmt.Sprintf("%s = %#x", place.LoadWorking.Numbers, place.LoadAddress), " = ")
			fmt.Printf("%s is at %#x, has %d bytes, and is stored at %s\n", s.Name, place.Address, place.Size, stored)
		}
	}
	// Output:
	// $ ld -T rom.ld main.o libnum.a
	// the counter moves to 0x8000
	// .text is at 0x8000, has 31 bytes, and is stored at 0x8000
	// end_of_code = 0x801f
	// .data is at 0x20000, has 4 bytes, and is stored at ALIGN(0x801f, 4) = 0x8020
}

func Example_writer() {
	l := ld("main.o libnum.a")
	for _, r := range l.relocations(".text")[:2] { // main.o's
		fmt.Printf("%-5s %s, stored as % x\n", l.Symbols[r.Symbol].Name, working(r), r.After)
	}
	l.disassemble(l.Entry, 11)
	// Output:
	// $ ld main.o libnum.a
	// count S + A - P = 0x403000 - 0x4 - 0x401002 = 0x1ffa, stored as fa 1f 00 00
	// twice S + A - P = 0x401014 - 0x4 - 0x401007 = 0x9, stored as 09 00 00 00
	// 0x401000: mov 0x1ffa(%rip),%edi  # 0x403000
	// 0x401006: callq 0x401014
}

func Example_amd64() {
	for _, line := range []string{"reach.o", "-Tdata=0x100000000 reach.o"} {
		for _, r := range ld(line).relocations(".text") {
			fmt.Printf("%-13s %s: %s\n", r.TypeName, working(r), r.Outcome)
		}
	}
	// Output:
	// $ ld reach.o
	// R_X86_64_32   S + A = 0x402000 + 0x0 = 0x402000: applied
	// R_X86_64_PC32 S + A - P = 0x402000 - 0x4 - 0x401008 = 0xff4: applied
	// R_X86_64_64   S + A = 0x402000 + 0x0 = 0x402000: applied
	// $ ld -Tdata=0x100000000 reach.o
	// relocation truncated to fit: R_X86_64_32 against `count'
	// relocation truncated to fit: R_X86_64_PC32 against `count'
	// R_X86_64_32   S + A = 0x100000000 + 0x0 = 0x100000000: overflowed
	// R_X86_64_PC32 S + A - P = 0x100000000 - 0x4 - 0x401008 = 0xffbfeff4: overflowed
	// R_X86_64_64   S + A = 0x100000000 + 0x0 = 0x100000000: applied
}

func Example_i386() {
	for _, r := range ld("-m elf_i386 -z norelro reach32.o").relocations(".text") {
		fmt.Printf("%-12s % x becomes % x\n  %s\n", r.TypeName, r.Before, r.After, working(r))
	}
	// Output:
	// $ ld -m elf_i386 -z norelro reach32.o
	// R_386_32     04 00 00 00 becomes 10 a0 04 08
	//   S + A = 0x804a00c + 0x4 = 0x804a010
	// R_386_GOTPC  03 00 00 00 becomes f6 0f 00 00
	//   GOT + A - P = 0x804a000 + 0x3 - 0x804900d = 0xff6
	// R_386_GOTOFF 04 00 00 00 becomes 10 00 00 00
	//   S + A - GOT = 0x804a00c + 0x4 - 0x804a000 = 0x10
}

func Example_warnings() {
	ld("main.o libold.a")
	ld("-shared --as-needed libnum.so twice.o")
	// Output:
	// $ ld main.o libold.a
	// libold.a defines `add' twice, in add.o and in sum.o; the link uses the one in add.o
	// $ ld -shared --as-needed libnum.so twice.o
	// --as-needed dropped libnum.so, so `add', which twice.o uses, is left undefined
}
