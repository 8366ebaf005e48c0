package advice

import (
	"slices"

	"glasslink/linker/internal/evidence"
	"glasslink/linker/record"
)

// hiddenCalls lists the names that a compiler uses unasked, each with the flag that stops it, if there is one.
var hiddenCalls = []struct {
	flag string
	has  func(string) bool
}{
	{"-fno-stack-protector", nameMatcher(`__stack_chk_(fail(_local)?|guard)`)},
	{"-fno-exceptions", nameMatcher(`__gxx_personality_v0|_Unwind_Resume`)},
	{"-fno-rtti", nameMatcher(`_ZTVN10__cxxabiv1.*type_infoE`)},
	{"-fno-threadsafe-statics", nameMatcher(`__cxa_guard_\w+`)},
	{"-fno-use-cxa-atexit", nameMatcher(`__cxa_atexit|__dso_handle`)},
	{"", nameMatcher(`mem(cpy|move|set|cmp)|__cxa_pure_virtual|_Z(n[wa]|d[la]).*`)},
}

// freestanding explains a name that the compiler brought into a program which has its own start and no C
// library, as a kernel has. To add the usual libraries would be no cure there.
func (m *missing) freestanding() {
	hasEntry := m.EntrySymbol != record.None && evidence.Definer(&m.Symbols[m.EntrySymbol]) != record.None
	hasOwnStart := (hasEntry || m.HasOwnScript() || m.Flat) && !slices.ContainsFunc(m.Args, evidence.IsCrtbegin)
	lacksLibraries := !m.hasInput("libc.a", "libc.so.6", "libmini.a") && !m.exists("libmini.a")
	if m.tool(m.user) != evidence.Compiler || m.symbol != "__dso_handle" && !(hasOwnStart && lacksLibraries) {
		return
	}
	for _, call := range hiddenCalls {
		switch {
		case !call.has(m.symbol):
		case call.flag == "":
			m.prove(byItsName, "freestanding-must-define", "symbol", m.symbol)
		default:
			m.prove(byItsName, "freestanding-flag", "symbol", m.symbol, "flag", call.flag).sharing(call.flag)
		}
	}
}
