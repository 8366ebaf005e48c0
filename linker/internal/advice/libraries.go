package advice

import (
	"path"
	"slices"
	"strings"

	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/ondemand"
	"glasslink/linker/record"
)

// wellKnown lists the libraries that programmers most often forget, each with a pattern of the names it defines.
// A pattern only says which library to read. The page must fetch each one, and so cannot search them all.
var wellKnown = []struct {
	library string
	defines func(name string) bool
}{
	{"m", nameMatcher(`(a?(sin|cos|tan)h?|atan2|sincos|exp(2|10|m1)?|log(2|10|1p|b)?|pow|sqrt|cbrt|hypot|erfc?|[lt]gamma|ceil|floor|trunc|` +
		`l{0,2}(round|rint)|nearbyint|fmod|remainder|remquo|fabs|fdim|fma|fmax|fmin|nan|next(after|toward)|ilogb|` +
		`c(abs|arg|exp|log|pow|sqrt|a?(sin|cos|tan)h?))[fl]?|fe(get|set)(round|env)|fe(clear|raise|test)except`)},
	{"stdc++", nameMatcher(`_Z(T[VIS]|N?K?)(St|S[absiod]|N?10__cxxabiv1|N?9__gnu_cxx|NSt).*|_Z(n[wa]|d[la]).*|_ZTIP?K?[a-z]|__gxx_personality_v0|` +
		`__cxa_(throw|rethrow|(allocate|free)_exception|(begin|end)_catch|guard_.*|pure_virtual|bad_.*|throw_bad_.*|thread_atexit)|__dynamic_cast`)},
	// The libraries pthread, dl and rt are part of libc.so.6 from glibc 2.34 on.
	{"pthread", nameMatcher(`pthread_.*|sem_(init|destroy|wait|trywait|timedwait|post|open|close|unlink|getvalue)`)},
	{"dl", nameMatcher(`dl(open|sym|close|error|addr|vsym)`)},
	{"rt", nameMatcher(`shm_(open|unlink)|mq_(open|close|send|receive|unlink)|timer_(create|delete|settime|gettime)`)},
	{"gomp", nameMatcher(`GOMP_.*|omp_(get|set)_.*`)},
	{"gcc", nameMatcher(`__(u?(div|mod|divmod|cmp)|mul|neg|ashl|ashr|lshr|popcount|parity|c[lt]z|ffs|bswap|fix(uns)?|float(un)?)[sdtx][ifc]([sdtx][if])?[234]?`)},
	{"atomic", nameMatcher(`__atomic_.*`)},
	{"z", nameMatcher(`(de|in)flate(Init2?_|End|Reset)?|(un)?compress2?|compressBound|crc32|adler32|zlibVersion|gz(open|read|write|close)`)},
	{"crypt", nameMatcher(`crypt(_r)?`)},
	{"ncurses", nameMatcher(`initscr|endwin|stdscr|(mv)?w?printw|w(refresh|getch|move|addch|addnstr|clear)|(no)?cbreak|noecho|keypad|curs_set|newwin`)},
	{"readline", nameMatcher(`readline|add_history`)},
	{"c", nameMatcher(`v?(f|s|sn)?(printf|scanf)|__isoc(99|23)_.*|__.*_chk|f?(puts|gets|putc|getc)|(put|get)char|std(in|out|err)|perror|` +
		`f(open|close|read|write|flush|seek|tell|eof)|(m|c|re)alloc|free|_?exit|abort|atexit|ato[ifl]|s?rand|qsort|getenv|system|` +
		`mem(cpy|move|set|cmp|chr)|str(n?(len|cmp|cpy|cat|dup)|r?chr|str|tok|error|to(d|u?ll?))|to(upper|lower)|__ctype_.*_loc|` +
		`open|close|read|write|fork|wait(pid)?|getpid|sleep|signal|time|clock|__errno_location|__assert_fail|__stack_chk_fail(_local)?|__libc_start_main`)},
}

// nameMatcher returns a function that matches whole names against a pattern. The pattern is compiled on
// first use, so that a link that succeeds pays nothing for it.
func nameMatcher(pattern string) func(string) bool {
	compiled := ondemand.Regexp("^(" + pattern + ")$")
	return func(name string) bool { return compiled().MatchString(name) }
}

// wellKnownDefining gives the well-known library whose pattern matches a name, or "".
func wellKnownDefining(symbol string) string {
	for _, known := range wellKnown {
		if known.defines(symbol) {
			return known.library
		}
	}
	return ""
}

