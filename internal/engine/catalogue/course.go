package catalogue

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"glasslink/examples"
	"glasslink/examples/exercises"
	"glasslink/internal/engine/wire"
	"glasslink/internal/homework"
	"glasslink/internal/view/frame"
)

// The built-in lessons and exercises are inside the command. The page's engine has only their listings and
// the examples that it opens on, and fetches any other when it is first opened.

// A Listing is what can be shown of a built-in lesson or exercise without its files.
type Listing struct {
	ID           string
	Title, Intro examples.Text
	Pack         bool
	Size         int64 // of its zip in a site
}

// Address is where a site has the item's zip.
func (l Listing) Address() string { return wire.CourseFolder + l.ID + ".zip" }

func (l Listing) example() examples.Example {
	return examples.Example{ID: l.ID, Title: l.Title, Intro: l.Intro, Pack: l.Pack}
}

// read makes the item from its folder.
func (l Listing) read(folder fs.FS) (*Item, error) {
	if strings.HasPrefix(l.ID, frame.BuiltInExercise) {
		x, err := homework.ReadFolder(folder)
		if err != nil {
			return nil, err
		}
		return itemOf(l.ID, x), nil
	}
	example, err := examples.Load(folder, ".")
	example.ID = l.ID
	return &Item{Example: example, builtTogether: example.Files}, err
}

// A Course is the built-in lessons and exercises, in their order.
type Course struct {
	listings []Listing
	// folder gives an item's files, if they are inside the program.
	folder func(id string) (fs.FS, bool)
}

// WholeCourse has every item inside the program. A program that never calls it does not hold their files.
func WholeCourse() Course {
	var listings []Listing
	for _, e := range examples.All() {
		listings = append(listings, Listing{ID: e.ID, Title: e.Title, Intro: e.Intro, Pack: e.Pack})
	}
	for _, id := range exercises.IDs() {
		listings = append(listings, Listing{ID: frame.BuiltInExercise + id, Title: exercises.Title(id)})
	}
	return Course{listings, func(id string) (fs.FS, bool) {
		if name, isExercise := strings.CutPrefix(id, frame.BuiltInExercise); isExercise {
			return exercises.Folder(name)
		}
		return examples.Folder(id)
	}}
}

// ListedCourse has the items that a site's wire.CourseIndex lists.
func ListedCourse(index []byte) Course {
	course := Course{folder: examples.OpeningFolder}
	if err := json.Unmarshal(index, &course.listings); err != nil {
		panic(fmt.Errorf("%s: %w", wire.CourseIndex, err)) // no page can be drawn without it
	}
	return course
}

// SiteFiles gives the files that a site needs for ListedCourse: the index, and then a zip of each item in the index's order.
func SiteFiles() (files []wire.File, err error) {
	course := WholeCourse()
	for i, l := range course.listings {
		folder, _ := course.folder(l.ID)
		data, err := uncompressedZip(folder)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", l.ID, err)
		}
		course.listings[i].Size = int64(len(data))
		files = append(files, wire.File{Name: l.Address(), Data: data})
	}
	index, err := json.Marshal(course.listings)
	return append([]wire.File{{Name: wire.CourseIndex, Data: index}}, files...), err
}

// uncompressedZip leaves the compressing to the one-file playground, which takes all the items together and
// so needs half the room.
func uncompressedZip(folder fs.FS) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		content, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Store})
		if err == nil {
			_, err = content.Write(data)
		}
		return err
	})
	if err == nil {
		err = archive.Close()
	}
	return out.Bytes(), err
}

// findBuiltIn reads an item when it is first asked for, since reading them all would delay the page's opening.
func (c *Catalogue) findBuiltIn(l *Listing) *Item {
	if item := c.builtIn[l.ID]; item != nil {
		return item
	}
	item := &Item{Example: l.example(), Lacks: l}
	if folder, isInside := c.course.folder(l.ID); isInside {
		var err error
		item, err = l.read(folder)
		if err != nil {
			panic(err) // the folder is embedded, so this is a bug
		}
	}
	c.builtIn[l.ID] = item
	return item
}

// Deliver hands over the zip at a listing's address, if its item lacks it. One that is damaged is refused, and
// can be delivered again.
func (c *Catalogue) Deliver(address string, zipped []byte) error {
	i := slices.IndexFunc(c.course.listings, func(l Listing) bool { return l.Address() == address })
	if i < 0 || c.findBuiltIn(&c.course.listings[i]).Lacks == nil {
		return nil
	}
	l := &c.course.listings[i]
	folder, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		return err
	}
	item, err := l.read(folder)
	if err != nil {
		return err
	}
	c.builtIn[l.ID] = item
	for id, shared := range c.stored {
		if shared.Lacks == l {
			delete(c.stored, id)
		}
	}
	return nil
}
