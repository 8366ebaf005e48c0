// Package lookup is the Go to box. It finds the address, file offset, symbol, section, file or source line
// that the reader types, and chooses a view in which to show it.
package lookup

import (
	"bytes"
	"debug/elf"
	"fmt"
	"path"
	"slices"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/file"
	"glasslink/internal/view/hexedit"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgHelp = lang.M("Type an address (0x401020), a file offset (offset 0x40), a symbol (main, main+0x10), a section (.text) or a line (main.c:12).",
		"请输入地址（0x401020）、文件偏移（偏移 0x40）、符号（main、main+0x10）、节（.text）或源代码行（main.c:12）。")
	msgNowhere   = lang.M("There is nothing to look in yet. Build a program, or add an object file, a library or a program.", "还没有可以查找的内容。请先构建程序，或者添加目标文件、库或程序。")
	msgSeveral   = lang.M("“%s” could be any of these:", "“%s”可能是下面的任何一个：")
	msgNoName    = lang.M("%s has no symbol or section called “%s”.", "%s 中没有名为“%s”的符号或节。")
	msgStripped  = lang.M("It is stripped, so the names of its own functions and variables are gone, unless it exports them.", "它的符号表已被剥离，所以除了导出的名字，它自己的函数名和变量名都不在了。")
	msgOnlyKinds = lang.M("Types, macros and variables on the stack have no symbols.", "类型、宏和栈上的变量没有符号。")
	msgLeftOut   = lang.M("%s defines “%s”, but the link did not take that member.", "%s 定义了“%s”，但链接没有取出这个成员。")
	msgNear      = lang.M("Perhaps you mean:", "你要找的也许是：")
	msgNoSource  = lang.M("There is no file called %s here.", "这里没有名为 %s 的文件。")
	msgNoLine    = lang.M("%s has only %d lines.", "%s 只有 %d 行。")
	msgLine      = lang.M("line of source", "源代码行")
)

// longestQuery bounds what is read of a paste.
const longestQuery = 4096

// A Place is somewhere that the reader may have meant.
type Place struct {
	Selection view.Selection
	// Name is how the place is written, and About says what it is.
	Name, About string
	// Note, unless it is "", says why the selection is not quite what was typed.
	Note string
}

// An Answer is what came of a query.
type Answer struct {
	// Found is the one place that the query means, or nil.
	Found *Place

	sentences []string
	offers    []Place
	more      int // offers that are left out
}

// Find answers a query. open is the ID of the open view. A view of one file has that file searched first.
func Find(c *view.Context, open, typed string) *Answer {
	typed, _, _ = strings.Cut(strings.TrimSpace(typed[:min(len(typed), longestQuery)]), "\n")
	q := parse(typed, c.Files)
	if q.text == "" {
		return say(c.S(msgHelp))
	}
	if q.line > 0 {
		return findLine(c, q)
	}
	if i := slices.IndexFunc(c.Files, func(f view.File) bool { return f.Name == path.Clean(typed) && path.Ext(typed) != "" }); i >= 0 {
		return choose(c, typed, []Place{wholeFile(c, c.Files[i].Name)})
	}
	scopes := scopesOf(c, open, q)
	if len(scopes) == 0 {
		return say(c.S(msgNowhere))
	}
	n, isNumber := q.number()
	var near []named
	for _, s := range scopes {
		var names []named
		var asked bool
		if first := q.text[0]; first < '0' || first > '9' || !isNumber {
			names, asked = best(s.names(q))
		}
		if asked {
			return offer(c, typed, names, q.plus)
		}
		if near == nil {
			near = names
		}
		if isNumber && !n.isWord {
			if places := s.numbered(n, q.unit); len(places) > 0 {
				return choose(c, typed, places)
			}
		}
	}
	if i := slices.IndexFunc(c.Files, func(f view.File) bool { return f.Name == q.text }); i >= 0 {
		return choose(c, typed, []Place{wholeFile(c, q.text)})
	}
	if isNumber && !n.isWord {
		return say(scopes[0].whyNotNumbered(n.value, q.unit)...)
	}
	return scopes[0].notFound(q, near)
}

// scopesOf lists where to look, in order.
func scopesOf(c *view.Context, open string, q query) (scopes []scope) {
	if i := slices.IndexFunc(c.Files, func(f view.File) bool { return f.Name == q.file && objfile.IsELF(f.Data) }); i >= 0 {
		return []scope{fileScope(c, c.Files[i])}
	}
	if f, unlinked := c.Unlinked(); unlinked && q.file == "" {
		return []scope{fileScope(c, f)}
	}
	link := story.Of(c)
	shown, isShown := file.Shown(c)
	if i := slices.IndexFunc(c.Files, func(f view.File) bool { return f.Name == c.Selection.File }); i >= 0 && open == hexedit.View.ID {
		shown, isShown = c.Files[i], true
	}
	if isShown && (link == nil || q.file == "" && (open == file.View.ID || open == hexedit.View.ID)) {
		scopes = append(scopes, fileScope(c, shown))
	}
	if link != nil {
		scopes = append(scopes, linkScope(link))
	}
	return scopes
}

