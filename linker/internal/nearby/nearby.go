// Package nearby looks at the files that lie around a link, and that its command line may have left out.
//
// It looks in the working folder, the folders of the inputs and of -L, and two levels below the working
// folder. Its limits count files and bytes, so that the same files always give the same advice.
package nearby

import (
	"bytes"
	"iter"
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/linker/outline"
)

// Entry is a regular file, a folder or a broken symbolic link.
type Entry struct {
	Name       string
	Size       int64
	IsFolder   bool
	BrokenLink string // the target of a symbolic link that leads nowhere
}

// Folders is the file system around a link.
type Folders interface {
	// List gives a folder's entries in the order of their names, following symbolic links. It gives
	// nil for a folder that cannot be read.
	List(folder string) []Entry
	ReadFile(path string) ([]byte, error)
}

const (
	maxDepth       = 2
	maxFolders     = 100
	maxFiles       = 5000
	maxSourceSize  = 1 << 20
	maxSourceBytes = 8 << 20
)

// A File is one that the survey met.
type File struct {
	Entry
	Path string
	// Depth is 0 in a folder that the link uses, and otherwise counts the levels below the working folder.
	Depth int
}

// Survey is what lies around one link. Each part is read when it is first asked for.
type Survey struct {
	folders Folders
	used    []string
	files   []File
	sources []*Source
	listed  bool
	read    bool
}

// New prepares a survey of the working folder and of some others that the link uses. With nil for folders,
// the survey is empty.
func New(folders Folders, used []string) *Survey {
	return &Survey{folders: folders, used: append([]string{"."}, used...)}
}

// List gives the entries of any folder.
func (s *Survey) List(folder string) []Entry {
	if s.folders == nil {
		return nil
	}
	return s.folders.List(folder)
}

// Read gives a file's bytes, or nil.
func (s *Survey) Read(file string) []byte {
	if s.folders == nil {
		return nil
	}
	data, _ := s.folders.ReadFile(file) // a file that cannot be read is no evidence
	return data
}

// Files lists the files around the link, the nearest first.
func (s *Survey) Files() []File {
	if s.listed {
		return s.files
	}
	s.listed = true
	var queue []File
	visit := func(folder string, depth int) {
		if len(queue) < maxFolders && !slices.ContainsFunc(queue, func(f File) bool { return f.Path == folder }) {
			queue = append(queue, File{Path: folder, Depth: depth})
		}
	}
	for _, folder := range s.used {
		visit(path.Clean(folder), 0)
	}
	for i := 0; i < len(queue); i++ {
		folder := queue[i]
		for _, entry := range s.List(folder.Path) {
			switch name := path.Join(folder.Path, entry.Name); {
			case strings.HasPrefix(entry.Name, "."):
			case entry.IsFolder && !path.IsAbs(name) && !strings.HasPrefix(name, "../") && strings.Count(name, "/") < maxDepth:
				visit(name, strings.Count(name, "/")+1)
			case !entry.IsFolder && len(s.files) < maxFiles:
				s.files = append(s.files, File{entry, name, folder.Depth})
			}
		}
	}
	return s.files
}

// A Source is a source file or a header.
type Source struct {
	File
	text    []byte
	outline *outline.File
}

// Mentions tells whether the source's text holds a word. It is much quicker than making the outline.
func (s *Source) Mentions(word string) bool { return bytes.Contains(s.text, []byte(word)) }

// Matches tells whether the source's text matches a pattern.
func (s *Source) Matches(pattern *regexp.Regexp) bool { return pattern.Match(s.text) }

// Outline gives what the source declares.
func (s *Source) Outline() *outline.File {
	if s.outline == nil {
		s.outline = outline.Read(s.Name, s.text)
	}
	return s.outline
}

// Sources lists the sources and headers around the link, the nearest first.
func (s *Survey) Sources() []*Source {
	if s.read {
		return s.sources
	}
	s.read = true
	var total int64
	for _, f := range s.Files() {
		if (outline.IsSource(f.Name) || outline.IsHeader(f.Name)) && f.Size <= min(maxSourceSize, maxSourceBytes-total) {
			total += f.Size
			s.sources = append(s.sources, &Source{File: f, text: s.Read(f.Path)})
		}
	}
	return s.sources
}

// Declarations gives the declarations of each source that mentions a word.
func (s *Survey) Declarations(word string) iter.Seq2[*Source, outline.Declaration] {
	return func(yield func(*Source, outline.Declaration) bool) {
		for _, source := range s.Sources() {
			if !source.Mentions(word) {
				continue
			}
			for _, d := range source.Outline().Declarations {
				if !yield(source, d) {
					return
				}
			}
		}
	}
}
