package ask

import (
	"cmp"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/ianlancetaylor/demangle"

	"glasslink/internal/lazy"
	"glasslink/internal/objfile"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// Find lists the things that a name means, the likeliest first. "FILE:NAME" looks only in the files that FILE means.
// isWhole is false if they are only the nearest.
func (l *Link) Find(name string) (found []Thing, isWhole bool) {
	// A name may be copied from an answer that shortened it.
	name = strings.NewReplacer("(…)", "", "<…>", "<>", "…", "*").Replace(strings.TrimSpace(name))
	found, isWhole = l.findNearest(name)
	// .text means the output's, and not each object's. A glob means all that it matches.
	if globOf(name) == nil && slices.ContainsFunc(found, func(t Thing) bool { return t.Kind == Output }) {
		found = slices.DeleteFunc(found, func(t Thing) bool {
			return t.Kind == Section && slices.ContainsFunc(l.Outputs, func(o graph.Output) bool { return o.Name == l.RawName(t) })
		})
	}
	if file, rest, ok := strings.Cut(name, ":"); found == nil && ok && !strings.HasPrefix(rest, ":") {
		files, _ := l.find(file)
		meant := map[Thing]bool{}
		for _, t := range files {
			meant[t] = true
		}
		isMeant := func(id graph.FileID) bool { return meant[OfFile(id)] || meant[OfFile(l.LibraryOf(id))] }
		found, isWhole = l.findNearest(strings.TrimSpace(rest))
		found = slices.DeleteFunc(found, func(t Thing) bool {
			isRival := t.Kind == Symbol && slices.ContainsFunc(l.Mentions(graph.SymbolID(t.ID), append(definers, graph.Offers)...), func(m Mention) bool { return isMeant(m.File) })
			return !isRival && !isMeant(l.FileOf(t))
		})
	}
	if len(found) == 0 {
		return nil, false
	}
	return found, isWhole
}

// findNearest leaves out more and more of what a user may spell in another way than the linker does.
func (l *Link) findNearest(name string) (found []Thing, isWhole bool) {
	name = leadingConst().ReplaceAllString(name, "$1$2 const")
	found, isWhole = l.find(name)
	if bare, _, hasVersion := strings.Cut(name, "@"); found == nil && hasVersion {
		found, _ = l.find(bare)
	}
	// --wrap turns __real_NAME into NAME.
	if bare := strings.NewReplacer("<>", "", "()const", "", "()", "").Replace(withoutSpaces(emptied(strings.TrimPrefix(name, "__real_")))); found == nil && bare != withoutSpaces(name) {
		if near, isBare := l.find(bare); isBare { // totalorder is nowhere near total<int>
			found = near
		}
	}
	return found, isWhole
}

// leadingConst matches the start of "const char*", which the demangler writes as "char const*".
var leadingConst = lazy.Regexp(`([(,<]\s*)const\s+((?:(?:un)?signed |long )*[\w:]+(?:<[^()]*?>)?)`)

// find tries these readings, and stops at the first that anything fits: the whole name; the same inside any namespace or class,
// and with any further template arguments; a glob; a part of a name; and a part in any case. Spaces do not count.
func (l *Link) find(name string) (found []Thing, isWhole bool) {
	if name == "" {
		return nil, false
	}
	typed, candidates := withoutSpaces(name), l.candidates(name)
	readings := []func(string) bool{
		func(s string) bool { return s == typed },
		inAnyScope(typed),
		globOf(typed),
		func(s string) bool { return strings.Contains(s, typed) },
		func(s string) bool { return strings.Contains(strings.ToLower(s), strings.ToLower(typed)) },
	}
	for i, fits := range readings {
		for _, c := range candidates {
			if fits != nil && slices.ContainsFunc(c.spellings, fits) {
				found = append(found, c.Thing)
			}
		}
		if found != nil {
			return l.rank(found, name, i <= 1), i <= 2
		}
	}
	return nil, false
}

func withoutSpaces(s string) string { return strings.ReplaceAll(s, " ", "") }

// inAnyScope gives the test by which vector<int>::size fits std::vector<int,std::allocator<int>>::size.
func inAnyScope(name string) func(string) bool {
	name = strings.TrimPrefix(name, "::")
	if !strings.Contains(name, ">") {
		scoped := "::" + name
		return func(s string) bool { return strings.HasSuffix(s, scoped) }
	}
	compiled, err := regexp.Compile("(^|::)" + strings.ReplaceAll(regexp.QuoteMeta(name), ">", "(,.*)?>") + "$")
	if err != nil { // it is not UTF-8
		return nil
	}
	return compiled.MatchString
}

// globOf gives the test for a pattern with *, ? or [a-z], or nil for any other name.
func globOf(pattern string) func(string) bool {
	if !strings.ContainsAny(pattern, "*?[") {
		return nil
	}
	expression := regexp.MustCompile(`\[[^\]]+\]|.`).ReplaceAllStringFunc(pattern, func(part string) string {
		if len(part) > 2 && part[0] == '[' {
			return strings.Replace(part, "[!", "[^", 1)
		}
		return cmp.Or(map[string]string{"*": ".*", "?": "."}[part], regexp.QuoteMeta(part))
	})
	compiled, err := regexp.Compile("^" + expression + "$")
	if err != nil {
		return nil
	}
	return compiled.MatchString
}

type candidate struct {
	Thing
	spellings []string
}

// unspelt holds the words that a demangled name may have though the mangled one does not.
const unspelt = `std basic_string allocator char_traits basic_istream basic_ostream basic_iostream operator new delete
	unsigned signed short long double float __float128 __int128 void bool wchar_t char8_t char16_t char32_t decltype nullptr auto const volatile
	restrict noexcept true false sizeof vtable vtt construction typeinfo name for guard variable non-virtual covariant return thunk to
	tls init wrapper function reference temporary anonymous namespace lambda unnamed type clone abi transaction closure shim`

// candidates spells out the things that a name may mean. Demangling is slow, so it passes over those that lack one of the name's words.
func (l *Link) candidates(name string) []candidate {
	words := strings.FieldsFunc(strings.ToLower(regexp.MustCompile(`\[.*\]`).ReplaceAllString(name, " ")), func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	words = slices.DeleteFunc(words, func(word string) bool { return strings.Contains(unspelt, word) || unicode.IsDigit(rune(word[0])) })
	mayFit := func(raw string) bool {
		raw = strings.ToLower(raw)
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(raw, word) })
	}
	all, spell := make([]candidate, len(l.Symbols)+len(l.Sections)), spellerFor(name)
	inParallel(len(all), func(i int) {
		if i >= len(l.Symbols) {
			// A section that is named after its function is found through that function.
			if id := i - len(l.Symbols); (strings.Contains(name, ".") || !strings.HasPrefix(l.Sections[id].Name, ".")) && mayFit(l.Sections[id].Name) {
				all[i] = candidate{Thing{Section, int32(id)}, []string{l.Sections[id].Name}}
			}
		} else if raw := l.Symbols[i].Name; mayFit(raw) {
			all[i] = candidate{Thing{Symbol, int32(i)}, spell(raw)}
		}
	})
	all = slices.DeleteFunc(all, func(c candidate) bool {
		// The linker knows some names that no file in sight mentions, such as the signatures of groups.
		return c.Kind == "" || c.Kind == Symbol && l.Symbols[c.ID].State == record.Unseen && len(l.mentions().bySymbol.of(c.ID)) == 0
	})
	for id, o := range l.Outputs {
		if strings.Contains(name, ".") || !strings.HasPrefix(o.Name, ".") {
			all = append(all, candidate{Thing{Output, int32(id)}, []string{o.Name}})
		}
	}
	for id := range graph.FileID(len(l.Files)) {
		spellings := l.spellingsOfFile(id)
		if source := l.Files[id].Source; name != source && path.Base(name) == source && mayBeOnePath(name, l.sourcePath(id)) {
			spellings = append(spellings, withoutSpaces(name))
		}
		all = append(all, candidate{OfFile(id), spellings})
	}
	return all
}

