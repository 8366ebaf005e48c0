//go:build linux

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A workload is a real program's link. Its ld arguments are kept in NAME.rsp, and make NAME.out.
type workload struct {
	name     string
	packages string                             // what it needs installed
	compile  func(dir string) ([]string, error) // gives the driver's command that links it
	args     []string                           // to run the program with
	prints   string
	target   float64 // glasslink's time, as a multiple of the fastest peer's
}

var workloads = []workload{
	{"hello", "gcc", compileHello, nil, "hello 42", 0.7},
	{"python", "libpython3.11-dev, zlib1g-dev and libexpat1-dev", findPython,
		// _json is a shared library that calls back into the program.
		[]string{"-E", "-c", "import _json; print(_json.encode_basestring(str(6 * 7)))"}, `"42"`, 1.0},
	{"llvm", "g++, llvm-14-dev and libncurses-dev", compileLLVM, nil, "64-bit X86: EM64T and AMD64", 1.2},
}

// compileHello makes one object, to be linked with static glibc.
func compileHello(dir string) ([]string, error) {
	const source = "#include <stdio.h>\nint main(void) { return printf(\"hello %d\\n\", 42) < 0; }\n"
	return []string{"gcc", "-static", "hello.o"}, compile(dir, "hello.c", source, "gcc", "-Og")
}

// findPython finds the CPython interpreter's objects, which Debian ships in a 13 MB archive.
func findPython(string) ([]string, error) {
	const config = "/usr/lib/python3.11/config-3.11-x86_64-linux-gnu/"
	_, err := os.Stat(config + "python.o")
	return []string{"gcc", "-no-pie", "-Wl,-export-dynamic", config + "python.o", config + "libpython3.11.a", "-lexpat", "-lz", "-lm"}, err
}

// compileLLVM makes a C++ program that needs every one of LLVM's back ends.
func compileLLVM(dir string) ([]string, error) {
	source := "#include <cstdio>\n#include <llvm-c/TargetMachine.h>\nint main() {\n"
	for _, part := range []string{"TargetInfos", "Targets", "TargetMCs", "AsmPrinters", "AsmParsers"} {
		source += "LLVMInitializeAll" + part + "();\n"
	}
	source += "std::puts(LLVMGetTargetDescription(LLVMGetTargetFromName(\"x86-64\")));\n}\n"

	answer, err := output(dir, "llvm-config-14", "--includedir", "--libdir", "--link-static", "--libs", "all-targets")
	if err != nil {
		return nil, err
	}
	words := strings.Fields(answer)
	headers, folder, libraries := words[0], words[1], words[2:]
	link := append([]string{"g++", "llvm.o", "-L" + folder}, libraries...)
	return append(link, "-lz", "-ltinfo"), compile(dir, "llvm.cc", source, "g++", "-O1", "-I"+headers)
}

func compile(dir, name, source string, compiler ...string) error {
	if err := os.WriteFile(filepath.Join(dir, name), []byte(source), 0o644); err != nil {
		return err
	}
	_, err := output(dir, append(compiler, "-c", name)...)
	return err
}

// responseVariable tells this program, when the driver runs it as ld, where to save its arguments.
const responseVariable = "BENCH_RESPONSE_FILE"

// prepare compiles the workload, and has the compiler's driver say how it would call ld.
func (w workload) prepare(dir string) error {
	link, err := w.compile(dir)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	standIn := filepath.Join(dir, "ld")
	if err := os.Symlink(self, standIn); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	defer os.Remove(standIn)
	command := append([]string{"env", responseVariable + "=" + w.name + ".rsp"}, link...)
	_, err = output(dir, append(command, "-B.", "-fno-lto", "-o", w.name+".out")...)
	return err
}

func saveArguments(file string, args []string) error {
	return os.WriteFile(file, []byte(strings.Join(args, "\n")+"\n"), 0o644)
}

// check runs the linked program.
func (w workload) check(dir string) error {
	printed, err := output(dir, append([]string{filepath.Join(dir, w.name+".out")}, w.args...)...)
	if err == nil && printed != w.prints {
		err = fmt.Errorf("it prints %q, not %q", printed, w.prints)
	}
	return err
}
