// Package linker is an ELF linker for x86-64 and i386 Linux that can show its work.
//
// It takes GNU ld's command line and makes GNU ld's decisions. It touches no file itself and
// keeps no state between links.
//
// # Reading it
//
// The source is meant to be read as a course in linking. Each package under internal that is named
// below opens with a lesson in doc.go, whose worked example lessons_test.go runs.
//
//  1. Start with input, on object files, and then passes.go, which is the whole pipeline.
//  2. Static linking is options, resolve, sections, layout and writer, and then arch/amd64 and arch/i386.
//  3. Dynamic linking adds relocs and synthetic, with lessons on the GOT, the PLT and thread-local storage.
//  4. fragments and ehframe handle the sections that are not copied whole.
//  5. Linker scripts are input/script, defaultscript, and layout/addresses.go, which runs them.
//
// Each lesson says which files to read next. The others hold GNU ld's habits, tricks for speed and
// rare cases. "The textbook" is Bryant and O'Hallaron's Computer Systems: A Programmer's Perspective,
// chapter 7. A "module" is an executable or a shared library, and "the loader" is the dynamic loader.
//
// # Changing it
//
//   - A relocation type is a row in internal/arch/amd64/relocations.go, or in i386's file of that name.
//   - A flag is a row in internal/options/flags.go. A new setting is also a field of Options.
//   - A synthetic section is a constructor, listed in internal/synthetic/kinds.go.
package linker

import (
	"glasslink/linker/diag"
	"glasslink/linker/graph"
	"glasslink/linker/internal/nearby"
	"glasslink/linker/record"
)

// Files is where a link's inputs come from.
type Files interface {
	// ReadFile takes a path as typed. The linker never changes the bytes, and a Record keeps them.
	// The error for a missing file is fs.ErrNotExist, or wraps it.
	ReadFile(path string) ([]byte, error)
}

// Folders lets the advice look for what a failed link left out. It has two methods. ReadFile is as in
// Files. List(folder string) []Entry gives a folder's entries in the order of their names, following symbolic
// links, or nil if the folder cannot be read.
type Folders = nearby.Folders

// Entry is a file or a folder, with its Name, its Size and whether it IsFolder. For a symbolic link that
// leads nowhere, BrokenLink is the link's target. Devices and pipes have no entries.
type Entry = nearby.Entry

// Request is one run of the linker.
type Request struct {
	Args   []string // GNU ld's arguments, without the program's name
	Files  Files
	Record bool // keep the record even without --explain

	// Buffer, if set, supplies the zeroed memory that the output is written into.
	Buffer func(path string, size int) ([]byte, error)
	// SameFile, if set, tells whether two paths name one file. Otherwise they are compared as text.
	SameFile func(a, b string) bool
	// IsFolder, if set, lets -Map and --explain name a folder. Otherwise only a path that ends in "/" is taken for one.
	IsFolder func(path string) bool
	// Nearby, if set, is searched for the cause of a failure. It never changes what is linked.
	Nearby Folders
	// Getenv, if set, supplies LD_LIBRARY_PATH, LD_RUN_PATH and GLASSLINK_EXPLAIN.
	Getenv func(name string) string
	// Language is the user's, such as "zh_CN". Unless --lang is given, --verbose comments the script in it.
	Language string

	isTrial bool // the link only tries a fix, and so tries none of its own for a warning
}

// Result is what a link made. The caller stores Output, Map and SideFiles, and prints the rest.
type Result struct {
	Failed     bool
	Path       string // from -o
	Output     []byte // nil if the link failed, or was only asked for --help or --version
	Executable bool   // Output's file should have its execute bits set

	Stdout      string // what --help, --version, -t, -M, --cref and --time print
	MapPath     string // from -Map
	Map         []byte
	SideFiles   []SideFile // what other flags ask to be written, even if the link failed
	Diagnostics []diag.Diagnostic
	Hazards     []diag.Diagnostic // what may be wrong although the link allows it; found only with a Record

	Record      *record.Record // nil if it was not asked for, or if the arguments could not be read
	Explain     bool           // --explain was given, or GLASSLINK_EXPLAIN
	ExplainPath string         // its file, or "" for standard output
	Language    string         // from --lang, or ""

	// Graph makes the link's graph, once, and reads Output to do so. It is set if Record is, and also if ExplainPath
	// ends in graph.Suffix, which asks for the graph alone.
	Graph func() *graph.Graph
	// ExplainsIntoFolder says that --explain named a folder, in which ExplainPath is named after the output.
	ExplainsIntoFolder bool
}

// SideFile is a file that a link writes beside its output, such as that of --dependency-file.
type SideFile struct {
	Path string
	Data []byte
}