// mayBeOnePath allows for the folder that the compiler ran in, which either path may leave out.
func mayBeOnePath(typed, source string) bool {
	a, b := path.Clean("/"+typed), path.Clean("/"+source)
	return strings.HasSuffix(b, a) || path.IsAbs(typed) && strings.HasSuffix(a, b)
}

// abiTag matches what g++ adds to the name of a function that returns a std::string.
var abiTag = lazy.Regexp(`\[abi:\w+\]`)

// spellerFor gives a function that writes a symbol in the ways that are worth comparing with a name.
func spellerFor(name string) func(symbol string) []string {
	with := func(options ...demangle.Option) func(string) string {
		return func(symbol string) string { return objfile.SourceSpelling(symbol, options...) }
	}
	brackets := name
	for _, token := range falseBrackets {
		brackets = strings.ReplaceAll(brackets, token, "")
	}
	forms := []func(string) string{withoutArguments}
	switch hasParameters, hasArguments := strings.Contains(brackets, "("), strings.Contains(brackets, "<"); {
	case strings.HasPrefix(name, "_Z") || name == "*":
		forms = nil
	case strings.Contains(brackets, "<>") && (!hasParameters || strings.Contains(name, "()::")):
		forms = []func(string) string{templateOf, with(demangle.NoParams)}
	case hasParameters && strings.HasSuffix(name, "]"), strings.HasPrefix(name, "{"): // with a constructor's variant, or a suffix such as .cold
		forms = []func(string) string{Demangle, with()}
	case hasParameters && hasArguments:
		forms = []func(string) string{with()}
	case hasParameters:
		forms = []func(string) string{with(demangle.NoTemplateParams)}
	case hasArguments:
		forms = []func(string) string{with(demangle.NoParams)}
	}
	return func(symbol string) []string {
		bare, _, _ := strings.Cut(symbol, "@")
		spellings := []string{symbol, bare}
		for _, form := range forms {
			if !isMangled(bare) {
				break
			}
			spelling := withoutSpaces(form(bare))
			spellings = append(spellings, spelling)
			if strings.Contains(spelling, "[abi:") {
				spellings = append(spellings, abiTag().ReplaceAllString(spelling, ""))
			}
		}
		return spellings
	}
}

