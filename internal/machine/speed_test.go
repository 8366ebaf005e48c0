//go:build linux

package machine_test

import (
	"bytes"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
	"glasslink/internal/toolchain/host"
)

func processorTime(usage *syscall.Rusage) time.Duration {
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func ownTime() time.Duration {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return processorTime(&usage)
}

// BenchmarkInterpreter has the host's cc1 compile a hello with stdio.h, natively and on the
// machine in turn, and reports the ratio of their processor times.
func BenchmarkInterpreter(b *testing.B) {
	ask := func(flag string) string {
		answer, err := exec.Command("gcc", flag).Output()
		if err != nil {
			b.Fatal(err)
		}
		return strings.TrimSpace(string(answer))
	}
	source := filepath.Join(b.TempDir(), "hello.c")
	if err := os.WriteFile(source, []byte("#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n"), 0o644); err != nil {
		b.Fatal(err)
	}
	args := []string{ask("-print-prog-name=cc1"), "-quiet", "-Og", "-imultiarch", ask("-print-multiarch"), source, "-o", "-"}
	root, err := host.OpenFolder("/")
	if err != nil {
		b.Fatal(err)
	}
	defer root.Close()
	files := vfs.New()
	files.Mount("/", root)

	interpret := func(cache *x86.Cache) (assembly []byte, instructions uint64) {
		var out bytes.Buffer
		m, err := machine.Start(machine.Config{FS: files, Dir: "/", Stdout: &out, Stderr: &out, Cache: cache}, args[0], args)
		if err != nil {
			b.Fatal(err)
		}
		m.Run(math.MaxUint64)
		return out.Bytes(), m.Retired()
	}
	kept := x86.NewCache()
	interpret(kept)

	for _, run := range []struct {
		name  string
		cache *x86.Cache
	}{{"first", nil}, {"again", kept}} {
		b.Run(run.name, func(b *testing.B) {
			var native, interpreted time.Duration
			var instructions uint64
			for b.Loop() {
				cc1 := exec.Command(args[0], args[1:]...)
				want, err := cc1.Output()
				if err != nil {
					b.Fatal(err)
				}
				native += processorTime(cc1.ProcessState.SysUsage().(*syscall.Rusage))

				before := ownTime()
				got, retired := interpret(run.cache)
				interpreted += ownTime() - before
				instructions += retired
				if !bytes.Equal(got, want) {
					b.Fatalf("on the machine cc1 wrote\n%s\nand natively\n%s", got, want)
				}
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(native.Seconds()*1000/float64(b.N), "native-ms")
			b.ReportMetric(interpreted.Seconds()*1000/float64(b.N), "machine-ms")
			b.ReportMetric(float64(interpreted)/float64(native), "x-native")
			b.ReportMetric(float64(instructions)/1e6/interpreted.Seconds(), "Minstr/s")
		})
	}
}
