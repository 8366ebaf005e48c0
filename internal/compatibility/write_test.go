package compatibility

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"

	"glasslink/internal/engine/wire"
	"glasslink/internal/toolchain"
	"glasslink/internal/toolchain/host"
)

// This file runs only under -write. It is what the teacher and the student do.

const (
	note       = "/* my note */\n"
	ownLink    = "ld -s -z noseparate-code -e main -o build/app main.o 库/libtwice.a"
	failedLink = "ld -o prog crt0.o libsquare.a main.o libmini.a"
	sharedLink = "ld -o inner ../crt0.o main.o libvector.a ../libmini.a"
	// inlineAddress is one that a teacher types into course notes.
	inlineAddress = "file.a.txt=theirs&command=cat+a.txt"
	seed          = "2026"
)

var ownFiles = map[string]string{
	"src/deep/sum.c":         "int sum;\n",
	"笔记/第 7 周.txt":           "链接\r\n",
	`it's 100%+a&b#"c"?.txt`: "odd",
	"a%2Fb":                  "not a folder",
	"file/gone":              "named like a key",
	".hidden":                "dot",
	"empty":                  "",
	"gbk.c":                  "/* \xc1\xb4\xbd\xd3 */\x00\xff",
}

func (r release) writeAll() {
	r.writeHomework()
	r.writeShares()
	r.writeStore()
	r.writePack()
	for name, line := range explained {
		r.write(name, r.explain(line))
	}
	r.writeAPI()
}

func (r release) writeHomework() {
	r.glasslink(0, "assign exercise roster.csv -o .")
	r.write("key.txt", r.glasslink(0, "check --key --number 007 exercise"))
	p := r.open(nil, "")
	p.doHomework()
	r.write("007.submission.json", p.save("Export to hand in"))
	for format, name := range reports {
		r.write(name, r.report(format))
	}
	for _, topic := range topics {
		key, digests := r.practise(topic)
		r.write("practice/"+topic+".txt", key)
		r.write("practice/"+topic+".sha256", digests)
	}
}

// doHomework gets all right but two blanks: it forgets an addend, and leaves one out.
func (p *page) doHomework() {
	p.send("add", p.files("007.zip")...)
	answers := answersIn(p.read("key.txt"))
	answers["4.value"] = "0x1b"
	delete(answers, "5.2")
	p.answer(answers)
	p.do("edit?file=link.txt", "main.o libfixed.a\n")
	p.send("add", wire.File{Name: "lab.o", Data: bytes.Replace(p.save("Download lab.o"), []byte("over"), []byte("007\x00"), 1)})
}

func (p *page) answer(answers map[string]string) {
	for _, blank := range slices.Sorted(maps.Keys(answers)) {
		if !slices.Contains([]string{"version", "name", "number"}, blank) {
			p.do("answer?blank="+blank, answers[blank])
		}
	}
}

func (r release) writeShares() {
	p := r.open(nil, "lesson=static-library&step=2")
	p.run("mkdir 'my lab'; mv main.o libvector.a 'my lab'; rm prog; cd 'my lab'")
	p.run(sharedLink)
	p.run("./inner")
	p.send("open?view=resolve")
	p.send("set?step=4")
	p.send("share-visit")
	_, fragment, _ := strings.Cut(p.visited, "#")
	r.write("link.txt", []byte(fragment+"\n"))

	p = r.open(nil, "lesson=relocation-i386")
	p.send("add", wire.File{Name: "笔记/week 7.txt", Data: []byte(note)})
	p.send("select?view=relocate&kind=relocation&file=rotate.o&section=3&index=0")
	p.send("share-file")
	r.write("week7.glasslink", p.saved)
}

func (r release) link() string { return strings.TrimSpace(string(r.read("link.txt"))) }

