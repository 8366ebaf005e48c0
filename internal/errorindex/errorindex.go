// Package errorindex has an entry for each code that can head a diagnostic: what it means, and a small example.
//
// The manual's tables say which codes there are, and what each means in English. The files under codes/ add the
// Chinese, the example, and for the common mistakes some more words for a student. Notes have codes too, and no entries.
package errorindex

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"glasslink/examples"
)

//go:embed codes
var embedded embed.FS

// A Group is the entries of one topic.
type Group struct {
	Title   examples.Text
	Entries []Entry
}

// An Entry explains one code. Its texts are plain, but for `code` between backticks.
type Entry struct {
	Code    string
	Meaning examples.Text
	More    examples.Text // why it happens, or empty
	// Command gives the diagnostic when it is run among Files. It is empty if there is no small example.
	Command string
	Files   map[string]string
	About   examples.Text // a remark on the example, or why there is none
}

// Load reads the index. manual is the folder docs. It fails unless each code of the manual has exactly one entry.
func Load(manual fs.FS) (groups []Group, err error) {
	meanings, err := readMeanings(manual)
	if err != nil {
		return nil, err
	}
	var shared map[string]string
	if _, err := toml.DecodeFS(embedded, "codes/files.toml", &shared); err != nil {
		return nil, err
	}
	names, _ := fs.Glob(embedded, "codes/[0-9]*.toml") // the pattern is sound
	for _, name := range names {
		group, err := readGroup(name, meanings, shared)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		groups = append(groups, group)
	}
	if len(meanings) > 0 {
		return nil, fmt.Errorf("internal/errorindex/codes has no entry for %v", slices.Sorted(maps.Keys(meanings)))
	}
	return groups, nil
}

// readGroup reads one file, and takes the codes that it has out of meanings.
func readGroup(name string, meanings, shared map[string]string) (Group, error) {
	var file struct {
		Title examples.Text
		Run   string // the command of the entries that have files and no command
		Code  map[string]struct {
			Zh, Run     string
			More, About examples.Text
			Files       map[string]string
		}
	}
	parsed, err := toml.DecodeFS(embedded, name, &file)
	if err != nil {
		return Group{}, err
	}
	if unknown := parsed.Undecoded(); len(unknown) > 0 {
		return Group{}, fmt.Errorf("unknown keys %v", unknown)
	}
	group := Group{Title: file.Title}
	for _, key := range parsed.Keys() { // in the order of the file
		if len(key) != 2 || key[0] != "code" {
			continue
		}
		code, written := key[1], file.Code[key[1]]
		if meanings[code] == "" {
			return Group{}, fmt.Errorf("%s is not in the manual, or has two entries", code)
		}
		e := Entry{Code: code, Meaning: examples.Text{English: meanings[code], Chinese: written.Zh}, More: written.More, About: written.About, Command: written.Run}
		if written.Files != nil {
			e.Command = cmp.Or(written.Run, file.Run)
		}
		e.Files = filesOf(e.Command, written.Files, shared)
		group.Entries = append(group.Entries, e)
		delete(meanings, code)
	}
	return group, nil
}

// filesOf adds to an example's own files the shared ones that its command names.
func filesOf(command string, own, shared map[string]string) map[string]string {
	files := map[string]string{}
	for word := range strings.FieldsSeq(command) {
		if text, ok := shared[word]; ok {
			files[word] = text
		}
	}
	maps.Copy(files, own)
	for name, text := range files {
		files[name] = strings.TrimSuffix(text, "\n") + "\n"
	}
	return files
}

var (
	// headlineTable matches the head of a table of diagnostics. A table of notes has other columns.
	headlineTable = regexp.MustCompile(`^\| Code \| (Severity|Meaning|A warning on every link)\b`)
	markdownLink  = regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`)
)

// readMeanings gives what the manual says of each code.
func readMeanings(manual fs.FS) (map[string]string, error) {
	meanings := map[string]string{}
	for _, page := range []string{"diagnostics.md", "flags.md", "hazards.md", "loading.md", "script-diagnostics.md"} {
		text, err := fs.ReadFile(manual, page)
		if err != nil {
			return nil, err
		}
		head := ""
		for line := range strings.Lines(string(text)) {
			switch {
			case headlineTable.MatchString(line):
				head = line
			case !strings.HasPrefix(line, "|"):
				head = ""
			case head != "" && strings.HasPrefix(line, "| `"):
				cells := strings.Split(line, "|")[1:]
				for i, cell := range cells {
					cells[i] = strings.TrimSpace(cell)
				}
				meaning := cmp.Or(cells[1:]...)
				if strings.Contains(head, "Severity") {
					meaning = cells[2]
				}
				if cells[1] != "note" {
					meanings[strings.Trim(cells[0], "`")] = markdownLink.ReplaceAllString(meaning, "$1")
				}
			}
		}
	}
	return meanings, nil
}