func (l *Link) spellingsOfFile(id graph.FileID) []string {
	f := &l.Files[id]
	spellings := []string{l.FileName(id), f.Name, path.Clean(f.Name)}
	if f.Kind == record.MemberFile {
		spellings = append(spellings, f.Member, path.Base(f.Member), path.Base(unnumbered(f.Member)), path.Base(f.Path)+"("+f.Member+")")
	} else if base := path.Base(f.Path); f.Kind == record.ObjectFile || !strings.HasPrefix(base, "lib") {
		spellings = append(spellings, base)
	} else {
		stem, _, _ := strings.Cut(strings.TrimSuffix(base, ".a"), ".so")
		spellings = append(spellings, base, stem, "-l"+stem[len("lib"):])
	}
	if f.Source != "" {
		spellings = append(spellings, f.Source, path.Base(f.Source))
	}
	for i := range spellings {
		spellings[i] = withoutSpaces(spellings[i])
	}
	return spellings
}

// rank puts the likeliest first.
func (l *Link) rank(things []Thing, name string, isExact bool) []Thing {
	type ranked struct {
		Thing
		faults [7]bool // the first that only one of two things has decides between them
		size   uint64
	}
	list := make([]ranked, len(things))
	for i, t := range things {
		verdict := l.verdictOn(t)
		isMissed := isExact && t.Kind == Symbol && l.Symbols[t.ID].State == record.Undefined && l.Reached != record.Completed
		list[i] = ranked{t, [...]bool{
			!isMissed, t.Kind != Output, !l.IsOwn(l.FileOf(t)), !verdict.IsPresent(), verdict == Read, t.Kind != Symbol && !isExact,
			t.Kind == Symbol && l.RawName(t) != name, // so that api comes before api@V1
		}, l.sizeOf(t)}
	}
	slices.SortStableFunc(list, func(a, b ranked) int {
		return cmp.Or(slices.CompareFunc(a.faults[:], b.faults[:], falseFirst), cmp.Compare(b.size, a.size))
	})
	for i := range list {
		things[i] = list[i].Thing
	}
	return things
}

// inParallel calls work(0) to work(count-1), on all cores.
func inParallel(count int, work func(i int)) {
	const chunk = 256
	var workers sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for core := range cores {
		workers.Go(func() {
			for start := core * chunk; start < count; start += cores * chunk {
				for i := start; i < min(start+chunk, count); i++ {
					work(i)
				}
			}
		})
	}
	workers.Wait()
}
