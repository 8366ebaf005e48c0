// Package hazards looks for links that succeed and are wrong.
//
// The linker's rules always give an answer, and some answers are not what the programmer meant. Nothing is
// undefined and nothing clashes, so GNU ld says nothing, and the mistake shows only when the program runs.
//
// An archive is the usual cause, because the search stops at the first member that defines a name. Here
// add.s was renamed sum.s and changed, and the archive was updated. ar never removes a member, so
// libold.a holds twice.o, add.o and sum.o:
//
//	$ ld main.o libold.a
//	libold.a defines `add' twice, in add.o and in sum.o; the link uses the one in add.o
//
// The program runs the old code, however often the new code is compiled. A shared library has a like trap.
// It may be left with undefined names, so nothing fails when --as-needed drops a library that came too early:
//
//	$ ld -shared --as-needed libnum.so twice.o
//	--as-needed dropped libnum.so, so `add', which twice.o uses, is left undefined
//
// Those two are nearly always mistakes, and are cheap to find. Warn looks for them after every link.
//
// Other findings may be what the programmer meant, or cost time to find. Find looks for them only when
// someone asks for an explanation:
//
//   - A member stays out unless it defines a name in U. Its constructor is no reason to take it, a weak
//     reference is none, and a name with a weak definition is no longer in U.
//   - The linker keeps one copy of each inline function and compares none. If two files define different
//     ones of one name, C++'s One Definition Rule is broken. Only the debug information can tell.
//
// A finding says what the files prove. What it may mean is worded as a possibility, and a change to the
// command line is shown only after a link with it has had the effect that is claimed.
//
// Read stale.go and dropped.go for the warnings, and then leftout.go and odr.go. The mistakes of linker
// scripts start at script.go.
package hazards
