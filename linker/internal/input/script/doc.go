// Package script reads linker scripts: the text files that say where everything goes.
//
// Every link has one. Without -T it is the default script, which ld --verbose prints. A kernel or a
// boot sector brings its own, since nothing will load it the way Linux loads a program:
//
//	ENTRY(_start)
//	SECTIONS {
//	  . = 0x7c00;                           the location counter: the next free address
//	  .text : { *(.text) *(.rodata) }       an output section, and patterns for what goes in it
//	  end_of_code = .;                      a symbol, which code can use like any other
//	}
//
// Other scripts only name files. libc.so is one: it stands for libc.so.6 and two more.
//
// This package only parses. What a script asks for is a list of Commands (commands.go). Those that
// describe the layout hold Statements (statements.go), which the later passes act on: resolve defines
// their symbols, sections matches their patterns, and layout runs them from top to bottom.
// slips.go finds the cause of a syntax error, and doubts.go warns of what parses and is a mistake.
// Version scripts (versions.go) are a smaller language with the same lexer.
package script
