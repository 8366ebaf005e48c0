package script

import (
	"sort"
	"strings"
	"sync"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// Source is the text of one script, or of one --defsym.
type Source struct {
	Name    string
	Text    string
	BuiltIn bool // it is the default script, and no file
	IsFlag  bool // it is the value of --defsym
	IsInput bool // it was named as an input, so an invalid character means that it is no script

	lineStarts func() []int
}

// NewSource takes a script as its file has it.
func NewSource(name, text string) *Source {
	s := &Source{Name: name, Text: strings.TrimPrefix(text, "\ufeff")}
	s.lineStarts = sync.OnceValue(func() []int {
		starts := []int{0}
		for line := range strings.Lines(s.Text) {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
		return starts[:max(len(starts)-1, 1)]
	})
	return s
}

// Position gives the line and the column of an offset, both counted from 1. A column counts bytes.
func (s *Source) Position(offset int) (line, column int) {
	starts := s.lineStarts()
	line = sort.SearchInts(starts, offset+1)
	return line, offset - starts[line-1] + 1
}

// Span is a stretch of a script. One with no Source stands for something that the linker added.
type Span struct {
	Source     *Source
	Start, End int
}

// Where gives the span. Statements have this method by embedding one.
func (s Span) Where() Span { return s }

// Text gives the words of the script.
func (s Span) Text() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Text[s.Start:s.End]
}

// IsUsers tells whether the user wrote it.
func (s Span) IsUsers() bool { return s.Source != nil && !s.Source.BuiltIn }

// Blame makes the span a place of a diagnostic, if it is in a file that the user can open.
func (s Span) Blame(d *diag.Diagnostic) *diag.Diagnostic {
	if !s.IsUsers() || s.Source.IsFlag {
		return d
	}
	line, column := s.Source.Position(s.Start)
	text := s.Source.Text[s.Start-column+1:]
	if starts := s.Source.lineStarts(); line < len(starts) { // a search for the line's end would be slow in a script of one line
		text = text[:starts[line]-starts[line-1]]
	}
	return report.At(d, diag.Place{File: s.Source.Name, Source: s.Source.Name, Line: line, Column: column, Text: strings.TrimRight(text, "\r\n")})
}
