package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/matrix"
)

func TestTheCourse(t *testing.T) {
	t.Parallel()
	for _, v := range []visitor{{Pack: true}, {Pack: true, Lang: lang.Chinese, Dark: true}} {
		b := open(t, v)
		if v.Lang == lang.Chinese {
			b.Phone = true
			b.act(chromedp.EmulateViewport(390, 844))
		}
		b.part("predict and try/"+b.visitor.String(), predictAndTry)
		if v.Lang == lang.English || matrix.Whole {
			b.part("every lesson/"+b.visitor.String(), takeEveryLesson)
		}
		if v.Lang == lang.English {
			b.part("a teacher's copy", addACopiedLesson)
			b.part("lecture mode", lecture)
		}
	}
}

func predictAndTry(b *tab) {
	b.Click("#start-lesson", "")
	b.WantNo("#result", "prog")
	b.WantNo(".lesson", "printf")
	b.Click(".choice", b.Say("The whole library", "整个库"))
	b.Click(".lesson .tries button", "")
	b.Want(outcome, "z = [4 6]")
	b.Want(".choice[aria-pressed=true]", b.Say("not so", "不对"))
	b.Want(".choice.right", "add.o")
	b.Click(".pointer", b.Say("the sections are placed", "放置各个节"))
	b.Want("#view-layout .details", "vector_add")
	b.Accessible("a lesson")
	b.Snap("lesson-" + b.visitor.String())

	b.Click(".lesson .place .jump", b.Say("Leave the lesson", "退出本课"))
	b.Click(".ways-in button", b.Say("Empty workspace", "空白工作区"))
	b.WantNoElement("#files li")
}

// takeEveryLesson goes through the course by its own buttons. From object files to executables it
// also presses the commands and follows the pointers. The engine's tests do that for all.
func takeEveryLesson(b *tab) {
	course, followed := examples.All(), 0
	course = course[:matrix.Size(5, len(course))]
	b.Example(course[0].ID)
	b.Click("#start-lesson", "")
	for i, example := range course {
		steps := lesson.Parse(example.Lesson.In(b.Lang))
		if got := eval[string](b, `document.getElementById("example").dataset.open`); got != example.ID || len(steps) == 0 {
			b.t.Fatalf("%s is open, want %s", got, example.ID)
		}
		for n, step := range steps {
			b.Want(".lesson h2", step.Title)
			if example.Row >= 2 && example.Row <= 14 {
				followed += b.walk(step)
			}
			if n+1 < len(steps) || i+1 < len(course) {
				b.trigger(".onward .primary", 0)
			}
		}
	}
	if followed < matrix.Size(10, 50) {
		b.t.Errorf("only %d pointers were followed", followed)
	}
}

// trigger clicks an element, if there is one, without the cost of scrolling to it.
func (b *tab) trigger(selector string, index int) {
	b.t.Helper()
	eval[bool](b, `(document.querySelectorAll(%s)[%s]?.click(), true)`, selector, index)
	b.act()
}

// sameInChinese matches a quotation that is only figures, bytes and names from files.
var sameInChinese = regexp.MustCompile(`^(\s*(\S*[0-9_.]\S*|[[:xdigit:]]{2}|[A-Z]+|[-+=]))+$`)

// walk goes through the open step until it would compile, and gives the number of pointers that it followed.
func (b *tab) walk(step lesson.Step) (followed int) {
	b.t.Helper()
	b.trigger(".lesson [data-click^=lesson-reveal]", 0)
	for done := 0; ; done++ {
		for i, pointer := range step.Pointers {
			if pointer.After != done || len(pointer.Shows) == 0 {
				continue
			}
			b.trigger(".lesson .pointer", i)
			followed++
			shown := eval[string](b, `(walker => {
				let words = document.querySelector("[role=alert]") ? "an alert" : "";
				while (walker.nextNode()) words += " " + walker.currentNode.data;
				return words;
			})(document.createTreeWalker(document.querySelector(%s), NodeFilter.SHOW_TEXT))`, "#view-"+pointer.View())
			for _, text := range pointer.Shows {
				if strings.HasPrefix(shown, "an alert") || (b.Lang == lang.English || sameInChinese.MatchString(text)) && !lesson.Quotes(shown, text) {
					b.t.Errorf("%s: %s does not show %q:\n%s", step.Title, pointer.Address, text, shown)
				}
			}
		}
		if done == len(step.Commands) || strings.Contains(step.Commands[done].Line, " -c ") {
			return followed
		}
		b.trigger(".lesson .tries button", done)
	}
}

func addACopiedLesson(b *tab) {
	original, err := filepath.Abs(checkout + "/examples/clobber")
	b.check(err)
	host := build(b.t, nil, `
		cp -R '`+original+`' week7
		sed -i 's/Work one out/Our own step/' week7/lesson.en.md
		tar czf week7.tar.gz week7`)
	b.Add(host.paths("week7.tar.gz")...)
	b.Click("#lesson-next", "")
	b.Reload()
	b.Want(".lesson h2", "Our own step")
	b.Click(".lesson .tries button", "")
	b.Want(outcome, "y = 0xbff00000")
}

func lecture(b *tab) {
	visible := func(selector string) bool {
		return eval[bool](b, `document.querySelector(%s).checkVisibility()`, selector)
	}
	size := func() float64 { return eval[float64](b, `parseFloat(getComputedStyle(document.body).fontSize)`) }
	usual := size()
	b.Click("#lecture", "")
	if !visible(".lesson") || visible("#view") || size() < 1.3*usual {
		b.t.Error("the lesson is not alone, or not large")
	}
	b.Snap("lecture-lesson")
	b.Click(".lesson .tries button", "")
	b.View("layout")
	if visible(".lesson") || !visible("#view") {
		b.t.Error("a command does not turn to the views")
	}
	b.Accessible("a lecture")
	b.Snap("lecture-views")
	b.Click("#lecture", "")
	if !visible(".lesson") || !visible("#view") || size() != usual {
		b.t.Error("lecture mode does not end")
	}
}