// wellKnownLibrary explains a well-known name whose library is not on the command line.
func (m *missing) wellKnownLibrary() {
	library := wellKnownDefining(m.symbol)
	if m.isOfCurses() {
		library = "ncurses"
	}
	hasLibc := m.hasInput("libc.a", "libc.so.6")
	if library == "" || m.user == record.None || m.hasInput("lib"+library+".a", "lib"+library+".so") || library == "c" && hasLibc {
		return
	}
	if m.hasInput("libmini.a") && !hasLibc {
		m.prove(byItsName, "not-in-runtime", "symbol", m.symbol)
		return
	}
	// The C library is not read to check its pattern, since the page would have to fetch it.
	isInstalled := library != "c" && m.findLibrary(library) != ""
	var f *finding
	switch {
	case isInstalled && !m.exportsOf(library)[m.symbol], strings.Contains(m.symbol, "St3__1"):
		return
	case library == "c" && m.line.fromDriver:
		f = m.prove(byItsName, "libc-left-out", "symbol", m.symbol)
	case library == "c":
		f = m.prove(byItsName, "no-libc", "symbol", m.symbol)
		m.addLibc(f)
	case library == "stdc++":
		f = m.prove(byItsName, "needs-cxx-library", "symbol", m.symbol)
	case library == "gcc":
		f = m.prove(byItsName, "needs-libgcc", "symbol", m.symbol)
	case !isInstalled:
		f = m.guess(possible, "perhaps-not-installed", "symbol", m.symbol, "library", library)
	case m.isInOwnHeader():
		f = m.guess(possible, "perhaps-installed-library", "symbol", m.symbol, "file", "lib"+library, "word", "-l"+library)
	default:
		f = m.prove(byItsName, "needs-library", "symbol", m.symbol, "library", library, "user", m.DisplayName(m.user))
	}
	f.sharing("-l" + library)
	if isInstalled {
		f.repair.add("-l"+library, m.Position(m.user))
	}
}

// isOfCurses tells curses' getch from that of Windows.
func (m *missing) isOfCurses() bool {
	return m.symbol == "getch" && slices.Contains(m.undefinedSymbols(), "initscr")
}

// addLibc asks for a C library in a link that ld makes directly. With -lc alone it would link and not run:
// the program also needs the dynamic loader, and its own _start.
func (m *missing) addLibc(f *finding) {
	switch last := m.line.lastItem(); {
	case m.exists("libmini.a"):
		f.repair.add("libmini.a", last)
	case evidence.Definer(m.Global("_start")) != record.None && m.findLibrary("c") != "" && !m.line.isStatic():
		f.and("own-start-with-libc", "interpreter", interpreters[m.Machine])
		f.repair.add("-lc", last)
		if m.line.interpreter == "" {
			f.repair.add("--dynamic-linker="+interpreters[m.Machine], last)
		}
	}
}

// findLibrary gives the file that -l would find for a name at the end of the line, or "".
func (a *advisor) findLibrary(library string) string {
	for _, dir := range a.line.libraryDirs() {
		for _, suffix := range []string{".so", ".a"} {
			if file := dir + "/lib" + library + suffix; (suffix == ".a" || !a.line.isStatic()) && a.exists(file) {
				return file
			}
		}
	}
	return ""
}

// exportsOf gives the names that -l would bring for a library.
func (a *advisor) exportsOf(library string) map[string]bool {
	if a.exports[library] == nil {
		a.exports[library] = map[string]bool{}
		a.addExports(a.exports[library], script.Command{Kind: script.Library, Name: library}, 0)
	}
	return a.exports[library]
}

// addExports follows scripts too, since libc.so and libm.so are scripts that name the real files.
func (a *advisor) addExports(names map[string]bool, c script.Command, depth int) {
	const deepest = 4
	inner := c.Files
	if c.Kind == script.Library || c.Kind == script.File {
		file := c.Name
		if c.Kind == script.Library {
			file = a.findLibrary(c.Name)
		} else if i := slices.IndexFunc(a.line.libraryDirs(), func(dir string) bool { return !path.IsAbs(file) && a.exists(dir+"/"+file) }); i >= 0 {
			file = a.line.libraryDirs()[i] + "/" + file
		}
		data, _ := a.host.ReadFile(file) // a file that cannot be read defines nothing
		kind, defined := a.definedBy(data)
		for symbol := range defined {
			names[symbol] = true
		}
		if kind == record.ScriptFile && depth < deepest {
			parsed, _ := script.Parse(script.NewSource(file, string(data)), nil)
			inner = parsed.Commands
		}
	}
	for _, command := range inner {
		a.addExports(names, command, depth+1)
	}
}

// retired explains a name that a shared library keeps only for old programs, or has not got yet.
func (m *missing) retired() {
	isOwn := m.isInOwnHeader() || isEveryday(m.symbol) // glibc has retired step and advance
	for i, f := range m.Files {
		if f.Kind != record.SharedFile {
			continue
		}
		id := record.FileID(i)
		for s := range evidence.DynamicSymbols(f.Data) {
			switch {
			case s.Name != m.symbol:
			case s.Defined && s.Retired && !isOwn:
				m.prove(inTheLink, "retired-symbol", "symbol", m.symbol, "file", m.DisplayName(id), "version", s.Version, "user", m.userName())
				return
			case id == m.user && s.Version != "":
				m.note("wanted-version", "library", m.DisplayName(id), "version", s.Version)
			}
		}
	}
}

func (m *missing) userName() string {
	if m.user == record.None {
		return m.line.output
	}
	return m.DisplayName(m.user)
}
