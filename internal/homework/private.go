package homework

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/lang"
)

// A teacher's folder holds more than the exercise: the solution, the secret, rosters, handouts and
// a class's work. This file decides what stays with the teacher. The rest is the exercise, both
// for handing out and for marking, so no answer depends on a file that students lack.

// PrivateList is a file in an exercise's folder that names more private files and folders, one a line.
const PrivateList = ".glasslink-private"

const originalsFolder = "originals/" // each student's own objects and expected output

// Private names the files that a command was given and that students must not get.
type Private struct {
	Names    []string // of files and folders, from the exercise's folder
	Contents [][]byte // of files, which are then recognised under any name
}

// withListed adds what PrivateList names.
func (p Private) withListed(load func(name string) ([]byte, error)) (Private, error) {
	list, err := load(PrivateList)
	p.Names, p.Contents = slices.Clone(p.Names), slices.Clone(p.Contents)
	for line := range strings.Lines(Text(list)) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			data, _ := load(path.Clean(line)) // a file that cannot be read is still left out by its name
			p.Names, p.Contents = append(p.Names, path.Clean(line)), append(p.Contents, data)
		}
	}
	return p, err
}

// These are the reasons for leaving a file out.
var (
	whyGiven    = Say(lang.M("private", "私密文件"))
	whySecret   = Say(lang.M("the secret", "密钥"))
	whySolution = Say(lang.M("the solution", "参考答案"))
	whyOriginal = Say(lang.M("each student's originals", "各学生的原始文件"))
	whyHidden   = Say(lang.M("hidden", "隐藏文件"))
	whyKind     = Say(lang.M("may be a roster, marks or work handed in", "可能是名单、成绩或交上来的作业"))
	whyRoster   = Say(lang.M("looks like a roster", "看起来是名单"))
	whyWork     = Say(lang.M("looks like answers, work handed in or a handout", "看起来是答案、交上来的作业或已发放的练习"))
)

// A Selection is how a folder's files were divided between the exercise and the teacher.
type Selection struct {
	names     []string
	files     map[string][]byte  // those that were loaded
	reasons   map[string]*Phrase // by each name that is left out
	private   Private
	used      map[string]bool // the words of the questions' lines and lists of files
	mentioned map[string]bool // the used words, and those of the manifest's prose
	exposed   []string        // private files that the questions use
}

func newSelection(names []string, manifest map[string]any, private Private) *Selection {
	s := &Selection{names: names, files: map[string][]byte{}, reasons: map[string]*Phrase{}, private: private,
		used: map[string]bool{ManifestName: true, AssignmentName: true}, mentioned: map[string]bool{}}
	s.noteWords(manifest, false)
	maps.Copy(s.mentioned, s.used)
	return s
}

var (
	usingKeys  = strings.Fields("link run checks file files edit change data objects libraries")
	proseKeys  = strings.Fields("title intro text hint build")
	wordInLine = regexp.MustCompile(`"[^"]*"|'[^']*'|[^\s"'<>|&;()=,“”，。：、]+`)
	pathOption = regexp.MustCompile(`^(-[ILTB]|-l:|@)`)
)

// noteWords collects whatever in the manifest could be a file's name.
func (s *Selection) noteWords(value any, used bool) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if used { // the keys of "change" are files
				s.noteWords(key, true)
			}
			s.noteWords(inner, !slices.Contains(proseKeys, key) && (used || slices.Contains(usingKeys, key)))
		}
	case []map[string]any:
		for _, inner := range value {
			s.noteWords(inner, used)
		}
	case []any:
		for _, inner := range value {
			s.noteWords(inner, used)
		}
	case string:
		for _, word := range slices.Concat([]string{value}, wordInLine.FindAllString(value, -1), strings.Fields(value)) {
			word = path.Clean(pathOption.ReplaceAllString(strings.Trim(word, "\"'`"), ""))
			s.mentioned[strings.TrimRight(word, ".,:")] = true
			if used {
				s.used[word] = true
			}
		}
	}
}

// uses tells whether a question names a folder, or something in it.
func (s *Selection) uses(dir string) bool {
	for word := range s.used {
		if isIn(word, dir) {
			return true
		}
	}
	return false
}

func isIn(name, dir string) bool { return strings.HasPrefix(name+"/", dir+"/") }

// outermostUnused gives the largest folder around a file that no question uses, or "".
func (s *Selection) outermostUnused(name string) string {
	for i, c := range name {
		if c == '/' && !s.uses(name[:i]) {
			return name[:i]
		}
	}
	return ""
}

func (s *Selection) remaining() []string {
	return slices.DeleteFunc(slices.Clone(s.names), func(name string) bool { return s.reasons[name] != nil })
}

// isStudents tells whether the folder is already a student's handout. Nothing that a student adds to it is
// private to the teacher.
func (s *Selection) isStudents() bool { return slices.Contains(s.names, AssignmentName) }

func (s *Selection) leaveOutByName() {
	var work []string
	for _, name := range s.names {
		switch lower := strings.ToLower(name); {
		case strings.HasPrefix(lower, SolutionName+"/") || strings.HasPrefix(lower, SolutionName+"s/"):
			s.reasons[name] = whySolution
		case strings.HasPrefix(lower, SecretName):
			s.reasons[name] = whySecret
		case lower == AnswersName:
			s.reasons[name] = whyWork
		case isClutter(name):
			s.reasons[name] = whyHidden
		case hasSuffix(name, ".csv", ".xlsx", ".xls", ".zip", ".json") && !s.used[name]:
			s.reasons[name] = whyKind
		case slices.ContainsFunc(s.private.Names, func(given string) bool { return isIn(lower, strings.ToLower(given)) }):
			s.withhold(name)
		case strings.HasPrefix(lower, originalsFolder) && !s.used[name]:
			s.reasons[name] = whyOriginal
		}
		if why := s.reasons[name]; isWorkByName(name) && !s.used[name] && (why == nil || why == whyKind) {
			work = append(work, name)
		}
	}
	s.leaveOutWork(work)
}

