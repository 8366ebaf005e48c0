package reliability

import (
	"bytes"
	"debug/elf"
	"errors"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"glasslink/internal/diagnosis"
	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/explain"
	"glasslink/internal/view/file"
	"glasslink/internal/view/layoutview"
	"glasslink/internal/view/overview"
	"glasslink/internal/view/provenance"
	"glasslink/internal/view/relocate"
	"glasslink/internal/view/resolveview"
	"glasslink/internal/view/scriptview"
	"glasslink/internal/view/sizeview"
	"glasslink/linker"
	"glasslink/linker/diag"
)

// check links, holds the result to what is promised of any input, and then shows it in one way,
// which choice decides.
func check(t *testing.T, files folder, args []string, choice uint64) *linker.Result {
	t.Helper()
	result := linker.Link(linker.Request{Args: args, Files: files, Nearby: files, Record: true, Buffer: smallBuffer})
	said := diagnosis.Text(lang.English, args, result.Diagnostics)
	has := func(match func(diag.Diagnostic) bool) bool { return slices.ContainsFunc(result.Diagnostics, match) }
	switch {
	case has(func(d diag.Diagnostic) bool { return d.Code == "internal-error" }):
		t.Fatalf("ld %q panics:\n%s", args, said)
	case result.Failed != has(func(d diag.Diagnostic) bool { return d.Severity == diag.Error }):
		t.Fatalf("ld %q: Failed is %v, but it says:\n%s", args, result.Failed, said)
	case result.Failed && result.Output != nil:
		t.Fatalf("ld %q fails, and has an output", args)
	case strings.ContainsFunc(said, isTerminalControl):
		t.Fatalf("ld %q prints a control character: %q", args, said)
	}
	if result.Output != nil && !result.Record.Flat {
		if _, err := elf.NewFile(bytes.NewReader(result.Output)); err != nil {
			t.Fatalf("ld %q writes a file that is not ELF: %v", args, err)
		}
	}
	show(t, files, result, rand.New(rand.NewPCG(choice, 0)))
	return result
}

func isTerminalControl(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }

// smallBuffer keeps a fuzzer from spending its time on padding. TestLimits covers large outputs.
func smallBuffer(_ string, size int) ([]byte, error) {
	if size > 1<<20 {
		return nil, errors.New("too large to fuzz")
	}
	return make([]byte, size), nil
}

var (
	views = []view.View{overview.View, file.View, resolveview.View, layoutview.View, relocate.View, provenance.View, sizeview.View, scriptview.View}
	kinds = []selection.Kind{selection.Nothing, selection.WholeFile, selection.Section, selection.Symbol, selection.Relocation, selection.Byte}
)

// show gives one form of --explain, or draws one view with something selected.
func show(t *testing.T, files folder, result *linker.Result, random *rand.Rand) {
	language := pick(random, lang.English, lang.Chinese)
	if result.Record == nil {
		return
	}
	if random.IntN(4) == 0 {
		result.ExplainPath = pick(random, "", "story.json", "story.html")
		if story := explain.Render(language, result); result.ExplainPath == "" && bytes.ContainsFunc(story, isTerminalControl) {
			t.Fatalf("--explain prints a control character: %q", story)
		}
		return
	}
	input := view.File{Name: fuzzed, Data: files[fuzzed]}
	output := view.File{Name: result.Path, Data: result.Output}
	selected := pick(random, input, input, output)
	chosen := view.Selection{Kind: pick(random, kinds...), File: selected.Name, Section: random.IntN(24), Index: random.IntN(24)}
	if chosen.Kind == selection.Byte {
		chosen.Index = random.IntN(len(selected.Data) + 1)
	}
	c := &view.Context{Lang: language, Files: []view.File{input}, Selection: chosen, State: view.State{}, Link: &view.Link{
		Args: result.Record.Args, Output: output, Record: result.Record, Graph: result.Graph, Diagnostics: result.Diagnostics,
	}}
	if err := pick(random, views...).Render(c).Render(io.Discard); err != nil {
		t.Fatal(err)
	}
}

func pick[T any](random *rand.Rand, among ...T) T { return among[random.IntN(len(among))] }
