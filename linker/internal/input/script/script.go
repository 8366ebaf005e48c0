// Package script reads the small text files that stand in for libraries (libc.so is one), symbol
// assignments, and version scripts. It does not read SECTIONS: the layout is built in.
package script

import (
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// Kind says what a Command asks for.
type Kind uint8

const (
	File       Kind = iota // link the file Name
	Library                // link -lName
	Group                  // link Files, searching them until nothing more is pulled
	SearchDir              // as -L Name
	Entry                  // as -e Name
	Extern                 // as -u Name
	Format                 // the script is meant for the output format Name
	Assignment             // define the symbol Name as Value
)

// Command is one thing that a script asks for.
type Command struct {
	Kind         Kind
	Name         string
	OnlyIfNeeded bool      // inside AS_NEEDED
	Files        []Command // of a group
	Value        *Expr
	Provide      bool // only if something refers to it and nothing else defines it
	Hidden       bool
}

// unsupported are the commands of a full linker script.
var unsupported = strings.Fields(`SECTIONS MEMORY PHDRS INSERT INCLUDE OVERLAY REGION_ALIAS NOCROSSREFS
	NOCROSSREFS_TO STARTUP OUTPUT ASSERT VERSION TARGET LD_FEATURE FORCE_COMMON_ALLOCATION
	INHIBIT_COMMON_ALLOCATION FORCE_GROUP_ALLOCATION`)

// Parse reads a script. Text that does not even begin like one is reported as a plain text file.
func Parse(file string, text []byte) ([]Command, *diag.Diagnostic) {
	l := newLexer(file, text)
	var commands []Command
	understood := false
	for !l.done() {
		if l.take(";") {
			continue
		}
		var known bool
		commands, known = l.command(commands)
		understood = understood || known
	}
	if l.problem != nil && !understood {
		return nil, report.Error("text-file", "file", file)
	}
	return commands, l.problem
}

// ParseAssignment reads the argument of --defsym.
func ParseAssignment(text string) (Command, *diag.Diagnostic) {
	l := newLexer("--defsym", []byte(text))
	command := l.assignment(l.word(endsSymbol))
	if !l.done() {
		l.fail("EOF")
	}
	return command, l.problem
}

func (l *lexer) command(commands []Command) (_ []Command, known bool) {
	word := l.word(endsSymbol)
	simple := map[string]Kind{"SEARCH_DIR": SearchDir, "ENTRY": Entry, "EXTERN": Extern, "OUTPUT_FORMAT": Format}
	switch word {
	case "INPUT":
		return append(commands, l.files(false)...), true
	case "GROUP":
		return append(commands, Command{Kind: Group, Files: l.files(false)}), true
	case "SEARCH_DIR", "ENTRY", "EXTERN", "OUTPUT_FORMAT", "OUTPUT_ARCH":
		for l.expect("("); l.until(")"); l.take(",") {
			name := l.word(endsFile)
			if kind, ok := simple[word]; ok {
				commands = append(commands, Command{Kind: kind, Name: name})
			}
		}
		return commands, true
	case "PROVIDE", "PROVIDE_HIDDEN", "HIDDEN":
		l.expect("(")
		c := l.assignment(l.word(endsSymbol))
		l.expect(")")
		c.Provide, c.Hidden = word != "HIDDEN", word != "PROVIDE"
		return append(commands, c), true
	}
	for _, name := range unsupported {
		if word == name {
			l.stop(report.Error("script-unsupported", "file", l.file, "line", l.line(), "command", word))
			return commands, true
		}
	}
	known = l.sees("=")
	commands = append(commands, l.assignment(word))
	l.expect(";")
	return commands, known
}

func (l *lexer) assignment(name string) Command {
	l.expect("=")
	if name == "." {
		l.stop(report.Error("script-unsupported", "file", l.file, "line", l.line(), "command", ". ="))
	}
	return Command{Kind: Assignment, Name: name, Value: l.expression(0)}
}

func (l *lexer) files(asNeeded bool) (files []Command) {
	for l.expect("("); l.until(")"); l.take(",") {
		name := l.word(endsFile)
		if name == "AS_NEEDED" {
			l.nested(func() { files = append(files, l.files(true)...) })
		} else if library, ok := strings.CutPrefix(name, "-l"); ok {
			files = append(files, Command{Kind: Library, Name: library, OnlyIfNeeded: asNeeded})
		} else {
			files = append(files, Command{Kind: File, Name: name, OnlyIfNeeded: asNeeded})
		}
	}
	return files
}
