package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glasslink/internal/diagnosis"
	"glasslink/internal/lang"
)

// touchesEachSection exits with 7 if its code, .data and .bss are all mapped as they should be.
const touchesEachSection = `.globl _start
_start: incl counter; incl last; movl counter, %ebx; addl first, %ebx; addl last, %ebx
#ifdef __x86_64__
	movl %ebx, %edi; movl $60, %eax; syscall
#else
	movl $1, %eax; int $0x80
#endif
.data
counter: .long 5
.bss
first: .zero 8000
last: .zero 4
`

// assembled gives a workspace with no pack, that holds the objects which a line makes of a source on the host.
func assembled(t *testing.T, source, line string) *Workspace {
	t.Helper()
	dir := hostFolder(t, with(t, Config{}, map[string]string{"a.S": source}))
	if got := inBash(dir, line); got.Status != 0 {
		t.Fatal(got.Stderr)
	}
	names, _ := filepath.Glob(dir + "/*.o")
	objects := map[string][]byte{}
	for _, name := range names {
		objects[filepath.Base(name)], _ = os.ReadFile(name)
	}
	return with(t, Config{}, objects)
}

func TestOddSegmentsRunAsOnTheHost(t *testing.T) {
	const code, data = ".text : { *(.text) }", ".data : { *(.data) }"
	w := assembled(t, touchesEachSection, "gcc -c a.S -o 64.o && gcc -m32 -c a.S -o 32.o")
	statuses := map[int]bool{}
	for _, c := range []struct{ flags, headers, sections string }{
		{"", "", ". = 0x10000; " + code + " . = 0x8000000; " + data},
		{"-N", "", ". = 0x400123; " + code + data},
		{"-n", "", ". = 0x400000; " + code + " . = 0x600040; " + data},
		{"", "", ". = 0x400000; " + code + " .data 0x600000 : AT(0x401000) { *(.data) }"},
		{"", "", ". = 0x400000; " + code + " .data 0x600000 (NOLOAD) : { *(.data) }"},
		{"", "", ". = 0x400000; .bss : { *(.bss) } " + code + data},
		{"", "", code + data},
		{"", "t PT_LOAD; d PT_LOAD;", ". = 0x400000; " + code + " :t " + data + " :d"},
		{"", "t PT_LOAD; d PT_LOAD;", ". = 0x600000; " + code + " :t . = 0x400000; " + data + " :d"},
		{"", "t PT_LOAD FLAGS(5);", ". = 0x400000; " + code + " :t " + data},
		{"", "t PT_LOAD; d PT_LOAD; b PT_LOAD;", ". = 0x400000; " + code + " :t . = 0x600010; " + data + " :d .bss : { *(.bss) } :b"},
	} {
		script := "ENTRY(_start) SECTIONS { " + c.sections + " }"
		if c.headers != "" {
			script = "PHDRS { " + c.headers + " } " + script
		}
		if err := w.WriteFile("a.ld", []byte(script)); err != nil {
			t.Fatal(err)
		}
		for _, bits := range []string{"32", "64"} {
			if got := do(w, "gcc -m"+bits+" -nostdlib -ffreestanding -T a.ld "+c.flags+" "+bits+".o"); got.Status != 0 {
				t.Fatalf("%s %s: %+v", c.flags, script, got)
			}
			want := 139 // a segment at 0 is refused to all but root
			if strings.Contains(c.sections, "0x") {
				want = inBash(hostFolder(t, w), "ulimit -c 0; ./a.out").Status
			}
			statuses[want] = true
			if got := do(w, "./a.out"); got.Status != want {
				t.Errorf("%s bits, %s %s: the host exits with %d, and the machine gives %+v", bits, c.flags, script, want, got)
			}
		}
	}
	if !statuses[7] || !statuses[139] {
		t.Errorf("some of the programs should run and some crash: %v", statuses)
	}
}

func TestRunningWhatIsForABareMachine(t *testing.T) {
	w := assembled(t, `.globl _start
#ifdef KERNEL
.long 0x1badb002, 0, -0x1badb002
#endif
_start: cli; jmp _start
#ifdef BOOT
.org 510; .word 0xaa55
#endif
`, "gcc -m32 -c a.S && gcc -m32 -c a.S -DKERNEL -o kernel.o && gcc -m32 -c a.S -DBOOT -o boot.o")
	for link, want := range map[string]string{
		"-Ttext 0x7c00 --oformat binary boot.o": "qemu-system-i386 -drive format=raw,file=a.out",
		"-Ttext 0x7c00 -N boot.o":               "objcopy -O binary a.out a.out.bin",
		"-Ttext 0x100000 kernel.o":              "qemu-system-i386 -kernel a.out",
		"-Ttext 0x7c00 --oformat binary a.o":    "Perhaps it is a flat binary",
		"-Ttext 0x1000 a.o":                     "Perhaps it is a kernel or firmware",
		"-Ttext 0x100000 a.o":                   "This machine runs only Linux programs",
		"-Ttext 0x400123 -N a.o":                "has the address 0x400123 and the file offset 0x54",
	} {
		var said strings.Builder
		runToEnd(w.Start("ld -m elf_i386 "+link+" && ./a.out", Terminal{Stdout: &said, Stderr: &said,
			OnReport: func(r diagnosis.RunReport) { said.WriteString(r.Text(lang.English, DefaultHome)) }}))
		if !strings.Contains(said.String(), want) || strings.Contains(said.String(), "A source file") {
			t.Errorf("%s should say %q:\n%s", link, want, &said)
		}
	}
}

func TestADependencyFileIsStored(t *testing.T) {
	w := assembled(t, touchesEachSection, "gcc -c a.S")
	got := do(w, "echo 'SECTIONS { }' > a.ld; ld -T a.ld a.o --dependency-file=a.d; cat a.d")
	if !strings.HasPrefix(got.Stdout, "a.out:") || !strings.Contains(got.Stdout, "a.ld") {
		t.Errorf("got %+v", got)
	}
}
