package differential

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"glasslink/examples"
)

// Bad input gets exit status 1 and a message with the file and the cause, and nothing is written.
func TestBadInput(t *testing.T) {
	const link = "-o prog crt0.o main.o bad libvector.a libmini.a"
	const poke = `poke() { printf "$2" | dd of=bad bs=1 seek=$(($1)) conv=notrunc status=none; }; `
	const firstRelocation = `0x$(readelf -SW bad | sed -n 's/.*\.rela\.text *RELA *[0-9a-f]* \([0-9a-f]*\).*/\1/p')`
	const relocated = "-o prog crt0.o bad libvector.a libmini.a"
	for name, c := range map[string]struct{ prepare, args, says string }{
		"truncated object":    {"head -c 300 main.o > bad", link, `bad.*(truncated|cut short)`},
		"truncated header":    {"head -c 30 main.o > bad", link, `bad.*(truncated|cut short)`},
		"truncated archive":   {"head -c 500 libvector.a > bad", link, `bad.*(truncated|cut short)`},
		"damaged field":       {"cp main.o bad; poke 62 '\\x63'", link, `bad.*e_shstrndx`},
		"C source":            {"cp add.c bad", link, `(?s)bad.*compile`},
		"text":                {"echo 'Dear reader, hello.' > bad", link, `bad.*(text|script)`},
		"random bytes":        {`printf '\x01\x00\x02\x03' > bad`, link, `bad.*format`},
		"folder":              {"mkdir bad", link, `bad.*(directory|folder)`},
		"missing file":        {":", link, `cannot find bad`},
		"Mach-O":              {"command clang --target=x86_64-apple-macos11 -c add.c -o bad", link, `bad.*Mach-O`},
		"PE/COFF":             {"command clang --target=x86_64-pc-windows-gnu -c add.c -o bad", link, `bad.*COFF`},
		"ARM64":               {"command clang --target=aarch64-linux-gnu -c add.c -o bad", link, `bad.*ARM64`},
		"ARM":                 {"command clang --target=armv7-linux-gnueabihf -c add.c -o bad", link, `bad.*ARM`},
		"32 among 64":         {"command gcc -m32 -c add.c -o bad", link, `i386.*bad|bad.*i386`},
		"64 among 32":         {"cp main.o bad", "-m elf_i386 -o prog bad", `x86.64.*bad|bad.*x86.64`},
		"executable":          {"ld.bfd -o bad crt0.o main.o libvector.a libmini.a", link, `bad.*executable`},
		"unknown flag":        {":", "-o prog --frobnicate main.o", `--frobnicate`},
		"flag lacks a value":  {":", "main.o -o", `-o`},
		"unknown relocation":  {"cp main.o bad; poke " + firstRelocation + "+8 '\\xf0'", relocated, `(?s)(0xf0|240).*bad|bad.*(0xf0|240)`},
		"relocation's symbol": {"cp main.o bad; poke " + firstRelocation + "+12 '\\xf0'", relocated, `bad.*r_sym`},
		"relocation's place":  {"cp main.o bad; poke " + firstRelocation + "+2 '\\xf0'", relocated, `bad.*offset`},
		"output is an input":  {":", "-o main.o crt0.o main.o libvector.a libmini.a", `main.o.*(input|output)`},
		"so by another name":  {"ln -s libvector.a alias", "-o alias crt0.o main.o -L. -lvector libmini.a", `(?s)libvector.a.*(input|output)`},
		"output folder":       {":", "-o absent/prog crt0.o main.o libvector.a libmini.a", `absent/prog`},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := vectorExample(t)
			if made := (Case{Bits: 64}).shell(dir, poke+c.prepare); made.Status != 0 {
				t.Fatal(made.Stderr)
			}
			before := contents(t, dir)
			got := runOurs(dir, c.args)
			if got.Status != 1 || crashed.MatchString(got.Stderr) || !regexp.MustCompile(c.says).MatchString(got.Stderr) {
				t.Errorf("got status %d, want 1 and /%s/:\n%s", got.Status, c.says, got.Stderr)
			}
			if !bytes.Equal(contents(t, dir), before) {
				t.Error("the failed link changed the folder")
			}
		})
	}
}

func vectorExample(t *testing.T) string {
	example, _ := examples.Find("static-library")
	dir := t.TempDir()
	if err := exampleCase(example, 0).Compile(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

func runOurs(dir, args string) Outcome {
	return execute(dir, []string{"LC_ALL=C"}, append([]string{filepath.Join(string(ours), "ld")}, strings.Fields(args)...)...)
}

// contents is the names and bytes of all that a folder holds.
func contents(t *testing.T, dir string) []byte {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var all []byte
	for _, entry := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // a folder counts by its name
		all = append(append(all, entry.Name()...), data...)
	}
	return all
}
