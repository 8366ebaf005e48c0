package main

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"glasslink/internal/matrix"
	"glasslink/internal/shellword"
)

// Each project's program prints 49. In this one, C++ calls a static library and a shared one, which throws.
var mixedProject = map[string]string{
	"main.cpp": `extern "C" int printf(const char *, ...), square(int);
void fail(int);
int main() { try { fail(7); } catch (int n) { printf("%d\n", square(n)); } }
`,
	"square.c": "int square(int n) { return n * n; }\n",
	"fail.cpp": "void fail(int n) { throw n; }\n",
	"Makefile": `LDFLAGS = -Wl,-rpath,'$$ORIGIN'
prog: main.o libsquare.a libfail.so ; $(CXX) $(LDFLAGS) -o $@ $^
libsquare.a: square.o ; $(AR) rc $@ $^
libfail.so: fail.cpp ; $(CXX) -shared -fPIC -o $@ $^
`,
	"CMakeLists.txt": `cmake_minimum_required(VERSION 3.16)
project(prog C CXX)
add_library(square STATIC square.c)
add_library(fail SHARED fail.cpp)
add_executable(prog main.cpp)
target_link_libraries(prog square fail)
`,
	"meson.build": `project('prog', 'c', 'cpp')
executable('prog', 'main.cpp', link_with: [static_library('square', 'square.c'), shared_library('fail', 'fail.cpp')])
`,
}

var rustProject = map[string]string{
	"Cargo.toml": "[package]\nname = \"prog\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
	"build.rs":   "fn main() {}\n",
	"src/main.rs": `#[inline(never)]
fn square(n: usize) -> usize { n * n }
fn main() { println!("{}", square(6 + std::env::args().count())); }
`,
}

var goProject = map[string]string{
	"go.mod":   "module prog\n\ngo 1.21\n",
	"square.c": mixedProject["square.c"],
	"main.go":  "package main\n\n// int square(int);\nimport \"C\"\nimport \"fmt\"\n\nfunc main() { fmt.Println(C.square(7)) }\n",
}

// recipe gives the indented lines under a heading of the manual's page.
func recipe(t *testing.T, heading string) (lines string) {
	page, err := os.ReadFile("../../docs/projects.md")
	_, section, _ := strings.Cut(string(page), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	for line := range strings.Lines(section) {
		if command, ok := strings.CutPrefix(line, "    "); ok {
			lines += command
		}
	}
	if lines == "" {
		t.Fatalf("no recipe under %s: %v", heading, err)
	}
	return lines
}

func TestTheManualsRecipes(t *testing.T) {
	cases := []struct {
		name, heading    string
		files            map[string]string
		configure, build string // as without glasslink
		program, record  string
	}{
		{"make", "make", mixedProject, "", "make", "prog", "records/prog.record"},
		{"make with clang", "make", mixedProject, "export CC=clang CXX=clang++", "make", "prog", "records/prog.record"},
		{"CMake debug", "CMake", mixedProject, "cmake -B build -DCMAKE_BUILD_TYPE=Debug", "cmake --build build", "build/prog", "records/prog.record"},
		{"CMake release", "CMake", mixedProject, "cmake -B build -DCMAKE_BUILD_TYPE=Release -G Ninja", "cmake --build build", "build/prog", "records/prog.record"},
		{"Meson debug", "Meson", mixedProject, "meson setup build", "meson compile -C build", "build/prog", "records/prog.record"},
		{"Meson release", "Meson", mixedProject, "meson setup build --buildtype=release", "meson compile -C build", "build/prog", "records/prog.record"},
		{"Cargo debug", "Cargo", rustProject, "", "cargo build", "target/debug/prog", "prog.record"},
		{"Cargo optimised", "Cargo", rustProject, "export CARGO_PROFILE_DEV_OPT_LEVEL=3 CARGO_PROFILE_DEV_LTO=true", "cargo build", "target/debug/prog", "prog.record"},
		{"cgo", "cgo", goProject, "", "go build -o prog", "prog", "prog.record"},
	}
	for _, c := range matrix.Size(cases[:1], cases) {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			lines := recipe(t, c.heading)
			if c.heading == "Cargo" && rustLacksItsOwnLinker(t) {
				lines = strings.Replace(lines, "-C linker-features=-lld", "", 1)
			}
			built := newSourceTree(t, c.files, c.configure)
			built.run(c.build)
			kind := built.kindOf(c.program)

			follow := func(p sourceTree) {
				t.Helper()
				os.Remove(filepath.Join(p.dir, c.record))
				p.run(lines)
				if got := p.run("./" + c.program); got != "49\n" {
					t.Errorf("the program prints %q", got)
				}
				if got := p.kindOf(c.program); got != kind {
					t.Errorf("the program is %s, and without glasslink %s", got, kind)
				}
				p.wantRecordOf(c.program, c.record, "square")
			}
			follow(built)
			follow(built) // now nothing at all has changed since the last build

			fresh := newSourceTree(t, c.files, c.configure)
			follow(fresh)
			if c.files["fail.cpp"] != "" {
				fresh.wantRecordOf(filepath.Join(filepath.Dir(c.program), "libfail.so"), "records/libfail.so.record", "fail")
			}
		})
	}
}

