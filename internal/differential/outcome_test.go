package differential

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// compareWithFaulty tries a bare case on GNU ld with something added to its command line.
func compareWithFaulty(t *testing.T, directions, afterwards string) (Report, error) {
	faulty := t.TempDir()
	if err := os.WriteFile(filepath.Join(faulty, "ld"), []byte("#!/bin/sh\nld.bfd \"$@\" "+afterwards), 0o755); err != nil {
		t.Fatal(err)
	}
	cases, err := Parse("sample", []byte("modes bare\n"+directions))
	if err != nil {
		t.Fatal(err)
	}
	return cases[0].Compare(t.TempDir(), gnu, Linker(faulty))
}

// Each faulty linker changes one of the things that a script decides, and nothing else.
func TestOutcomeNoticesEachKindOfDifference(t *testing.T) {
	const (
		elf  = "link ld -o prog a.o b.o\nsame outcome prog"
		flat = "link ld --oformat binary -o prog a.o b.o"
	)
	for _, c := range []struct{ name, directions, afterwards, fault string }{
		{"symbol", elf, "--defsym=extra=1", "same"},
		{"entry", elf, "-e b_function", "same"},
		{"program header", elf, "-z execstack", "same"},
		{"image", elf, "; printf x | dd of=prog bs=1 seek=4096 conv=notrunc status=none", "same"},
		{"no file", elf, "; rm prog", "same"},
		{"flat binary", flat, "; printf x >>prog", "output"},
	} {
		t.Run(c.name, func(t *testing.T) {
			report, err := compareWithFaulty(t, c.directions, c.afterwards)
			if err != nil || !slices.ContainsFunc(report.Faults, func(f string) bool { return strings.HasPrefix(f, c.fault) }) {
				t.Errorf("got faults %q and error %v, want a fault of %s", report.Faults, err, c.fault)
			}
		})
	}
}

func TestAProbeThatFailsForBothLinkersIsAWrongCase(t *testing.T) {
	for _, probe := range []string{"outcome absent", "outcome a.s", "placement absent", "image absent", "allocated absent"} {
		if report, err := compareWithFaulty(t, "link ld -o prog a.o b.o\nsame "+probe, ""); err == nil {
			t.Errorf("%s passes, with the faults %q", probe, report.Faults)
		}
	}
}
