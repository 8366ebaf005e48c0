package engine

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glasslink/examples"
	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/matrix"
	"glasslink/internal/view"
)

// offered gives the actions with a verb that the lesson panel offers, in order.
func (p *visit) offered(verb string) (actions []view.Action) {
	for _, found := range regexp.MustCompile(`data-click="(`+verb+`\?[^"]*)"`).FindAllStringSubmatch(p.panels["lesson"], -1) {
		actions = append(actions, view.ParseAction(html.UnescapeString(found[1])))
	}
	return actions
}

func (p *visit) openStep(id string, step int) {
	p.goTo(fmt.Sprintf("lesson=%s&step=%d", id, step))
}

// takeStep presses each command and pointer that the open step offers, and gives how many commands it ran.
func (p *visit) takeStep(step lesson.Step) (ran int) {
	if !strings.Contains(p.panels["lesson"], "<h2>"+html.EscapeString(step.Title)+"</h2>") {
		p.Fatalf("%s is not open:\n%s", step.Title, p.panels["lesson"])
	}
	for _, reveal := range p.offered("lesson-reveal") {
		p.do(reveal)
	}
	commands, pointers := p.offered("run"), p.offered("lesson-point")
	for ; ; ran++ {
		for i, pointer := range pointers {
			if step.Pointers[i].After != ran {
				continue
			}
			p.do(pointer)
			shown := words(p.panels["view"])
			lacks := func(text string) bool { return !lesson.Quotes(shown, text) }
			if p.engine.Outcome().Notices > 0 || slices.ContainsFunc(step.Pointers[i].Shows, lacks) {
				p.Errorf("%s: %s does not show %q", step.Title, pointer, step.Pointers[i].Shows)
			}
		}
		if ran == len(commands) {
			if ran == len(step.Commands) {
				p.wantFiguresOf(step)
			}
			return ran
		}
		p.do(commands[ran])
		got, want := p.engine.Outcome(), step.Commands[ran]
		lacks := func(text string) bool { return !lesson.Quotes(got.Printed, text) }
		if got.LackedPack || got.Status != want.Status || slices.ContainsFunc(want.Prints, lacks) {
			p.Errorf("%s: %s gives %+v", step.Title, want.Line, got)
		}
	}
}

func TestWithNoPackEveryStepWorksOrSaysWhatItNeeds(t *testing.T) {
	p := begin(t, nil)
	for _, example := range examples.All() {
		for i, step := range lesson.Parse(example.Lesson.English) {
			p.openStep(example.ID, i+1)
			says := strings.Contains(p.panels["lesson"], "needs the compiler")
			whole := p.takeStep(step) == len(step.Commands) && len(p.offered("lesson-point")) == len(step.Pointers)
			if says == whole || !whole && example.ID == examples.FirstWithoutPack {
				t.Errorf("%s, step %d: it works whole: %v; it says that it needs the compiler: %v", example.ID, i+1, whole, says)
			}
		}
	}
	if first, _ := examples.Find(examples.FirstWithoutPack); first.Lesson.English == "" || first.Pack || first.Commands[0].Fails {
		t.Error("a page with no pack must open on a lesson whose first command links")
	}
}

// Going back, each step is taken among the files that the later ones leave.
func TestNoStepSpoilsAnEarlierOne(t *testing.T) {
	p := withPack(t, "")
	for n, example := range examples.All() {
		if n%matrix.Size(4, 1) != 0 {
			continue
		}
		for i, step := range slices.Backward(lesson.Parse(example.Lesson.English)) {
			p.openStep(example.ID, i+1)
			p.takeStep(step)
			if strings.Contains(p.panels["lesson"], "You have changed the files") {
				t.Errorf("%s: a command overwrites a given file", example.ID)
			}
		}
	}
}

func TestAStepIsRightAfterItsOwnInstruction(t *testing.T) {
	example, _ := examples.Find("static-library")
	p, step := withPack(t, ""), lesson.Parse(example.Lesson.English)[1]
	for range 2 {
		p.openStep(example.ID, 2)
		p.takeStep(step)
		p.run("gcc -c add.c && ar rcs libhalf.a add.o")
	}
}

func TestEachPredictionHasItsOwnPick(t *testing.T) {
	p := begin(t, nil)
	p.do(view.Do("add"), wire.File{Name: "two/example.toml", Data: []byte("version = 1\ntitle.en = 'Two'")},
		wire.File{Name: "two/lesson.en.md", Data: []byte("## Both\nOne?\n- [x] a\n- [ ] b\n\nTwo?\n- [x] c\n- [ ] d\n")})
	choices := p.offered("lesson-pick")
	for _, action := range []view.Action{choices[1], choices[0], choices[3], p.offered("lesson-reveal")[0], choices[2]} {
		p.do(action)
	}
	var picked []string
	for _, found := range regexp.MustCompile(`aria-pressed="true"[^>]*><span>(\w)</span><span[^>]*>([^<]*)`).FindAllStringSubmatch(p.panels["lesson"], -1) {
		picked = append(picked, found[1]+": "+found[2])
	}
	if !slices.Equal(picked, []string{"a: right", "d: not so"}) {
		t.Errorf("the picks are %q", picked)
	}
}

