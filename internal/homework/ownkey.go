package homework

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"glasslink/examples"
	"glasslink/internal/lang"
)

// An ownKey is an answer key that the teacher wrote. Students get the manifest, so their copy is rewritten
// without the key. If they may check their answers, their copy holds digests of the right ones. Digests
// cannot be read, though guesses can be tried against them, as they can against Check. Otherwise their copy
// holds nothing of the key.
type ownKey struct {
	written  []string // in the teacher's copy only
	salt     string
	digests  []string
	withheld bool
	hint     examples.Text
}

// readOwnKey reads the keys that choice and short questions share. normal turns the written answers into
// the spellings from which digests are made.
func readOwnKey(t *table, x *Exercise, normal func(written []string) []string) ownKey {
	k := ownKey{written: t.words("key"), hint: t.text("hint")}
	if k.written != nil || !t.has("sealed") && !t.has("withheld") {
		// The salt gives the same answer a different digest in each question.
		k.salt = digest(x.ID, t.path)[:8]
		for _, answer := range normal(k.written) {
			k.digests = append(k.digests, digest(k.salt, answer))
		}
		slices.Sort(k.digests)
		k.digests = slices.Compact(k.digests)
		return k
	}
	k.salt, k.digests, k.withheld = t.word("salt", ""), t.words("sealed"), value(t, "withheld", false, "true")
	return k
}

func digest(salt, answer string) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(salt+"\x00"+answer)))
}

// isGiven tells whether the teacher wrote a key, here or in the exercise that this is a handout of.
func (k ownKey) isGiven() bool { return k.digests != nil || k.withheld }

// accepts tells whether any of an answer's spellings is in the key.
func (k ownKey) accepts(spellings ...string) bool {
	return slices.ContainsFunc(spellings, func(answer string) bool { return slices.Contains(k.digests, digest(k.salt, answer)) })
}

var (
	errWithheld = Say(lang.M("this is the students' copy of the exercise, which has no key: mark with the teacher's own folder",
		"这是发给学生的练习副本，其中没有答案：请用教师自己的文件夹评分"))
	msgKeyElsewhere = lang.M("The key is only in the teacher's own folder.", "答案只在教师自己的文件夹中。")
)

// ask adds the question's one item. If the answer key is withheld, marking fails, so that the student gets
// no mark and not a zero.
func (k ownKey) ask(g *Grader, s *Sheet, blank Blank, judge func(*Grader, string) Verdict) {
	if blank.Key == "" && k.isGiven() {
		s.reason = msgKeyElsewhere.In(g.Lang)
	}
	s.ask(Say(lang.M("Answer", "答案")), blank, func(g *Grader, answer string) Verdict {
		if k.withheld {
			g.failure = s.source.at("withheld", errWithheld)
			return unanswered
		}
		v := judge(g, answer)
		if v.Status == Wrong && v.Slip != "form" && k.hint.English != "" {
			v.Hint = verbatim(k.hint)
		}
		return v
	})
}

// conceal takes the answer key out of a question's table. commands names the TOML keys that confirm or
// compute the answer, which go too.
func (k ownKey) conceal(x *Exercise, values map[string]any, commands ...string) {
	if !x.Hints {
		delete(values, "hint")
	}
	switch {
	case !x.Verdicts:
		commands, values["withheld"] = append(commands, "salt", "sealed"), true
	case k.written != nil:
		values["salt"], values["sealed"] = k.salt, k.digests
	default:
		return
	}
	for _, key := range append(commands, "key") {
		delete(values, key)
	}
}

// concealKeys writes the students' manifest, if any question has a key of the teacher's. Writing it
// anew drops the comments too, which may well explain the key.
func (x *Exercise) concealKeys() error {
	t, err := readTOML(ManifestName, x.files[ManifestName])
	if err != nil {
		return err
	}
	hasKeys := false
	for i, question := range t.tables("question") {
		if f, ok := x.Questions[i].form.(interface {
			conceal(*Exercise, map[string]any)
		}); ok {
			f.conceal(x, question.values)
			hasKeys = true
		}
	}
	if !hasKeys {
		return nil
	}
	if !x.Hints {
		for _, question := range t.tables("question") {
			delete(question.values, "slip")
		}
	}
	maps.DeleteFunc(x.files, func(name string, data []byte) bool { return name != ManifestName && isManifestCopy(name, data) })
	var manifest bytes.Buffer
	encoder := toml.NewEncoder(&manifest)
	encoder.Indent = ""
	err = encoder.Encode(t.values)
	x.concealed = manifest.Bytes()
	return err
}

var questionHeading = regexp.MustCompile(`(?m)^\s*\[\[\s*question\s*\]\]`)

// isManifestCopy tells whether a file is a copy of the manifest with answer keys in it, such as an editor's
// backup or last year's. A source that only quotes a question does not count, because it is not TOML.
func isManifestCopy(name string, data []byte) bool {
	if len(data) > MaxFile || !questionHeading.MatchString(Text(data)) {
		return false
	}
	_, err := readTOML(name, data)
	return err == nil || strings.Contains(path.Base(name), ManifestName)
}

// showFiles names the files that a question is about, so that the page shows their sources.
func (s *Sheet) showFiles(names []string) {
	s.Object = strings.Join(names, " ")
	if names != nil {
		s.give(Say(lang.M("Files", "文件")), "%s", s.Object)
	}
}
