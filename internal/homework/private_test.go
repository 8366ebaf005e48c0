package homework_test

import (
	"archive/tar"
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
)

func TestWhatStaysWithTheTeacher(t *testing.T) {
	lab := homeworktest.Open(t, "link-lab").Handout()
	tarOf := func(name string) string {
		var out bytes.Buffer
		archive := tar.NewWriter(&out)
		archive.WriteHeader(&tar.Header{Name: name})
		archive.Close()
		return out.String()
	}
	const secret = "a long and lovely secret"
	for _, c := range []struct {
		added        map[string]string
		line, intro  string // of one more question
		kept, doubts string
	}{
		{added: map[string]string{"README": "1: read\nphase1: patch it", "docs/a.pdf": "%PDF", "tools.tar": tarOf("tools/hexedit.c"), "test_phase1.c": ""},
			kept: "README docs/a.pdf test_phase1.c tools.tar"},
		{added: map[string]string{"secret.txt": secret + "\r\n", "notes": "use " + secret + "!", "old-key": "ABCDEFGHIJKLMNOPQRSTUVWX27\n"}},
		{added: map[string]string{homework.PrivateList: "key\r\nmarks/\n", "key": "hush\n", "copy": "hush", "marks/1": "", "marks2": ""}, kept: "marks2"},
		{added: map[string]string{"originals/007/expected.txt": "", "people.tsv": "CS 213\nName\tStudent ID\n", "gbk.txt": "\xd1\xa7\xba\xc5,\xd0\xd5\xc3\xfb\n"}},
		{added: map[string]string{"late/ada/Answers.TXT": "", "late/bo.docx": "", "labs/bo/phase1.o": "", "labs/bo/report": "", "home/lab/exercise.toml": "", "home/lab/main.c": ""}},
		{added: map[string]string{"2024011.txt": "number = 2024011", "key.out": "phase1 = 7", "ada_48211_answers-1.txt": "", "ada": `{"version": 1, "exercise": "lab"}`,
			"phase1 (1).o": string(lab["phase1.o"]), "bo.tar": tarOf("bo/phase2.o"), "cy.7z": "", "exercise.toml~": string(lab[homework.ManifestName])}},
		{added: map[string]string{"lib/a.h": "", "lib/answers.txt": ""}, line: "gcc -Ilib a.c", kept: "lib/a.h"},
		{added: map[string]string{"data.csv": "1", "class.csv": "", "originals/a.o": "", "originals/b.o": ""}, line: "./prog originals/a.o <data.csv", intro: "See class.csv.", kept: "data.csv originals/a.o"},
		{added: map[string]string{"manual.7z": ""}, intro: "Read manual.7z.", kept: "manual.7z"},
		{added: map[string]string{"a.json": "", "b.csv": "", ".in": "", "open.c": `fopen("./b.csv", "r")`}, line: "cat *.json .in", kept: "open.c", doubts: ".in a.json b.csv"},
	} {
		files := maps.Clone(lab)
		for name, text := range c.added {
			files[name] = []byte(text)
		}
		files[homework.ManifestName] = []byte(string(lab[homework.ManifestName]) +
			"\n[[question]]\nkind = 'predict'\nlink = 'ld main.o; " + c.line + "'\ntext = '" + c.intro + "'\n")
		x, selection, err := homework.ReadWithout(files, homework.Private{})
		if err != nil {
			t.Fatal(err)
		}
		var kept, doubted []string
		doubts := selection.Doubts()
		for _, name := range slices.Sorted(maps.Keys(files)) {
			_, in := x.Handout()[name]
			_, own := lab[name]
			listed := slices.ContainsFunc(selection.LeftOut(), func(l homework.LeftOut) bool {
				return l.Name == name || strings.HasSuffix(l.Name, "/") && strings.HasPrefix(name, l.Name)
			})
			if in == listed || own && !in {
				t.Errorf("%s: in the exercise %v, listed as left out %v", name, in, listed)
			}
			if in && !own {
				kept = append(kept, name)
			}
			if slices.ContainsFunc(doubts, func(p *homework.Phrase) bool { return strings.Contains(p.Error(), " to "+name+",") }) {
				doubted = append(doubted, name)
			}
		}
		if strings.Join(kept, " ") != c.kept || strings.Join(doubted, " ") != c.doubts {
			t.Errorf("of %v\nkept %v, want %s; doubted %v, want %s", slices.Sorted(maps.Keys(c.added)), kept, c.kept, doubted, c.doubts)
		}
	}
}
