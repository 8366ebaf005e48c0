package story_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/view"
	"glasslink/internal/view/story"
	"glasslink/linker"
	"glasslink/linker/record"
)

// storyOfObjects links some of an example's objects, with no library.
func storyOfObjects(t *testing.T, example, flags string, objects ...string) *story.Story {
	t.Helper()
	var l link
	files := folder{}
	for _, name := range objects {
		data, err := os.ReadFile("../../../examples/" + example + "/" + name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = data
		l.files = append(l.files, view.File{Name: name, Data: data})
	}
	l.result = linker.Link(linker.Request{Args: append(strings.Fields(flags), objects...), Files: files, Record: true})
	return l.story()
}

func TestASectionsAddendIsTheOffsetOnlyInAnAbsoluteEntry(t *testing.T) {
	s := storyOfObjects(t, "lazy-binding", "-shared", "counter.o")
	for _, c := range []struct {
		section string
		offset  uint64
		want    string
	}{
		// Both entries lead to calls, at .bss+4. The first has the addend 0, and the second 4.
		{".text", 0xb, "; the target is 0x4 into it, which is the addend plus the 4 bytes from P to the next instruction"},
		{".debug_info", 0x59, "; the addend says how far into it"},
		{".eh_frame", 0x20, ".text"}, // relative, and in no instruction
	} {
		id := record.SectionID(slices.IndexFunc(s.Sections, func(section record.Section) bool { return section.Name == c.section }))
		index := slices.IndexFunc(s.RelocationsOf(id), func(r record.Relocation) bool { return r.Offset == c.offset })
		if got := s.Text(s.Work(id, index).Operands[0].Meaning); !strings.HasSuffix(got, c.want) {
			t.Errorf("%s+%#x: S is %q", c.section, c.offset, got)
		}
	}
}

func TestARulingStandsWithoutTheBook(t *testing.T) {
	s := storyOfObjects(t, "slips", "-shared", "capped.o", "raise.o")
	limit := record.SymbolID(slices.IndexFunc(s.Symbols, func(symbol record.Symbol) bool { return symbol.Name == "limit" }))
	ruling := s.Text(s.Ruling(limit, 1))
	sentence, aside, _ := strings.Cut(ruling, " (")
	if !strings.HasSuffix(sentence, "neither gives way, and a name may have only one strong definition") || aside != "CS:APP calls this rule 1)." {
		t.Error(ruling)
	}
}
