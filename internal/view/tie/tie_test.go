package tie

import (
	"debug/elf"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/objfile"
	"glasslink/internal/origin"
	"glasslink/internal/selection"
	"glasslink/internal/view"
)

// eachExample calls do with the files of each example.
func eachExample(t *testing.T, do func(name string, c *view.Context)) {
	found, _ := filepath.Glob("../../../examples/*/example.toml")
	for _, manifest := range found {
		c, files := &view.Context{Memory: &view.Memory{}}, map[string][]byte{}
		names, _ := filepath.Glob(filepath.Dir(manifest) + "/*.*")
		for _, name := range names {
			data, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			files[filepath.Base(name)], c.Files = data, append(c.Files, view.File{Name: filepath.Base(name), Data: data})
		}
		c.Origins = objfile.GivenOrigins(files)
		do(filepath.Base(filepath.Dir(manifest)), c)
	}
}

// A symbol must lead to a word, and that word back to the symbol.
func TestEachSymbolOfTheExamplesLeadsToItsName(t *testing.T) {
	tried := 0
	eachExample(t, func(example string, c *view.Context) {
		for _, o := range on(c).objects(true) {
			f, pairs := o.file(), on(c).sourcesOf(o)
			for _, s := range f.Symbols(f.SymbolTable()) {
				if len(pairs) == 0 || !s.IsDefined() || s.Type != elf.STT_FUNC && s.Type != elf.STT_OBJECT {
					continue
				}
				word := wordOf(nameOf(&s, false).qualified)
				if strings.HasPrefix(s.Name, "_ZT") || !slices.ContainsFunc(pairs, func(p pair) bool { return strings.Contains(string(p.text.Data), word) }) {
					continue // the compiler made it
				}
				tried++
				c.Selection = f.SelectSymbol(&s)
				found := Find(c)
				isIt := func(choice Choice) bool { return objfile.SourceSpelling(choice.Name) == objfile.SourceSpelling(s.Name) }
				if len(found.Spots) != 1 || found.Spots[0].Text != word || !slices.ContainsFunc(found.Symbols, isIt) {
					t.Errorf("%s: %s in %s leads to %v of %q, and that to %v", example, s.Name, f.Name, found.Spots, found.File, found.Symbols)
				}
			}
		}
	})
	if tried < 100 {
		t.Errorf("only %d symbols were tried", tried)
	}
}

// A source that is half typed is followed at every key. Here the ledger is told that it made the object.
func TestAGarbledSourceLightsOnlyItsOwnLines(t *testing.T) {
	random, lit := rand.New(rand.NewPCG(1, 2)), 0
	eachExample(t, func(example string, c *view.Context) {
		for i, f := range c.Files {
			if !IsCode(f.Name) {
				continue
			}
			for range 10 {
				at := random.IntN(len(f.Data))
				garbled := slices.Concat(f.Data[:at], []byte{"{}()[];,*:<>\"="[random.IntN(14)]}, f.Data[min(at+random.IntN(40), len(f.Data)):])
				garbled = garbled[:len(garbled)-random.IntN(2)*random.IntN(len(garbled))]
				c.Files[i].Data = garbled
				for _, sources := range c.Origins {
					if sources[f.Name] != "" {
						sources[f.Name] = origin.HashOf(garbled)
					}
				}
				for _, token := range on(c).text(f.Name).read().tokens {
					c.Selection = selection.OfLine(f.Name, token.Line, token.Column)
					Follow(c, true)
					c.Tie = nil
					found := Find(c)
					for _, spot := range found.Spots {
						lit++
						if lines := strings.Split(string(on(c).text(found.File).Data), "\n"); spot.Text != "" && !strings.Contains(lines[spot.Line-1], spot.Text) {
							t.Fatalf("%s: %v is not in %s", example, spot, garbled)
						}
					}
				}
			}
		}
	})
	if lit == 0 {
		t.Error("nothing was lit")
	}
}
