package e2e

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// GoTo types a place in the Go to box.
func (b *tab) GoTo(place string) {
	b.t.Helper()
	b.Fill("#goto", place)
	b.Keys(kb.Enter)
}

func TestTypingRebuildsAndGoToFinds(t *testing.T) {
	for _, v := range visitors(visitor{}, opposite) {
		v.Rebuilds = true
		b := open(t, v)
		shot := func(name string) {
			b.Accessible(name)
			b.Snap("live-" + name + b.Say("", "-opposite"))
		}
		b.Run(`echo 'SECTIONS { .text 0x400000 : { *(.text*) } }' > link.ld; ld -T link.ld -e main -o app main.o libvector.a libmini.a`)
		b.Click("#files .name", "link.ld")
		b.Edit("SECTIONS { .text 0x500000 : { *(.text*) } }\n")
		b.Until(`document.getElementById("changes")`)
		if !eval[bool](b, `document.activeElement.matches("code-editor")`) {
			t.Error("the rebuild took the focus from the editor")
		}
		b.Click("#changes button", "")
		b.Want("#changes", "+0x100000")
		shot("changes")
		b.Click("#changes button", "")

		b.GoTo("vector")
		b.Want("#goto-answer", "vector_add")
		shot("near")
		b.Keys(kb.Escape)
		b.WantNoElement("#goto-answer .card")
		b.GoTo("0x500004")
		b.Want(".view-provenance", "main+0x4")
		b.wantInSight(".hex-row:has(.marked)")
		shot("found")
		b.Fill(".page-number input", "2")
		b.Keys(kb.Enter)
		b.Want(".view-provenance .pager", "0x100–0x1ff")
		shot("provenance")

		b.Add("/bin/ls")
		b.Want(".view-file .summary", "libc.so.6")
		b.wantInSight("#file-choice")
		shot("dropped")
		b.View("layout")
		b.Want(".unlinked", "ls")
		shot("unlinked")
	}
}
