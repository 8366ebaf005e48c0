// Package linker is an ELF linker for x86-64 and i386 Linux that can show its work.
//
// It takes GNU ld's command line and makes GNU ld's decisions. It touches no file itself and
// keeps no state between links.
//
// # Reading it
//
// The source is meant to be read as a course in linking. Start with the lesson on object files in
// internal/input/doc.go. Then read passes.go, which is the whole pipeline, and follow it through
// the packages under internal. Each opens with a lesson in doc.go, whose worked example is run by
// lessons_test.go. A file named gnu.go, gnuorder.go, rounds.go or shortcuts.go holds GNU ld's habits
// or tricks for speed, and can be left for a second reading.
//
// # Changing it
//
//   - A relocation type is a row in internal/arch/amd64/relocations.go, or in i386's file of that name.
//   - A flag is a row in internal/options/flags.go.
//   - A synthetic section is a constructor, listed in internal/synthetic/kinds.go.
package linker

import (
	"glasslink/linker/diag"
	"glasslink/linker/record"
)

// Files is where a link's inputs come from.
type Files interface {
	// ReadFile takes a path as typed. The linker never changes the bytes, and a Record keeps them.
	// The error for a missing file is fs.ErrNotExist, or wraps it.
	ReadFile(path string) ([]byte, error)
}

// Request is one run of the linker.
type Request struct {
	Args   []string // GNU ld's arguments, without the program's name
	Files  Files
	Record bool // keep the record even without --explain

	// Buffer, if set, supplies the zeroed memory that the output is written into.
	Buffer func(path string, size int) ([]byte, error)
	// SameFile, if set, tells whether two paths name one file. Otherwise they are compared as text.
	SameFile func(a, b string) bool
	// Getenv, if set, supplies LD_LIBRARY_PATH and LD_RUN_PATH.
	Getenv func(name string) string
}

// Result is what a link made. The caller stores Output and Map, and prints the rest.
type Result struct {
	Failed     bool
	Path       string // from -o
	Output     []byte // nil if the link failed, or was only asked for --help or --version
	Executable bool   // Output's file should have its execute bits set

	Stdout      string // what --help, --version, -t, -M, --cref and --time print
	MapPath     string // from -Map
	Map         []byte
	Diagnostics []diag.Diagnostic

	Record      *record.Record // nil unless asked for, and if the arguments could not be read
	Explain     bool           // --explain was given
	ExplainPath string         // its file, or "" for standard output
	Language    string         // from --lang, or ""
}
