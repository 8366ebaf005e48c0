package e2e

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"glasslink/internal/engine"
	"glasslink/internal/engine/wire"
	"glasslink/internal/view"
)

// Real links, of static glibc and of a shared library, give the same bytes in wazero as natively,
// and what wazero linked runs on the host.
func TestGlibcLinksAgreeInWazero(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	native, wasm := newClient(t, engine.New().Handle), newClient(t, inWazero(t))
	for _, arch := range []string{"-m64", "-m32"} {
		dir := t.TempDir()
		for name, source := range map[string]string{
			"user.o":  `int printf(const char *, ...), next(void); int main(void) { printf("%d\n", next()); }`,
			"count.o": `__thread int count = 41; int next(void) { return ++count; }`,
		} {
			compile := exec.Command("gcc", arch, "-g", "-fPIC", "-xc", "-c", "-", "-o", filepath.Join(dir, name))
			compile.Stdin = strings.NewReader(source)
			if output, err := compile.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			object, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				t.Fatal(err)
			}
			for _, c := range []*client{native, wasm} {
				c.handle(wire.Request{Action: "add", Files: []wire.File{{Name: name, Data: object}}})
			}
		}

		for _, link := range []struct{ output, args string }{
			{"static", "-static user.o count.o"},
			{"libcount.so", "-shared count.o"},
			{"dynamic", "user.o ./libcount.so"},
		} {
			line := "gcc " + arch + " -o " + link.output + " " + link.args
			native.do(view.Run(line))
			wasm.do(view.Run(line))
			want, got := native.do(view.Do("download-output")), wasm.do(view.Do("download-output"))
			if want.Name != link.output || !bytes.Equal(got.Data, want.Data) {
				t.Fatalf("%s: %q has %d bytes natively, and %d other bytes in wazero\n%s", line, want.Name, len(want.Data), len(got.Data), wasm.panels["result"])
			}
			if err := os.WriteFile(filepath.Join(dir, link.output), got.Data, 0o755); err != nil {
				t.Fatal(err)
			}
		}
		for _, program := range []string{"./static", "./dynamic"} {
			run := exec.Command(program)
			run.Dir = dir
			if output, err := run.CombinedOutput(); err != nil || string(output) != "42\n" {
				t.Errorf("%s %s prints %q: %v", arch, program, output, err)
			}
		}
	}
}
