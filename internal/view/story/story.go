// Package story puts a link's record into words, for the views and for --explain alike.
// It only reads the record: no decision of the linker is made again here.
package story

import (
	"cmp"
	"slices"

	g "maragu.dev/gomponents"

	"glasslink/internal/lang"
	"glasslink/internal/toolchain"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/linker/record"
)

// The IDs of the views that tell the story.
const (
	FileView       = "file"
	ResolveView    = "resolve"
	ScriptView     = "script"
	LayoutView     = "layout"
	RelocateView   = "relocate"
	ProvenanceView = "provenance"
	SizeView       = "size"
)

// Sizing asks the Size view for a saved record, or with "" for the last link. Compares sets that beside its previous link.
type Sizing struct {
	Record   string
	Compares bool
	View     string // SizeView, so that an embedding without it offers no button
}

// ShowSize is the action that opens the Size view.
func ShowSize(record string, compares bool) view.Action {
	return SizeVerb.With(Sizing{record, compares, SizeView})
}

// SizeVerb opens the Size view.
var SizeVerb = view.NewVerb[Sizing]("size", view.Shows)

// SizeRecordKey names, in the Size view's state, the saved record that it shows.
const SizeRecordKey = "record"

// Story is one link's record and the reader to whom it is told.
type Story struct {
	*record.Record
	*view.Context

	opened      map[record.FileID]listing.File
	relocations map[record.SectionID][]record.Relocation
	uses        map[record.FileID]map[record.SymbolID]bool // see droppedUses
	ranks       []Rank
	tries       int // how many sections Missed has tried a pattern on
}

// Of is the story of the context's link, or nil if there is no record.
func Of(c *view.Context) *Story {
	if c.Link == nil || c.Link.Record == nil {
		return nil
	}
	return &Story{Record: c.Link.Record, Context: c,
		opened: map[record.FileID]listing.File{}, relocations: map[record.SectionID][]record.Relocation{},
		uses: map[record.FileID]map[record.SymbolID]bool{}}
}

var msgUnread = lang.M("The link stopped at an error in its command line or in a linker script, before it read any object. Mend that, and this view will show what the linker did.",
	"链接因命令行或链接脚本中的错误而停止，还没有读取任何目标文件。改正之后，这个视图就会显示链接器做了什么。")

var msgNoLink = lang.M("Run a link first: this view shows what the linker did.", "请先运行一次链接：这个视图显示链接器做了什么。")

// Render makes a view's Render from a function that needs a link.
func Render(draw func(*Story) g.Node) func(*view.Context) g.Node {
	return func(c *view.Context) g.Node {
		if note := c.UnlinkedNote(); note != nil {
			return note
		}
		if s := Of(c); s != nil {
			return draw(s)
		}
		if c.Link != nil && len(c.Link.Diagnostics) > 0 {
			return view.Empty(c.T(msgUnread))
		}
		return view.Empty(c.T(msgNoLink))
	}
}

// File is an input of the link.
func (s *Story) File(id record.FileID) *record.File { return &s.Record.Files[id] }

// Open reads an input as an ELF file.
func (s *Story) Open(id record.FileID) listing.File {
	f, done := s.opened[id]
	if !done {
		if id == record.None && s.Flat {
			f = listing.Open(s.Link.Output.Name, nil)
		} else if id == record.None {
			f = listing.Open(s.Link.Output.Name, s.Link.Output.Data)
		} else {
			f = listing.Open(s.File(id).Name, s.File(id).Data)
		}
		s.opened[id] = f
	}
	return f
}

// Output is the output as an ELF file. It is empty if the link failed, or made a flat binary.
func (s *Story) Output() listing.File { return s.Open(record.None) }

// Rank is how near a file is to the student. It is used only to order and fold lists.
type Rank uint8

// The ranks are in order, the nearest first.
const (
	Own    Rank = iota // the student's objects and libraries
	System             // start-up code, and the compiler's and the system's libraries
	Linker             // no file at all
)

// RankOf ranks an input, or the linker for None.
func (s *Story) RankOf(id record.FileID) Rank {
	if id == record.None {
		return Linker
	}
	if s.ranks == nil {
		s.ranks = make([]Rank, len(s.Record.Files))
		for i, f := range s.Record.Files {
			if i > 0 && f.Path == s.Record.Files[i-1].Path {
				s.ranks[i] = s.ranks[i-1]
			} else if toolchain.IsRuntime(f.Path) {
				s.ranks[i] = System
			}
		}
	}
	return s.ranks[id]
}

// SymbolRank is the rank of the nearest file that mentions a symbol. A shared library's references do not
// count, because most come from the start-up code inside it. What the student's script assigns is their own.
func (s *Story) SymbolRank(id record.SymbolID) Rank {
	if s.IsAssignedByUser(id) {
		return Own
	}
	rank := Linker
	for _, m := range s.Symbols[id].Mentions {
		if m.File != record.None && m.Rule == record.Reference && s.File(m.File).Kind == record.SharedFile {
			rank = min(rank, System)
		} else {
			rank = min(rank, s.RankOf(m.File))
		}
	}
	return rank
}

// Included is the objects and members in the output, the student's first.
func (s *Story) Included() []record.FileID {
	var files []record.FileID
	for i, f := range s.Record.Files {
		if f.Included && (f.Kind == record.ObjectFile || f.Kind == record.MemberFile) {
			files = append(files, record.FileID(i))
		}
	}
	slices.SortStableFunc(files, func(a, b record.FileID) int {
		return cmp.Or(cmp.Compare(s.RankOf(a), s.RankOf(b)), cmp.Compare(s.File(a).Step, s.File(b).Step))
	})
	return files
}

// Members is an archive's members that were taken, in the order of taking, and those that stayed out.
func (s *Story) Members(archive record.FileID) (taken, left []record.FileID) {
	for i, f := range s.Record.Files {
		switch {
		case f.Kind != record.MemberFile || f.Parent != archive:
		case f.Included:
			taken = append(taken, record.FileID(i))
		default:
			left = append(left, record.FileID(i))
		}
	}
	slices.SortStableFunc(taken, func(a, b record.FileID) int { return cmp.Compare(s.File(a).Step, s.File(b).Step) })
	return taken, left
}

// Container is a member's archive. Any other file, and None, stands for itself.
func (s *Story) Container(id record.FileID) record.FileID {
	if id != record.None && s.File(id).Kind == record.MemberFile {
		return s.File(id).Parent
	}
	return id
}

// SymbolName is a symbol's name as the file has it, or its section's for a symbol that stands for a section.
func (s *Story) SymbolName(id record.SymbolID) string {
	if id == record.None {
		return "*ABS*"
	}
	symbol := &s.Symbols[id]
	if symbol.Name == "" && symbol.Section != record.None {
		return s.Sections[symbol.Section].Name
	}
	return symbol.Name
}

// Definition is the mention that defines a symbol in the end, or nil.
func (s *Story) Definition(id record.SymbolID) *record.Mention {
	if symbol := &s.Symbols[id]; symbol.Winner != record.None {
		return &symbol.Mentions[symbol.Winner]
	}
	return nil
}

// ShortName is a file's name without the folders that it does not need.
func (s *Story) ShortName(id record.FileID) string {
	f := s.File(id)
	if f.Kind == record.MemberFile {
		return s.Short(f.Path + "(" + f.Member + ")")
	}
	return s.Short(f.Name)
}

// Hue is the colour class of an input, or of the linker for None.
func (s *Story) Hue(id record.FileID) string {
	if id == record.None {
		return "file-other by-linker"
	}
	return s.Colour(s.File(id).Name)
}
