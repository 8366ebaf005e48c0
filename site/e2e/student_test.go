package e2e

import (
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Chord presses a key with some modifiers.
func (b *tab) Chord(modifiers kb.Modifier, key string) {
	b.t.Helper()
	b.act(chromedp.KeyEvent(key, chromedp.KeyModifiers(modifiers)))
}

func TestHexLosesNothingThatIsTyped(t *testing.T) {
	b := open(t, visitor{})
	b.Example("exercise-link-lab")
	b.Answer("number", "0012")
	b.Click("#question-phase5 button", "Edit phase5.o")

	// A field is written on Tab, and on a click elsewhere, which still does its own work.
	b.Fill("#field-r_offset", "7b")
	b.Keys(kb.Tab)
	b.Want("#changes", "r_offset", "7b")
	b.Fill("#field-r_addend", "5a")
	x, y := b.locate("#relink", "")
	b.act(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	b.act(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	b.Want("#changes", "r_addend", "5a")
	b.Want(".verdict", "Linked prog")
	b.WantNo(".verdict", "out of date")

	// Ctrl+Z works wherever the focus is, but leaves a box's own typing to the browser.
	b.Chord(kb.ModifierCtrl, "z")
	b.WantNo("#changes", "r_addend")
	b.Chord(kb.ModifierCtrl|kb.ModifierShift, "Z")
	b.Want("#changes", "r_addend")
	b.Fill("#hex-bytes", "c3")
	b.Chord(kb.ModifierCtrl, "z")
	b.Want("#changes", "r_addend")

	// Bytes wait in their box while their place is chosen. Capitals are digits too.
	b.Fill("#hex-bytes", "c3 c3")
	b.Enter("#hex-go", ".text")
	b.Click(".box button", "Write")
	b.Click(".byte.marked", "")
	b.Keys("AB")
	b.Want("#changes", "c3 c3 ab")
	b.Chord(kb.ModifierCtrl, "z")
	b.WantNo("#changes", "c3 c3 ab")
	b.Chord(kb.ModifierCtrl, "y")
	b.Want("#changes", "c3 c3 ab")
}