// withhold leaves out a file that is known to be private. If a question uses the file, marking needs it, so
// it stays and Exposed reports an error.
func (s *Selection) withhold(name string) {
	if s.used[name] {
		s.exposed = append(s.exposed, name)
	} else {
		s.reasons[name] = whyGiven
	}
}

func (s *Selection) leaveOutByContent(x *Exercise) {
	var texts [][]byte
	for _, data := range s.private.Contents {
		texts = append(texts, data, []byte(strings.TrimSpace(Text(data))))
	}
	work := newWorkFinder(x)
	var found []string
	for _, name := range s.remaining() {
		switch data := s.files[name]; {
		case slices.ContainsFunc(texts, func(text []byte) bool { return reveals(data, text) }):
			s.withhold(name)
		case s.mentioned[name] || s.isStudents():
		case generatedSecret.Match(data):
			s.reasons[name] = whySecret
		case work.is(name, data, s.outermostUnused(name) != ""):
			found = append(found, name)
		case isRoster(name, data):
			s.reasons[name] = whyRoster
		}
	}
	s.leaveOutWork(found)
}

// generatedSecret matches a secret as `glasslink assign` makes them.
var generatedSecret = regexp.MustCompile(`^[A-Z2-7]{26}\r?\n?$`)

// reveals tells whether a file is a private text, or holds one too long to be there by chance.
func reveals(data, text []byte) bool {
	const distinctive = 12
	if len(text) >= distinctive {
		return bytes.Contains(data, text)
	}
	return len(text) > 0 && bytes.Equal(bytes.TrimSpace(data), text)
}

// leaveOutWork leaves out each piece of work with the folder around it, because the rest of that folder
// belongs to the class too.
func (s *Selection) leaveOutWork(found []string) {
	if s.isStudents() {
		return
	}
	places := map[string]bool{}
	for _, name := range found {
		places[name], places[s.outermostUnused(name)] = true, true
	}
	for _, name := range s.names {
		dir := s.outermostUnused(name)
		if (places[name] || dir != "" && places[dir]) && (s.reasons[name] == nil && !s.mentioned[name] || s.reasons[name] == whyKind) {
			s.reasons[name] = whyWork
		}
	}
}

// LeftOut is a file that stays with the teacher, or a whole folder, whose name ends in a slash.
type LeftOut struct {
	Name string
	Why  *Phrase
}

// Given tells whether it was known to be private only because a command or PrivateList said so.
func (l LeftOut) Given() bool { return l.Why == whyGiven }

// Guessed tells whether it was left out for what it looks like, which the teacher may not expect.
func (l LeftOut) Guessed() bool {
	return l.Why == whyRoster || l.Why == whyWork && !strings.EqualFold(l.Name, AnswersName)
}

// LeftOut lists what is not in the exercise.
func (s *Selection) LeftOut() (list []LeftOut) {
	folders, mixed := map[string]*Phrase{}, map[string]bool{}
	for _, name := range s.names {
		for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
			if why := s.reasons[name]; why != whyHidden {
				mixed[dir] = mixed[dir] || why == nil || folders[dir] != nil && folders[dir] != why
				folders[dir] = why
			}
		}
	}
	for _, name := range s.names {
		entry := LeftOut{name, s.reasons[name]}
		for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
			if !mixed[dir] && folders[dir] != nil {
				entry = LeftOut{dir + "/", folders[dir]}
			}
		}
		if entry.Why != nil {
			list = append(list, entry)
		}
	}
	return slices.Compact(list)
}

// Exposed is an error if the exercise cannot be handed out without something private.
func (s *Selection) Exposed() error {
	if len(s.exposed) == 0 {
		return nil
	}
	return Say(lang.M("students need %s, but it is private, or holds the secret or the roster", "学生需要 %s，但它是私密文件，或含有密钥或名单"), s.exposed[0])
}

// Doubts names each file that is left out although the questions or their programs may need it.
func (s *Selection) Doubts() (doubts []*Phrase) {
	quoted := map[string]string{}
	for _, name := range s.remaining() {
		for _, text := range stringInProgram.FindAllSubmatch(s.files[name], -1) {
			if name != ManifestName {
				quoted[path.Clean(string(text[1])+string(text[2]))] = name
			}
		}
	}
	for _, name := range s.names {
		user := quoted[name]
		for word := range s.used {
			if matches, _ := path.Match(word, name); matches || s.reasons[name] == errNotAFile && isIn(word, name) {
				user = ManifestName
			}
		}
		if why := s.reasons[name]; why != nil && user != "" && name != AnswersName {
			doubts = append(doubts, Say(lang.M("%s refers to %s, which is left out of the exercise (%s): if it is needed, rename it, or name it in a question's link or run line",
				"%s 提到了 %s，但它不在练习之内（%s）：如果需要它，请给它改名，或在题目的 link 或 run 中写出它的名字"), user, name, why))
		}
	}
	return doubts
}

// stringInProgram is a string as a source quotes it, or a name with an ending in an object.
// An object's other strings are mostly its symbols.
var stringInProgram = regexp.MustCompile(`"([^"\n]+)"|([\w./-]+\.\w+)\x00`)
