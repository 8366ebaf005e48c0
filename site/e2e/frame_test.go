package e2e

import (
	"fmt"
	"testing"

	"glasslink/internal/view/lang"
)

// looks are four visitors who between them have each language in each theme and at each width.
var looks = []visitor{
	{}, {Lang: lang.Chinese, Dark: true}, {Dark: true, Phone: true}, {Lang: lang.Chinese, Phone: true},
}

func (v visitor) String() string {
	return fmt.Sprint(v.Lang.Tag(), map[bool]string{true: "-dark"}[v.Dark], map[bool]string{true: "-phone"}[v.Phone])
}

func TestEveryViewIsAccessible(t *testing.T) {
	for _, look := range looks {
		t.Run(look.String(), func(t *testing.T) {
			b := open(t, look)
			views := eval[[]string](b, `[...document.querySelectorAll("#tabs button")].map(tab => tab.id.slice("tab-".length))`)
			if len(views) == 0 {
				t.Fatal("the page has no views")
			}
			for _, id := range views {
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
