package disasm

import (
	"encoding/hex"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// tolerated is where objdump's text is knowingly not matched, by what objdump writes.
var tolerated = map[string]*regexp.Regexp{
	"objdump joins fwait to the next instruction":      regexp.MustCompile(`^9b`),
	"objdump folds an AVX-512 predicate into the name": regexp.MustCompile(`^62\w+ vpcmp`),
	"AMD's FMA4 is unknown to x86asm":                  regexp.MustCompile(` vfn?m(add|sub)[sp][sd] `),
}

var symbolNote = regexp.MustCompile(` <.*>$`)

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// compare checks every instruction that objdump finds in a file, and returns how many there were.
func compare(t *testing.T, path string, bits int) int {
	out, err := exec.Command("objdump", "-d", "--insn-width=15", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	count, wrong, seen := 0, 0, map[string]bool{}
lines:
	for line := range strings.Lines(string(out)) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		if len(cells) != 3 || seen[cells[1]] {
			continue
		}
		seen[cells[1]] = true
		count++
		address, _ := strconv.ParseUint(strings.TrimSuffix(cells[0], ":"), 16, 64)
		code, _ := hex.DecodeString(strings.ReplaceAll(cells[1], " ", ""))
		want := squeeze(symbolNote.ReplaceAllString(cells[2], ""))
		in := Decode(code, address, bits)
		got := squeeze(in.Text(nil))
		if got == want && len(in.Bytes) == len(code) {
			continue
		}
		for _, pattern := range tolerated {
			if pattern.MatchString(hex.EncodeToString(code) + " " + want) {
				continue lines
			}
		}
		wrong++
		if wrong <= 20 {
			t.Errorf("%s: % x is %q, objdump has %q", path, code, got, want)
		}
	}
	return count
}

func TestAgreesWithObjdumpOnGlibc(t *testing.T) {
	for _, bits := range []int{64, 32} {
		for _, name := range []string{"libc.so.6", "libm.so.6"} {
			path, err := exec.Command("gcc", "-m"+strconv.Itoa(bits), "-print-file-name="+name).Output()
			if err != nil {
				t.Fatal(err)
			}
			if count := compare(t, strings.TrimSpace(string(path)), bits); count < 10000 {
				t.Errorf("%s has only %d distinct instructions", path, count)
			}
		}
	}
}

func TestAgreesWithObjdumpOnWhatLinkersWrite(t *testing.T) {
	const source = `start: endbr64; endbr32; rdsspq %rax; rdsspq %r9; rdsspd %r10d; incsspq %rcx; incsspd %eax
		addr32 call f; bnd jmp *f(%rip); bnd jmp f; notrack jmp *%rax; movabs f, %eax; movabs $f, %rax
		mov %fs:0, %rax; data16 lea f(%rip), %rdi; .byte 0x66, 0x66, 0x48; call f; push $-1; int3
		.byte 0x66, 0x66, 0x66; mov %fs:0, %rax`
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "a.s"), []byte(source+"\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	assemble := exec.Command("gcc", "-c", "a.s")
	assemble.Dir = dir
	if out, err := assemble.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if count := compare(t, filepath.Join(dir, "a.o"), 64); count != 19 {
		t.Errorf("compared %d instructions, want 19", count)
	}
}

func TestAnyBytesDecode(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	starts := []byte{0x0f, 0x62, 0xc4, 0xc5, 0x66, 0x67, 0xf3, 0x48}
	for range 100000 {
		code := make([]byte, 1+random.IntN(15))
		for i := range code {
			code[i] = byte(random.Uint32())
			if i < 2 && random.IntN(3) == 0 {
				code[i] = starts[random.IntN(len(starts))]
			}
		}
		for _, bits := range []int{32, 64} {
			if in := Decode(code, 0, bits); len(in.Bytes) == 0 || len(in.Bytes) != Length(code, bits) || in.Mnemonic == "" {
				t.Fatalf("% x gave %+v", code, in)
			}
		}
	}
}
