package sitebuild

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Platform is a system and a processor, as Go names them.
type Platform struct{ OS, Arch string }

// Command builds glasslink with the site in the folder site inside it, into the file out.
func Command(root, site string, p Platform, out string) error {
	b := newBuilder(root, "")
	site, err := filepath.Abs(site)
	b.fail(err)
	out, err = filepath.Abs(out)
	b.fail(err)

	// A program can embed only what lies below its source. An overlay shows the site there.
	overlay := map[string]string{}
	b.fail(fs.WalkDir(os.DirFS(site), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			overlay[filepath.Join(b.root, "tools", "glasslink", "dist", name)] = filepath.Join(site, name)
		}
		return err
	}))
	temporary, err := os.MkdirTemp("", "glasslink-overlay")
	b.fail(err)
	defer os.RemoveAll(temporary)
	b.out = temporary
	text, _ := json.Marshal(map[string]any{"Replace": overlay}) // strings cannot fail
	b.write("overlay.json", text)
	if b.err != nil {
		return b.err
	}

	cmd := exec.Command("go", "build", "-tags=site", "-buildvcs=false", "-ldflags=-s -w"+commitStamp(b.root),
		"-overlay", filepath.Join(temporary, "overlay.json"), "-o", out, "./tools/glasslink")
	cmd.Dir, cmd.Stderr = b.root, os.Stderr
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.OS, "GOARCH="+p.Arch)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w", cmd, err)
	}
	return nil
}

// commitStamp gives the flags that tell glasslink --version its commit, or none if root is not a checkout.
// Go's own stamp is missing in a linked worktree, and in a copy inside another repository it names that one's commit.
func commitStamp(root string) string {
	if _, err := os.Stat(filepath.Join(root, ".git")); err != nil {
		return ""
	}
	revision, err := exec.Command("git", "-C", root, "rev-parse", "HEAD").Output()
	if err != nil {
		return ""
	}
	changes, err := exec.Command("git", "-C", root, "status", "--porcelain").Output()
	if err != nil {
		return ""
	}
	return fmt.Sprintf(" -X main.stampedRevision=%s -X main.stampedModified=%t", strings.TrimSpace(string(revision)), len(changes) > 0)
}
