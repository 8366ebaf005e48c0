package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestChoicesAndBlanksAreAnswered(t *testing.T) {
	leaveToTestAll(t)
	t.Parallel()
	for _, v := range visitors(visitor{}, opposite) {
		v.Pack = true
		b := open(t, v)
		b.Example("exercise-choice-linking")
		for _, id := range []string{"1-A", "1-B", "2-D", "2-A", "2-B", "2-A"} {
			b.Click("#blank-"+id, "")
		}
		b.Keys(kb.Enter)
		b.Click("#check-1", "")
		if b.Count("#question-2 .badge.good") != 1 || b.Count("#question-1 .hint") != 1 || b.Count(".choices :checked") != 3 {
			t.Errorf("the page reads: %s", b.Text("#view"))
		}
		b.Accessible("choices")
		b.Snap("choices-" + b.Lang.Tag())

		b.Example("exercise-fill-linkage")
		b.Choose(`[id="blank-1.1"]`, "extern")
		b.Choose(`[id="blank-1.2"]`, "static")
		b.Click("#check-1", "")
		b.Until(`document.querySelector("#question-1 .badge.good") != null`)
		b.Accessible("blanks in a source")
		b.Snap("fill-" + b.Lang.Tag())
	}
}
