package linker_test

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"glasslink/linker"
	"glasslink/linker/diag"
)

// The members are large enough to be read ahead, and many.o has enough names for them to be prefetched.
// Each member from m1 to m20 needs the one before it.
const largeMembers = `
member() { name=$1; printf '%s\n' .data ".globl $name" "$name: $2" '.fill 9000' | as --noexecstack $3 -o "$name.o"; }
for n in $(seq 20); do member m$n ".quad m$((n - 1))"; done
member m0 '.quad packed, many'
member packed '.section .debug_str; .fill 9000; .data' --compress-debug-sections=zlib
member many "$(seq 40000 | sed 's/.*/.globl n&; n&:/')"
member damaged '.ascii "DAMAGED"'
seq 9000 > notes.txt
ar rcs lib.a m?.o m??.o packed.o many.o damaged.o notes.txt
`

func TestReadingAheadChangesNothing(t *testing.T) {
	build := exec.Command("sh", "-ec", largeMembers)
	build.Dir = t.TempDir()
	if printed, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	archive, err := os.ReadFile(filepath.Join(build.Dir, "lib.a"))
	if err != nil {
		t.Fatal(err)
	}
	const sectionTableField = 40 // e_shoff
	header := bytes.LastIndex(archive[:bytes.Index(archive, []byte("DAMAGED"))], []byte("\x7fELF"))
	binary.LittleEndian.PutUint64(archive[header+sectionTableField:], 1)

	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for line, fails := range map[string]bool{
		"-e m20 lib.a":                                 false, // damage in a member that is not pulled does not count
		"-e m20 -u damaged lib.a":                      true,
		"-e m1 lib.a --whole-archive lib.a -z muldefs": true,
		"-e m3 --start-group lib.a lib.a -)":           false,
	} {
		run := func(threads int) ([]byte, []diag.Diagnostic) {
			runtime.GOMAXPROCS(threads)
			result := linker.Link(linker.Request{Args: strings.Fields(line), Files: folder{"lib.a": archive}})
			if result.Failed != fails || len(result.Diagnostics) > 0 && result.Diagnostics[0].Code == "internal-error" {
				t.Fatalf("%s, on %d threads, says %v", line, threads, result.Diagnostics)
			}
			return result.Output, result.Diagnostics
		}
		want, wantSaid := run(1)
		if got, said := run(4); !bytes.Equal(got, want) || !reflect.DeepEqual(said, wantSaid) {
			t.Errorf("%s differs on several threads, and says %v, want %v", line, said, wantSaid)
		}
	}
}
