package loading

import (
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/machine"
	"glasslink/internal/machine/memory"
	"glasslink/linker/diag"
)

// An examiner looks for the causes of one process's messages.
type examiner struct {
	Setting
	tree *tree
	// request is the dlopen or dlsym that failed, or nil for a message that the loader printed.
	request    *request
	neighbours []string
	// supplies keeps what supplied has found, since every missing name asks again.
	supplies map[supply]map[string]bool
}

// Examine explains what went wrong with loading in a run that has ended. start is the same run before its
// first instruction, or nil if it cannot be gone through again. A run that loaded well gives nothing.
func (w *Watcher) Examine(s Setting, start *machine.Machine) []*Finding {
	s.opened = map[string]*file{}
	var all []*Finding
	outcome := w.m.Outcome()
	if c := outcome.Crash; c != nil && c.Stop.Reason != 0 {
		if cut := CutShort(s, c.Process.Path); cut != nil {
			return cut
		}
		if library := LinkedAsLibrary(s, c.Process.Path); library != nil {
			return library
		}
		if kernel := kernelRunAsProgram(s, c.Process.Path); kernel != nil {
			return kernel
		}
	}
	for _, l := range w.loads {
		if place := l.unloadedAt(outcome.Crash); place != "" {
			f := newFinding(diag.Error, say("used-after-dlclose", "file", s.show(place)))
			f.note(say("close-it-later"))
			all = append(all, f)
		}
		if len(l.messages) > 0 || l.isListing() || touchedPastEnd(outcome, l) {
			all = append(all, examineLoad(s, l, outcome)...)
		}
	}
	// A run that was stopped at a limit has not failed for want of a library.
	if outcome.Status == 0 && !w.printedError || outcome.Limit != 0 || slices.ContainsFunc(all, (*Finding).IsError) {
		return tellOnce(all)
	}
	if r := w.refused; r != nil && outcome.Status != 0 {
		all = append(all, refused(s, r)...)
	}
	if start != nil && w.mayHaveRequested() {
		all = append(all, examineRequests(s, start, w.m)...)
	}
	return tellOnce(all)
}

// isListing says that the loader was asked to list the libraries, as ldd asks it. It then goes on after
// one that is missing, and prints no error.
func (l *load) isListing() bool { return l.getenv("LD_TRACE_LOADED_OBJECTS") != "" }

// touchedPastEnd recognises the SIGBUS that a library which is cut short causes.
func touchedPastEnd(o machine.Outcome, l *load) bool {
	c := o.Crash
	return c != nil && c.Process.Launch == l.Launch && c.Stop.Fault != nil && c.Stop.Fault.Cause == memory.PastFileEnd
}

// unloadedAt gives the library that used to lie at the address of a crash, or "".
func (l *load) unloadedAt(c *machine.Crash) string {
	if c == nil || c.Process.Launch != l.Launch || c.Stop.Fault == nil {
		return ""
	}
	addr := c.Stop.Fault.Addr
	if _, mapped := c.Process.CPU.Mem.Find(addr); mapped {
		return ""
	}
	for _, a := range slices.Backward(l.attempts) {
		if addr-a.base < a.unmapped {
			return a.place
		}
	}
	return ""
}

func examineLoad(s Setting, l *load, outcome machine.Outcome) (all []*Finding) {
	e := &examiner{Setting: s, tree: grow(s, l, nil)}
	if e.tree == nil {
		return nil
	}
	for _, o := range e.tree.objects {
		switch {
		case o.file == nil && l.isListing() && o.origin == needed && !e.isFatal(o):
			all = append(all, e.missing(o))
		case o.file != nil && o != e.tree.program && touchedPastEnd(outcome, l) && o.isCutShort():
			all = append(all, e.unusable(o, "SIGBUS"))
		}
	}
	for _, text := range l.messages {
		all = append(all, e.explain(text))
	}
	return withoutConsequences(all)
}

// isFatal reports whether the loader gave up at an object, and so has a message about it.
func (e *examiner) isFatal(o *object) bool {
	return slices.ContainsFunc(e.tree.messages, func(text string) bool { return strings.Contains(text, "libraries: "+o.last().path+":") })
}

func examineRequests(s Setting, start, ended *machine.Machine) (all []*Finding) {
	l, failed := failedRequests(start, ended, s.Yield)
	const most = 10
	for i, r := range failed[:min(len(failed), most)] {
		// The NULL from a failed dlopen is also RTLD_DEFAULT, so a dlsym that is given it fails in turn.
		if r.anywhere && slices.ContainsFunc(failed[:i], (*request).opens) || ended.Outcome().Status == 0 && !r.errorRead {
			continue
		}
		if e := (&examiner{Setting: s, tree: grow(s, l, r), request: r}); e.tree != nil {
			f := e.explain(r.failure)
			f.Places = []diag.Place{r.place}
			// To ask for a name that nothing has, and not to ask why, is to test for an optional feature.
			isAbsent := slices.ContainsFunc(f.Notes, func(note diag.Message) bool { return note.Code == "exported-by-none" })
			if r.mayBeExpected(ended.Outcome()) {
				f.Severity, f.perhapsExpected = diag.Warning, true
				f.note(say("perhaps-expected"))
			}
			if !r.anywhere || !isAbsent || r.errorRead || ended.Outcome().Crash != nil {
				all = append(all, f)
			}
		}
	}
	return all
}

