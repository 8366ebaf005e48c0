package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/matrix"
)

// Each row is what is typed, and the line after Tab. A space at its end shows that the word is whole.
var completions = [][2]string{
	{"doc", "doctor "},
	{"--v", "--version "},
	{"check --form", "check --format "},
	{"check --format gr", "check --format gradescope "},
	{"check quiz --format=ju", "check quiz --format=junit "},
	{"check --format un", "check --format un"},
	{"check --key un", "check --key unique.o "},
	{"check --roster=un", "check --roster=unique.o "},
	{"check 'a b' --lang z", "check a b --lang zh "},
	{"new --seed 1 practice link", "new --seed 1 practice link-order "},
	{"pack --f", "pack --force "},
	{"size prog.record --by temp", "size prog.record --by template "},
	{"why --format j", "why --format json "},
	{"completion f", "completion fish "},
	{"run --no", "run --no-randomise "},
	{"run prog --no", "run prog --no"},
	{"doctor two", "doctor two words.o "},
	{"doctor fol", "doctor folder/"},
	{"ld --gc-s", "ld --gc-sections "},
	{"ld --sonam", "ld --soname "},
	{"ld -m elf_i", "ld -m elf_i386 "},
	{"ld -z max", "ld -z max-page-size="},
	{"ld --build-id=sh", "ld --build-id=sha1 "},
	{"ld --build-id un", "ld --build-id unique.o "},
	{"ld --explain=un", "ld --explain=unique.o "},
}

func TestTabCompletesInRealShells(t *testing.T) {
	type shell struct{ start, setUp string }
	shells := map[string]shell{"bash": {"bash --norc", `eval "$(glasslink completion bash)"`}}
	if matrix.Whole {
		const compinit = "bindkey -e; autoload compinit; compinit -u -D; "
		shells["zsh"] = shell{"zsh -f", compinit + `eval "$(glasslink completion zsh)"`}
		shells["zsh by fpath"] = shell{"zsh -f", "glasslink completion zsh > folder/_glasslink; fpath+=$PWD/folder; " + compinit}
		shells["fish"] = shell{"fish --no-config", "glasslink completion fish | source"}
	}
	for name, shell := range shells {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// After Tab, a mark is typed, and Ctrl+A puts echo before the line.
			keys := shell.setUp + "\n"
			for _, c := range completions {
				keys += "glasslink " + c[0] + "\t@ >> lines\x01echo \n"
			}
			dir := t.TempDir()
			terminal := inFolder(t, dir, "mkdir folder; touch unique.o 'two words.o'; HOME=$PWD TERM=xterm timeout 120 script -qc '"+shell.start+"' /dev/null")
			terminal.Stdin = strings.NewReader(keys + "exit\n")
			screen, err := terminal.CombinedOutput()
			text, _ := os.ReadFile(filepath.Join(dir, "lines"))
			lines := strings.Split(string(text), "@\n")
			if err != nil || len(lines) != len(completions)+1 {
				t.Fatalf("%v\n%s\nThe terminal shows:\n%q", err, text, screen)
			}
			for i, c := range completions {
				if lines[i] != "glasslink "+c[1] {
					t.Errorf("%q and Tab give %q, want %q", c[0], lines[i], c[1])
				}
			}
		})
	}
}

// This fails for a command whose flags do not come from newFlagSet, or whose fixed values are not declared with oneOf.
func TestCompletionKnowsWhatEachUsageTells(t *testing.T) {
	told := regexp.MustCompile(`(?m)^  (--?[a-zA-Z][\w-]*)(?: ([a-z-]+(?:\|[a-z-]+)+))?`)
	for _, c := range commands {
		offered := strings.Fields(printed(t, ".", "glasslink __complete "+c.name+" -"))
		if !slices.Contains(offered, "--help") {
			t.Errorf("%s offers %q", c.name, offered)
		}
		usage, _, _ := strings.Cut(printed(t, ".", "glasslink "+c.name+" --help"), "Accepted and ignored")
		for _, row := range told.FindAllStringSubmatch(usage, -1) {
			if !slices.Contains(offered, row[1]) {
				t.Errorf("%s does not offer %s", c.name, row[1])
			}
			if row[2] == "" {
				continue
			}
			if values := printed(t, ".", "glasslink __complete "+c.name+" "+row[1]+" ''"); strings.Join(strings.Fields(values), "|") != row[2] {
				t.Errorf("%s %s offers %q, want %s", c.name, row[1], values, row[2])
			}
		}
	}
}

func TestCompletionNeedsAKnownShell(t *testing.T) {
	runScripts(t, "", map[string][2]string{
		"another shell": {"glasslink completion tcsh 2> said; echo $?; head -1 said", "2\nUsage: glasslink completion bash|zsh|fish"},
	})
}
