package differential

import (
	"flag"
	"fmt"
	"hash/crc32"
	"log"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"glasslink/internal/matrix"
)

var (
	keep      = flag.String("keep", "", "keep each case's files under this folder")
	otherLink = flag.String("ld", "", "try the linker at this path, not this checkout's")

	gnu, ours Linker
)

func TestMain(m *testing.M) {
	flag.Parse()
	dir, err := os.MkdirTemp("", "linkers")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	gnu, err = GNU(filepath.Join(dir, "gnu"))
	if err != nil {
		log.Fatal(err)
	}
	if *otherLink != "" {
		ours, err = Installed(filepath.Join(dir, "ours"), *otherLink)
	} else {
		ours, err = Glasslink(filepath.Join(dir, "ours"))
	}
	if err != nil {
		log.Fatal(err)
	}
	m.Run()
}

func TestCases(t *testing.T) {
	cases, err := Cases()
	if err != nil {
		t.Fatal(err)
	}
	floors := wholeFloors
	if !matrix.Whole && !casesAreNamed() {
		cases, floors = oneModeEach(cases), sampleFloors
	}
	compareAll(t, cases, checks{onMachine: true, floors: floors})
}

// casesAreNamed tells whether -run picks among the cases, and so must find any of them.
func casesAreNamed() bool { return strings.Contains(flag.Lookup("test.run").Value.String(), "/") }

// oneModeEach keeps each file once for each of its architectures. The mode follows from the file's
// name alone, so a new file changes no other's, and it differs between the architectures.
// Scripts run alike on both architectures and their cases are many, so a bare file keeps only one.
func oneModeEach(cases []Case) (kept []Case) {
	for len(cases) > 0 {
		file, bits, modes := path.Dir(cases[0].Name), cases[0].Bits, 1
		for modes < len(cases) && path.Dir(cases[modes].Name) == file && (cases[modes].Bits == bits || cases[modes].Mode == bare) {
			modes++
		}
		turn := int(crc32.ChecksumIEEE([]byte(file))>>1) + bits/32
		kept, cases = append(kept, cases[turn%modes]), cases[modes:]
	}
	return kept
}

func TestTheSampleHasEachFileArchitectureAndMode(t *testing.T) {
	cases, err := Cases()
	if err != nil {
		t.Fatal(err)
	}
	kinds := func(cases []Case) (kinds []string) {
		for _, c := range cases {
			file := path.Dir(c.Name)
			if c.Mode != bare {
				file = fmt.Sprint(file, " ", c.Bits)
			}
			kinds = append(kinds, file, path.Base(c.Name))
		}
		return set(kinds)
	}
	if diff := cmp.Diff(kinds(cases), kinds(oneModeEach(cases))); diff != "" {
		t.Errorf("-all +sample\n%s", diff)
	}
}

// checks says what compareAll checks besides the comparison of each case.
type checks struct {
	onMachine bool               // run each program on the built-in machine too
	floors    map[string]float64 // see belowFloors
}

// compareAll tries the cases in parallel, and then logs the shares of addresses that agreed.
func compareAll(t *testing.T, cases []Case, also checks) {
	var lock sync.Mutex
	shares := map[string]Share{}
	var tried, linked int
	excused := map[string]int{}
	t.Cleanup(func() {
		t.Logf("of %d cases, %d end in a link that succeeds; cut short by a named difference: %v", tried, linked, excused)
		for _, kind := range slices.Sorted(maps.Keys(shares)) {
			s := shares[kind]
			t.Logf("%-18s %d of %d addresses agree (%.1f%%)", kind, s.Agree, s.Total, percent(s))
		}
		// The floors are for all the cases together, so they say nothing of a few that -run picks.
		if tried == len(cases) {
			for _, fault := range belowFloors(shares, also.floors) {
				t.Error(fault)
			}
		}
	})
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			dir := folderFor(t, c)
			report, err := c.Compare(dir, gnu, ours)
			if err != nil {
				t.Fatalf("the case is wrong: %v", err)
			}
			for _, fault := range report.Faults {
				t.Error(fault)
			}
			checkRecords(t, c, filepath.Join(dir, "ours"), report.outcomes)
			if also.onMachine {
				compareOnMachine(t, c, dir)
			}
			lock.Lock()
			defer lock.Unlock()
			tried++
			if report.Excused != "" {
				excused[report.Excused]++
			} else if report.Linked {
				linked++
			}
			for kind, s := range report.Shares {
				kind = fmt.Sprintf("%s, %d-bit", kind, c.Bits)
				shares[kind] = Share{shares[kind].Agree + s.Agree, shares[kind].Total + s.Total}
			}
		})
	}
}

func folderFor(t *testing.T, c Case) string {
	if *keep == "" {
		return t.TempDir()
	}
	dir := filepath.Join(*keep, c.Name)
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	return dir
}

// The suite is only worth something if it notices a linker that is wrong.
func TestHarnessNoticesEachKindOfFault(t *testing.T) {
	const program = `
arch 64
modes no-pie
build gcc -c main.c used.c spare.c && ar rcs lib.a used.o spare.o
link DRIVER -o prog main.o lib.a
run ./prog
prints 1
same symbols prog 'used|extra'
-- main.c --
int used(void);
int main(void) { printf("%d\n", used()); }
-- used.c --
int used(void) { return 1; }
-- spare.c --
int spare(void) { return 2; }
`
	for _, c := range []struct{ driver, afterwards, fault string }{
		{"gcc", "--require-defined=absent", "verdict"},
		{"clang", "--require-defined=absent", "verdict"},
		{"gcc", "; echo hello >&2", "messages"},
		{"gcc", "-u spare", "members"},
		{"gcc", "-Ttext-segment=0x500000", "addresses"},
		{"gcc", "--no-as-needed -lm", "output"},
		{"gcc", "; objcopy --set-section-flags .data=alloc,code,readonly prog 2>/dev/null", "elflint"},
		{"gcc", "-e used", "behaviour"},
		{"gcc", "--defsym=extra=1", "same"},
	} {
		t.Run(c.fault+" "+c.driver, func(t *testing.T) {
			faulty := t.TempDir()
			if err := os.WriteFile(filepath.Join(faulty, "ld"), []byte("#!/bin/sh\nld.bfd \"$@\" "+c.afterwards), 0o755); err != nil {
				t.Fatal(err)
			}
			cases, err := Parse("sample", []byte(strings.Replace(program, "DRIVER", c.driver, 1)))
			if err != nil {
				t.Fatal(err)
			}
			report, err := cases[0].Compare(t.TempDir(), gnu, Linker(faulty))
			if err != nil || !slices.ContainsFunc(report.Faults, func(f string) bool { return strings.HasPrefix(f, c.fault) }) {
				t.Errorf("got faults %q and error %v, want a fault of %s", report.Faults, err, c.fault)
			}
		})
	}
}
