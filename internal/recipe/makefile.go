package recipe

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// A makefile is read only far enough to tell which programs make will leave, since Build and run
// has to name one before make has run. It knows plain rules and variables, and no functions.
type makefile struct {
	at        Place
	dir       string
	variables map[string]string
	rules     map[string]*rule
	goals     []string
	budget    int // how many more expansions are allowed, since a variable may refer to itself
}

type rule struct{ needs, lines []string }

var (
	makeAssignment = regexp.MustCompile(`^(?:export +|override +)?([\w.-]+)\s*([:+?]*)=\s*(.*)`)
	makeReference  = regexp.MustCompile(`\$(\([^()]*\)|\{[^{}]*\}|[^({])`)
)

// makefileIn gives the file that make would read in a folder, or "".
func (at Place) makefileIn(dir string) string {
	for _, name := range []string{"GNUmakefile", "makefile", "Makefile"} {
		if file := path.Join(dir, name); at.has(file) {
			return file
		}
	}
	return ""
}

// readMakefile reads the makefile that a make command would use. It fails if make would have no rules to follow.
func readMakefile(c Command, at Place) (m *makefile, ok bool) {
	m = &makefile{at: at, dir: c.Dir, variables: map[string]string{"CC": "cc", "CXX": "g++", "LD": "ld"}, rules: map[string]*rule{}, budget: 10_000}
	name, given := "", map[string]string{}
	for i := 1; i < len(c.Args); i++ {
		variable, value, assigns := strings.Cut(c.Args[i], "=")
		switch arg := c.Args[i]; {
		case arg == "-C" && i+1 < len(c.Args):
			i++
			m.dir = c.resolve(c.Args[i])
		case arg == "-f" && i+1 < len(c.Args):
			i++
			name = c.Args[i]
		case strings.HasPrefix(arg, "-"), strings.Trim(arg, "0123456789") == "": // as in -j 4
		case assigns:
			given[variable], m.variables[variable] = value, value
		default:
			m.goals = append(m.goals, arg)
		}
	}
	file := at.makefileIn(m.dir)
	if name != "" {
		file = Command{Dir: m.dir}.resolve(name)
	}
	if at.has(file) {
		m.read(string(at.Read(file)), given)
	}
	// A goal that no rule is known for was mistyped, unless the makefile has rules that were not understood.
	known := func(goal string) bool { return m.rules[goal] != nil || m.hasSource(strings.TrimSuffix(goal, ".o")) }
	return m, !at.lacks(m.dir) && (at.has(file) && len(m.goals) == 0 || slices.ContainsFunc(m.goals, known))
}

func (m *makefile) read(text string, given map[string]string) {
	var current []*rule
	first := ""
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(text)) {
		if command, isCommand := strings.CutPrefix(line, "\t"); isCommand {
			for _, r := range current {
				r.lines = append(r.lines, strings.TrimLeft(strings.TrimSpace(command), "@-+"))
			}
			continue
		}
		line, _, _ = strings.Cut(line, "#")
		if match := makeAssignment.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
			if _, overruled := given[match[1]]; !overruled {
				m.assign(match[1], match[2], match[3])
			}
			continue
		}
		targets, needs, isRule := strings.Cut(m.expand(line), ":")
		if !isRule {
			continue
		}
		if pattern, _, static := strings.Cut(needs, ":"); static && strings.Contains(pattern, "%") {
			needs = ""
		}
		current = nil
		for _, target := range strings.Fields(targets) {
			r := cmp.Or(m.rules[target], &rule{})
			m.rules[target], r.needs, current = r, append(r.needs, strings.Fields(needs)...), append(current, r)
			if first == "" && target[0] != '.' && !strings.Contains(target, "%") {
				first = target
			}
		}
	}
	if goal := cmp.Or(m.expand(m.variables[".DEFAULT_GOAL"]), first); len(m.goals) == 0 && goal != "" {
		m.goals = []string{goal}
	}
}

func (m *makefile) assign(name, operator, value string) {
	switch old, set := m.variables[name]; {
	case operator == "+":
		m.variables[name] = old + " " + value
	case strings.HasPrefix(operator, ":"):
		m.variables[name] = m.expand(value)
	case operator != "?" || !set:
		m.variables[name] = value
	}
}

// unknown stands in for the result of one of make's functions, which are not evaluated.
const unknown = "unknown.o"

// expand replaces variables, the innermost first.
func (m *makefile) expand(text string) string {
	for m.budget > 0 && len(text) < 1<<16 && makeReference.MatchString(text) {
		text = makeReference.ReplaceAllStringFunc(text, func(reference string) string {
			name := strings.Trim(reference[1:], "(){}")
			m.budget--
			if strings.ContainsAny(name, " :$") || m.budget < 0 {
				return unknown
			}
			return m.variables[name]
		})
	}
	return text
}

func (m *makefile) hasSource(target string) bool {
	return slices.ContainsFunc(strings.Fields(".c .cc .cpp .s .S .o"), func(suffix string) bool { return m.at.has(path.Join(m.dir, target+suffix)) })
}

// programs gives the programs that the goals make, and says whether make itself runs one.
func (m *makefile) programs() (programs []string, runs bool) {
	visited := map[string]bool{}
	var visit func(target string)
	visit = func(target string) {
		if visited[target] {
			return
		}
		visited[target] = true
		r := cmp.Or(m.rules[target], &rule{})
		for _, need := range r.needs {
			visit(need)
		}
		if r.lines == nil && path.Ext(target) == "" && m.hasSource(target) { // a built-in rule, or a pattern
			programs = append(programs, path.Join(m.dir, target))
		}
		m.variables["@"], m.variables["^"], m.variables["<"] = target, unknown, unknown
		for _, line := range r.lines {
			for _, c := range commandsIn(m.dir, m.expand(line)) {
				if steps := c.steps(); len(steps) == 1 && steps[0].makesProgram() && path.Base(steps[0].Output) != unknown {
					programs = append(programs, steps[0].Output)
				}
				runs = runs || c.isRun() && slices.ContainsFunc(programs, c.mentions)
			}
		}
	}
	for _, goal := range m.goals {
		visit(goal)
	}
	return programs, runs
}

// makePlan builds with make, and runs what it made. It is nil if there is no makefile.
func (r Recipe) makePlan(at Place) []step {
	candidates := []*Command{r.Make}
	for dir := at.Dir; dir == at.Home || strings.HasPrefix(dir, at.Home+"/"); dir = path.Dir(dir) {
		candidates = append(candidates, &Command{Dir: dir, Args: []string{"make"}, Text: "make"})
	}
	for _, c := range candidates {
		if c == nil {
			continue
		}
		m, ok := readMakefile(*c, at)
		if !ok {
			continue
		}
		plan := []step{{Command: *c}}
		switch programs, runs := m.programs(); {
		case runs:
		case r.Run != nil && (programs == nil && !r.Run.lacksProgram(at) || slices.ContainsFunc(programs, r.Run.mentions)):
			plan = append(plan, step{Command: *r.Run})
		case programs != nil && !at.isForBareMachine(programs[0]):
			plan = append(plan, step{Command: Command{Dir: at.Dir, Text: RunLine(at.Dir, programs[0])}})
		}
		return plan
	}
	return nil
}