func (r release) writeStore() {
	p := r.open(nil, "")

	p.do("example", "")
	for name, text := range ownFiles {
		p.send("add", wire.File{Name: name, Data: []byte(text)})
	}
	p.send("add", wire.File{Name: "main.o", Data: r.read("lesson/main.o")}, wire.File{Name: "库/libtwice.a", Data: r.read("lesson/libtwice.a")})
	p.run("mkdir build")
	p.run(ownLink)
	r.write("app", p.save("Download the result"))

	p.do("example", "clobber")
	p.do("edit?file=years.c", note)
	p.press("Remove minus.c")

	p.do("example", "library-order")
	p.run(failedLink)

	p.do("lesson?step=2", "merging")

	p.send("add", r.files("lesson")...)
	p.press("Next")
	p.do("edit?file=twice.c", note)
	p.run("ld -s -z noseparate-code -o mine crt0.o main.o libtwice.a libmini.a")
	p.run("./mine one two")

	p.doHomework()

	p.do("example", "practice-relocation")
	p.do("practise", seed)
	p.answer(answersIn(r.read("practice/relocation.txt")))

	p.do("visit", r.link())
	p.do("edit?file=add.c", note)
	p.do("visit", inlineAddress)
	p.do("edit?file=a.txt", note)

	p.do("example", "")
	p.send("open?view=layout")
	p.do("lecture", "views")
	p.do("theme", "dark")
	p.do("language", "zh-Hans")
	r.write("store.txt", r.formatStore(p.store))
}

// writePack makes a pack of the lesson's files. A real one holds gcc, which is not ours to commit.
func (r release) writePack() {
	p := r.open(nil, "")
	p.send("add", r.files("lesson")...)
	p.run("ld -s -z noseparate-code -o answer crt0.o main.o libtwice.a libmini.a")
	program, library := p.save("Download answer"), r.read("lesson/libtwice.a")
	m := toolchain.Manifest{
		Version: toolchain.Version, ID: toolchain.Hash(program), Compiler: "none",
		LinkLines: map[string][]string{"-static": {"-e", "main", "-o", toolchain.OutputMark, toolchain.DirsMark, toolchain.InputsMark, "/usr/lib/libtwice.a"}},
		Entries: map[string]toolchain.Entry{
			"/usr": {Dir: true}, "/usr/bin": {Dir: true}, "/usr/lib": {Dir: true},
			"/usr/bin/answer":     {Link: "../lib/answer-1"},
			"/usr/lib/libtwice.a": {Size: int64(len(library))},
			"/usr/lib/answer-1":   {Executable: true, Offset: int64(len(library)), Size: int64(len(program))},
		},
	}
	r.must(os.RemoveAll(r.path("pack")))
	r.must(os.Mkdir(r.path("pack"), 0o777))
	r.must(host.AddFile(r.path("pack"), &m, "/bundle", slices.Concat(library, program)))
	r.must(host.AddFile(r.path("pack"), &m, "/usr/lib/note.txt", []byte(note)))
}

func (r release) writeAPI() {
	contents := func(folder string, names ...string) map[string][]byte {
		files := map[string][]byte{}
		for _, name := range names {
			files[name] = r.read(folder + name)
		}
		return files
	}
	type object = map[string]any
	inputs := contents("lesson/", "main.o", "libtwice.a")
	exercise := contents("exercise/", "exercise.toml", "main.o", "word.o", "lab.o", "erased.o", "libfixed.a", "link.txt")
	for name, request := range map[string]object{
		"link":          {"args": strings.Fields("-s -z noseparate-code -e main -Map=map -o app main.o libtwice.a"), "files": inputs},
		"link-failed":   {"args": strings.Fields("-e main libtwice.a main.o"), "files": inputs, "lang": "zh"},
		"link-refused":  {"arguments": []string{}},
		"check":         {"exercise": exercise, "secret": string(r.read("exercise/secret.txt")), "submission": contents("", "007.submission.json")},
		"check-builtin": {"builtIn": "starter", "number": "008", "lang": "en", "submission": object{"answers.txt": []byte("4 = 42 11")}},
	} {
		body, err := json.MarshalIndent(request, "", " ")
		r.must(err)
		r.write("api/"+name+".request.json", body)
		r.write("api/"+name+".reply.json", r.post(name))
	}
}
