package engine

import (
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"

	"glasslink/examples"
	"glasslink/examples/exercises"
	"glasslink/internal/engine/folder"
	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/homework/practice"
	"glasslink/internal/scene"
	"glasslink/internal/selection"
	"glasslink/internal/share"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
	"glasslink/internal/workspace"
)

func shareSample(t testing.TB, name string) []byte {
	data, err := os.ReadFile("../share/testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Links and files like these are in course notes, so they must open for ever.
func TestVersionOneOpens(t *testing.T) {
	byLink, byFile := arriveAt(t, "share="+string(shareSample(t, "version1.link"))), begin(t, nil)
	byFile.finish(byFile.send(view.Do("add"), wire.File{Name: "Week 7 (1).GLASSLINK.gz", Data: shareSample(t, "version1.glasslink")}))
	for _, v := range []*visit{byLink, byFile} {
		v.want("result", "z = [4 6]")
		v.want("files", "Download 笔记/week 7.txt")
		v.want("tabs", `id="tab-relocate" aria-current`)
		if got, want := v.engine.desk.Selection, (view.Selection{Kind: selection.Relocation, File: "main.o", Section: 1, Index: 3}); got != want {
			t.Errorf("the selection is %+v", got)
		}
	}
}

func TestEveryExampleFitsALinkAndComesBackAsItWas(t *testing.T) {
	sender, receiver := begin(t, nil), begin(t, nil)
	for _, example := range examples.All() {
		if example.Pack {
			continue
		}
		sender.finish(sender.send(view.Do("example", "value", example.ID)))
		sender.send(view.Open("resolve"))
		sender.send(view.Set(view.NewKey[int]("step").To(1)))
		receiver.goTo(sender.shareLink())
		for _, panel := range []string{"result", "view"} {
			if sender.panels[panel] != receiver.panels[panel] {
				t.Errorf("%s: the sender's %s is\n%s\nand the receiver's\n%s", example.ID, panel, sender.panels[panel], receiver.panels[panel])
			}
		}
	}
}

func TestALinkKeepsItsPlaceInALesson(t *testing.T) {
	sender := arriveAt(t, "embed&lesson=library-order&step=2")
	passedOn := arriveAt(t, arriveAt(t, sender.shareLink()).shareLink())
	passedOn.want("lesson", sender.engine.desk.Steps()[1].Title)
	passedOn.wantNo("result", "link")
}

func TestALinkMadeInAFolderIsShared(t *testing.T) {
	v := begin(t, nil)
	v.run("mkdir \"it's\"; mv *.o *.a \"it's\"; cd \"it's\"")
	v.run("ld -o inner crt0.o main.o libvector.a libmini.a")
	v.run("cd")
	v.run("\"it's\"/inner")
	receiver := arriveAt(t, begin(t, v.kept).shareLink())
	receiver.want("result", "z = [4 6]")
	arriveAt(t, v.shareLink()).want("result", "Linked it's/inner")
}

func TestNoAddressTouchesTheStudentsOwnFiles(t *testing.T) {
	v := begin(t, nil)
	v.run("echo mine > main.c")
	v.send(view.Do("example", "value", ""))
	v.run("echo own > main.c")
	for _, fragment := range []string{
		"lesson=static-library&command=rm+main.c", "file.main.c=theirs", "command=rm *.c;ls", "file.../x=1&command=rm+main.c",
		"lesson=absent&command=rm+main.c", "share=AAAA&command=rm+main.c", "command=rm+main.c&x=%zz", "file.a%00=1&command=rm+main.c",
	} {
		v.goTo(fragment)
		for desk, want := range map[string]string{"static-library": "mine\n", "": "own\n"} {
			v.send(view.Do("example", "value", desk))
			if got, _ := v.engine.workspace.ReadFile("main.c"); string(got) != want {
				t.Fatalf("after #%s, main.c holds %q", fragment, got)
			}
		}
		v.send(view.Do("example", "value", ""))
	}
}

func TestALinkOpenedAgainKeepsWhatWasDoneToIt(t *testing.T) {
	const fragment = "file.a.txt=theirs&command=cat+a.txt"
	v := arriveAt(t, fragment)
	v.want("files", "Take this off the list")
	v.send(view.Do("edit", "file", "a.txt", "value", "answer"))
	v.send(view.Do("share-forget"))
	v = begin(t, v.kept)
	v.goTo(fragment)
	v.want("result", "as you left it")
	v.wantFile("a.txt", "answer")

	v.perform("reset-now")
	v.want("result", "theirs")
	v.press("Take this off the list")
	v.want("result", "Your earlier versions of a.txt")
	v.press("Take it off")
	for key := range v.kept {
		if strings.Contains(key, "shared-") && !folder.IsHistory(key) {
			t.Errorf("%s is still kept", key)
		}
	}
}

func TestABadAddressIsNamed(t *testing.T) {
	for fragment, said := range map[string]string{
		"lesson=<b>": "no lesson called “&lt;b&gt;”", "share=H4sI": "damaged or cut short", "file./etc/x=1": "not a file",
		"command=100%": "damaged", "lang=zh&share=": "无法打开",
	} {
		v := arriveAt(t, fragment)
		v.want("result", said)
		v.want("files", "libvector.a")
	}
}

func TestAnAddressNamesAFileOfTheSite(t *testing.T) {
	b := newBrowser(t, nil)
	b.site = map[string][]byte{"week7.glasslink": shareSample(t, "version1.glasslink"), "lab.zip": zipOf(t, 5, "lab/a.c")}
	v := b.open("open=week7.glasslink&view=layout")
	v.want("files", "week 7.txt")
	v.want("view", "view-layout")

	v.goTo("open=lab.zip&command=cat+lab/a.c")
	v.want("result", "hello")
	v.wantNo("files", "week 7.txt")

	v.goTo("open=absent.zip")
	v.want("result", "absent.zip could not be fetched (HTTP 404)")
}

func TestAReadOnlyEmbeddingRefusesChanges(t *testing.T) {
	v := arriveAt(t, "embed&readonly&lesson=static-library")
	for _, a := range []view.Action{view.Do("remove", "file", "main.c"), view.Do("edit", "file", "main.c"), view.Do("add")} {
		v.send(a, wire.File{Name: "main.c"})
		if v.engine.desk.Folder.Changed() {
			t.Errorf("%s changes a file", a.Verb)
		}
	}
}

func TestAnEmbeddingOffersOnlyWhatItShows(t *testing.T) {
	v := arriveAt(t, "embed&lesson=static-library&panes=result+layout")
	v.send(view.Select(view.Selection{Kind: selection.Section, File: "main.o", Section: 1}))
	v.want("view", "0x401015")
	v.wantNo("view", "view=")
	v.wantNo("result", "GNU ld")

	arriveAt(t, "embed&lesson=relocation-x86-64&hide-result").wantNo("lesson", "e8 05")
	arriveAt(t, "embed&lesson=relocation-x86-64&hide-result&step=1").want("tabs", "Relocate")
}

// A link is a stranger's choice of view, selection, state and files. No view may fail on it.
func FuzzAddress(f *testing.F) {
	for _, v := range views {
		f.Add("embed&panes="+v.ID+"&hide-result&file.a=b", v.ID, "relocation", "main.o", 1, 3, "step=2&rows=-1&rows.for=9/-1")
		f.Add("", v.ID, "byte", "prog", 1<<40, 1<<62, "step=99999999999")
	}
	s, _ := share.ReadFile(shareSample(f, "version1.glasslink"))
	f.Fuzz(func(t *testing.T, more, id, kind, file string, section, index int, state string) {
		s.View, s.Selection, s.State = id, scene.Selection{Kind: kind, File: file, Section: section, Index: index}, map[string]string{}
		pairs, _ := url.ParseQuery(state)
		for key := range pairs {
			s.State[key] = pairs.Get(key)
		}
		link, _ := s.Link()
		v := &visit{browser: newBrowser(t, nil)}
		reply := v.startEngine("fragment", more+"&share="+link)
		for slices := 0; reply.Working && slices < 20; slices++ { // its command may never end
			reply = v.send(view.Do("step"))
		}
		v.send(view.Do("stop"))
		for panel := range v.panels {
			v.wantNo(panel, "a fault of its own")
			v.wantNo(panel, "自身出现故障")
		}
	})
}

func TestAReaderSeesTheLinkThatTheSenderSaw(t *testing.T) {
	const broken = "int absent(void);\nint main(void) { return absent(); }\n"
	for name, c := range map[string]struct{ line, then, shown string }{
		"a source mended since": {"gcc main.c", "echo 'int absent(void) { return 0; }' >> main.c", "The link failed out of date"},
		"a variable":            {"LIBS=f.c", "gcc main.c $LIBS", "Linked a.out"},
		"an input removed":      {"gcc -c main.c f.c; gcc main.o f.o", "rm f.o", "Linked a.out out of date"},
	} {
		sender := openLab(t, "main.c", broken, "f.c", "int absent(void) { return 1; }\n")
		sender.run(c.line)
		sender.run(c.then)
		reader := withPack(t, sender.shareLink())
		sender.perform("dismiss", "undo", "true")
		reader.want("result", c.shown)
		if sent, got := words(sender.panels["result"]+sender.panels["terminal"]), words(reader.panels["result"]+reader.panels["terminal"]); sent != got {
			t.Errorf("with %s, the sender sees\n%s\nand the reader\n%s", name, sent, got)
		}
	}
}

func TestSharingKeepsAnExerciseAndATeachersLesson(t *testing.T) {
	v := begin(t, nil)
	v.do(view.Do("add"), teachersLesson("Which?")...)
	arriveAt(t, v.shareLink()).want("lesson", "Week <7>", "Which?")

	for _, id := range []string{frame.BuiltInExercise + exercises.IDs()[0], frame.Practice + practice.Topics[0]} {
		v.perform("example", "value", id)
		reader := arriveAt(t, v.shareLink())
		reader.want("tabs", `id="tab-exercise" aria-current`)
		if sent, got := words(v.panels["view"]), words(reader.panels["view"]); sent != got {
			t.Errorf("the sender sees\n%s\nand the reader\n%s", sent, got)
		}
	}
}

func TestResettingASharedDeskShowsWhatWasShared(t *testing.T) {
	const wrongOrder = "ld -o prog crt0.o libvector.a main.o libmini.a"
	sender := begin(t, nil)
	sender.run(wrongOrder)
	link := sender.shareLink()
	reader := arriveAt(t, link)
	reader.edit("main.c", "changed")
	reader.run(linkProg)
	reader.goTo(link)
	reader.want("result", "Reset it to see what was shared")
	reader.perform("reset-now")
	reader.wantLine(wrongOrder)
	reader.want("result", "The link failed")
}

func TestALessonThatWasOpenedBeforeOpensOffline(t *testing.T) {
	b := newBrowser(t, nil)
	var files []workspace.File
	for _, f := range teachersLesson("Which?") {
		files = append(files, workspace.File{Name: f.Name, Data: f.Data})
	}
	b.site["week7.zip"], _ = handout.Zip(files)
	v := b.open("open=week7.zip")
	v.perform("example", "value", "static-library")
	b.offline = true
	v.load("fragment", "open=week7.zip")
	v.want("lesson", "Which?")
	v.want("result", "this is the copy that was opened before")
}

func TestAnEmbeddingWithNoViewsOffersNoLinkIntoOne(t *testing.T) {
	for fragment, want := range map[string]bool{"&panes=lesson+result": false, "": true} {
		v := arriveAt(t, "embed&lesson=library-order&step=1"+fragment)
		v.do(v.offered("run")[0])
		leads := regexp.MustCompile(`data-click="(lesson-point|select|open)\?`).MatchString(v.panels["lesson"] + v.panels["result"])
		if leads != want {
			t.Errorf("with %q, a button leads into a view: %v", fragment, leads)
		}
	}
}

func TestALinkOpenedAgainKeepsTheReadersCommand(t *testing.T) {
	sender := begin(t, nil)
	sender.run("ld -o prog crt0.o libvector.a main.o libmini.a")
	reader := arriveAt(t, sender.shareLink())
	reader.press("Apply this fix")
	reader.goTo(sender.shareLink())
	reader.want("result", "as you left it", "Linked prog")
}
