package e2e

import (
	"math"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// inSight says that an element has some size, and lies wholly on the screen.
func (b *tab) inSight(selector string) bool {
	b.t.Helper()
	return eval[bool](b, `(box => box.width > 20 && box.height > 10 && box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight + 1 && box.right <= innerWidth + 1)
		(document.querySelector(%s).getBoundingClientRect())`, selector)
}

func (b *tab) wantInSight(selectors ...string) {
	b.t.Helper()
	for _, selector := range selectors {
		if !b.inSight(selector) {
			b.t.Errorf("%s is not in sight", selector)
		}
	}
}

func (b *tab) width(selector string) float64 {
	b.t.Helper()
	return eval[float64](b, `document.querySelector(%s).getBoundingClientRect().width`, selector)
}

// drag moves a divider to a place across the screen.
func (b *tab) drag(selector string, to float64) {
	b.t.Helper()
	x, y := b.locate(selector, "")
	b.act(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, to, y, chromedp.ButtonLeft),
		chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, to, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
}

func TestEditorViewAndTerminalStayInSight(t *testing.T) {
	b := open(t, visitor{})
	b.Snap("workbench")
	b.Run("echo '" + strings.Repeat("a line\n", 80) + "' > long.txt")
	b.Click("#files .name", "long.txt")
	b.Click("#rebuild", "")
	b.Want("#output", "z = [4 6]")
	b.wantInSight("code-editor", "#rebuild", ".verdict", "#tabs", "#terminal", "#command")

	const divider = "[data-sizes=edit]"
	usual := b.width(".edit")
	b.drag(divider, b.width(".side")+usual+150)
	b.Reload()
	if got := b.width(".edit"); math.Abs(got-usual-150) > 3 {
		t.Errorf("after a drag of 150 px and a reload, the editor is %v px wide. It was %v.", got, usual)
	}
	b.drag(divider, 0)
	if b.inSight("code-editor") {
		t.Error("the editor's pane does not close")
	}
	b.Keys(kb.ArrowRight + kb.Enter)
	if got := b.width(".edit"); got != usual {
		t.Errorf("after Enter on its divider, the editor is %v px wide, and not %v", got, usual)
	}
	b.Click("[data-sizes=console]", "")
	b.Keys(strings.Repeat(kb.ArrowDown, 16))
	if b.inSight("#terminal") {
		t.Error("the terminal does not close")
	}
	b.Run("read name; echo hello, $name")
	b.wantInSight("#terminal")
	b.Keys("you" + kb.Enter)
	b.Want("#output", "hello, you")
	b.wantInSight("#terminal")
	b.Click("[data-sizes=console]", "")
	b.Keys(kb.Enter)

	b.Click("#start-lesson", "")
	b.wantInSight("code-editor", "#tabs", "#command")
	b.Snap("workbench-lesson")
}

func TestANewFileTakesTheKeysAndANewErrorStaysInSight(t *testing.T) {
	b := open(t, visitor{})
	b.Fill("#new-file", "notes.c")
	b.Keys(kb.Enter)
	b.Keys("int x;")
	b.wantContent("notes.c", "int x;")

	b.View("relocate")
	b.Click("#view-source .switch button", "main.c")
	b.clickWord("printf(\"", "printf")
	eval[bool](b, `(document.querySelector(".work").scrollTo({top: 1000}), true)`)
	b.Until(`document.querySelector(".work").scrollTop > 50`)
	b.Run("ld -o prog crt0.o main.o libmini.a")
	b.wantInSight(".verdict", ".problem")
}

func TestAPhoneShowsOnePaneWithTheResultFirst(t *testing.T) {
	b := open(t, opposite)
	b.wantInSight(".verdict", "#rebuild", "#command", "#panes")
	b.Snap("phone-views")
	parts := map[string]string{"editor": ".edit", "terminal": "#terminal", "lesson": "#lesson h2", "files": "#files h2"}
	for pane, part := range parts {
		b.Click("#pane-"+pane, "")
		b.wantInSight(part, "#panes")
		if b.inSight(".verdict") {
			t.Errorf("the result shows beside the pane %s", pane)
		}
		b.Accessible(pane)
		b.Snap("phone-" + pane)
	}
	b.Click("#files button", "删除 scale.c")
	b.wantInSight(".notice", "#files h2")
	b.Click("#files .name", "add.c")
	b.wantInSight("code-editor")
	b.Click("#rebuild", "")
	b.wantInSight(".verdict", "#terminal")
}

// Back goes back through the history, or with a negative count forward.
func (b *tab) Back(entries int) {
	b.t.Helper()
	eval[bool](b, `new Promise(done => (addEventListener("popstate", () => done(true), {once: true}), history.go(%s)))`, -entries)
	b.act()
}

func TestTheCourseKeepsProgressAndBackRetracesIt(t *testing.T) {
	for _, v := range visitors(visitor{}, opposite) {
		t.Run(v.String(), func(t *testing.T) {
			b := open(t, v)
			wantAddress := func(want string) {
				t.Helper()
				if got := eval[string](b, "location.hash"); got != want {
					t.Errorf("the address ends in %q, not %q", got, want)
				}
			}
			wantAddress("")
			b.Click("#course", "")
			b.Accessible("the course")
			b.Snap("course-" + v.String())
			b.Click("[data-lesson=library-order]", "")
			b.Click(".lesson button", b.Say("Show the answer", "显示答案"))
			b.Click("#lesson-next", "")
			b.Run("ld -o prog main.o")
			b.View("resolve")
			wantAddress("#lesson=library-order&step=2&view=resolve")
			b.Reload()
			b.Back(1)
			b.Want("#tabs [aria-current=page]", b.Say("Overview", "概览"))
			b.Want(".verdict", b.Say("The link failed", "链接失败"))
			b.Back(1)
			b.Want(".lesson .place", b.Say("Step 1 of", "第 1 步"))
			b.Back(1)
			b.Want("li:has([data-lesson=library-order]) h4", b.Say("1 of", "1 /"))
			b.Want("#go-on", b.Say("A library before its user", "继续学习"))
			b.Back(1)
			b.Want("#files", "libvector.a")
			wantAddress("")
			b.Back(-3)
			b.Want(".lesson .place", b.Say("Step 2 of", "第 2 步"))
		})
	}
}
