// Package resolve is the first pass, symbol resolution. It decides which files are in the link, and
// gives each global name exactly one definition.
//
// A program uses a few functions of a library that has thousands, and should not carry the rest.
// So a static library is an archive of small objects, its members, with an index of the names that
// each defines. The linker takes only the members that it needs. To know which those are, it scans
// the command line once, from left to right, and keeps three sets:
//
//	E  the objects that will make up the output     Program.Objects
//	U  the names that are used and not yet defined  symbols whose State is Undefined
//	D  the names that are defined so far            symbols whose State.IsDefined()
//
// U starts with the entry symbol, _start. An object always joins E. Its definitions join D and leave
// U, and the names that it uses join U unless they are in D. An archive gives only the members that
// define a name which is in U at that moment. A shared library adds to D, and nothing to E.
//
// In this example main.o calls twice, which calls add. libnum.a holds add.o, limit.o and twice.o:
//
//	$ ld main.o libnum.a
//	begin                   U = [_start]
//	add   main.o            U = [twice]
//	pull  libnum.a(twice.o) U = [add]
//	pull  libnum.a(add.o)   U = []
//	leave libnum.a          U = []
//
// add.o comes first in the archive, but nothing wanted it until twice.o was pulled. So the index is
// read again and again, until a round pulls nothing. limit.o is never wanted, and stays out.
//
// Now the same files in the other order:
//
//	$ ld libnum.a main.o
//	begin                   U = [_start]
//	leave libnum.a          U = [_start]
//	add   main.o            U = [twice]
//	undefined reference to `twice'
//
// When the linker read the archive, twice was not yet in U, and the linker does not go back. That is
// why library order matters: an archive must come after the files that use it. So must a shared
// library under --as-needed, which many systems' gcc passes.
//
// Two objects may also define the same name. Each definition is strong or weak:
//
//	int x = 1;                        strong, and so is a function
//	int x;                            strong since gcc 10; with -fcommon it is COMMON, which is weak
//	__attribute__((weak)) int x = 1;  weaker than COMMON
//	static int x;                     local to its file, so it takes no part
//
// Three rules choose between them. Two strong definitions are an error, a strong one beats a weak one,
// and among weak ones any may be chosen.
//
// Read scan.go, objects.go, archives.go and rules.go, in that order. They hold the textbook's
// algorithm. libraries.go and exports.go add shared libraries, comdat.go adds C++'s inline functions,
// and linkersymbols.go adds names such as _end. The other files can wait.
package resolve
