package glossaryview

import (
	"regexp"
	"strings"
	"testing"

	g "maragu.dev/gomponents"

	"glasslink/internal/view"
)

// matches gives the first group of each match of a pattern in some HTML.
func matches(pattern string, node g.Node) string {
	var markup strings.Builder
	_ = g.Group{node}.Render(&markup)
	var found []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(markup.String(), -1) {
		found = append(found, match[1])
	}
	return strings.Join(found, " ")
}

func TestUsedListsTheTermsOfProseInOrder(t *testing.T) {
	for markup, want := range map[string]string{
		"<p>Padding comes before the addend.</p>":                            "padding addend",
		"<p>这是加数，不是填充。</p>":                                                  "addend padding",
		`<p title="heap">I got <code>stack</code> from stack.c, my_heap</p>`: "",
		"<p><code>.bss</code> and <code>.data.rel</code> and the GOT.</p>":   "bss got",
		"<pre><code>a</code> heap</pre><p>the stack</p>":                     "stack",
	} {
		if got := matches(`popovertarget="term-([^"]*)"`, Used(&view.Context{}, markup)); got != want {
			t.Errorf("%s uses %q, want %q", markup, got, want)
		}
	}
}

func TestTheFilterPutsATermBeforeThoseThatMentionIt(t *testing.T) {
	for typed, first := range map[string]string{"": "addend", "PADD": "padding", "加数": "addend", "no such thing": ""} {
		got := matches(`<strong>([^<]*)`, render(&view.Context{State: view.State{}.With("term", typed)}))
		if name, _, _ := strings.Cut(got, " "); name != first {
			t.Errorf("%q finds %q", typed, got)
		}
	}
}
