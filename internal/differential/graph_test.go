package differential

import (
	"bytes"
	"debug/elf"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"glasslink/internal/ask"
	"glasslink/internal/lang"
	"glasslink/internal/matrix"
	"glasslink/internal/view/answer"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// checkRecords checks the record that each of a case's links saved.
func checkRecords(t *testing.T, c Case, dir string, outcomes []Outcome) {
	if *otherLink != "" {
		return
	}
	for i, link := range c.links {
		saved, err := os.ReadFile(filepath.Join(dir, recordName(i)))
		if err != nil {
			if outcomes[i].Status == 0 && outcomes[i].wrote && !strings.Contains(link.line, "--explain") {
				t.Errorf("%s saved no record: %v", link.line, err)
			}
			continue
		}
		g, err := graph.Decode(saved)
		if err != nil {
			t.Fatalf("%s: %v", link.line, err)
		}
		if !bytes.Equal(bytes.Join(g.Encode(), nil), saved) {
			t.Errorf("%s: its record changes when it is decoded and encoded", link.line)
		}
		output := []byte(outcomes[i].output)
		if g.Output != link.output() { // the line names its output in another way
			output, _ = os.ReadFile(g.Place)
		}
		checkAnswers(t, g, output)
	}
}

// checkGraph checks a graph that has not been saved yet.
func checkGraph(t *testing.T, g *graph.Graph, output []byte) {
	decoded, err := graph.Decode(bytes.Join(g.Encode(), nil))
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(g, decoded) {
		if diff := cmp.Diff(g, decoded, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("-made +decoded\n%.3000s", diff)
		}
	}
	checkAnswers(t, decoded, output)
}

func checkAnswers(t *testing.T, g *graph.Graph, output []byte) {
	l := ask.New(g)
	if g.Reached == record.Completed && g.Output != os.DevNull {
		checkSizes(t, l, output)
	}
	if g.Collected && g.Reached != record.Scanning {
		checkChains(t, l)
	}
	askWhy(t, l)
}

// checkSizes wants the rows of each division to add up to the file and to its LOAD segments.
func checkSizes(t *testing.T, l *ask.Link, output []byte) {
	want := graph.Bytes{File: uint64(len(output)), Memory: l.Graph.Size.Memory} // a flat binary does not tell its memory
	if file, err := elf.NewFile(bytes.NewReader(output)); err == nil {
		want.Memory = memoryOf(file)
	}
	for _, by := range ask.Divisions {
		// Padding is what the other rows leave, so if they claimed too much, the sum would be too large.
		sizes, sum := l.Size(ask.Query{By: by}), graph.Bytes{}
		for _, row := range sizes.Rows {
			sum = ask.Sum(sum, row.Bytes)
		}
		if sum != want || sizes.Total != want {
			t.Errorf("size --by %s of %s: the rows add up to %+v and the total is %+v, but the output has %+v", by, l.Output, sum, sizes.Total, want)
		}
	}
}

// memoryOf adds up a file's LOAD segments or, if it has none, its loaded sections.
func memoryOf(file *elf.File) (size uint64) {
	for _, p := range file.Progs {
		if p.Type == elf.PT_LOAD {
			size += p.Memsz
		}
	}
	if size > 0 {
		return size
	}
	for _, s := range file.Sections {
		if s.Flags&elf.SHF_ALLOC != 0 && (s.Type != elf.SHT_NOBITS || s.Flags&elf.SHF_TLS == 0) {
			size += s.Size
		}
	}
	return size
}

// checkChains wants a chain to each loaded section that --gc-sections kept, and to none that it dropped.
func checkChains(t *testing.T, l *ask.Link) {
	for id := range graph.SectionID(len(l.Sections)) {
		s := &l.Sections[id]
		if s.File == graph.None || s.Index == graph.None || !l.IsLoaded(id) || !l.IsLive(id) && s.Fate != record.Unused {
			continue
		}
		if chain := l.ChainTo(ask.OfSection(id)); (chain != nil) != l.IsLive(id) {
			t.Errorf("%s of %s is %v, and its chain is %+v", s.Name, l.FileName(s.File), s.Fate, chain)
		}
	}
}

// askWhy wants an answer, with no placeholder left in it, for each thing. The system's libraries are much the same
// in every link, so only a sample of their things is asked about, and make test takes a sample of the others too.
func askWhy(t *testing.T, l *ask.Link) {
	ownStride, systemStride := matrix.Size(16, 1), matrix.Size(2000, 50)
	turn, teller := len(l.Symbols)+len(l.Sections), answer.Teller{Link: l} // so that each link has another sample
	for _, all := range []ask.Thing{{Kind: ask.File, ID: int32(len(l.Files))}, {Kind: ask.Section, ID: int32(len(l.Sections))}, {Kind: ask.Symbol, ID: int32(len(l.Symbols))}} {
		for id := range all.ID {
			thing, stride := ask.Thing{Kind: all.Kind, ID: id}, systemStride
			if file := l.FileOf(thing); l.IsOwn(file) || file == graph.None && (all.Kind == ask.Section || l.Symbols[id].State != record.Unseen) {
				stride = ownStride
			}
			turn++
			if turn%stride != 0 {
				continue
			}
			language := []lang.Lang{lang.English, lang.Chinese}[turn/stride%2]
			if text := answer.Text(language, 120, teller.Why(l.Why(thing))); strings.TrimSpace(text) == "" || strings.Contains(text, "%!") {
				t.Errorf("why %s: %q", l.RawName(thing), text)
			}
		}
	}
}
