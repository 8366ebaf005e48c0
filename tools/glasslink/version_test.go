package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"glasslink/internal/matrix"
	"glasslink/internal/sitebuild"
	"glasslink/linker"
)

func TestOnlyLdsVersionSpeaksOfGNU(t *testing.T) {
	ours, lds := "glasslink "+linker.Version, "glasslink "+linker.Version+" (compatible with GNU ld 2.40)"
	runScripts(t, "", map[string][2]string{
		"both spellings": {`glasslink version > said; glasslink --version | cmp - said; sed 's/ (.*commit.*)$//' said`, ours},
		"as ld":          {`glasslink ld --version; ln -s "$(command -v glasslink)" ld; ./ld --version`, lds + "\n" + lds},
	})
}

// It builds a copy of the sources in each state that a checkout can be in, as go build does and as make dist does.
func TestTheVersionNamesTheCommit(t *testing.T) {
	if !matrix.Whole {
		t.Skip("make test-all runs it")
	}
	dir := t.TempDir()
	root, _ := filepath.Abs("../..")
	sh := func(line string) string {
		t.Helper()
		command := inFolder(t, dir, "set -e; export LC_ALL=C; "+line)
		command.Env = os.Environ()
		out, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
		return strings.TrimSpace(string(out))
	}
	want := func(program, about string) {
		t.Helper()
		if got := sh(program + " --version"); got != "glasslink "+linker.Version+" ("+about+")" {
			t.Errorf("%s prints %q, want %q", program, got, about)
		}
	}
	goBuild := func(about string) {
		t.Helper()
		sh("go build -C copy -o ../built ./tools/glasslink")
		want("./built", about)
	}
	dist := func(folder, about string) {
		t.Helper()
		host := sitebuild.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH}
		if err := sitebuild.Command(filepath.Join(dir, folder), filepath.Join(dir, "site"), host, filepath.Join(dir, "dist")); err != nil {
			t.Fatal(err)
		}
		want("./dist", about)
	}

	sh("mkdir site copy; touch site/index.html; tar c -C '" + root + "' go.mod go.sum examples internal linker site tools | tar x -C copy")
	goBuild("the build recorded no commit")
	dist("copy", "the build recorded no commit")

	commit := "commit " + sh("cd copy; git init -q; git add .; git -c user.name=a -c user.email=a@example.com commit -qm a; git rev-parse HEAD")[:12]
	goBuild(commit)
	dist("copy", commit)

	sh("cd copy; git worktree add -q ../linked; echo >> tools/system-packages.sh")
	goBuild(commit + ", with uncommitted changes")
	dist("copy", commit+", with uncommitted changes")
	dist("linked", commit)
}
