package e2e

import (
	"fmt"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"glasslink/internal/lang"
	"glasslink/internal/matrix"
)

// looks are two visitors who between them have each language, each theme and each width.
var looks = []visitor{{Lang: lang.Chinese}, {Dark: true, Phone: true}}

func (v visitor) String() string {
	return fmt.Sprint(v.Lang.Tag(), map[bool]string{true: "-dark"}[v.Dark], map[bool]string{true: "-phone"}[v.Phone])
}

func TestEveryViewIsAccessible(t *testing.T) {
	for turn, look := range looks {
		t.Run(look.String(), func(t *testing.T) {
			b := open(t, look)
			for i, id := range b.Views() {
				if i%len(looks) != turn && !matrix.Whole { // the looks take turns
					continue
				}
				b.View(id)
				b.Accessible(id)
				b.Snap(id + "-" + look.String())
			}
			b.View("overview")
			b.Example("library-order")
			b.Accessible("a failed link")
			b.Snap("failed-" + look.String())
		})
	}
}

func TestLanguageFollowsTheBrowserUntilItIsSwitched(t *testing.T) {
	b := open(t, visitor{Lang: lang.Chinese})
	b.Want("html:lang(zh-Hans) main", "命令", "添加文件", "已链接 prog")
	b.Fill("#command", "half typed")
	b.Click("#top button", "English")
	b.Until(`document.getElementById("command").value === "half typed"`)
	b.Reload()
	b.Want("html:lang(en) main", "Command", "Add files", "Linked prog")
}

func TestThemeFollowsTheSystemUntilItIsSwitched(t *testing.T) {
	b := open(t, visitor{Dark: true})
	isDark := func() bool {
		return eval[bool](b, `getComputedStyle(document.body).backgroundColor.match(/\d+/)[0] < 128`)
	}
	before := isDark()
	b.Choose("#theme", "light")
	b.Reload()
	if after := isDark(); !before || after {
		t.Errorf("dark at first: %v; after choosing light: %v", before, after)
	}
}

// TabTo presses Tab until the focus is on an element that matches a selector and holds a text.
func (b *tab) TabTo(selector, text string) {
	b.t.Helper()
	for range 200 {
		b.Keys(kb.Tab)
		if eval[bool](b, `document.activeElement.matches(%s) && document.activeElement.textContent.includes(%s)`, selector, text) {
			return
		}
	}
	b.t.Fatalf("Tab never reaches %s with %q", selector, text)
}

func TestTheKeyboardAloneIsEnough(t *testing.T) {
	b := open(t, visitor{})
	b.TabTo("#course", "")
	b.Keys(kb.Enter)
	b.TabTo("[data-desk=library-order]", "")
	b.Keys(kb.Enter)
	b.WantNo("#files", "libvector.a")
	b.TabTo("#add", "")
	source := b.Value("code-editor")
	b.TabTo("#command", "")
	if b.Value("code-editor") != source {
		t.Error("Tab typed in the editor on its way past")
	}
	b.Keys(kb.End + " -s" + kb.Enter)
	b.TabTo(".problem button", "Apply this fix")
	b.Keys(" ")
	b.Want("#result", "Linked prog")

	// The button has gone with its error, and the next Tab goes on from where it was.
	b.Keys(kb.Tab)
	if b.Count("#result :focus") != 1 {
		t.Errorf("the focus has gone to %q", b.Text(":focus"))
	}
	b.TabTo("#view td button", "square")
	b.Keys(kb.Enter)
	b.Want("tr.selected :focus", "square")
}

func TestEnterDuringCompositionRunsNothing(t *testing.T) {
	b := open(t, visitor{Lang: lang.Chinese})
	b.Fill("#command", "echo ")
	call(b, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "lianjie", SelectionStart: 7, SelectionEnd: 7})
	call(b, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Enter", WindowsVirtualKeyCode: 13})
	b.act()
	b.WantNo(outcome, "lianjie")
	call(b, input.InsertText, input.InsertTextParams{Text: "链接器"})
	b.Keys(kb.Enter)
	b.Want("#output", "链接器")
}
