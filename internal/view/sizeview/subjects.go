package sizeview

import (
	"bytes"
	"path"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/ask"
	"glasslink/internal/view"
	"glasslink/internal/view/answerview"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// A subject is a link that can be asked about, with what has been worked out for drawing it.
type subject struct {
	*ask.Link
	problem *ask.OpenError // if it is set, there is no Link
	saved   view.File      // the saved record, unless this is the last link

	levels map[string]*level // by the way to each
	hues   map[graph.FileID]int
	found  search
	diff   comparison
	// previous is the link before the last, once that has been compared with it.
	previous *ask.Link
}

// lastLink gives the subject of the last link, which must have a record.
func lastLink(c *view.Context) *subject {
	s := view.Recall[subject](&c.Link.Derived)
	if s == nil {
		s = &subject{Link: answerview.Asked(c.Link)}
		view.Remember(&c.Link.Derived, s)
	}
	return s
}

// IsRecord tells whether a file is a saved record, or is named as one. --explain's JSON counts.
func IsRecord(f view.File) bool {
	start := f.Data[:min(len(f.Data), 200)]
	isJSON := strings.EqualFold(path.Ext(f.Name), ".json") && bytes.Contains(start, []byte(`"`+ask.JSONFormat+`"`))
	return isJSON || strings.EqualFold(path.Ext(f.Name), graph.Suffix) || graph.IsSaved(start)
}

// Records gives those of the student's files that are saved records.
func Records(files []view.File) []view.File {
	return slices.DeleteFunc(slices.Clone(files), func(f view.File) bool { return !IsRecord(f) })
}

// opened holds the records that were last looked at, the latest last. A comparison needs two.
type opened struct{ subjects []*subject }

const mostOpened = 2

// keep closes all records but some. A comparison would hold on to one that is closed, so those go too.
func (o *opened) keep(some []*subject) {
	if len(some) < len(o.subjects) {
		o.subjects = slices.Clone(some)
		for _, s := range some {
			s.diff = comparison{}
		}
	}
}

// closeRemoved frees the records whose files have gone or changed.
func closeRemoved(a *view.Acting) {
	if o := view.Recall[opened](a.Memory); o != nil {
		o.keep(slices.DeleteFunc(slices.Clone(o.subjects), func(s *subject) bool { return !slices.ContainsFunc(a.Files, s.is) }))
		if a.Link != nil {
			view.Recall[subject](&a.Link.Derived).forgetClosed(o)
		}
	}
}

// forgetClosed drops the last link's comparison with a record that is no longer open. s may be nil.
func (s *subject) forgetClosed(o *opened) {
	if s != nil && s.diff.Comparison != nil && s.diff.Old != s.previous && !slices.ContainsFunc(o.subjects, func(open *subject) bool { return open.Link == s.diff.Old }) {
		s.diff = comparison{}
	}
}

func open(c *view.Context, f view.File) *subject {
	o := view.Recall[opened](c.Memory)
	if o == nil {
		o = &opened{}
		if c.Memory != nil {
			view.Remember(c.Memory, o)
		}
	}
	if i := slices.IndexFunc(o.subjects, func(s *subject) bool { return s.is(f) }); i >= 0 {
		s := o.subjects[i]
		o.subjects = append(slices.Delete(o.subjects, i, i+1), s)
		return s
	}
	o.keep(o.subjects[max(len(o.subjects)-mostOpened+1, 0):])
	s := &subject{saved: f}
	s.Link, s.problem = ask.Open(f.Name, f.Data)
	o.subjects = append(o.subjects, s)
	return s
}

func (s *subject) is(f view.File) bool {
	return s.saved.Name == f.Name && bytes.Equal(s.saved.Data, f.Data)
}

// hue gives the colour class of a saved record's file. No other view shows it, so its libraries and objects take the
// colours in turn from the largest, which keeps neighbouring tiles apart.
func (s *subject) hue(file graph.FileID) string {
	if s.hues == nil && s.Reached == record.Completed {
		s.hues = map[graph.FileID]int{}
		for _, row := range s.top(ask.ByLibrary, ask.InFile).all {
			if row.Things != nil {
				s.hues[s.FileOf(row.Things[0])] = len(s.hues)
			}
		}
	}
	if n, has := s.hues[s.LibraryOf(file)]; has {
		return "file-" + strconv.Itoa(n%view.PaletteSize)
	}
	return "file-other"
}

// A search is the last name that was asked about, and what it means.
type search struct {
	name    string
	things  []ask.Thing
	isWhole bool
}

func (s *subject) find(name string) search {
	if s.found.name != name {
		s.found = search{name: name}
		s.found.things, s.found.isWhole = s.Find(name)
	}
	return s.found
}