func say(sentences ...string) *Answer { return &Answer{sentences: sentences} }

const mostOffers = 12

// placesOf gives the first few of some names as places, and counts the rest.
func placesOf(names []named, plus int64) (places []Place, more int) {
	for _, n := range names[:min(len(names), mostOffers)] {
		places = append(places, n.place(plus))
	}
	return distinct(places), max(len(names)-mostOffers, 0)
}

func distinct(places []Place) (kept []Place) {
	for _, p := range places {
		if !slices.ContainsFunc(kept, func(earlier Place) bool { return earlier.Selection == p.Selection }) {
			kept = append(kept, p)
		}
	}
	return kept
}

func offer(c *view.Context, typed string, names []named, plus int64) *Answer {
	places, more := placesOf(names, plus)
	a := choose(c, typed, places)
	a.more = more
	return a
}

// choose goes to a place if there is only one, and otherwise asks.
func choose(c *view.Context, typed string, places []Place) *Answer {
	places = distinct(places)
	if len(places) == 1 {
		return Arrived(places[0])
	}
	return &Answer{sentences: []string{c.S(msgSeveral, listing.Shorten(typed, 60))}, offers: places}
}

// Arrived is the answer once the reader is at a place.
func Arrived(p Place) *Answer {
	if p.Note == "" {
		return &Answer{Found: &p}
	}
	return &Answer{Found: &p, sentences: []string{p.Note}}
}

func (s scope) notFound(q query, near []named) *Answer {
	name, where := listing.Shorten(q.text, 60), s.f.Name
	if q.file != "" {
		where = q.file
	}
	if s.link != nil {
		for i := range s.link.Record.Files {
			if id := record.FileID(i); !s.link.File(id).Included && slices.Contains(s.link.File(id).Offers, q.text) {
				member := Place{Selection: s.link.SelectFile(id), Name: s.link.ShortName(id), About: s.S(msgFile)}
				return &Answer{sentences: []string{s.S(msgLeftOut, member.Name, name)}, offers: []Place{member}}
			}
		}
	}
	a := say(s.S(msgNoName, where, name))
	if s.link == nil && view.IsLinked(s.f.Data) && s.f.SectionOfType(elf.SHT_SYMTAB) == nil {
		a.sentences = append(a.sentences, s.S(msgStripped))
	} else if len(near) == 0 {
		a.sentences = append(a.sentences, s.S(msgOnlyKinds))
	}
	a.offers, a.more = placesOf(near, q.plus)
	if n, isNumber := q.number(); isNumber { // a word such as "add" is a number in hex too
		a.offers = distinct(append(a.offers, s.numbered(n, q.unit)...))
	}
	if len(a.offers) > 0 {
		a.sentences = append(a.sentences, s.S(msgNear))
	}
	return a
}

// textsCalled gives the student's texts whose names end as a path does. Failing that, it gives the one whose name
// is the longest ending of the path, which may come from another machine.
func textsCalled(c *view.Context, name string) (found []view.File) {
	var ending []view.File
	wanted := "/" + strings.TrimPrefix(path.Clean(name), "/")
	for _, f := range view.Texts(c.Files) {
		if strings.HasSuffix("/"+f.Name, wanted) {
			found = append(found, f)
		} else if strings.HasSuffix(wanted, "/"+f.Name) && (ending == nil || len(f.Name) > len(ending[0].Name)) {
			ending = []view.File{f}
		}
	}
	if found == nil {
		return ending
	}
	return found
}

// findLine selects a line in the student's file. For a source that is not here, a linked file's line table may know it.
func findLine(c *view.Context, q query) *Answer {
	var places []Place
	why := c.S(msgNoSource, q.file)
	for _, f := range textsCalled(c, q.file) {
		if lines := len(slices.Collect(bytes.Lines(f.Data))); q.line > lines {
			why = c.S(msgNoLine, f.Name, lines)
			continue
		}
		places = append(places, Place{Selection: selection.OfLine(f.Name, q.line, 0), Name: fmt.Sprintf("%s:%d", f.Name, q.line), About: c.S(msgLine)})
	}
	if f, unlinked := c.Unlinked(); unlinked {
		s := fileScope(c, f)
		if address, found := s.f.AddressOf(objfile.Line{File: q.file, Number: q.line}); found {
			places = append(s.atAddress(address), places...)
		}
	}
	if len(places) == 0 {
		return say(why)
	}
	return choose(c, q.text, places)
}
