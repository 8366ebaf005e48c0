// Package diag holds the linker's errors and warnings, as values that any front end can render.
package diag

import (
	"fmt"
	"strings"
)

// Severity says what a diagnostic does to the link.
type Severity string

// Only an Error always fails the link.
const (
	Error   Severity = "error"
	Warning Severity = "warning" // GNU ld gives it too, so --fatal-warnings stops on it
	Caution Severity = "caution" // a warning of our own, which never fails a link
	Info    Severity = "info"    // asked for by a flag such as -y
)

// Code names a kind of message. A code stays the same from one release to the next.
type Code string

// Facts are the values that fill a message's template, by name. They come from users' files, so whoever
// shows them must treat them as plain text, and never as markup or terminal escapes.
type Facts map[string]string

// Message is a sentence that can be rendered in English or in Chinese.
type Message struct {
	Code  Code  `json:"code"`
	Facts Facts `json:"facts,omitempty"`
}

// Place is a location in an input file.
type Place struct {
	File     string `json:"file"` // as record.File.Name gives it
	Section  string `json:"section,omitempty"`
	Offset   uint64 `json:"offset"`
	Function string `json:"function,omitempty"`
	Source   string `json:"source,omitempty"` // known from debug information; for a linker script, the script
	Line     int    `json:"line,omitempty"`
	Column   int    `json:"column,omitempty"` // in a linker script, counted in bytes from 1
	// Text is that line of the script as the linker read it, without its line end.
	Text string `json:"-"`
}

// Diagnostic is one error or warning. Its Message is a headline that can be read alone, and that contains
// GNU ld's phrase so that a student can search for it.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Message
	Places []Place   `json:"places,omitempty"`
	Notes  []Message `json:"notes,omitempty"` // the cause, then what to do
	Fix    []string  `json:"fix,omitempty"`   // other arguments for ld, with which the link succeeded
	// Cause is the same in diagnostics that have one cause, which need be told only once. It is empty in
	// one that stands alone, and means nothing outside one link.
	Cause string `json:"cause,omitempty"`
}

// Error gives the English headline.
func (d *Diagnostic) Error() string { return d.English() }

// English gives the message in English.
func (m Message) English() string { return m.fill(m.Code.wording().english) }

// Chinese gives the message in Simplified Chinese.
func (m Message) Chinese() string { return m.fill(m.Code.wording().chinese) }

func (m Message) fill(template string) string {
	var pairs []string
	for name, value := range m.Facts {
		if value == "1" { // the replacer prefers the earlier pair
			pairs = append(pairs, "{"+name+"} bytes", "1 byte")
		}
		pairs = append(pairs, "{"+name+"}", value)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

// String gives the place as GNU ld does: "main.o:(.text+0x9)".
func (p Place) String() string {
	if p.Section == "" {
		return p.File
	}
	return fmt.Sprintf("%s:(%s+%#x)", p.File, p.Section, p.Offset)
}

// wording is a message's template in each language; {name} stands for a fact.
type wording struct{ english, chinese string }

// tables holds every wording. No code is in two of them.
var tables = []map[Code]wording{headlines, notes, undefinedNames, possibilities, hazards, loading, loadNotes, bareMachine, flags, scripts, scriptSlips, scriptNotes, scriptHazards}

func (c Code) wording() wording {
	for _, table := range tables {
		if w, ok := table[c]; ok {
			return w
		}
	}
	return wording{}
}
