// Package catalogue lists what the student can open: the built-in examples and exercises, the
// lessons, exercises and shared workspaces that were added, and their own files.
//
// All that was added is read from the store, so the list is the same after a reload and in every tab.
package catalogue

import (
	"fmt"
	"slices"
	"strings"

	"glasslink/examples"
	"glasslink/internal/engine/folder"
	"glasslink/internal/engine/store"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/origin"
	"glasslink/internal/share"
	"glasslink/internal/userfile"
	"glasslink/internal/view/frame"
	"glasslink/internal/workspace"
)

var (
	msgOwn      = lang.M("Your own files", "你自己的文件")
	msgOwnNamed = lang.M("Your own files (%s)", "你自己的文件（%s）")
	msgOwnIntro = lang.M("Write C in the editor, or add sources, objects and libraries from your computer. Then build them with gcc or ld. Nothing leaves this tab.",
		"在编辑器中编写 C 程序，或从你的电脑添加源文件、目标文件和库，然后用 gcc 或 ld 构建。所有内容都不会离开这个标签页。")
)

// One of these subkeys of a desk holds the source from which its item is read.
const (
	lessonSubkey   = "lesson"
	exerciseSubkey = "exercise"
	snapshotSubkey = "snapshot"
	seedSubkey     = "seed"
)

// ownPrefix begins the IDs of the student's own desks after the first, whose ID is empty.
const ownPrefix = "own-"

// An Item is what a desk begins as. Each has a desk of its own, so opening one overwrites no other.
type Item struct {
	examples.Example
	// Own is set for a desk of the student's own files, which begins empty.
	Own bool
	// Exercise is nil unless the item is an exercise. For a practice problem, Practice is the ID of its topic's item.
	Exercise *homework.Exercise
	Practice string
	Seed     uint64
	// Snapshot is nil unless the item came from a share link or a workspace file.
	Snapshot *share.Snapshot
	// Lacks is the built-in item whose zip must be delivered before this one can be opened, or nil. It is
	// the item itself, or the one that a snapshot began as.
	Lacks *Listing

	// builtTogether holds sources and the objects that are known to have been built from them.
	builtTogether map[string][]byte
	// source is the stored value that the item was read from.
	source string
}

// Given lists the files that the desk comes with.
func (item *Item) Given() (entries []userfile.Entry) {
	if item.Snapshot != nil {
		return item.Snapshot.Entries()
	}
	for name, data := range item.Files {
		entries = append(entries, workspace.Plain(name, data))
	}
	return entries
}

// Origins says which of the given sources are known to have made which objects.
func (item *Item) Origins() origin.Ledger {
	ledger := objfile.GivenOrigins(item.builtTogether)
	if item.Snapshot != nil && item.Snapshot.Desk != nil {
		for product, sources := range item.Snapshot.Desk.Origins {
			ledger[product] = sources
		}
	}
	return ledger
}

// Catalogue lists the items that can be opened.
type Catalogue struct {
	store   *store.Store
	course  Course
	builtIn map[string]*Item // those of the course that have been asked for, by ID
	// stored caches each item that was read from the store, by ID. An item is read again when its source changes.
	stored map[string]*Item
}

// New lists the items of a course, and those in a store.
func New(s *store.Store, course Course) *Catalogue {
	return &Catalogue{store: s, course: course, builtIn: map[string]*Item{}, stored: map[string]*Item{}}
}

// Find gives the item with an ID. It gives the same pointer for as long as the item is unchanged.
func (c *Catalogue) Find(id string) (item *Item, found bool) {
	if i := slices.IndexFunc(c.course.listings, func(l Listing) bool { return l.ID == id }); i >= 0 {
		return c.findBuiltIn(&c.course.listings[i]), true
	}
	if strings.Contains(id, "/") {
		return nil, false
	}
	subkey, read := c.readerOf(id)
	source := c.store.Get(store.Key(id, subkey))
	if known := c.stored[id]; known != nil && known.source == string(source) {
		return known, !known.Own || c.isOwn(id)
	}
	item = read(id, source)
	if item == nil {
		item = own(id)
	}
	item.source, c.stored[id] = string(source), item
	return item, !item.Own || c.isOwn(id)
}

// readerOf returns the subkey that holds a desk's source, and the function that reads an item from that
// source. The function returns nil if it cannot.
func (c *Catalogue) readerOf(id string) (subkey string, read func(id string, source []byte) *Item) {
	switch {
	case strings.HasPrefix(id, examples.AddedPrefix):
		return lessonSubkey, readLesson
	case strings.HasPrefix(id, frame.AddedExercise):
		return exerciseSubkey, readAddedExercise
	case strings.HasPrefix(id, frame.Practice):
		return seedSubkey, readPractice
	}
	return snapshotSubkey, c.readSnapshot
}

// isOwn tells whether a desk with no item behind it can be opened as the student's own files. That includes
// the work on a lesson that has been removed, which would otherwise be out of reach.
func (c *Catalogue) isOwn(id string) bool {
	return id == "" || strings.HasPrefix(id, ownPrefix) || folder.HasWork(c.store, id)
}

func own(id string) *Item {
	title := inBothLanguages(msgOwn)
	if id != "" {
		_, name, _ := strings.Cut(id, "-")
		title = inBothLanguages(msgOwnNamed, name)
	}
	return &Item{Example: examples.Example{ID: id, Title: title, Intro: inBothLanguages(msgOwnIntro)}, Own: true}
}

func inBothLanguages(m lang.Message, args ...any) examples.Text {
	return examples.Text{English: lang.Say(lang.English, m, args...), Chinese: lang.Say(lang.Chinese, m, args...)}
}

// List gives all that can be opened, while the desk with an ID is open.
func (c *Catalogue) List(open string) []examples.Example {
	ids := append(practiceIDs(), slices.Compact(slices.Sorted(slices.Values(append(c.storedIDs(), open, ""))))...)
	var listed, owned []examples.Example
	for _, l := range c.course.listings {
		listed = append(listed, l.example())
	}
	for _, id := range ids {
		item, found := c.Find(id)
		switch {
		case !found || slices.ContainsFunc(listed, func(x examples.Example) bool { return x.ID == id }):
		case !item.Own:
			listed = append(listed, item.Example)
		case id == "" || id == open || !folder.IsEmpty(c.store, id) || folder.HasHistory(c.store, id):
			owned = append(owned, item.Example)
		}
	}
	return append(listed, owned...)
}

func (c *Catalogue) storedIDs() (ids []string) {
	for _, key := range c.store.Keys(store.Format) {
		if id, _, ok := store.Split(key); ok {
			ids = append(ids, id)
		}
	}
	return slices.Compact(ids)
}

// Empty gives the ID of one of the student's own desks that has no files.
func (c *Catalogue) Empty() string {
	id := ""
	for n := 2; !folder.IsEmpty(c.store, id); n++ {
		id = fmt.Sprint(ownPrefix, n)
	}
	return id
}

// Remove takes an added lesson or exercise off the list. The student's work on it stays, and is
// there again if it is added again.
func (c *Catalogue) Remove(id string) {
	c.store.Delete(store.Key(id, lessonSubkey))
	c.store.Delete(store.Key(id, exerciseSubkey))
}
