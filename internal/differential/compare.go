package differential

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// Report is what comparing two linkers on one case found.
type Report struct {
	Faults  []string         // each starts with its kind: verdict, messages, members, addresses, ...
	Shares  map[string]Share // by kind of link, how many addresses agreed
	Linked  bool             // GNU ld made the last link
	Excused string           // the named difference that cut the comparison short, if any

	outcomes []Outcome // of our links
}

// Compare builds the case under dir, in compiled/, gnu/ and ours/, and reports how ours differs.
// An error means that the case itself is wrong: GNU ld does not do what it says.
func (c Case) Compare(dir string, gnu, ours Linker) (Report, error) {
	t := trial{Case: c, compiled: filepath.Join(dir, "compiled"), gnu: filepath.Join(dir, "gnu"), ours: filepath.Join(dir, "ours")}
	t.Shares = map[string]Share{}
	if err := c.Compile(t.compiled, "ON_TRIAL="+filepath.Join(string(ours), "ld")); err != nil {
		return Report{}, err
	}
	want, err := c.Link(t.compiled, t.gnu, gnu)
	if err != nil {
		return Report{}, err
	}
	got, err := c.Link(t.compiled, t.ours, ours)
	if err != nil {
		return Report{}, err
	}
	t.outcomes = got

	for i, link := range c.links {
		if t.tolerates(unresolvable) && strings.Contains(want[i].Stderr, "unresolvable R_") && !crashed.MatchString(got[i].Stderr) {
			t.Excused = string(unresolvable)
			return t.Report, nil
		}
		if link.verdict == asGNULd {
			link = t.adoptVerdict(link, want[i])
		}
		if err := link.checkReference(want[i]); err != nil {
			return Report{}, err
		}
		if !t.compareVerdict(link, got[i], want[i]) {
			return t.Report, nil // what follows would only repeat this fault
		}
		t.compareMessages(link, got[i], want[i])
		t.Linked = link.verdict == bothLink
		if t.Linked {
			t.compareMembers(mapName(i))
			if t.tolerates(copiedCommon) && t.copiesIntoCommon(link.output()) {
				t.Excused = string(copiedCommon)
				return t.Report, nil
			}
			if err := t.compareOutput(link, mapName(i)); err != nil {
				return Report{}, err
			}
		}
	}
	err = t.compareBehaviour()
	return t.Report, err
}

// A trial is one comparison under way.
type trial struct {
	Case
	Report
	compiled, gnu, ours string // folders
}

// adoptVerdict makes GNU ld's verdict the expected one. If GNU ld failed, there is no program to run.
func (t *trial) adoptVerdict(l link, gnu Outcome) link {
	l.verdict = bothLink
	if gnu.Status != 0 {
		l.verdict, t.Runs = bothFail, nil
	}
	return l
}

func (t *trial) fault(format string, args ...any) {
	t.Faults = append(t.Faults, fmt.Sprintf(format, args...))
}

// differ records a fault if the two lists are not the same.
func (t *trial) differ(what string, got, want []string) bool {
	if slices.Equal(got, want) {
		return false
	}
	lines := func(list []string) []byte { return []byte(strings.Join(list, "\n") + "\n") }
	t.fault("%s:\n%.3000s", what, diff.Diff("GNU ld", lines(want), "ours", lines(got)))
	return true
}

func (l link) checkReference(gnu Outcome) error {
	if (gnu.Status != 0) != (l.verdict == bothFail) {
		return fmt.Errorf("%s %s: GNU ld gives status %d:\n%s", l.verdict, l.line, gnu.Status, gnu.Stderr)
	}
	for _, pattern := range l.says {
		if !pattern.MatchString(gnu.Stdout + gnu.Stderr) {
			return fmt.Errorf("%s: GNU ld does not say /%s/:\n%s", l.line, pattern, gnu.Stdout+gnu.Stderr)
		}
	}
	return nil
}

var crashed = regexp.MustCompile(`panic: |goroutine \d|internal error|runtime error|terminated with signal`)

func (t *trial) compareVerdict(l link, got, want Outcome) bool {
	if l.verdict == weRefuse && t.tolerates(unsupported) {
		want.Status = 1
	}
	if got.Status != want.Status || crashed.MatchString(got.Stderr) {
		t.fault("verdict: %s gives status %d, want %d:\n%.1500s", l.line, got.Status, want.Status, got.Stderr)
		return false
	}
	if got.Status != 0 && got.wrote {
		t.fault("verdict: %s fails and still writes %s", l.line, l.output())
	}
	return true
}

