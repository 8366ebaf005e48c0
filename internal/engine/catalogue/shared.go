package catalogue

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"glasslink/examples"
	"glasslink/internal/engine/folder"
	"glasslink/internal/engine/store"
	"glasslink/internal/lang"
	"glasslink/internal/share"
	"glasslink/internal/userfile"
	"glasslink/internal/view/frame"
)

var (
	msgSharedTitle = lang.M("Shared %s: %s", "分享 %s：%s")
	msgSharedIntro = lang.M("These files came from a link or a workspace file. They are kept apart from your own work.",
		"这些文件来自一个分享链接或工作区文件，与你自己的文件分开保存。")
)

const sharedPrefix = "shared-"

// AddSnapshot lists a snapshot. The same one always gets the same desk.
func (c *Catalogue) AddSnapshot(s share.Snapshot) (*Item, error) {
	file := s.File()
	if _, err := share.ReadFile(file); err != nil { // refuse a snapshot that could not be read back after a reload
		return nil, err
	}
	id := fmt.Sprintf("%s%.8x", sharedPrefix, sha256.Sum256(file))
	c.store.Put(store.Key(id, snapshotSubkey), file)
	item, _ := c.Find(id)
	return item, nil
}

// Forget removes a shared desk. The earlier versions of its files are there if it is opened again.
func (c *Catalogue) Forget(id string) {
	for _, key := range slices.DeleteFunc(c.store.Keys(store.Key(id, "")), folder.IsHistory) {
		c.store.Delete(key)
	}
}

func (c *Catalogue) readSnapshot(id string, source []byte) *Item {
	s, err := share.ReadFile(source)
	if err != nil || !strings.HasPrefix(id, sharedPrefix) {
		return nil
	}
	const titleLength = 40
	subject := fmt.Sprintf("%.*s", titleLength, strings.Join(strings.Fields(s.Command), " "))
	item := &Item{Snapshot: &s, Example: examples.Example{
		ID: id, Title: examples.Text{English: subject, Chinese: subject}, Intro: inBothLanguages(msgSharedIntro),
		Files: map[string][]byte{}, Build: s.Build, Commands: []examples.Command{{Line: s.Command}},
	}}
	for _, e := range s.Entries() {
		if e.Mode.IsRegular() {
			item.Files[e.Name] = e.Data
		}
	}
	if !strings.HasPrefix(s.Lesson, sharedPrefix) {
		c.takeLesson(item, s)
	}
	if s.Desk != nil {
		c.takeDesk(item, s.Desk)
	}
	mark := fmt.Sprintf("%.4s", id[len(sharedPrefix):])
	item.Title = examples.Text{
		English: lang.Say(lang.English, msgSharedTitle, mark, item.Title.In(lang.English)),
		Chinese: lang.Say(lang.Chinese, msgSharedTitle, mark, item.Title.In(lang.Chinese)),
	}
	return item
}

// takeLesson gives a shared item what this page knows of the example that it began as.
func (c *Catalogue) takeLesson(item *Item, s share.Snapshot) {
	lesson, known := c.Find(s.Lesson)
	if !known || lesson.Own {
		return
	}
	item.Title, item.builtTogether, item.Lacks = lesson.Title, lesson.builtTogether, lesson.Lacks
	if s.Step > 0 {
		item.Lesson = lesson.Lesson
	}
	// The notes on a lesson's command are true only while the lesson's files are unchanged.
	if i := slices.IndexFunc(lesson.Commands, func(c examples.Command) bool { return c.Line == s.Command }); i >= 0 && s.Holds(lesson.Files) {
		item.Commands[0] = lesson.Commands[i]
	}
}

// takeDesk gives a shared item the teacher's lesson or the exercise that came with it.
func (c *Catalogue) takeDesk(item *Item, d *share.Desk) {
	if t := d.Text; t != nil {
		item.Title, item.Lesson = textOf(t.Title), textOf(t.Lesson)
		if t.Intro != [2]string{} {
			item.Intro = textOf(t.Intro)
		}
	}
	var exercise *Item
	switch {
	case d.Handout != nil:
		exercise = readAddedExercise("", d.Handout)
	case strings.HasPrefix(d.Exercise, frame.Practice):
		exercise = readPractice(d.Exercise, strconv.AppendUint(nil, d.Seed, 10))
	case strings.HasPrefix(d.Exercise, frame.BuiltInExercise):
		exercise, _ = c.Find(d.Exercise)
	}
	if exercise != nil && exercise.Lacks != nil {
		item.Title, item.Lacks = exercise.Title, exercise.Lacks
	} else if exercise != nil && exercise.Exercise != nil {
		item.Title, item.Intro, item.Exercise, item.builtTogether = exercise.Title, exercise.Intro, exercise.Exercise, exercise.builtTogether
		item.Practice, item.Seed = exercise.Practice, exercise.Seed
	}
}

func textOf(pair [2]string) examples.Text { return examples.Text{English: pair[0], Chinese: pair[1]} }

func pairOf(t examples.Text) [2]string { return [2]string{t.English, t.Chinese} }

// Describe puts in a snapshot what its reader needs to make this item again.
func (item *Item) Describe(s *share.Snapshot) {
	s.Build = item.Build
	switch from := item.Snapshot; {
	case from != nil:
		s.Lesson = from.Lesson
		if d := from.Desk; d != nil {
			s.Desk.Text, s.Desk.Exercise, s.Desk.Seed, s.Desk.Handout = d.Text, d.Exercise, d.Seed, d.Handout
		}
	case item.Own:
	case strings.HasPrefix(item.ID, examples.AddedPrefix):
		s.Desk.Text = &share.Text{Title: pairOf(item.Title), Intro: pairOf(item.Intro), Lesson: pairOf(item.Lesson)}
	case strings.HasPrefix(item.ID, frame.AddedExercise):
		s.Desk.Handout = []byte(item.source)
	case item.Exercise != nil:
		s.Desk.Exercise, s.Desk.Seed = item.ID, item.Seed
	default:
		s.Lesson = item.ID
	}
}

// SnapshotOf gives an item as a snapshot that runs its first command.
func SnapshotOf(item *Item) share.Snapshot {
	s := share.Snapshot{Lesson: item.ID, Files: maps.Clone(item.Files), Build: item.Build}
	if len(item.Commands) > 0 {
		s.Command = item.Commands[0].Line
	}
	return s
}

// SnapshotOfFiles gives some files as a snapshot with no command.
func SnapshotOfFiles(files []userfile.File) share.Snapshot {
	s := share.Snapshot{Files: map[string][]byte{}}
	for _, f := range files {
		s.Files[f.Name] = f.Data
	}
	return s
}

func addressKey(address string) string { return store.Key("", "opened/"+url.PathEscape(address)) }

// NoteAddress remembers which item the file at an address became.
func (c *Catalogue) NoteAddress(address, id string) { c.store.Put(addressKey(address), []byte(id)) }

// AtAddress returns the item that NoteAddress stored for an address, for use when the file cannot be fetched again.
func (c *Catalogue) AtAddress(address string) (*Item, bool) {
	item, found := c.Find(string(c.store.Get(addressKey(address))))
	return item, found && !item.Own
}
