package course

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	g "maragu.dev/gomponents"

	"glasslink/internal/lesson"
	"glasslink/internal/view"
)

const sample = "## First\n\nWhich?\n\n- [ ] `0x1`\n- [x] this\n\n```console\n$ ./prog\nhello\n[3]\n```\n\nTry.\n\n---\n\n" +
	"See [it](view:layout?symbol=x \"a|b\").\n\n## Second\n\n第一行，\n第二行 and\nmore.\n"

func drawn(text string, progress lesson.Progress) string {
	var html strings.Builder
	for _, step := range lesson.Parse(text) {
		_ = g.Text(step.Title).Render(&html)
		_ = Draw(&view.Context{}, &step, Standing{Progress: progress}).Render(&html)
	}
	return html.String()
}

func TestParse(t *testing.T) {
	steps := lesson.Parse(sample)
	if diff := cmp.Diff([]lesson.Command{{Line: "./prog", Prints: []string{"hello"}, Status: 3}}, steps[0].Commands) +
		cmp.Diff([]lesson.Pointer{{Address: "layout?symbol=x", Shows: []string{"a", "b"}, After: 1}}, steps[0].Pointers); diff != "" || len(steps) != 2 {
		t.Errorf("%d steps\n%s", len(steps), diff)
	}
	before, after := drawn(sample, lesson.Progress{}), drawn(sample, lesson.Progress{Picks: []int{1}, Revealed: true})
	for _, secret := range []string{"See ", "right", "not so"} {
		if strings.Contains(before, secret) || !strings.Contains(after, secret) {
			t.Errorf("%q must show only with the answer", secret)
		}
	}
	if strings.Contains(after, "hello") || !strings.Contains(after, "第一行，第二行 and more.") {
		t.Error(after)
	}
}

func TestALessonAsPeopleSaveItReadsTheSame(t *testing.T) {
	for name, text := range map[string]string{
		"Windows":             "\uFEFF" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"old Mac":             strings.ReplaceAll(sample, "\n", "\r"),
		"pasted":              strings.ReplaceAll(sample, " ", "\u00A0"),
		"no blank line":       strings.ReplaceAll(sample, "Try.\n\n---", "Try.\n---"),
		"no last line end":    strings.TrimSuffix(sample, "\n"),
		"trailing blank":      strings.ReplaceAll(sample, "\n", " \n"),
		"other list markings": strings.NewReplacer("- [ ]", "* [ ]", "- [x]", "* [X]").Replace(sample),
	} {
		for _, progress := range []lesson.Progress{{}, {Revealed: true}} {
			if diff := cmp.Diff(drawn(sample, progress), drawn(text, progress)); diff != "" {
				t.Errorf("%s:\n%s", name, diff)
			}
		}
	}
}

func TestALessonCannotBringMarkupOrFetchAnything(t *testing.T) {
	html := drawn("<script>x</script>\n\nA <img src=x> ![alt](https://example.org/a.png) [b](javascript:x) <javascript:x> `<b>`", lesson.Progress{})
	for _, markup := range []string{"<script", "<img", "href", "<b>", "example.org"} {
		if strings.Contains(html, markup) {
			t.Errorf("%s in %s", markup, html)
		}
	}
}

func FuzzLesson(f *testing.F) {
	f.Add(sample)
	f.Add("##\n| a |\n|---|\n| `1` |\n1. [x]\n> - [ ] ***a***\n\n[r]\n\n[r]: view:file?byte=x")
	f.Fuzz(func(t *testing.T, text string) {
		if html := drawn(text+"<script>", lesson.Progress{Revealed: true}); strings.Contains(html, "<script") {
			t.Error(html)
		}
		for _, step := range lesson.Parse(text) {
			step.UnbackedFigures(nil)
			for _, pointer := range step.Pointers {
				Aim(&view.Context{}, pointer.Address)
			}
		}
	})
}
