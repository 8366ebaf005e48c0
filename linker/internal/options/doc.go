// Package options reads the command line, which is GNU ld's.
//
// Most programs take their arguments in any order. A linker does not. Its command line is a little
// program that is run from left to right, and each word is one of three kinds:
//
//   - An item is a file, a library (-l), a group or a --defsym. The order of the items decides
//     which members of an archive are taken, and which of two definitions is met first.
//   - A state flag, such as -Bstatic or --as-needed, applies to the items after it.
//   - Any other flag, such as -o or -L, applies to the whole link, wherever it stands.
//
// So Parse gives a list of items in order, each with the state that held at its position, and one
// set of settings for everything else:
//
//	$ ld -lc main.o -Bstatic -lnum -Bdynamic -lm -o prog -L lib
//	output prog and search path [lib]
//	item 1: library c      static=false
//	item 2: file    main.o static=false
//	item 3: library num    static=true
//	item 4: library m      static=false
//
// Here -lnum can only mean libnum.a, while -lc and -lm may find libc.so and libm.so. All three are
// looked for in lib, although -L comes last. No input is opened yet: package resolve does that.
//
// People seldom type such a line. gcc writes it, and adds start-up objects and the C library around
// the user's files. gcc -v shows it.
//
// Every flag is a row of a table in flags.go, which says whether it is honoured, ignored as harmless,
// or refused. The words after -z have tables of their own, in keywords.go. The parser and --help read
// those tables, and "go test -update" here writes them into the manual. To add a flag, add its row.
// If it is a new setting, the row stores it in a new field of Options, for a pass to read.
package options
