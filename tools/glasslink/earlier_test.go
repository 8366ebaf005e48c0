package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/ask"
	"glasslink/internal/lang"
	"glasslink/internal/view/answer"
)

// openBoth reads today's JSON, and the same without its saved record, which is what an earlier glasslink wrote.
func openBoth(t *testing.T, path string) (exact, inferred *ask.Link, earlier []byte) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	exact, problem := ask.Open(path, data)
	if problem != nil {
		t.Fatal(problem)
	}
	earlier = []byte(strings.Replace(string(data), `"saved":`, `"other":`, 1))
	inferred, problem = ask.Open(path, earlier)
	if problem != nil || !inferred.Inferred || exact.Inferred {
		t.Fatal(path, problem)
	}
	return exact, inferred, earlier
}

func TestEarlierJSONIsAnsweredFromAndSaysNothingFalse(t *testing.T) {
	t.Parallel()
	dir := project.Write(t, t.TempDir())
	printed(t, dir, `set -e; mkdir b; ln -s "$(command -v glasslink)" b/ld; link() { name=$1; shift; GLASSLINK_EXPLAIN=$name.json gcc -Bb "$@" -o $name; }
		gcc -g -fPIC -ffunction-sections -fdata-sections -c *.c; ar rc libtools.a report.o format.o audit.o optional.o spare.o
		echo '__attribute__((used, retain)) static int retained(void) { return 1; } __thread int each[9];' | gcc -ffunction-sections -c -xc - -o retained.o
		link collected main.o retained.o libtools.a -Wl,--gc-sections
		link whole main.o retained.o libtools.a -Wl,--compress-debug-sections=zlib
		link library -shared report.o libtools.a -Wl,--gc-sections
		link direct -m32 main.c report.c format.c audit.c`)
	untrue := regexp.MustCompile(`would drop|would lose|Would go|dead code|Nothing refers|shortest`)
	for _, name := range []string{"collected", "whole", "library", "direct"} {
		exact, inferred, _ := openBoth(t, filepath.Join(dir, name+".json"))
		c, teller := ask.Compare(inferred, exact), answer.Teller{Link: inferred}
		for _, by := range ask.Divisions {
			if rows := c.Rows(by, 0); rows != nil || !c.IsSame() {
				t.Errorf("%s differs from its saved record:\n%s", name, answer.Text(lang.English, 0, answer.Differ{Comparison: c, All: true}.Diff(by, rows)))
			}
		}
		blocks := teller.Size(inferred.Size(ask.Query{Order: ask.WouldGo, WithLoss: true}), "")
		report, _ := inferred.Find("report")
		blocks = append(blocks, answer.Paragraph(teller.Loss(inferred.LossOf(report[0]))...))
		for _, symbol := range []string{"main", "report", "format", "audit", "audit_log", "enrol", "unused", "optional", "spare", "printf", "retained", "audit.o", "libtools.a"} {
			found, isWhole := inferred.Find(symbol)
			real, _ := exact.Find(symbol)
			if !isWhole {
				if name != "library" && name != "direct" {
					t.Errorf("%s has no %s", name, symbol)
				}
				continue
			}
			got, want := inferred.Why(found[0]), exact.Why(real[0])
			samePull := func(a, b ask.Pull) bool {
				return a.File == b.File && a.By == b.By && inferred.Name(a.From) == exact.Name(b.From)
			}
			sameStep := func(a, b ask.Reference) bool {
				return inferred.Name(a.From) == exact.Name(b.From) && inferred.Name(a.To) == exact.Name(b.To)
			}
			isChainRight := (got.Chain == nil) == (want.Chain == nil) &&
				(got.Chain == nil || got.Chain.Reason == want.Chain.Reason && slices.EqualFunc(got.Chain.References, want.Chain.References, sameStep))
			if got.Verdict != want.Verdict || !slices.EqualFunc(got.Pulls, want.Pulls, samePull) || len(got.Misses) != len(want.Misses) || isChainRight == (symbol == "retained") {
				t.Errorf("of %s in %s it says:\n%s\nand the saved record:\n%s", symbol, name,
					answer.Text(lang.English, 0, teller.Why(got)), answer.Text(lang.English, 0, answer.Teller{Link: exact}.Why(want)))
			}
			blocks = append(blocks, teller.Why(got)...)
		}
		if text := answer.Text(lang.English, 0, blocks); untrue.MatchString(text) || !strings.HasPrefix(text, "This JSON is from an earlier glasslink.") {
			t.Errorf("%s says %q:\n%s", name, untrue.FindString(text), text)
		}
	}
}

func TestEveryIndexOfEarlierJSONIsChecked(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	printed(t, dir, `set -e; printf '.globl _start\n_start: call f\n' | as -o a.o; printf '.globl f\nf: ret\n.section .init,"ax"\nret\n' | as -o f.o; ar rc libf.a f.o
		echo 'SECTIONS { .text : { *(.text) KEEP(*(.init)) } }' > x.ld; glasslink ld -T x.ld a.o libf.a --gc-sections --explain=x.json`)
	_, link, earlier := openBoth(t, filepath.Join(dir, "x.json"))
	var document map[string]any
	if err := json.Unmarshal(earlier, &document); err != nil {
		t.Fatal(err)
	}
	earlier, _ = json.Marshal(document) // without the white space
	refused := 0
	for _, at := range regexp.MustCompile(`"(file|parent|symbol|by|section|winner|output|took|outputs)":\[?(\d+)`).FindAllSubmatchIndex(earlier, -1) {
		for _, wrong := range []string{"-2", "9999", "null", "1"} {
			damaged, problem := ask.Open("x.json", slices.Concat(earlier[:at[4]], []byte(wrong), earlier[at[5]:]))
			if problem != nil {
				refused++
				if !strings.HasPrefix(problem.Error(), "x.json is damaged.") {
					t.Fatal(problem)
				}
				continue
			}
			found, _ := damaged.Find("*")
			c := ask.Compare(link, damaged)
			blocks := answer.Differ{Comparison: c}.Diff(ask.BySymbol, c.Rows(ask.BySymbol, 0))
			for _, thing := range found {
				blocks = append(blocks, answer.Teller{Link: damaged, All: true}.Why(damaged.Why(thing))...)
			}
			if text := answer.Text(lang.English, 0, blocks); strings.Contains(text, "%!") {
				t.Fatalf("the answer is garbled:\n%s", text)
			}
		}
	}
	if refused < 50 {
		t.Errorf("only %d were refused", refused)
	}
}
