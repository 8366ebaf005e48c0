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

func TestMarkdownAsPeopleWriteIt(t *testing.T) {
	for text, want := range map[string]string{
		"**注意：**这里":                                        "<p><strong>注意：</strong>这里</p>",
		"**注意：**gcc 和**“库”**的":                             "<p><strong>注意：</strong>gcc 和<strong>“库”</strong>的</p>",
		"调用**`main`**函数，*（可选）*的":                           "<p>调用<strong><code>main</code></strong>函数，<em>（可选）</em>的</p>",
		"长 * 宽 * 高，a*(b)*c":                                "<p>长 * 宽 * 高，a*(b)*c</p>",
		"**第一行**\n第二行":                                     "<p><strong>第一行</strong>第二行</p>",
		"&lt;a&gt; &rarr; &#x4E2D;&#25991;":                "<p>&lt;a&gt; → 中文</p>",
		"&amp;lt; \\&lt; &#38;lt; `&lt;` &nosuch; a&b":     "<p>&amp;lt; &amp;lt; &amp;lt; <code>&amp;lt;</code> &amp;nosuch; a&amp;b</p>",
		"## Q&amp;A on \\_start and vector<int>":           "Q&amp;A on _start and vector&lt;int&gt;",
		"##标题\n正文":                                         "标题<p>正文</p>",
		"##\u3000标题\n正文":                                   "标题<p>正文</p>",
		"---\ntitle: Week 7\ntags:\n  - elf\n---\n## A\nb": "A<p>b</p>",
		"a\n\n---\n\nb\n\n## C\nd":                         "C<p>a</p><p>b</p><p>d</p>",
		"a<!-- it is B -->b\n\n<!--\nit is B\n-->":         "<p>ab</p>",
		"<pre>\na\nb</pre>":                                "<pre>&lt;pre&gt;\na\nb&lt;/pre&gt;</pre>",
		"| a<br>b |\n|-|\n| `c \\| d` |":                   "<table><tbody><tr><th>a<br>b</th></tr><tr><td><code>c | d</code></td></tr></tbody></table>",
	} {
		if got := drawn(text, lesson.Progress{}); got != want {
			t.Errorf("%q gives\n%s, want\n%s", text, got, want)
		}
	}
}

func drawStep(c *view.Context, text string, at Standing) string {
	var html strings.Builder
	_ = Draw(c, &lesson.Parse(text)[0], at).Render(&html)
	return html.String()
}

func TestAPointerIntoAViewThatIsNotShownIsText(t *testing.T) {
	const text = "See [the layout](view:layout?symbol=x) and [the file](view:file)."
	html := drawStep(&view.Context{Only: []string{"file"}}, text, Standing{})
	if !strings.Contains(html, "See the layout and <a ") || strings.Count(html, "data-click") != 1 {
		t.Error(html)
	}
	if html := drawStep(&view.Context{Only: []string{}}, text, Standing{}); html != "<p>See the layout and the file.</p>" {
		t.Error(html)
	}
}

func TestWithNoPackOnlyWhatWorksIsOffered(t *testing.T) {
	const text = "```console\n$ ld a.o\n```\n[a](view:layout)\n```console pack\n$ gcc b.c\n```\n[b](view:layout)\n```console\n$ ./a.out\n```"
	with, without := drawStep(&view.Context{}, text, Standing{}), drawStep(&view.Context{}, text, Standing{NoPack: true})
	if strings.Count(with, "data-click") != 5 || strings.Contains(with, "needs the compiler") {
		t.Error(with)
	}
	if strings.Count(without, "data-click") != 2 || !strings.Contains(without, "The end of this step needs the compiler") || !strings.Contains(without, "b.c") {
		t.Error(without)
	}
}

func FuzzLesson(f *testing.F) {
	f.Add(sample)
	f.Add("![a](figure:symbols?file=a&file=b(c) \"x\")\n\n- [x] ![b](figure:scan)\n  > [c](term:got)")
	f.Add("##\n| a |\n|---|\n| `1` |\n1. [x]\n> - [ ] ***a***\n\n[r]\n\n[r]: view:file?byte=x")
	f.Add("---\na: b\n---\n**注：**&#0;\n```console pack\n$ a \\\n> <<E\nE\n$ '\n```")
	f.Fuzz(func(t *testing.T, text string) {
		if html := drawn(text+"<script>", lesson.Progress{Revealed: true}); strings.Contains(html, "<script") {
			t.Error(html)
		}
		for _, step := range lesson.Parse(text) {
			step.UnbackedNumbers(nil)
			for _, pointer := range step.Pointers {
				Aim(&view.Context{}, pointer.Address)
			}
		}
	})
}

func TestAReasonShowsWithTheAnswer(t *testing.T) {
	const text = "- [ ] A [word](term:addend)\n  > Not a [word](term:addend).\n- [x] B\n"
	if html := drawn(text, lesson.Progress{Picks: []int{1}}); strings.Contains(html, "Not a") || strings.Contains(html, "popovertarget") {
		t.Error(html)
	}
	if html := drawn(text, lesson.Progress{Revealed: true}); !strings.Contains(html, `A word</span></button><div class="reason"><p>Not a <button`) {
		t.Error(html)
	}
}
