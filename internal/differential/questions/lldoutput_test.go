package questions

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// An extraction is a line of --why-extract, or one of our pulls. by is "" for the command line.
type extraction struct{ member, symbol, by string }

// An item is a symbol or a section of some file, which --why-live spells alike.
type item struct{ file, name string }

// A step of one of lld's chains says that from keeps to alive.
type step struct {
	from, to item
	how      string // in lld's words

	references int // how many of ours it stands for
}

// These are some of lld's words for a step, and its reason for the root .eh_frame.
const (
	referencedBy     = "referenced by"
	inLiveSection    = "in live section"
	containedSymbol  = "contained live symbol"
	unwindingRecords = "exception handling frame"
)

// A liveness is what lld says of one live symbol.
type liveness struct {
	root   item
	reason string // in lld's words
	steps  []*step
}

func (l liveness) String() string {
	text := ""
	for _, s := range l.steps {
		text += fmt.Sprintf("%s %s:%s, ", s.how, filepath.Base(s.from.file), s.from.name)
	}
	return text + cmp.Or(l.reason, "dead")
}

type lldAnswers struct {
	extractions []extraction
	live        map[item]liveness
	steps       map[step]*step
}

// lld 22.1 aborts if --why-live matches a symbol in a section that is not loaded. Those of glibc start with this.
const abortsLLD = "__evoke_link_warning_"

// allBut gives globs that together match every name without a prefix.
func allBut(prefix string) (globs []string) {
	for i := range prefix {
		globs = append(globs, fmt.Sprintf("%s[^%c]*", prefix[:i], prefix[i]))
		if i > 0 {
			globs = append(globs, prefix[:i])
		}
	}
	return globs
}

// askLLD makes a link again with lld, and reads what it says of the symbols that some globs match.
func askLLD(t *testing.T, lld, dir string, args, globs []string) *lldAnswers {
	scratch := t.TempDir()
	table := filepath.Join(scratch, "extracted")
	// With -z nostart-stop-gc, a reference to __start_X keeps the sections named X, as it does in GNU ld.
	argv := slices.Concat([]string{lld}, args, []string{"-o", filepath.Join(scratch, "output"), "-Map=" + filepath.Join(scratch, "map"),
		"--no-demangle", "-z", "nostart-stop-gc", "--why-extract=" + table})
	for _, glob := range globs {
		argv = append(argv, "--why-live="+glob)
	}
	a := &lldAnswers{live: map[item]liveness{}, steps: map[step]*step{}}
	stream(t, dir, a.readChains, argv...)
	text, _ := os.ReadFile(table) // lld writes none if it extracted nothing
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if fields[0] == "<internal>" || strings.HasPrefix(fields[0], "--") {
			fields[0] = ""
		}
		if fields[0] != "reference" {
			a.extractions = append(a.extractions, extraction{member: fields[1], symbol: fields[2], by: fields[0]})
		}
	}
	return a
}

// readChains reads what --why-live prints. A chain runs backwards, and its last line has the root's reason:
//
//	live symbol: b.o:(helper)
//	>>> in live section: b.o:(.text)
//	>>> contained live symbol: b.o:(work)
//	>>> referenced by: a.o:(_start) (entry point)
func (a *lldAnswers) readChains(r io.Reader) error {
	var symbol, last item
	var chain liveness
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, 1<<20)
	for lines.Scan() {
		how, rest, _ := strings.Cut(strings.TrimPrefix(lines.Text(), ">>> "), ": ")
		file, rest, ok := strings.Cut(rest, ":(")
		if !ok {
			return fmt.Errorf("lld printed %q", lines.Text())
		}
		name, reason, isRoot := strings.Cut(strings.TrimSuffix(rest, ")"), ") (")
		this := item{file, name}
		if how == "live symbol" {
			symbol, chain = this, liveness{}
		} else {
			s := step{from: this, to: last, how: how}
			if a.steps[s] == nil {
				a.steps[s] = new(s)
			}
			chain.steps = append(chain.steps, a.steps[s])
		}
		// lld also lists the names that are undefined, absolute, or in members that it left out.
		last = this
		if isRoot && reason != "no section" {
			chain.root, chain.reason = this, reason
			a.live[symbol] = chain
		}
	}
	return lines.Err()
}
