package homework

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"glasslink/internal/lang"
	"glasslink/internal/userfile"
)

// Limits on what is read of a submission.
const (
	MaxFile     = 4 << 20  // bytes of one file
	maxPacked   = 32 << 20 // bytes of a zip, tar or submission file
	maxAnswers  = 256 << 10
	maxAnswer   = 2000
	maxIdentity = 200 // bytes of a name or number
	maxNotes    = 10
)

// A Submission is one student's work. It holds no marks.
type Submission struct {
	Source string // the file or folder that it came from
	Student
	Answers map[string]string // by blank
	Files   map[string][]byte
	Notes   []*Phrase

	refused map[string]*Phrase // why a file could not be taken
}

func newSubmission(source string) *Submission {
	return &Submission{Source: source, Answers: map[string]string{}, Files: map[string][]byte{}, refused: map[string]*Phrase{}}
}

func (s *Submission) answer(id string) string { return strings.TrimSpace(s.Answers[id]) }

func (s *Submission) note(p *Phrase) {
	if len(s.Notes) < maxNotes {
		s.Notes = append(s.Notes, p)
	}
}

// strays lists the answers that belong to no blank: a misspelt name must not pass in silence.
func (s *Submission) strays(sheets []*Sheet) []string {
	left := maps.Clone(s.Answers)
	for _, sheet := range sheets {
		for _, item := range sheet.Items {
			for _, blank := range item.Blanks {
				delete(left, blank.ID)
			}
		}
	}
	return slices.Sorted(maps.Keys(left))
}

// reservedKeys are the lines of answers.txt that are not answers.
var reservedKeys = []string{"name", "number", "version"}

var keyWords = map[string]string{"姓名": "name", "学号": "number"}

// oneLine leaves one space between words. A NUL, which some exports pad with, counts as a space.
func oneLine(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, "\x00", " ")), " ")
}

// Set stores an answer, or the student's name or number.
func (s *Submission) Set(key, text string) {
	text = oneLine(text)
	switch key = squeeze(key); {
	case key == "name" || keyWords[key] == "name":
		s.Name = shorten(strings.Trim(text, `"“”`), maxIdentity)
	case key == "number" || keyWords[key] == "number":
		s.Number = shorten(strings.Trim(Narrow(text), `"'`), maxIdentity)
	case text == "":
		delete(s.Answers, key)
	default:
		s.Answers[key] = shorten(text, maxAnswer)
	}
}

var answerLine = regexp.MustCompile(`^([^=＝:：]+)[=＝:：](.*)$`)

// readAnswers reads answers.txt: lines of "blank = answer", and comments that begin with #.
func (s *Submission) readAnswers(data []byte) {
	if len(data) > maxAnswers {
		s.note(Say(msgTooLarge, AnswersName, maxAnswers>>10))
		return
	}
	first := map[string]string{}
	for i, line := range regexp.MustCompile(`\r\n|\r|\n`).Split(Text(data), -1) {
		fault := func(m lang.Message, args ...any) { s.note(AtLine(AnswersName, i+1, Say(m, args...))) }
		if narrow := Narrow(line); narrow == "" || narrow[0] == '#' {
			continue
		}
		parts := answerLine.FindStringSubmatch(line)
		if parts == nil {
			fault(lang.M("this line is not of the form “blank = answer”", "这一行不是“空的名字 = 答案”的形式"))
			continue
		}
		key, text := squeeze(parts[1]), strings.TrimSpace(parts[2])
		switch {
		case text == "":
		case strings.ContainsRune(line, utf8.RuneError):
			fault(lang.M("this line is not UTF-8: save the file as UTF-8", "这一行不是 UTF-8 编码：请把文件另存为 UTF-8"))
		case key == "version" && squeeze(text) != fmt.Sprint(formatVersion):
			fault(msgVersion, text, formatVersion)
		case key == "version":
		case first[key] != "" && first[key] != text:
			fault(lang.M("%s was already answered; the first answer counts", "%s 已经回答过了；以第一个答案为准"), key)
		default:
			first[key] = text
			s.Set(key, text)
		}
	}
}

var msgTooLarge = lang.M("%s is larger than %d KiB, and was not read", "%s 大于 %d KiB，未被读取")

// WorkIn gives the work among a student's files.
func WorkIn(x *Exercise, files []userfile.File) *Submission {
	s, wanted := newSubmission(x.ID), x.HandIn()
	for _, f := range files {
		if f.Name == AnswersName {
			s.readAnswers(f.Data)
		} else if slices.Contains(wanted, f.Name) {
			s.addFile(f.Name, f.Data)
		}
	}
	if x.Student != nil {
		s.Student = *x.Student
	}
	return s
}

func (s *Submission) addFile(name string, data []byte) {
	if len(data) > MaxFile {
		s.refused[name] = Say(msgTooLarge, name, MaxFile>>10)
	} else {
		s.Files[name] = data
	}
}

// SubmissionSuffix ends the name of a submission file.
const SubmissionSuffix = ".submission.json"

// submissionFile is the one file that the page exports.
type submissionFile struct {
	Version  int    `json:"version"`
	Exercise string `json:"exercise"`
	Student
	Answers map[string]string `json:"answers"`
	Files   map[string][]byte `json:"files"`
}

// Export writes a submission file, and suggests its name.
func (s *Submission) Export(x *Exercise) userfile.File {
	data, _ := json.MarshalIndent(submissionFile{formatVersion, x.ID, s.Student, s.Answers, s.Files}, "", "  ") // strings cannot fail
	name := x.ID + SubmissionSuffix
	if isPlainName(s.Number) {
		name = s.Number + "-" + name
	}
	return userfile.File{Name: name, Data: append(data, '\n')}
}

var plainName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// isPlainName tells a word that is safe as a file's name on any system.
func isPlainName(word string) bool { return plainName.MatchString(word) }

// Import reads a file, if it is a submission file for the exercise.
func Import(x *Exercise, f userfile.File) (s *Submission, ok bool) {
	s = newSubmission(f.Name)
	return s, isExported(f.Name) && s.readExported(x, f.Data) == nil
}

// readExported takes in a submission file.
func (s *Submission) readExported(x *Exercise, data []byte) error {
	var file submissionFile
	if err := json.Unmarshal([]byte(Text(data)), &file); err != nil {
		return Say(lang.M("this is not a submission file (%s)", "这不是提交文件（%s）"), err)
	}
	if file.Version != formatVersion {
		return Say(msgVersion, file.Version, formatVersion)
	}
	s.Set("name", file.Name)
	s.Set("number", file.Number)
	if file.Exercise != x.ID {
		return Say(lang.M("this is work on the exercise “%s”, not on “%s”", "这是练习“%s”的作业，而不是“%s”的"), shorten(file.Exercise, maxIdentity), x.ID)
	}
	for _, key := range slices.Sorted(maps.Keys(file.Answers)) {
		s.Set(key, file.Answers[key])
	}
	for _, name := range x.HandIn() {
		if data, ok := file.Files[name]; ok {
			s.addFile(name, data)
		}
	}
	return nil
}