var (
	blamed   = regexp.MustCompile("(undefined reference to|multiple definition of) `[^']*'")
	unfilled = regexp.MustCompile(`(?m)\{[a-zA-Z]+\}|^ +$|: +\[[a-z-]+\]$`) // a message with a placeholder left in, or with no text
)

func (t *trial) compareMessages(l link, got, want Outcome) {
	for _, pattern := range slices.Concat(l.says, l.tells) {
		if !pattern.MatchString(got.Stdout + got.Stderr) {
			t.fault("messages: %s does not say /%s/:\n%.1500s", l.line, pattern, got.Stdout+got.Stderr)
		}
	}
	for _, pattern := range slices.Concat(l.omits, []*regexp.Regexp{unfilled}) {
		if pattern.MatchString(got.Stderr) {
			t.fault("messages: %s must not say /%s/:\n%.1500s", l.line, pattern, got.Stderr)
		}
	}
	if l.verdict == bothLink && want.Stderr == "" && got.Stderr != "" && !t.tolerates(ownWarning) {
		t.fault("messages: %s is silent with GNU ld, but we say:\n%.1500s", l.line, got.Stderr)
	}
	t.differ("messages: the symbols that "+l.line+" blames",
		set(blamed.FindAllString(got.Stderr, -1)), set(blamed.FindAllString(want.Stderr, -1)))
}

// output is the file that the link writes.
func (l link) output() string {
	words := strings.Fields(l.line)
	if i := slices.Index(words, "-o"); i >= 0 && i+1 < len(words) {
		return words[i+1]
	}
	return "a.out"
}

func (t *trial) compareMembers(mapFile string) {
	got, gotCauses := members(filepath.Join(t.ours, mapFile))
	want, wantCauses := members(filepath.Join(t.gnu, mapFile))
	if !t.differ("members in "+mapFile, got, want) {
		t.differ("members: who wanted each, in "+mapFile, gotCauses, wantCauses)
	}
}

// A map's first table has an entry for each member: its name, then the file and symbol that wanted it.
var (
	memberTable = regexp.MustCompile(`(?s)Archive member included[^\n]*\n\n(.*?)(\n\n|$)`)
	memberEntry = regexp.MustCompile(`(?m)^(\S+)\s+(\S+)`)
)

// members lists the archive members that a map says were taken, in order. A case that asks for a
// map of its own leaves none here, with either linker.
func members(mapFile string) (names, causes []string) {
	text, _ := os.ReadFile(mapFile)
	table := memberTable.FindSubmatch(text)
	if table == nil {
		return nil, nil
	}
	for _, entry := range memberEntry.FindAllStringSubmatch(string(table[1]), -1) {
		name := filepath.Base(entry[1])
		names, causes = append(names, name), append(causes, name+" for "+filepath.Base(entry[2]))
	}
	return names, causes
}

func (t *trial) compareBehaviour() error {
	for _, run := range t.Runs {
		got, want := run.OnHost(t.ours), run.OnHost(t.gnu)
		if want.Status != run.status || run.prints != "" && oneLine(want.Stdout) != run.prints {
			return fmt.Errorf("%s, linked by GNU ld, gives %+v; the case says %q and status %d", run.Args, want, run.prints, run.status)
		}
		if got != want {
			t.fault("behaviour: %s gives %+v, and with GNU ld %+v", run.Args, got, want)
		}
	}
	for _, probe := range t.probes {
		got, want := t.shell(t.ours, probe), t.shell(t.gnu, probe)
		if want.Status != 0 || want.Stdout == "" {
			return fmt.Errorf("%s shows nothing with GNU ld: %+v", probe, want)
		}
		if got.Status != 0 {
			t.fault("same: %s gives status %d:\n%.1500s", probe, got.Status, got.Stderr)
			continue
		}
		t.differ("same: "+probe, strings.Split(got.Stdout+got.Stderr, "\n"), strings.Split(want.Stdout+want.Stderr, "\n"))
	}
	return nil
}

func oneLine(output string) string {
	return strings.ReplaceAll(strings.TrimSuffix(output, "\n"), "\n", " | ")
}

func set(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }
