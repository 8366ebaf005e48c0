// Package tie joins a source to what it became: a line or a name to its instructions, relocations, symbol and
// output bytes, and each of those back to its line.
//
// An object's line table says which line each instruction came from, but only if it was compiled with -g.
// Otherwise there are only its symbols, and the source's outline. They tell which function a line is in, and
// which of that function's lines name what a relocation refers to. Nothing finer is then claimed.
//
// A source is tied only to an object that it is known to have made, by package origin.
package tie

import (
	"bytes"
	"cmp"
	"debug/elf"
	"maps"
	"slices"

	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// Follow turns a selected line into the place in an object that stands for it, and says what else it lights. The
// objects are the last link's or, for a view of the files, those that the student has now.
func Follow(c *view.Context, ofFiles bool) {
	if line := c.Selection; line.Kind == selection.Line {
		p := on(c).became(line, ofFiles)
		c.Selection, c.Tie = p.place, &p.Tie
	}
}

// InObject is what the selected line became in an object that is not among the student's files, and in the link of
// which it is the input, unless that is nil. The object must have been compiled from the source as it is now.
func InObject(c *view.Context, f view.File, link *view.Link, input *record.File) *view.Tie {
	line, d := c.Chosen(), on(c)
	t := d.text(line.File)
	if line.Kind != selection.Line || t == nil {
		return nil
	}
	if d.apart == nil || !d.apart.is(f) || d.apart.source != t {
		d.apart = &object{data: f, source: t}
	}
	p := pair{d.apart, t}.product(line)
	if input != nil {
		p.lightOutput(link.Record, input, link.Output.Name)
	}
	return &p.Tie
}

// A cache holds what has been read of each file, since the editor is drawn at every request.
type cache struct {
	texts map[string]*text
	loose map[string]*binary // the student's files, by name
	apart *object            // what InObject last read

	record *record.Record
	inputs []*object // of that record, those that are the student's
	faults *[]Fault
	traced struct{ selected, input view.Selection }
}

// A binary is one of the student's files, and the objects that it is or holds.
type binary struct {
	data    []byte
	objects []*object
}

// A desk is the student's files and last link, with what is already known of them.
type desk struct {
	*view.Context
	*cache
}

func on(c *view.Context) desk {
	kept := view.Recall[cache](c.Memory)
	if kept == nil {
		kept = &cache{texts: map[string]*text{}, loose: map[string]*binary{}}
		if c.Memory != nil {
			view.Remember(c.Memory, kept)
		}
	}
	if len(kept.texts)+len(kept.loose) > 2*len(c.Files) { // some are of files that have gone
		clear(kept.texts)
		clear(kept.loose)
	}
	var last *record.Record
	if c.Link != nil {
		last = c.Link.Record
	}
	if last != kept.record {
		*kept = cache{texts: kept.texts, loose: kept.loose, apart: kept.apart, record: last, inputs: inputsOf(story.Of(c))}
	}
	return desk{c, kept}
}

func inputsOf(s *story.Story) (inputs []*object) {
	if s == nil {
		return nil
	}
	for i := range s.Record.Files {
		f := &s.Record.Files[i]
		if (f.Kind == record.ObjectFile || f.Kind == record.MemberFile) && s.RankOf(record.FileID(i)) == story.Own {
			inputs = append(inputs, &object{data: view.File{Name: f.Name, Data: f.Data}, input: f})
		}
	}
	return inputs
}

// text gives one of the student's files as it is now, or nil.
func (d desk) text(name string) *text {
	i := slices.IndexFunc(d.Files, func(f view.File) bool { return f.Name == name })
	if i < 0 {
		return nil
	}
	if t := d.texts[name]; t == nil || !bytes.Equal(t.Data, d.Files[i].Data) {
		d.texts[name] = newText(d.Files[i])
	}
	return d.texts[name]
}

// objects lists the link's objects. With ofFiles, the student's files are added, and each takes the place of a
// different object that the link had under its name.
func (d desk) objects(ofFiles bool) []*object {
	if !ofFiles {
		return d.inputs
	}
	all, index := slices.Clone(d.inputs), map[string]int{}
	for i, o := range all {
		index[o.key()] = i
	}
	for _, f := range d.Files {
		if b := d.loose[f.Name]; b == nil || !bytes.Equal(b.data, f.Data) {
			d.loose[f.Name] = &binary{f.Data, objectsIn(f)}
		}
		for _, o := range d.loose[f.Name].objects {
			if i, wasInput := index[o.key()]; !wasInput {
				all = append(all, o)
			} else if all[i].hash() != o.hash() {
				all[i] = o
			}
		}
	}
	return all
}

func objectsIn(f view.File) (objects []*object) {
	if objfile.IsELF(f.Data) && objfile.ReadHeaders(f.Data).Type == elf.ET_REL {
		return []*object{{data: f}}
	}
	if objfile.IsArchive(f.Data) {
		seen := view.Namesakes{}
		for _, m := range objfile.ReadArchive(f.Data).Members {
			objects = append(objects, &object{data: view.File{Name: f.Name + "(" + seen.Next(m.Name) + ")", Data: m.Data}})
		}
	}
	return objects
}

// sourcesOf gives those of an object's sources that the student still has, headers last.
func (d desk) sourcesOf(o *object) (pairs []pair) {
	o.sources = d.Origins[o.hash()]
	for _, name := range slices.Sorted(maps.Keys(o.sources)) {
		if t := d.text(name); t != nil {
			pairs = append(pairs, pair{o, t})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int { return prefer(a.isCompiled(), b.isCompiled()) })
	return pairs
}

// edited names a source that has changed since it made an object, or gives "".
func (d desk) edited(o *object) string {
	for _, p := range d.sourcesOf(o) {
		if !p.isCurrent() {
			return p.text.Name
		}
	}
	return ""
}

// madeFrom gives the objects that a source made: first those that are up to date, and of those the link's.
func (d desk) madeFrom(t *text, ofFiles bool) (pairs []pair) {
	for _, o := range d.objects(ofFiles) {
		o.sources = d.Origins[o.hash()]
		if o.sources[t.Name] != "" {
			pairs = append(pairs, pair{o, t})
		}
	}
	slices.SortStableFunc(pairs, func(a, b pair) int {
		return cmp.Or(prefer(a.isCurrent(), b.isCurrent()), prefer(a.isLinked(), b.isLinked()))
	})
	return pairs
}

// prefer orders what is true before what is false.
func prefer(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// A pair is an object and one of its sources.
type pair struct {
	*object
	*text
}

// isCurrent tells whether the source is as it was when it made the object.
func (p pair) isCurrent() bool { return p.source == p.text || p.sources[p.text.Name] == p.text.sum }
