package homework

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"glasslink/internal/display"
	"glasslink/internal/userfile"
)

// This file recognises work that a student brings back to the page, to go on with it.

// A Label is what a submission file says of itself.
type Label struct {
	Exercise string `json:"exercise"`
	Student
}

// Identify recognises a submission file by its content or, if that is damaged, by its name.
func Identify(f userfile.File) (label Label, ok bool) {
	var file struct {
		Label
		Answers json.RawMessage `json:"answers"`
	}
	const opening = 64 // bytes, enough for a byte order mark and some space
	if strings.HasPrefix(strings.TrimSpace(Text(f.Data[:min(len(f.Data), opening)])), "{") &&
		json.Unmarshal([]byte(Text(f.Data)), &file) == nil && identifier.MatchString(file.Exercise) && file.Answers != nil {
		file.Number = Narrow(file.Number)
		return file.Label, true
	}
	return Label{}, strings.HasSuffix(strings.ToLower(f.Name), SubmissionSuffix)
}

// IsAnswers tells whether a text reads as a filled-in answers.txt.
func IsAnswers(data []byte) bool {
	work := answersIn(data)
	return len(work.Notes) == 0 && (work.Number != "" || len(work.Answers) > 0)
}

// answersIn reads an answers.txt. It keeps the student's number that is written in the file, whoever the
// handout was made for.
func answersIn(data []byte) *Submission {
	return WorkIn(&Exercise{}, []userfile.File{{Name: AnswersName, Data: data}})
}

// FolderWork is the work in one folder.
type FolderWork struct {
	*Submission
	Folder string   // empty, or ends in a slash
	Names  []string // of the files that it was read from
}

// WorkInFolders gives the work in each folder that has answers.txt or a changed file to hand in,
// outermost first. Its Answers are nil if it has no answers.txt.
func WorkInFolders(x *Exercise, files []userfile.File) (found []FolderWork) {
	wanted := append(x.HandIn(), AnswersName)
	slices.SortFunc(wanted, func(a, b string) int { return len(b) - len(a) }) // lib/a.c before a.c
	given, folders := x.For(Student{}).files, map[string][]userfile.File{}
	for _, f := range files {
		_, isGiven := given[f.Name]
		i := slices.IndexFunc(wanted, func(name string) bool { return f.Name == name || !isGiven && strings.HasSuffix(f.Name, "/"+name) })
		if i < 0 || bytes.Equal(f.Data, given[wanted[i]]) {
			continue
		}
		folder := strings.TrimSuffix(f.Name, wanted[i])
		if !strings.HasSuffix("/"+folder, "/"+originalFolder) {
			folders[folder] = append(folders[folder], userfile.File{Name: wanted[i], Data: f.Data})
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		work := FolderWork{Submission: WorkIn(x, folders[folder]), Folder: folder}
		work.Student, work.Answers = Student{}, nil
		for _, f := range folders[folder] {
			work.Names = append(work.Names, folder+f.Name)
			if f.Name == AnswersName {
				answers := answersIn(f.Data)
				work.Student, work.Answers = answers.Student, answers.Answers
			}
		}
		work.Source = folder
		if folder == "" {
			work.Source = display.Some(work.Names)
		}
		found = append(found, work)
	}
	slices.SortStableFunc(found, func(a, b FolderWork) int { return strings.Count(a.Folder, "/") - strings.Count(b.Folder, "/") })
	return found
}
