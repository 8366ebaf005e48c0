package sizeview

import (
	"strings"

	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/view/answer"
	"glasslink/internal/view/listing"
	"glasslink/linker/record"
)

// This file names the tiles. The stylesheet cuts off the end of a name that does not fit, so a narrow tile drops the
// start that it shares with its neighbours. All would otherwise read "std::…" or "libLLVM…".

const (
	mapColumns = 88 // about how many characters fit across the treemap on a laptop
	leastRoom  = 48 // the columns that a caption may have, however narrow its tile
)

// caption is a tile's name in about some columns. A member goes without its archive's, which its colour or its whole has.
func (p *page) caption(row ask.Row, room int) string {
	thing := focusOn(row).Thing
	switch {
	case thing.Kind == ask.File && p.subject.Files[thing.ID].Member != "":
		return listing.Shorten(p.subject.Files[thing.ID].Member, room)
	case thing.Kind == ask.Section && !strings.Contains(p.RawName(thing)[min(1, len(p.RawName(thing))):], "."): // many are called .text
		return p.caption(ask.Row{Things: []ask.Thing{ask.OfFile(p.FileOf(thing))}}, room)
	case thing.Kind != "":
		return p.plain(p.teller().Named(thing), room)
	case row.Kind == ask.Table:
		return listing.Shorten(row.Name, room)
	}
	return p.plain(p.label(row), room)
}

// narrowed gives what is shown of a tile's caption.
func (p *page) narrowed(l *level, t tile, caption string) string {
	if !p.isArchive(t.Row) {
		return withoutScopes(caption, t.columns)
	}
	var archives []string
	for _, row := range l.rows {
		if p.isArchive(row) {
			archives = append(archives, p.caption(row, leastRoom))
		}
	}
	return withoutCommonStart(caption, archives, t.columns)
}

func (p *page) isArchive(row ask.Row) bool {
	thing := focusOn(row).Thing
	return thing.Kind == ask.File && p.subject.Files[thing.ID].Kind == record.ArchiveFile
}

// withoutScopes drops a name's namespaces and classes, from the outermost, until it fits. Words such as "vtable for" stay.
func withoutScopes(name string, columns int) string {
	shown, depth := name, 0
	for i := 0; i < len(name) && display.Columns(shown) > columns; i++ {
		switch c := name[i]; {
		case c == '<' || c == '(' || c == '{':
			depth++
		case c == '>' || c == ')' || c == '}':
			depth--
		case depth == 0 && c == ' ':
			return shown
		case depth == 0 && strings.HasPrefix(name[i:], "::"):
			shown = "…" + name[i+len("::"):]
		}
	}
	return shown
}

// withoutCommonStart drops the start that a name shares with most of some names, if it does not fit.
func withoutCommonStart(name string, names []string, columns int) string {
	const leastSharers = 4
	shown := name
	for end := range name {
		sharers := 0
		for _, other := range names {
			if strings.HasPrefix(other, name[:end]) {
				sharers++
			}
		}
		if display.Columns(name) <= columns || sharers < leastSharers || sharers <= len(names)/2 {
			break
		}
		if end > len("lib") {
			shown = "…" + name[end:]
		}
	}
	return shown
}

// plain gives an argument as text, with each name in at most some columns.
func (p *page) plain(arg any, room int) string {
	var text strings.Builder
	for _, part := range answer.Parts(p.Lang, arg) {
		switch part := part.(type) {
		case answer.Named:
			text.WriteString(p.Brief(part, room))
		case answer.Code:
			text.WriteString(listing.Shorten(string(part), room))
		case string:
			text.WriteString(part)
		}
	}
	return text.String()
}
