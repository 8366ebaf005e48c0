package postmortem

import (
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/machine/image"
	"glasslink/internal/toolchain"
)

// This file tells the student's code from the libraries'.

// reserved matches the names that belong to the C and C++ implementations: those that begin with an
// underscore, and mangled ones in std, in a namespace such as __gnu_cxx, or of operator new and delete.
var reserved = regexp.MustCompile(`^(_[^Z]|_Z(L|N[KVRO]*)?(S[tabsiod]|\d+__)|_Z(n[wa]|d[la]))`)

// isInitialiser recognises the functions in which gcc and clang construct a file's global objects.
func isInitialiser(symbol string) bool {
	return strings.Contains(symbol, "__static_initialization_and_destruction_") || strings.HasPrefix(symbol, "__cxx_global_var_init")
}

// isOwn reports whether the code at an address is the student's.
func (t *tracer) isOwn(addr uint64) bool {
	i := slices.IndexFunc(t.objects, func(o image.Object) bool { return o.Holds(addr) })
	if i < 0 || t.objects[i].Path != t.Process.Path && toolchain.IsRuntime(t.objects[i].Path) {
		return false
	}
	o := t.objects[i]
	section, _ := o.SectionAt(addr - o.Bias)
	symbol, _ := o.SymbolAt(addr - o.Bias)
	switch {
	case strings.HasPrefix(section.Name, ".plt") || section.Name == ".iplt":
		return false
	case symbol.Name == "_start": // it is the student's only in a program without a main
		return !slices.ContainsFunc(o.Symbols, func(s image.Symbol) bool { return s.Name == "main" })
	case symbol.Name == "__do_global_dtors_aux": // crtbegin.o's
		return false
	case isInitialiser(symbol.Name):
		return true
	case strings.HasPrefix(symbol.Name, "_Z") && reserved.MatchString(symbol.Name):
		return false // a template of the standard library, which is compiled into the student's file
	case len(o.Needed) > 0 || o.Path != t.Process.Path:
		return true
	}
	return t.isOwnInStatic(o, symbol)
}

// isOwnInStatic is for a program that holds its libraries. Those have no line tables, as distributions build
// them. Without -g, the order of the link tells: gcc puts the student's objects after crtbegin.o, whose last
// function is frame_dummy, and before the members of the libraries.
func (t *tracer) isOwnInStatic(o image.Object, symbol image.Symbol) bool {
	name, _, _ := strings.Cut(symbol.Name, ".") // main.cold is a part of main
	address := func(name string) uint64 {
		if i := slices.IndexFunc(o.Symbols, func(s image.Symbol) bool { return s.Name == name }); i >= 0 {
			return o.Symbols[i].Addr
		}
		return 0
	}
	switch _, hasLine := o.LineAt(symbol.Addr); {
	case name == "":
		return false
	case address("__libc_start_main") == 0:
		return !t.inRuntime(name)
	case name == "main" || hasLine && !reserved.MatchString(name):
		return true
	}
	at, start := address(name), address("frame_dummy")
	if symbol.Name == name {
		at = symbol.Addr // several files may have a static function of that name
	}
	// The first function with a reserved C name is the libraries' own, and so is all that follows it.
	end := slices.IndexFunc(o.Symbols, func(s image.Symbol) bool {
		return s.Addr > start && s.Function && strings.HasPrefix(s.Name, "__") && !strings.HasPrefix(s.Name, "__x86.get_pc_thunk")
	})
	return end >= 0 && start < at && at < o.Symbols[end].Addr && !reserved.MatchString(name)
}
