package engine

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"glasslink/examples"
	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/view"
)

const (
	goodLink = "ld -o prog crt0.o main.o libvector.a libmini.a"
	badLink  = "ld -o prog crt0.o libvector.a main.o libmini.a"
)

func console(lines ...string) string {
	return "\n```console\n" + strings.Join(lines, "\n") + "\n```\n\n"
}

// withLesson gives an example's files under another lesson.
func withLesson(id, text string) examples.Example {
	example, _ := examples.Find(id)
	example.Lesson = examples.Text{English: text}
	return example
}

// teach opens the first step of a teacher's lesson on the files of static-library.
func teach(t *testing.T, text string) *visit {
	files := []wire.File{{Name: "x/example.toml", Data: []byte("version = 1\ntitle.en = 'X'")}, {Name: "x/lesson.en.md", Data: []byte("## One\n" + text)}}
	for name, data := range withLesson("static-library", "").Files {
		files = append(files, wire.File{Name: "x/" + name, Data: data})
	}
	v := begin(t, nil)
	v.do(view.Do("add"), files...)
	return v
}

// figures gives the words of each figure in the lesson.
func (v *visit) figures() (all []string) {
	for _, markup := range regexp.MustCompile(`(?s)<figure.*?</figure>`).FindAllString(v.panels["lesson"], -1) {
		all = append(all, words(markup))
	}
	return all
}

func (v *visit) wantFigures(texts ...string) {
	v.Helper()
	got := v.figures()
	for i, text := range texts {
		if len(got) != len(texts) || !strings.Contains(got[i], text) {
			v.Fatalf("figure %d lacks %q:\n%s", i+1, text, strings.Join(got, "\n"))
		}
	}
}

// wantFiguresOf checks that, once all of a step's commands have run, each of its figures shows its title and has no warning.
func (v *visit) wantFiguresOf(step lesson.Step) {
	v.Helper()
	drawn := v.figures()
	if len(drawn) != len(step.Figures) {
		v.Fatalf("%s has %d figures of %d", step.Title, len(drawn), len(step.Figures))
	}
	for i, f := range step.Figures {
		lacks := func(text string) bool { return !lesson.Quotes(drawn[i], text) }
		if slices.ContainsFunc(f.Shows, lacks) || regexp.MustCompile(`Run the commands|you changed|You have changed`).MatchString(drawn[i]) {
			v.Errorf("%s: figure:%s is not drawn as the lesson has it:\n%s", step.Title, f.Address, drawn[i])
		}
	}
}

func TestAFigureShowsOnlyItsOwnCommandsLink(t *testing.T) {
	const waiting, taken, untaken = "Run the commands and draw the figure", "add.o for vector_add", "libvector.a no member is taken"
	v := teach(t, "![Given.](figure:sections?file=main.o)\n"+console("$ "+goodLink, "$ ./prog")+"![Good.](figure:scan)\n"+console("$ "+badLink, "[1]")+"![Bad.](figure:scan)")
	v.wantFigures(".text", waiting, waiting)

	v.run("ld -o prog crt0.o main.o libmini.a libvector.a") // the student's own link
	v.run("./prog")
	v.wantFigures(".text", waiting, waiting)

	v.run(badLink)
	v.wantFigures(".text", waiting, untaken)
	v.load()
	v.wantFigures(".text", waiting, untaken)

	v.press(waiting)
	v.wantFigures(".text", taken, waiting)
	v.run(badLink)
	v.run("ld -o prog main.o")
	v.wantFigures(".text", taken, untaken)
	v.wantNo("lesson", "Changed since")

	v.edit("main.c", "// mine")
	v.wantFigures(".text", "Changed since this figure was drawn: main.c", untaken)
	v.press("Run the commands again")
	v.wantFigures(".text", "drawn after you changed main.c", "Changed since")
}

func TestAFigureOfAFileOutlastsThatFile(t *testing.T) {
	v := teach(t, console("$ "+goodLink)+"![A.](figure:segments?file=prog)\n"+console("$ "+goodLink+" -Ttext=0x900000")+"![B.](figure:segments?file=prog)")
	v.do(v.offered("lesson-figure")[1])
	v.wantFigures("0x401000", "0x900000")
}

