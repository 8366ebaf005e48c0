package source

import (
	"strings"
	"testing"

	"glasslink/internal/textfile"
	"glasslink/internal/view"
)

func TestAnEditKeepsTheFilesConventions(t *testing.T) {
	for old, want := range map[string]string{
		"a\nb\n":           "a\nb\nc\n",
		"a\r\nb\r\n":       "a\r\nb\r\nc\r\n",
		"\ufeffa\r\nb\r\n": "\ufeffa\r\nb\r\nc\r\n",
	} {
		if got := string(Edited([]byte(old), plain([]byte(old))+"c\n")); got != want {
			t.Errorf("%q became %q, want %q", old, got, want)
		}
	}
}

func TestGBK(t *testing.T) {
	saved := []byte("// \xc1\xb4\xbd\xd3\n")
	if got, ok := textfile.FromGBK(saved); editable(saved) || !ok || string(got) != "// 链接\n" {
		t.Errorf("editable %v; converted to %q, %v", editable(saved), got, ok)
	}
	if _, ok := textfile.FromGBK([]byte("// caf\xe9\n")); ok {
		t.Error("Latin-1 passes for GBK")
	}
}

func TestListingColoursCAndKeepsItText(t *testing.T) {
	listing, more := Listing(view.File{Name: "a.c", Data: []byte("int print; /* <b>int */ \"if\"\r\nlast\r\n")}, 1)
	var html strings.Builder
	if err := listing.Render(&html); err != nil {
		t.Fatal(err)
	}
	want := `<div><span class="tok-keyword">int</span> print; <span class="tok-comment">/* &lt;b&gt;int */</span> <span class="tok-string">&#34;if&#34;</span></div>`
	if !strings.Contains(html.String(), want) || more != 1 {
		t.Errorf("%d more lines after %s", more, html.String())
	}
}

func TestListingCutsALongLineAndSaysSo(t *testing.T) {
	listing, _ := Listing(view.File{Name: "a.txt", Data: []byte(strings.Repeat("链", 3*longestLine) + "\nlast\n")}, 2)
	var html strings.Builder
	if err := listing.Render(&html); err != nil {
		t.Fatal(err)
	}
	if want := "<div>" + strings.Repeat("链", longestLine) + "…</div><div>last</div>"; !strings.Contains(html.String(), want) {
		t.Errorf("the listing has %d bytes, and lacks the cut line or the one after it", html.Len())
	}
}
