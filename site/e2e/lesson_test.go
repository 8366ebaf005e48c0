package e2e

import (
	"fmt"
	"os"
	"testing"

	"glasslink/examples"
	"glasslink/internal/view/lang"
	"glasslink/internal/view/lesson"
)

// The engine's tests run every command. This one goes through the course by its own buttons.
func TestEveryLessonOpensInBothLanguages(t *testing.T) {
	for _, l := range languages {
		b := open(t, visitor{Lang: l})
		course := examples.All()
		b.Example(course[0].ID)
		b.Click("#start-lesson", "")
		for i, example := range course {
			steps := lesson.Parse(example.Lesson.In(l))
			if got := eval[string](b, `document.getElementById("example").value`); got != example.ID || len(steps) == 0 {
				t.Fatalf("%s is open, want %s", got, example.ID)
			}
			for n, step := range steps {
				b.Want(".lesson h2", step.Title)
				if n+1 < len(steps) || i+1 < len(course) {
					b.Click(".onward .primary", "")
				}
			}
		}
	}
}

func TestPredictTryAndFollowAPointer(t *testing.T) {
	for _, v := range []visitor{{}, {Lang: lang.Chinese, Dark: true}, {Phone: true}} {
		b := open(t, v)
		name := fmt.Sprintf("lesson-%s-%v", v.Lang.Tag(), v.Phone)
		b.Snap(name + "-front")
		b.Click("#start-lesson", "")
		b.WantNo("#result", "prog")
		b.WantNo(".lesson", "libmini.a is")
		b.Click(".choice", b.Say("The whole library", "整个库"))
		b.Snap(name + "-asked")
		b.Click(".lesson .tries button", "")
		b.Want("#result", "z = [4 6]")
		b.Want(".choice[aria-pressed=true]", b.Say("not so", "不对"))
		b.Want(".choice.right", "add.o")
		b.Click(".pointer", b.Say("the call is patched", "修改调用指令"))
		b.Want("#view-relocate", "S + A - P", "ADDR(vector_add)")
		b.Accessible(name)
		b.Snap(name + "-answered")

		b.Click("#lesson-next", "")
		b.Reload()
		b.Want(".lesson", b.Say("Step 2 of 4", "第 2 步，共 4 步"))
		b.Click(".lesson .jump", b.Say("Leave the lesson", "退出本课"))
		b.Click(".ways-in button", b.Say("Empty workspace", "空白工作区"))
		if b.Count("#files li") != 0 {
			t.Error("the empty workspace has files")
		}
	}
}

func TestLectureModeShowsOnePaneInLargeType(t *testing.T) {
	b := open(t, visitor{})
	visible := func(selector string) bool {
		return eval[bool](b, `document.querySelector(%s).checkVisibility()`, selector)
	}
	size := func() float64 { return eval[float64](b, `parseFloat(getComputedStyle(document.body).fontSize)`) }
	usual := size()
	b.Click("#start-lesson", "")
	b.Click("#lecture", "")
	if !visible(".lesson") || visible("#view") || size() < 1.3*usual {
		t.Error("the lesson is not alone, or not large")
	}
	b.Accessible("the lesson pane")
	b.Snap("lecture-lesson")
	b.Click(".lesson .tries button", "")
	if b.View("layout"); visible(".lesson") || !visible("#view") {
		t.Error("a command does not turn to the views")
	}
	b.Accessible("the views pane")
	b.Snap("lecture-views")

	if b.Click("#lecture", ""); !visible(".lesson") || !visible("#view") || size() != usual {
		t.Error("lecture mode does not end")
	}
}

func TestACopiedLessonLoadsWithoutARebuild(t *testing.T) {
	here, _ := os.Getwd()
	host := build(t, nil, `
		cp -R '`+here+"/"+checkout+`/examples/clobber' week7
		sed -i 's/One name, two types/Our own title/' week7/example.toml week7/lesson.en.md
		tar czf week7.tar.gz week7`)
	b := open(t, visitor{})
	b.Add(host.paths("week7.tar.gz")...)
	b.Reload()
	b.Want(".lesson h2", "Our own title")
	b.Click(".lesson .tries button", "")
	b.Want("#result", "y = 0x80000000")
}
