package engine

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"testing"
)

func hostFile(t *testing.T, name string) ([]byte, *elf.File) {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	f, err := elf.NewFile(bytes.NewReader(data))
	if err != nil || f.Machine != elf.EM_X86_64 {
		t.Fatalf("%s is not for x86-64: %v", name, err)
	}
	return data, f
}

func TestADroppedProgramOpensOnItsSummary(t *testing.T) {
	data, f := hostFile(t, "/bin/ls")
	v := withPack(t, "")
	v.give("ls", data)
	needed, _ := f.ImportedLibraries()
	v.want("view", needed...)
	v.want("view", fmt.Sprintf("Entry point %#x", f.Entry), "ld-linux-x86-64.so.2", "Stripped", "libc.so.6 => /", "Run ./ls", "r-x")
	v.press("Imports")
	v.want("view", "__libc_start_main")

	v.seek(fmt.Sprintf("%#x", f.Entry))
	v.want("view", "xor")
	v.seek("main")
	v.wantAnswer("ls has no symbol or section called “main”. It is stripped")

	for _, id := range []string{"overview", "resolve", "script", "layout", "relocate", "provenance", "size", "compare"} {
		v.perform("open", "view", id)
		v.want("view", "nothing to show for ls")
		v.wantNo("view", "main.o")
	}
	v.perform("open", "view", "resolve")
	v.press("Show the link of")
	v.want("view", "main.o")
}

func TestADroppedSystemLibraryListsItsExports(t *testing.T) {
	data, _ := hostFile(t, "/lib/x86_64-linux-gnu/libm.so.6")
	v := withPack(t, "")
	v.give("libm.so.6", data)
	v.want("view", "shared library", "Soname libm.so.6", "Exports (", "Every library is found")
	v.seek("exp")
	v.wantAnswer("could be any of these", "exp@GLIBC_2.2.5", "exp@GLIBC_2.29")
	v.seek("exp@@GLIBC_2.29")
	v.wantNo("top", "could be any")
	v.want("view", "&lt;exp&gt;")
}

func TestADroppedLibraryIsFoundOnceItIsThere(t *testing.T) {
	maker := openLab(t, "f.c", "int f(void) { return 7; }\n", "m.c", "int f(void);\nint main(void) { return f(); }\n")
	maker.run("gcc -shared -fpic -Wl,-soname,libf.so -o libf.so f.c && gcc -g -o prog m.c -L. -lf -Wl,-rpath,'$ORIGIN'")

	v := withPack(t, "") // its example has linked a prog of its own
	v.give("prog", maker.bytesOf("prog"))
	v.want("view", "libf.so => not found", "Run path $ORIGIN", "and debugging information")
	v.wantNo("result", "Linked prog")
	v.seek("m.c:2")
	v.want("view", "&lt;main&gt;")

	v.give("libf.so", maker.bytesOf("libf.so"))
	v.want("view", "shared library", "Soname libf.so", "Exports (1)", "Every library is found")
	v.wantNoButton("Run ./libf.so")
	v.perform("choose", "value", "prog")
	v.want("view", "Every library is found")
	v.press("Run ./prog")
	if status := v.engine.Outcome().Status; status != 7 {
		t.Errorf("the program's status is %d", status)
	}

	packless := linkedVectors(t)
	packless.give("theirs", maker.bytesOf("prog"))
	packless.want("view", "libf.so", "no toolchain pack")
	packless.run("ld -o prog crt0.o main.o libvector.a libmini.a")
	packless.perform("open", "view", "resolve")
	packless.wantNo("view", "nothing to show")
}

func TestACopiedVariableIsAnImport(t *testing.T) {
	maker := openLab(t, "m.c", "#include <stdio.h>\nextern char **environ;\nint main(void) { return fputs(*environ, stderr); }\n")
	maker.run("gcc -o prog m.c")
	v := withPack(t, "")
	v.give("theirs", maker.bytesOf("prog"))
	v.press("Imports")
	v.want("view", "stderr", "environ")
	v.wantNo("view", "Exports")
}

func TestTheSearchForLibrariesSaysWhatItWaitsFor(t *testing.T) {
	data, _ := hostFile(t, "/bin/ls")
	v := withPack(t, "")
	v.run("read line")
	v.give("ls", data)
	v.want("view", "The search waits")
	v.perform("stop")
	v.want("view", "libc.so.6 => /")
}
