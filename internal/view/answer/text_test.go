package answer

import "testing"

func TestALineIsNotCutInsideANumber(t *testing.T) {
	for width, want := range map[int]string{30: "table +13,824, look +16", 11: "table …", 18: "table +13,824, lo…"} {
		if got := clip("table +13,824, look +16", width); got != want {
			t.Errorf("%d columns hold %q, want %q", width, got, want)
		}
	}
}