// withoutConsequences drops the findings that only follow from an earlier one.
func withoutConsequences(all []*Finding) []*Finding {
	first := func(codes ...diag.Code) *Finding {
		if i := slices.IndexFunc(all, func(f *Finding) bool { return slices.Contains(codes, f.Code) }); i >= 0 {
			return all[i]
		}
		return nil
	}
	lacksLibrary := first("library-not-loaded", "wrong-elf-class", "unusable-library", "version-missing") != nil
	unversioned := first("no-version-information")
	return slices.DeleteFunc(all, func(f *Finding) bool {
		// The loader has an assertion that fails if it binds to a library with no version table at all.
		if unversioned != nil && f.Code == "load-failed" && strings.Contains(f.Facts["message"], "check_match") {
			unversioned.Severity = diag.Error
			return true
		}
		return lacksLibrary && f.Code == "symbol-not-bound"
	})
}

// A form is the shape of some of glibc's messages, and what explains them. The loader puts the name of a
// file and a colon before most.
type form struct {
	pattern string
	explain func(e *examiner, parts []string) *Finding
}

var forms = []form{
	{`^undefined symbol: (.+?)(?:, version (\S+))?\t\((.*)\)$`, // as a listing words it
		func(e *examiner, p []string) *Finding { return e.undefined(e.tree.user(p[3]), p[1], p[2]) }},
	{`(?s)(?:([^:]*): )?undefined symbol: (.*?)(?:, version (\S+))?$`,
		func(e *examiner, p []string) *Finding { return e.undefined(e.tree.user(p[1]), p[2], p[3]) }},
	{"([^:]*): (weak )?version `(.*)' not found \\(required by (.*)\\)",
		func(e *examiner, p []string) *Finding {
			return e.versionMissing(e.tree.user(p[1]), e.tree.user(p[4]), p[3], p[2] != "")
		}},
	{`([^:]*): no version information available \(required by (.*)\)`,
		func(e *examiner, p []string) *Finding { return e.unversioned(e.tree.user(p[1]), e.tree.user(p[2])) }},
	{"Symbol `(.*)' has different size in shared object",
		func(e *examiner, p []string) *Finding { return e.sizeDiffers(p[1]) }},
	{`object '(.*)' from (\S+) cannot be preloaded \((.*)\): ignored`,
		func(e *examiner, p []string) *Finding { return e.preloadIgnored(p[1], p[2], p[3]) }},
	{`([^:]*): (?:cannot open shared object file|wrong ELF class)`,
		about(func(e *examiner, o *object, _ string) *Finding { return e.missing(o) })},
	{`([^:]*): (invalid ELF header|file too short|cannot read file data|nonzero padding in e_ident|ELF file.*|ELF load command.*|` +
		`only ET_DYN and ET_EXEC can be loaded|object file has no .*|cannot dynamically load .*|shared object cannot be dlopen\(\)ed)`,
		about((*examiner).unusable)},
	{`([^:]*): cannot allocate memory in static TLS block`,
		about(func(e *examiner, o *object, _ string) *Finding { return e.staticTLS(o) })},
}

// about explains a message whose first part names a library, and whose last gives the reason.
func about(explain func(e *examiner, o *object, reason string) *Finding) func(*examiner, []string) *Finding {
	return func(e *examiner, parts []string) *Finding {
		if o := e.tree.named(parts[1]); o != nil {
			return explain(e, o, parts[len(parts)-1])
		}
		return nil
	}
}

func (e *examiner) explain(message string) *Finding {
	for _, form := range forms {
		parts := regexp.MustCompile(form.pattern).FindStringSubmatch(message)
		if parts == nil {
			continue
		}
		for i := range parts {
			parts[i] = strings.TrimSpace(parts[i])
		}
		if f := form.explain(e, parts); f != nil {
			return f
		}
	}
	return e.general(message)
}

// generalNotes explains the messages that need no evidence from the files, by a phrase of each.
var generalNotes = []struct {
	phrase string
	code   diag.Code
}{
	{"invalid mode for dlopen", "needs-binding-mode"},
	{"for dlmopen()", "no-namespace"},
	{"in dlmopen()", "no-namespace"},
	{"CPU ISA level", "needs-newer-processor"},
	{"reloc type", "foreign-relocation"},
	{"causes overflow in", "loaded-too-far"},
	{"failed to map segment", "no-room-to-map"},
	{"cannot map zero-fill pages", "no-room-to-map"},
	{"audit interface", "audit-ignored"},
	{"IFUNC symbol", "resolver-too-early"},
}

// general passes on a message that has no explanation of its own.
func (e *examiner) general(message string) *Finding {
	f := newFinding(diag.Warning, say("loader-warning", "message", message))
	if fatal := regexp.MustCompile(`error while loading shared libraries: |(lookup|relocation) error: |Inconsistency detected|Fatal `); e.request != nil || fatal.MatchString(message) {
		_, reason, cut := strings.Cut(message, "error while loading shared libraries: ")
		if !cut {
			reason = message
		}
		f = newFinding(diag.Error, say("load-failed", "message", reason))
	}
	for _, g := range generalNotes {
		if strings.Contains(message, g.phrase) {
			f.note(say(g.code))
			return f
		}
	}
	f.note(say("loaders-own-words"))
	return f
}
