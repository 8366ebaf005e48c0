package linker_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"glasslink/linker"
	"glasslink/linker/record"
)

func linkByScript(t *testing.T, script string, flags ...string) *record.Record {
	t.Helper()
	files := maps.Clone(lessonFiles())
	files["link.ld"] = []byte(script)
	result := linker.Link(linker.Request{Args: append(flags, "-T", "link.ld", "main.o", "libnum.a"), Files: files, Record: true})
	if result.Failed {
		t.Fatal(result.Diagnostics)
	}
	return result.Record
}

func TestAWorkingHasTheNumbersThatWereUsed(t *testing.T) {
	r := linkByScript(t, `SECTIONS {
		. = 0x1000;
		size = SIZEOF(.text) * 2;
		.text : { *(.text) . += 16; low = . & 0xff; mark = 4; . = ALIGN(16); }
		room = DEFINED(wanted) ? wanted : (low - mark) / 2;
	}`)
	var got []string
	for _, s := range r.Script.Statements {
		if w := s.Working; w.Text != "" {
			line := w.Text + " | " + w.Numbers
			for remark, holds := range map[string]bool{" | offsets": w.UsesOffsets, " | an offset": w.IsOffset,
				" | forward": slices.ContainsFunc(w.Names, func(n record.NamedValue) bool { return n.Forward })} {
				if holds {
					line += remark
				}
			}
			got = append(got, line)
		}
	}
	want := []string{
		"0x1000 | 0x1000",
		"SIZEOF(.text) * 2 | 0x30 * 2 | forward",
		". + 16 | 0x101f + 16",
		". & 0xff | 0x2f & 0xff | offsets",
		"4 | 4 | an offset",
		"ALIGN(16) | ALIGN(0x102f, 16)",
		"DEFINED(wanted) ? wanted : (low - mark) / 2 | 0 ? wanted : ((0x102f - 0x1004) / 2)",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAPatternKnowsWhatAnEarlierOneTook(t *testing.T) {
	r := linkByScript(t, "SECTIONS { .first : { main.o(.text) } .rest : { *(.text) } }")
	rest := slices.IndexFunc(r.Script.Statements, func(s record.Statement) bool { return r.Script.Text(s.Span) == "*(.text)" })
	missed := r.Script.Missed(record.StatementID(rest))
	if len(r.Script.Statements[rest].Took) != 2 || len(missed) != 1 {
		t.Fatalf("*(.text) took %v and missed %v", r.Script.Statements[rest].Took, missed)
	}
	if taker := r.Script.Statements[r.Sections[missed[0]].Statement]; r.Script.Text(taker.Span) != "main.o(.text)" {
		t.Errorf("what it missed was taken by %+v", taker)
	}
}

func TestEveryByteHasAnOriginWhateverTheFlags(t *testing.T) {
	const script = "SECTIONS { . = 0x1000; .text : { *(.text) LONG(1) . += 3; } .debug_x 0 (INFO) : { BYTE(1) FILL(7) . += 900; } }"
	for flag, wanted := range map[string]record.Source{
		"--emit-relocs": record.FromTable, "--compress-debug-sections=zlib": record.FromCompression, "--oformat=binary": record.FromScript, "-r": record.FromScript, "-N": record.FromScript,
	} {
		r, seen := linkByScript(t, script, flag), map[record.Source]bool{}
		for offset := uint64(0); offset < r.Size; {
			origin := r.Origin(offset)
			if origin.Start != offset || origin.End <= offset || origin.End > r.Size {
				t.Fatalf("with %s, the byte at %#x has the origin %+v", flag, offset, origin)
			}
			offset, seen[origin.Source] = origin.End, true
		}
		if !seen[wanted] {
			t.Errorf("with %s, no byte is from %s", flag, wanted)
		}
	}
}