func rustLacksItsOwnLinker(t *testing.T) bool {
	version, err := exec.Command("rustc", "--version").Output()
	if err != nil {
		t.Fatal(err)
	}
	return regexp.MustCompile(`^rustc 1\.[0-8]\d\.`).Match(version)
}

// A sourceTree is a project's folder, whose owner has a home of their own.
type sourceTree struct {
	t       *testing.T
	dir     string
	exports string
}

// newSourceTree writes the files, follows the page's first step, and runs configure. If that is an export, it lasts.
func newSourceTree(t *testing.T, files map[string]string, configure string) sourceTree {
	home, _ := os.UserHomeDir()
	caches, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	p := sourceTree{t: t, dir: t.TempDir()}
	p.exports = "export " + shellword.Line([]string{"HOME=" + t.TempDir(), "CGO_ENABLED=1", "GOCACHE=" + strings.TrimSpace(string(caches)),
		"RUSTUP_HOME=" + cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup"))}) + "\n"
	for name, text := range files {
		path := filepath.Join(p.dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	p.run(recipe(t, "Once") + configure)
	if strings.HasPrefix(configure, "export ") {
		p.exports += configure + "\n"
	}
	return p
}

func (p sourceTree) run(lines string) string {
	p.t.Helper()
	out, err := inFolder(p.t, p.dir, "set -e\n"+p.exports+lines).CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s\n%v\n%s", lines, err, out)
	}
	return string(out)
}

// kindOf tells a PIE from a fixed program, and lists the libraries that it needs.
func (p sourceTree) kindOf(program string) string {
	f, err := elf.Open(filepath.Join(p.dir, program))
	if err != nil {
		p.t.Fatal(err)
	}
	defer f.Close()
	needed, err := f.ImportedLibraries()
	if err != nil {
		p.t.Fatal(err)
	}
	return fmt.Sprint(f.Type, needed)
}

// wantRecordOf checks that a record is of the link that made an output. Only glasslink writes records,
// and that of any other link, such as a build's test of its linker, has another size and lacks the function.
func (p sourceTree) wantRecordOf(output, record, function string) {
	p.t.Helper()
	var size struct{ Total struct{ File int } }
	var why struct {
		Answers []struct {
			Verdict string
			Chain   *struct{}
		}
	}
	data, err := os.ReadFile(filepath.Join(p.dir, output))
	err = errors.Join(err,
		json.Unmarshal([]byte(p.run("glasslink size --format json "+record)), &size),
		json.Unmarshal([]byte(p.run("glasslink why --format json "+record+" "+function)), &why))
	if err != nil {
		p.t.Fatal(err)
	}
	if size.Total.File != len(data) {
		p.t.Errorf("%s has %d bytes, and its record says %d", output, len(data), size.Total.File)
	}
	if bytes.Contains(data, []byte("Linker: LLD")) {
		p.t.Errorf("lld linked %s", output)
	}
	if len(why.Answers) == 0 || why.Answers[0].Verdict != "present" || why.Answers[0].Chain == nil {
		p.t.Errorf("%s does not say why %s is there: %+v", record, function, why)
	}
}
