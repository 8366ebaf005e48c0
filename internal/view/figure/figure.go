// Package figure draws a lesson's figures from real files and a link's record. A figure is a small, still
// picture in HTML: it holds no button and needs no script. docs/teachers.md lists the figures.
package figure

import (
	"errors"
	"maps"
	"net/url"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgNoKind  = lang.M("There is no figure called “%s”. The figures are: %s.", "没有名为“%s”的插图。插图有：%s。")
	msgNoKey   = lang.M("This figure has no key “%s”.", "这种插图没有“%s”这个键。")
	msgLacks   = lang.M("This figure needs the key “%s”.", "这种插图需要“%s”这个键。")
	msgNoLink  = lang.M("No command before it in its step made a link that got far enough.", "这一步中在它之前的命令都没有产生进行得足够远的链接。")
	msgMissing = lang.M("It names %s, which is not there.", "它指定的 %s 不存在。")
	msgNotELF  = lang.M("%s is not an ELF file.", "%s 不是 ELF 文件。")
)

// A Source is what a figure is drawn from: the files and the link that a command left.
type Source struct {
	Files []view.File
	Link  *view.Link // nil if there is none
}

// A kind is one sort of figure.
type kind struct {
	name               string
	required, optional []string // keys
	link               linkUse
	draw               func(*painter) (g.Node, error)
}

// linkUse says what a kind of figure makes of a link.
type linkUse uint8

const (
	ignoresLink linkUse = iota
	mayShowLink
	needsLink
)

func kinds() []kind {
	file := []string{"file"}
	return []kind{
		{"sections", file, nil, ignoresLink, (*painter).sections},
		{"symbols", file, nil, mayShowLink, (*painter).symbols},
		{"name", []string{"symbol"}, nil, needsLink, (*painter).name},
		{"scan", nil, nil, needsLink, (*painter).scan},
		{"layout", nil, []string{"section"}, needsLink, (*painter).layout},
		{"relocation", []string{"file", "section", "relocation"}, nil, needsLink, (*painter).relocation},
		{"segments", file, nil, ignoresLink, (*painter).segments},
		{"needs", file, nil, ignoresLink, (*painter).needs},
	}
}

// parse reads an address such as "layout?section=.text". An unknown kind has only a name.
func parse(address string) (kind, url.Values) {
	name, query, _ := strings.Cut(address, "?")
	keys, _ := url.ParseQuery(query) // what cannot be read of it is left out
	for _, k := range kinds() {
		if k.name == name {
			return k, keys
		}
	}
	return kind{name: name}, keys
}

// ShowsLink reports whether a link changes what a figure says.
func ShowsLink(address string) bool {
	k, _ := parse(address)
	return k.link != ignoresLink
}

// OfGiven gives those of a lesson's given files that a figure names, and reports whether it names no others.
func OfGiven(address string, given map[string][]byte) (from Source, all bool) {
	k, keys := parse(address)
	all = k.link != needsLink
	for _, name := range keys["file"] {
		name, _, _ = strings.Cut(name, "(") // a member is in its archive
		data, isGiven := given[name]
		if isGiven {
			from.Files = append(from.Files, view.File{Name: name, Data: data})
		}
		all = all && isGiven
	}
	return from, all
}

type painter struct {
	*view.Context
	files []view.File
	story *story.Story // nil if there is no link
	keys  url.Values
}

// Draw draws the figure at an address. c gives only the language and the files' colours. The error is a
// sentence in that language.
func Draw(c *view.Context, from Source, address string) (g.Node, error) {
	k, keys := parse(address)
	p := &painter{Context: &view.Context{Lang: c.Lang, Files: c.Files, Link: from.Link, Static: true}, files: from.Files, keys: keys}
	p.story = story.Of(p.Context)
	if err := p.check(k); err != nil {
		return nil, err
	}
	drawing, err := k.draw(p)
	if err != nil {
		return nil, err
	}
	return h.Div(h.Class("drawing of-"+k.name), drawing), nil
}

func (p *painter) check(k kind) error {
	if k.draw == nil {
		var names []string
		for _, known := range kinds() {
			names = append(names, known.name)
		}
		return p.fail(msgNoKind, k.name, strings.Join(names, ", "))
	}
	for _, key := range slices.Sorted(maps.Keys(p.keys)) {
		if !slices.Contains(k.required, key) && !slices.Contains(k.optional, key) {
			return p.fail(msgNoKey, key)
		}
	}
	for _, key := range k.required {
		if p.keys.Get(key) == "" {
			return p.fail(msgLacks, key)
		}
	}
	if k.link == needsLink && p.story == nil {
		return p.fail(msgNoLink)
	}
	return nil
}

func (p *painter) fail(m lang.Message, args ...any) error { return errors.New(p.S(m, args...)) }

// data finds one of the files, a member such as "libm.a(sin.o)", or any other input of the link. It gives nil if there is none.
func (p *painter) data(name string) []byte {
	archive, member, _ := strings.Cut(strings.TrimSuffix(name, ")"), "(")
	for _, f := range p.files {
		if f.Name == name {
			return f.Data
		}
		if f.Name != archive {
			continue
		}
		for _, m := range objfile.ReadArchive(f.Data).Members {
			if m.Name == member {
				return m.Data
			}
		}
	}
	if id := p.input(name); id != record.None {
		return p.story.File(id).Data
	}
	return nil
}

// input finds an input of the link by its name, with or without its folder.
func (p *painter) input(name string) record.FileID {
	if p.story == nil {
		return record.None
	}
	if id := p.story.FileNamed(name); id != record.None {
		return id
	}
	for i := range p.story.Record.Files {
		if p.story.ShortName(record.FileID(i)) == name {
			return record.FileID(i)
		}
	}
	return record.None
}

// open reads the ELF file with a name.
func (p *painter) open(name string) (listing.File, error) {
	switch data := p.data(name); {
	case data == nil:
		return listing.File{}, p.fail(msgMissing, name)
	case !objfile.IsELF(data):
		return listing.File{}, p.fail(msgNotELF, name)
	default:
		return listing.Open(name, data), nil
	}
}
