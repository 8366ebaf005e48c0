package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// A folder is a student's folder on the host.
type folder struct {
	t   testing.TB
	dir string
}

// build writes files into a new folder and runs a shell line there.
func build(t testing.TB, files map[string]string, line string) folder {
	t.Helper()
	f := folder{t, t.TempDir()}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(f.dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	f.sh(line)
	return f
}

// sh gives what a shell line prints. It must succeed.
func (f folder) sh(line string) string {
	f.t.Helper()
	cmd := exec.CommandContext(f.t.Context(), "sh", "-ec", line)
	cmd.Dir = f.dir
	printed, err := cmd.CombinedOutput()
	if err != nil {
		f.t.Fatalf("%s: %v\n%s", line, err, printed)
	}
	return string(printed)
}

func (f folder) paths(names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(f.dir, name)
	}
	return paths
}

// RunOnHost downloads a program and runs it as the page says to.
func (b *tab) RunOnHost(name string) string {
	b.t.Helper()
	return folder{b.t, filepath.Dir(b.Download(name))}.sh("chmod +x " + name + " && ./" + name)
}

// Content downloads a file, and gives its bytes.
func (b *tab) Content(name string) string {
	b.t.Helper()
	data, err := os.ReadFile(b.Download(name))
	b.check(err)
	return string(data)
}
