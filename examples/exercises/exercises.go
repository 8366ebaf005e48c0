// Package exercises holds the exercises that come with glasslink, without their solutions.
//
// `go run ./tools/examples` remakes their objects; docs/exercises.md describes the format.
package exercises

import (
	"embed"
	"io/fs"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"glasslink/examples"
)

// Starter is the ID of the exercise that `glasslink new exercise` copies.
const Starter = "starter"

//go:embed */exercise.toml */*.c */*.s */*.ld */*.o */*.a */*.txt
var embedded embed.FS

// topics are the prefixes of the exercises' IDs, in the order of the course.
var topics = []string{Starter, "symbols", "resolution", "link-line", "layout", "relocation", "predict", "choice", "short", "fill", "repair", "link-lab"}

// IDs lists the exercises in the order of the course.
func IDs() (ids []string) {
	folders, _ := embedded.ReadDir(".") // an embedded folder can always be read
	for _, folder := range folders {
		ids = append(ids, folder.Name())
	}
	topic := func(id string) int {
		return slices.IndexFunc(topics, func(topic string) bool { return strings.HasPrefix(id, topic) })
	}
	slices.SortStableFunc(ids, func(a, b string) int { return topic(a) - topic(b) })
	return ids
}

// Title gives an exercise's title without parsing its questions.
func Title(id string) examples.Text {
	manifest, _ := embedded.ReadFile(id + "/exercise.toml")
	head, _, _ := strings.Cut(string(manifest), "\n[[")
	var read struct{ Title examples.Text }
	toml.Decode(head, &read) // a test checks each title against a full parse
	return read.Title
}

// Folder gives an exercise's files, if there is one with this ID.
func Folder(id string) (fs.FS, bool) {
	folder, err := fs.Sub(embedded, id)
	return folder, err == nil && slices.Contains(IDs(), id)
}
