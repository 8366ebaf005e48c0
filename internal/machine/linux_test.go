package machine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"glasslink/internal/machine/machinetest"
	"glasslink/internal/matrix"
)

// Each program under testdata prints on the machine what it prints on the host's Linux.
func TestSystemCallsAgreeWithLinux(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range []string{"files", "processes", "signals", "memory", "jobs", "queued", "shared", "refusals", "threads", "interrupted", "waiting"} {
		for j, flags := range []string{"-pie", "-static", "-m32 -static-pie", "-m32 -no-pie"} {
			if !matrix.Whole && (i+j)%2 != 0 {
				continue // each architecture is left one kind of link
			}
			t.Run(name+flags, func(t *testing.T) {
				t.Parallel()
				source, err := os.ReadFile(filepath.Join(testdata, name+".c"))
				if err != nil {
					t.Fatal(err)
				}
				dir := machinetest.Build(t, flags+" -I"+testdata, string(source))
				var got strings.Builder
				config := machinetest.Config(t, dir)
				config.Stdout, config.Stderr = &got, &got
				status := machinetest.Finish(machinetest.Start(t, config, "./prog")).Status

				native := exec.Command("./prog")
				native.Dir, native.Env = dir, []string{}
				want, _ := native.CombinedOutput()
				wantStatus := native.ProcessState.ExitCode()
				if wait := native.ProcessState.Sys().(syscall.WaitStatus); wait.Signaled() {
					wantStatus = 128 + int(wait.Signal())
				}
				if diff := cmp.Diff(string(want), got.String()); diff != "" || status != wantStatus || len(want) < 100 {
					t.Errorf("status %d, on the host %d (-host +machine):\n%s", status, wantStatus, diff)
				}
			})
		}
	}
}
