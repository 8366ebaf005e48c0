package linker_test

import (
	"fmt"
	"io/fs"
	"maps"
	"strings"

	"glasslink/examples"
	"glasslink/linker"
	"glasslink/linker/record"
)

// folder is the simplest Files: a map from path to bytes.
type folder map[string][]byte

func (f folder) ReadFile(path string) ([]byte, error) {
	if data, ok := f[path]; ok {
		return data, nil
	}
	return nil, fs.ErrNotExist
}

func staticLibraryExample() folder {
	example, _ := examples.Find("static-library")
	files := folder(maps.Clone(example.Files))
	maps.Copy(files, examples.Runtime(64))
	return files
}

func ExampleLink() {
	result := linker.Link(linker.Request{
		Args:   strings.Fields("-o prog crt0.o main.o libvector.a libmini.a"),
		Files:  staticLibraryExample(),
		Record: true,
	})
	r := result.Record
	for _, step := range r.Steps {
		if step.Action == record.PullMember && r.Files[step.File].Path == "libvector.a" {
			fmt.Println(r.Files[step.By].Name, "pulled", r.Files[step.File].Name)
		}
	}
	fmt.Printf("the program starts at %#x\n", r.Entry)
	// Output:
	// main.o pulled libvector.a(add.o)
	// the program starts at 0x401000
}
