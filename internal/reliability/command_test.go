//go:build linux

package reliability

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"glasslink/internal/differential"
)

// commandDir holds the command under the name ld, once a test has asked for it.
var commandDir = filepath.Join(os.TempDir(), fmt.Sprint("glasslink-reliability-", os.Getpid()))

var buildCommand = sync.OnceValues(func() (differential.Linker, error) { return differential.Glasslink(commandDir) })

func TestMain(m *testing.M) {
	m.Run()
	if err := os.RemoveAll(commandDir); err != nil {
		log.Fatal(err)
	}
}

// helpers are what a test's script can call: "assemble NAME LINE..." makes NAME.o, and "repeat N
// TEXT" prints the text N times, with its number for each &. start.o is a whole program.
const helpers = `
assemble() { local name=$1; shift; printf '%s\n' "$@" | as --noexecstack -o "$name.o"; }
repeat() { seq "$1" | sed "s/.*/$2/"; }
[ -e start.o ] || assemble start '.globl _start' '_start: mov $60, %eax' 'xor %edi, %edi' syscall
`

// shell makes a bash command for a folder, in which ld is glasslink.
func shell(t *testing.T, dir, script string) *exec.Cmd {
	t.Helper()
	if _, err := buildCommand(); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("bash", "-ec", helpers+script)
	cmd.Dir, cmd.Env = dir, []string{"LC_ALL=C", "PATH=" + commandDir + ":" + os.Getenv("PATH")}
	return cmd
}

func mustRun(t *testing.T, dir, script string) {
	t.Helper()
	if said, err := shell(t, dir, script).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%.2000s", script, err, said)
	}
}