func TestEachFigureShowsTheFactsOfItsLink(t *testing.T) {
	packless, packed := Rehearse(lang.English, nil), Rehearse(lang.English, hostPack(t))
	const library = "$ gcc -shared -Wl,-soname,libc1.so -o libcounter.so counter.o"
	const program = "```console pack\n" + library + " && gcc -o prog main.o libcounter.so -Wl,-rpath,/opt\n```\n\n"
	for _, c := range []struct{ example, before, figure, shows string }{
		{"static-library", "", "symbols?file=libvector.a", "libvector.a(add.o) Defines vector_add .text"},
		{"static-library", console("$ " + goodLink), "symbols?file=main.o", "vector_add from libvector.a(add.o)"},
		{"static-library", console("$ "+badLink, "[1]"), "symbols?file=main.o&file=libvector.a", "vector_add undefined|libvector.a(add.o) not in the link"},
		{"static-library", console("$ "+badLink, "[1]"), "name?symbol=vector_add", "no file in the link|Used in main.o|had left that archive"},
		{"static-library", console("$ cp main.o b.o && "+goodLink+" b.o", "[1]"), "name?symbol=main", "main.o clashes|b.o clashes"},
		{"merging", console("$ ld -o prog main.o weigh.o crt0.o libmini.a"), "layout?section=.data", "padding 7 bytes 0x403008|each 0x403008"},
		{"merging", console("$ ld -o prog main.o weigh.o crt0.o libmini.a"), "segments?file=prog", "LOAD r-x 0x401000|.text read and execute|.data .bss read and write"},
		{"lazy-binding", program, "needs?file=prog", "NEEDED libc1.so libc.so.6|RUNPATH /opt|printf @GLIBC_2.2.5 GOT slot"},
		{"lazy-binding", console(library), "needs?file=libcounter.so", "SONAME libc1.so|total GOT slot"},
		{"lazy-binding", console(library), "relocation?file=counter.o&section=.text&relocation=0xb", "R_X86_64_PC32|00 00 00 00|S + A - P|After"},
	} {
		rehearsal := packless
		if c.before == program {
			rehearsal = packed
		}
		for _, m := range rehearsal.Check(withLesson(c.example, c.before+"![It.](figure:"+c.figure+` "`+c.shows+`")`)) {
			t.Errorf("%s\n%s", m.What, m.Seen)
		}
	}
}

func TestARehearsalFindsMistakesInFiguresAndTerms(t *testing.T) {
	link, rehearsal := console("$ "+goodLink), Rehearse(lang.English, nil)
	for text, want := range map[string]string{
		link + "![At `0x401000`.](figure:layout \"0x401000\")":            "",
		"- [ ] a\n  > It is not `0x10`.\n- [x] a [word](term:relocation)": "",
		"- [ ] a\n- [x] b\n  > It is `0x10`.":                             "the number 0x10",
		"A [word](term:relocatoin).":                                      "term:relocatoin is not in the glossary",
		"![a](figure:section?file=main.o)":                                "There is no figure called “section”",
		"![a](figure:sections)":                                           "needs the key “file”",
		"![a](figure:sections?file=main.o&symbol=x)":                      "has no key “symbol”",
		"![a](figure:sections?file=main.c)":                               "main.c is not an ELF file",
		"See ![a](figure:sections?file=main.o)":                           "must be alone in its paragraph",
		"![a](figure:scan)\n" + link:                                      "No command before it",
		link + "![a](figure:layout?section=.txt)":                         "It names .txt",
		link + "![a](figure:scan \"mul.o\")":                              "does not show “mul.o”. It shows: Input, in order",
	} {
		got := rehearsal.Check(withLesson("static-library", text))
		if want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !strings.Contains(got[0].What+" "+got[0].Seen, want)) {
			t.Errorf("%q gives %v, want %q", text, got, want)
		}
	}
}

func TestAPublishedStepNeedsNoScript(t *testing.T) {
	text := "## Ask\nA [member](term:member)?\n\n- [ ] No\n  > Think again.\n- [x] Yes\n" + console("$ "+goodLink+" && ./prog", "$ "+badLink, "[1]") +
		"---\n[See](view:resolve).\n\n![The scan.](figure:scan)"
	for l, wanted := range map[lang.Lang][]string{
		lang.English: {`href="glossary.html#member"`, `href="../#lesson=static-library&amp;step=1&amp;lang=en"`, "z = [4 6]", "undefined reference", "exit status 1", "no member is taken"},
		lang.Chinese: {"没有取出成员", "退出状态 1"},
	} {
		steps, err := Rehearse(lang.English, nil).Publish(withLesson("static-library", text), l, "../")
		if err != nil || len(steps) != 1 || steps[0].Title != "Ask" {
			t.Fatal(steps, err)
		}
		page := steps[0].HTML
		for _, text := range wanted {
			if !strings.Contains(page, text) {
				t.Errorf("it lacks %s:\n%s", text, page)
			}
		}
		if !regexp.MustCompile(`<details>.*Think again.*</details>`).MatchString(page) || regexp.MustCompile(`<button|data-click|popover`).MatchString(page) {
			t.Error(page)
		}
	}
	if _, err := Rehearse(lang.English, nil).Publish(withLesson("static-library", console("$ "+badLink)), lang.English, ""); err == nil {
		t.Error("a lesson whose command fails is published")
	}
}