func TestALessonComesAfterThoseThatItNeeds(t *testing.T) {
	place := map[string]int{}
	for i, example := range examples.All() {
		place[example.ID] = i + 1
	}
	for _, chain := range []string{
		"object-files variables symbols strong-and-weak clobber", "undefined-reference static-library library-order library-cycle",
		"merging relocation-x86-64 relocation-i386", "executables loading shared-library dlopen lazy-binding interposition",
		"executables default-script boot-sector kernel rom-and-ram",
	} {
		if ids := strings.Fields(chain); place[ids[0]] == 0 || !slices.IsSortedFunc(ids, func(a, b string) int { return place[a] - place[b] }) {
			t.Errorf("the course does not have the order %s", chain)
		}
	}
}

func TestARehearsalHoldsTheMarkOfAPackBothWays(t *testing.T) {
	example, _ := examples.Find("static-library")
	with, without := Rehearse(lang.English, hostPack(t)), Rehearse(lang.English, nil)
	for _, c := range []struct {
		rehearsal   *Rehearsal
		block, want string
	}{
		{with, "console pack\n$ ar t libvector.a\nadd.o", ""},
		{with, "console\n$ ar t libvector.a\nadd.o", "advice: this step needs a toolchain pack"},
		{with, "console\n$ gcc -c absent.c\n[1]", "advice: this step needs a toolchain pack"},
		{with, "console\n$ ar t libvector.a\n```\n```console pack\n$ ar t libvector.a", "advice: this step needs a toolchain pack"},
		{with, "console pack\n$ ar t libvector.a\nsub.o", "does not print"},
		{with, "console pack\n$ ls", "works without a toolchain pack"},
		{without, "console pack\n$ ls", "works without a toolchain pack"},
		{without, "console pack\n$ ar t libvector.a", "give one with --pack"},
		{without, "console\n$ gcc -c absent.c\n[1]", "cannot run without a toolchain pack"},
	} {
		example.Lesson = examples.Text{English: "```" + c.block + "\n```"}
		got := c.rehearsal.Check(example)
		if c.want == "" && len(got) == 0 {
			continue
		}
		if c.want == "" || len(got) != 1 || !strings.Contains(got[0].What, c.want) || got[0].Advice != strings.HasPrefix(c.want, "advice") {
			t.Errorf("%q gives %+v, want %q", c.block, got, c.want)
		}
	}
}

func TestAPageWithNoPackOpensOnALessonThatWorks(t *testing.T) {
	v := &visit{browser: newBrowser(t, nil)}
	v.load("nopack", "true")
	if got := v.engine.desk.Item.ID; got != examples.FirstWithoutPack {
		t.Errorf("it opens on %s", got)
	}
	v.want("result", "Linked")
}

func TestACommandThatCouldNotRunRevealsNothing(t *testing.T) {
	const line = "gcc -c a.c"
	for name, b := range map[string]*browser{"no pack": newBrowser(t, nil), "no network": withPack(t, "").browser} {
		b.offline = b.pack != nil
		v := b.open("")
		v.do(view.Do("add"), wire.File{Name: "x/example.toml", Data: []byte("version = 1\ntitle.en = 'X'")}, wire.File{Name: "x/a.c"},
			wire.File{Name: "x/lesson.en.md", Data: []byte("## Ask\nWell?\n```console\n$ " + line + "\n```\n---\nThe answer.\n")})
		v.run(line)
		if v.shows("lesson", "The answer.") {
			t.Errorf("with %s, the answer is revealed", name)
		}
		if b.pack != nil {
			b.offline = false
			v.run(line)
			v.want("lesson", "The answer.")
		}
	}
}

func TestACorrectedLessonRunsNothingThatTheOldCopyBuilt(t *testing.T) {
	copyWith := func(status string) []wire.File {
		return []wire.File{{Name: "x/example.toml", Data: []byte("version = 1\ntitle.en = 'X'")},
			{Name: "x/lesson.en.md", Data: []byte("## Try\nIt.\n")}, {Name: "x/a.c", Data: []byte("int main(void) { return " + status + "; }\n")}}
	}
	v := withPack(t, "")
	v.do(view.Do("add"), copyWith("1")...)
	v.run("gcc -c a.c && gcc a.o")
	v.want("files", "Download a.o")
	v.do(view.Do("add"), copyWith("2")...)
	v.wantNo("files", "Download a.o")
	v.wantNo("lesson", "You have changed")
}

func TestBuildingAnExampleAgainIsNoChange(t *testing.T) {
	v := withPack(t, "lesson=static-library&step=1")
	v.run("gcc -O2 -c main.c")
	v.wantNo("lesson", "You have changed")
	v.edit("main.c", "// mine")
	v.want("lesson", "You have changed")
}
