// Package differential links small programs with two linkers and compares what comes of it.
//
// Each file under cases/ is a txtar archive that shows one behaviour: a few lines of directions,
// then its sources. docs/testing-against-gnu-ld.md describes the directions.
package differential

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"
)

//go:embed cases
var caseFiles embed.FS

// Case is one case on one architecture in one mode.
type Case struct {
	Name string // "tls/initial-exec/32-pie"
	Bits int
	Mode string
	Runs []Run
	// CallsVary says that which functions its programs call, and so bind, depends on the host.
	CallsVary bool

	files     []txtar.File
	builds    []string
	links     []link
	probes    []string // shell lines that must print the same for both linkers
	tolerated []tolerance
}

// Run is a way to start a linked program, in the folder that it was linked in.
type Run struct {
	Env, Args []string

	status int    // what GNU ld's program must give
	prints string // what it must print, with | between lines; empty if that depends on the mode
}

type link struct {
	line    string
	verdict verdict
	says    []*regexp.Regexp // must match both linkers' messages
	tells   []*regexp.Regexp // must match glasslink's messages
	omits   []*regexp.Regexp // must not match glasslink's messages
}

// A verdict is the result that a link must have. Its value is the direction that asks for it.
type verdict string

const (
	bothLink verdict = "link"
	bothFail verdict = "fail"
	weRefuse verdict = "refuse"
	asGNULd  verdict = "either" // for random programs
)

// modes gives gcc's flags for compiling and for linking a program.
var modes = map[string]struct{ compile, link string }{
	"pie":        {"-fPIE", "-pie"},
	"no-pie":     {"-fno-pie", "-no-pie"},
	"static":     {"-fPIE", "-static"},
	"static-pie": {"-fPIE", "-static-pie"},
	"nostdlib":   {"-fno-pie", "-nostdlib -static crt0.o"}, // with the built-in runtime
	bare:         {"", "-nostdlib -static"},
}

// bare is the mode for cases that call ld with a script. It has no runtime, only the objects of bare/.
const bare = "bare"

// Cases lists every case, once for each of its architectures and modes.
func Cases() ([]Case, error) {
	var all []Case
	paths, _ := fs.Glob(caseFiles, "cases/*/*.txtar")
	for _, path := range paths {
		text, err := caseFiles.ReadFile(path)
		if err != nil {
			return nil, err
		}
		cases, err := Parse(strings.TrimSuffix(strings.TrimPrefix(path, "cases/"), ".txtar"), text)
		if err != nil {
			return nil, err
		}
		all = append(all, cases...)
	}
	return all, nil
}

// Parse reads one case file, and gives a Case for each of its architectures and modes.
func Parse(name string, text []byte) ([]Case, error) {
	archive := txtar.Parse(text)
	p := parser{Case: Case{files: archive.Files}, arches: []string{"64", "32"}, modes: []string{"pie"}}
	for i, line := range strings.Split(string(archive.Comment), "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		direction, rest, _ := strings.Cut(line, " ")
		if err := p.follow(direction, rest); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, i+1, err)
		}
	}
	if len(p.links) == 0 {
		return nil, fmt.Errorf("%s: nothing is linked", name)
	}
	if p.builds == nil {
		p.builds = compileAll(p.files)
	}

	var cases []Case
	for _, arch := range p.arches {
		for _, mode := range p.modes {
			if _, known := modes[mode]; !known || arch != "32" && arch != "64" {
				return nil, fmt.Errorf("%s: there is no mode %s-%s", name, arch, mode)
			}
			c := p.Case
			c.Name, c.Mode = name+"/"+arch+"-"+mode, mode
			c.Bits, _ = strconv.Atoi(arch)
			cases = append(cases, c)
		}
	}
	return cases, nil
}

type parser struct {
	Case
	arches, modes []string
}

func (p *parser) follow(direction, rest string) (err error) {
	switch direction {
	case "arch":
		p.arches = strings.Fields(rest)
	case "modes":
		p.modes = strings.Fields(rest)
	case "calls-vary":
		p.CallsVary = true
	case "build":
		p.builds = append(p.builds, rest)
	case string(bothLink), string(bothFail), string(weRefuse):
		p.links = append(p.links, link{line: rest, verdict: verdict(direction)})
	case "says", "tells", "omits":
		return p.expectMessage(direction, rest)
	case "run":
		words := strings.Fields(rest)
		program := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })
		if program < 0 {
			return fmt.Errorf("run names no program")
		}
		p.Runs = append(p.Runs, Run{Env: words[:program], Args: words[program:]})
	case "prints", "status":
		if len(p.Runs) == 0 {
			return fmt.Errorf("%s comes before any run", direction)
		}
		if last := &p.Runs[len(p.Runs)-1]; direction == "prints" {
			last.prints = rest
		} else {
			last.status, err = strconv.Atoi(rest)
		}
	case "same":
		p.probes = append(p.probes, rest)
	case "tolerate":
		if !slices.Contains(tolerances, tolerance(rest)) {
			return fmt.Errorf("no difference is named %q", rest)
		}
		p.tolerated = append(p.tolerated, tolerance(rest))
	default:
		return fmt.Errorf("unknown direction %q", direction)
	}
	return err
}

func (p *parser) expectMessage(direction, expression string) error {
	if len(p.links) == 0 {
		return fmt.Errorf("a message is expected before any link")
	}
	pattern, err := regexp.Compile("(?m)" + expression)
	switch last := &p.links[len(p.links)-1]; direction {
	case "says":
		last.says = append(last.says, pattern)
	case "tells":
		last.tells = append(last.tells, pattern)
	case "omits":
		last.omits = append(last.omits, pattern)
	}
	return err
}

// compileAll is the default build of a case: it compiles each source to an object.
func compileAll(files []txtar.File) []string {
	var lines []string
	for _, file := range files {
		if name, isAssembly := strings.CutSuffix(file.Name, ".s"); isAssembly {
			lines = append(lines, "as -o "+path.Base(name)+".o "+file.Name)
		} else if sourceName.MatchString(file.Name) {
			lines = append(lines, "gcc -c "+file.Name)
		}
	}
	return lines
}

var sourceName = regexp.MustCompile(`\.(c|cc|S)$`)

// A tolerance names a way in which glasslink may differ from GNU ld, in a case that asks for it.
type tolerance string

const (
	ownWarning   tolerance = "own-warning"   // glasslink warns where GNU ld says nothing
	unsupported  tolerance = "unsupported"   // glasslink refuses, by name, what GNU ld links
	commonOrder  tolerance = "common-order"  // with libraries other than libc, COMMONs may lie in another order
	unresolvable tolerance = "unresolvable"  // GNU ld loses track of a name that is weak, COMMON and shared
	copiedCommon tolerance = "copied-common" // GNU ld copies a library's weak or zero variable into the COMMON that overrules it
)

var tolerances = []tolerance{ownWarning, unsupported, commonOrder, unresolvable, copiedCommon}

func (c Case) tolerates(t tolerance) bool { return slices.Contains(c.tolerated, t) }
