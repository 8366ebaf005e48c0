package workspace

import (
	"bytes"
	"io/fs"
	"testing"

	"glasslink/examples"
	"glasslink/examples/exercises"
)

func TestAWorkingThunkMovesNothing(t *testing.T) {
	lab, _ := exercises.Folder("link-lab-i386")
	files := examples.Runtime(32)
	for _, name := range []string{"main.o", "phase6.o"} { // phase6.o has its own thunks
		files[name], _ = fs.ReadFile(lab, name)
	}
	w := with(t, Config{Runtime: examples.Runtime}, files)
	do(w, "gcc -m32 -no-pie -o by-gcc main.o phase6.o; ld -m elf_i386 -o by-ld crt0.o main.o phase6.o libmini.a")
	byGCC, _ := w.ReadFile("by-gcc")
	byLd, err := w.ReadFile("by-ld")
	if err != nil || !bytes.Equal(byGCC, byLd) {
		t.Errorf("gcc linked more than the runtime (%v)", err)
	}
}
