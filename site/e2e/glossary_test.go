package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

func TestFiguresAndTerms(t *testing.T) {
	t.Parallel()
	const entry = "#terms :popover-open"
	for _, v := range visitors(visitor{}, opposite) {
		v.Fragment = "#lesson=merging&step=1"
		b := open(t, v)
		b.Click(".lesson .term", "")
		b.wantInSight(entry)
		first := b.Text(entry + " .names")
		b.Accessible("an entry of the glossary")
		b.Snap("term-" + v.String())

		b.Click(entry+" .term", "")
		if b.Count(entry) != 1 || b.Text(entry+" .names") == first {
			t.Errorf("a related term does not take the place of %s", first)
		}
		b.Until(`document.activeElement.matches(%s)`, entry)
		b.Keys(kb.Escape)
		b.WantNoElement(entry)
		b.Until(`document.activeElement === document.querySelector(".lesson .term")`)

		b.Click(".lesson .jump", b.Say("Show the answer", "显示答案"))
		b.Click(".figure.waiting button", "")
		b.Want(".figure .drawing", "weigh.o", "0x401000")
		b.Accessible("a figure and some reasons")
		b.Until(`(document.querySelector(".figure").scrollIntoView({block: "end"}), true)`)
		b.Snap("figure-" + v.String())
		if !v.Phone {
			fromAnErrorToTheGlossary(b)
		}
	}
}

func fromAnErrorToTheGlossary(b *tab) {
	b.Run("ld -o prog main.o crt0.o libmini.a")
	b.Want(".figure .drawing", "weigh.o", "0x401000")
	b.Click("#glossary", "")
	b.Keys("reloc")
	if got := b.Value("#filter-term"); got != "reloc" {
		b.t.Errorf("the glossary's box did not take the keys, and holds %q", got)
	}
	b.Want("#view-glossary .glossary-entry", "relocation")
	b.Click("#result .term", "undefined reference")
	b.Snap("glossary")
	b.Click("#terms :popover-open a", "")
	b.Until(`document.querySelector("#lesson").textContent.includes("area")`)
	b.WantNoElement("#terms :popover-open")
}
