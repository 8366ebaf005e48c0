package course

import (
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// A Target is where a pointer leads now.
type Target struct {
	View      string
	Selection view.Selection
	State     view.State
	// Action is a verb of the view's own to do on arriving, or "".
	Action string
	// Missing is the name that could not be found, or "".
	Missing string
}

// Aim looks a pointer's names up in the student's files and the latest link.
func Aim(c *view.Context, address string) Target {
	id, query, _ := strings.Cut(address, "?")
	args, _ := url.ParseQuery(query) // what cannot be read of it is left out
	take := func(key string) string {
		defer args.Del(key)
		return args.Get(key)
	}
	t := Target{View: id, Action: take("do")}
	s, file, symbol := story.Of(c), take("file"), take("symbol")
	if file != "" {
		t.aimInFile(openFile(c, file), symbol, take("section"), take("relocation"), take("byte"))
	} else if symbol != "" {
		t.aimAtGlobal(s, symbol)
	}
	if word := take("after"); word != "" {
		t.aimAfter(s, word)
	}
	for key := range args {
		t.State = t.State.With(key, args.Get(key))
	}
	return t
}

// IsOfResult reports whether a pointer is about what a command made, and not about a source or another given file.
func IsOfResult(address string, given map[string][]byte) bool {
	id, query, _ := strings.Cut(address, "?")
	args, _ := url.ParseQuery(query) // what cannot be read of it is left out
	_, isGiven := given[args.Get("file")]
	return !isGiven || id != "source" && id != "hex" && id != story.FileView
}

// openFile finds one of the student's files, or an input of the link such as "libm.a(sin.o)".
func openFile(c *view.Context, name string) listing.File {
	if i := slices.IndexFunc(c.Files, func(f view.File) bool { return f.Name == name }); i >= 0 {
		return listing.Open(name, c.Files[i].Data)
	}
	if s := story.Of(c); s != nil {
		for i := range s.Record.Files {
			if s.ShortName(record.FileID(i)) == name {
				return s.Open(record.FileID(i))
			}
		}
	}
	return listing.Open(name, nil)
}

func (t *Target) aimInFile(f listing.File, symbol, section, relocation, offset string) {
	number := func(text string) uint64 {
		n, err := strconv.ParseUint(text, 0, 64)
		if err != nil {
			t.Missing = text
		}
		return n
	}
	t.Selection = view.Selection{Kind: selection.WholeFile, File: f.Name}
	within := f.SectionNamed(section)
	switch {
	case f.Data == nil:
		t.Missing = f.Name
	case symbol != "":
		if found := f.SymbolNamed(symbol); found != nil {
			t.Selection = f.SelectSymbol(found)
		} else {
			t.Missing = symbol
		}
	case section == "":
		if offset != "" {
			t.Selection = listing.SelectByte(f.Name, number(offset))
		}
	case within == nil:
		t.Missing = section
	case relocation != "":
		if r := f.RelocationAt(within.Index, number(relocation)); r != nil {
			t.Selection = f.SelectRelocation(r)
		} else {
			t.Missing = section + "+" + relocation
		}
	case offset != "":
		t.Selection = listing.SelectByte(f.Name, within.Offset+number(offset))
	default:
		t.Selection = f.SelectSection(within.Index)
		t.State = t.State.With("code", strconv.Itoa(within.Index)) // so that the Code tab takes even a section of data
	}
}

func (t *Target) aimAtGlobal(s *story.Story, name string) {
	if s != nil {
		if id := s.Global(name); id != record.None {
			t.Selection = s.SelectSymbol(id)
			return
		}
	}
	t.Missing = name
}

// aimAfter sets the Resolve view to the step at which the scan first finished with a word of the command line.
func (t *Target) aimAfter(s *story.Story, word string) {
	if s != nil {
		for _, turn := range s.Turns() {
			if turn.Word == path.Base(word) {
				t.State = t.State.With("step", strconv.Itoa(turn.To))
				return
			}
		}
	}
	t.Missing = word
}
