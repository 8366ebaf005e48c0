package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// What a user can do to a tab, and see in it. Selectors are CSS.

// outcome selects all that came of a command: its verdict, its diagnostics and what it printed.
const outcome = "#result, #output"

// Say picks the text for the visitor's language.
func (b *tab) Say(english, chinese string) string { return []string{english, chinese}[b.Lang] }

// Text is what the elements that match a selector show, with each run of space made one blank.
func (b *tab) Text(selector string) string {
	b.t.Helper()
	text := eval[string](b, `[...document.querySelectorAll(%s)].map(e => e.innerText ?? e.textContent).join(" ")`, selector)
	return strings.Join(strings.Fields(text), " ")
}

// Want checks that Text holds each of some texts.
func (b *tab) Want(selector string, texts ...string) {
	b.t.Helper()
	got := b.Text(selector)
	for _, text := range texts {
		if !strings.Contains(got, text) {
			b.t.Errorf("%s lacks %q. It reads:\n%s", selector, text, got)
		}
	}
}

// WantNo checks that Text does not hold a text. The selector must match something, or the
// check would pass by looking in the wrong place.
func (b *tab) WantNo(selector, text string) {
	b.t.Helper()
	if b.Count(selector) == 0 {
		b.t.Errorf("there is no %s in which to look for %q. If that is meant, use WantNoElement.", selector, text)
	} else if got := b.Text(selector); strings.Contains(got, text) {
		b.t.Errorf("%s should not hold %q. It reads:\n%s", selector, text, got)
	}
}

// WantNoElement checks that nothing matches a selector.
func (b *tab) WantNoElement(selector string) {
	b.t.Helper()
	if n := b.Count(selector); n != 0 {
		b.t.Errorf("there should be no %s, and there are %d. They read:\n%s", selector, n, b.Text(selector))
	}
}

// Count is the number of elements that match a selector.
func (b *tab) Count(selector string) int {
	b.t.Helper()
	return eval[int](b, `document.querySelectorAll(%s).length`, selector)
}

// pointer aims the mouse at the first element that matches a selector and is labelled with
// text, or else holds it.
func (b *tab) pointer(selector, text string) chromedp.Action[chromedp.Void] {
	b.t.Helper()
	x, y := b.locate(selector, text)
	// A frame may still be moving, and the browser learns late where it is, so the pointer follows it.
	for start := time.Now(); b.outer != nil && time.Since(start) < patience; x, y = b.locate(selector, text) {
		perform(b, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
		if eval[bool](b, `document.querySelector(":is(" + %s + "):hover") !== null`, selector) {
			break
		}
	}
	return chromedp.MouseClickXY(x, y)
}

// findTarget is a script that gives what pointer aims at, for a selector and a text.
const findTarget = `((selector, text) => {
	const all = [...document.querySelectorAll(selector)];
	const label = e => (e.ariaLabel ?? e.textContent).trim();
	return all.find(e => label(e) === text) ?? all.find(e => label(e).includes(text));
})(%s, %s)`

// uncover presses what a user must to see something: the menu's button, or the switch to its pane or its stage.
func (b *tab) uncover(selector, text string) {
	b.t.Helper()
	opener := eval[string](b, `(target => {
		if (!target || target.checkVisibility()) return "";
		if (target.closest("#menu")) return "#menu-button";
		const panes = {"#lesson": "lesson", "#files": "files", ".edit, #build-bar": "editor", ".work, .console": "views"};
		const pane = document.getElementById("pane-" + panes[Object.keys(panes).find(part => target.closest(part))]);
		if (pane?.checkVisibility() && pane.ariaPressed !== "true") return "#" + pane.id;
		const stage = target.closest("[data-stage][hidden]");
		return stage ? "#stage-" + stage.dataset.stage : "";
	})(`+findTarget+`)`, selector, text)
	if opener != "" {
		b.Click(opener, "")
		b.uncover(selector, text)
	}
}

// locate scrolls to what pointer finds, and gives its centre in the outermost page.
func (b *tab) locate(selector, text string) (x, y float64) {
	b.t.Helper()
	b.uncover(selector, text)
	at := eval[[]float64](b, `(target => {
		target?.scrollIntoView({block: "center", inline: "center"});
		const box = target?.getClientRects()[0];
		return box ? [box.x + box.width / 2, box.y + box.height / 2] : [];
	})(`+findTarget+`)`, selector, text)
	if len(at) == 0 {
		b.t.Fatalf("there is no %s with %q. The page reads:\n%s", selector, text, b.Text("body"))
	}
	if b.outer != nil {
		corner := eval[[]float64](b.outer, `(box => [box.x, box.y])(document.querySelectorAll("iframe")[%s].getBoundingClientRect())`, b.index)
		at[0], at[1] = at[0]+corner[0], at[1]+corner[1]
	}
	return at[0], at[1]
}

// Click clicks what pointer finds. An empty text matches any element.
func (b *tab) Click(selector, text string) {
	b.t.Helper()
	b.act(b.pointer(selector, text))
}

// Keys presses keys, such as kb.Tab, in whatever has the focus.
func (b *tab) Keys(keys string) {
	b.t.Helper()
	b.press(keys)
	b.act()
}

func (b *tab) press(keys string) {
	b.t.Helper()
	for _, key := range keys {
		events := kb.Encode(key)
		// chromedp sends a key's text apart, so that a page which consumes the key would still get it.
		if len(events) == 3 {
			events[0].Text = events[1].Text
			events = slices.Delete(events, 1, 2)
		}
		for _, event := range events {
			call(b, input.DispatchKeyEvent, *event)
		}
	}
}

// Fill replaces the text of a box, as pasting does.
func (b *tab) Fill(selector, text string) {
	b.t.Helper()
	b.uncover(selector, "")
	eval[bool](b, `(box => (box.focus(), box.select(), true))(document.querySelector(%s))`, selector)
	call(b, input.InsertText, input.InsertTextParams{Text: text})
	b.act()
}

// Start runs a line in the Command box, and does not wait for it.
func (b *tab) Start(line string) {
	b.t.Helper()
	b.Fill("#command", line)
	b.press(kb.Enter)
}

// Run runs a line in the Command box, to its end.
func (b *tab) Run(line string) {
	b.t.Helper()
	b.Start(line)
	b.act()
}

// Stop presses Stop.
func (b *tab) Stop() {
	b.t.Helper()
	b.Click("#stop", "")
}

// Choose picks an option of a <select> by its value.
func (b *tab) Choose(selector, value string) {
	b.t.Helper()
	if !eval[bool](b, `((list, value) => {
		list.value = value;
		return list.value === value && list.dispatchEvent(new Event("input", {bubbles: true}));
	})(document.querySelector(%s), %s)`, selector, value) {
		b.t.Fatalf("%s has no option %q", selector, value)
	}
	b.act()
}

// Example opens an example by its ID, or with "" the student's own, empty workspace.
func (b *tab) Example(id string) {
	b.t.Helper()
	b.Click("#course", "")
	b.Click(`#home [data-desk="`+id+`"]`, "")
}

// Views lists the IDs of the views.
func (b *tab) Views() []string {
	b.t.Helper()
	views := eval[[]string](b, `[...document.querySelectorAll("#tabs .stage-views button")].map(tab => tab.id.slice("tab-".length))`)
	if len(views) == 0 {
		b.t.Fatal("the page has no views")
	}
	return views
}

// View opens a view by its ID.
func (b *tab) View(id string) {
	b.t.Helper()
	if id == "source" && b.Count("#editor > *") > 0 {
		b.uncover("#editor", "")
		return
	}
	b.Click("#tab-"+id, "")
}

// Add gives files of the host to "Add files".
func (b *tab) Add(paths ...string) {
	b.t.Helper()
	b.act(chromedp.SetUploadFiles(chromedp.CSS("#add"), paths))
}

// Download presses "Download NAME", and gives the path of what the browser saved.
func (b *tab) Download(name string) string {
	b.t.Helper()
	return b.Saved(name, b.pointer("button", b.Say("Download ", "下载 ")+name))
}

// Saved gives the path of the file, which must be called name, that a step makes the browser save.
func (b *tab) Saved(name string, step chromedp.Action[chromedp.Void]) string {
	b.t.Helper()
	dir := b.t.TempDir()
	call(b, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: dir, EventsEnabled: new(true),
		BrowserContextID: chromedp.FromContext(b.ctx).BrowserContextID,
	})
	perform(b, chromedp.WaitEvent(browser.DownloadProgress, func(e browser.EventDownloadProgress) bool {
		return e.State != browser.DownloadProgressStateInProgress
	}, step))
	b.act()
	path := filepath.Join(dir, name)
	_, err := os.Stat(path)
	b.check(err)
	return path
}

// Value is the text of a box.
func (b *tab) Value(selector string) string {
	b.t.Helper()
	return eval[string](b, `document.querySelector(%s).value`, selector)
}

// Reload loads the page again.
func (b *tab) Reload() {
	b.t.Helper()
	b.act(chromedp.Reload())
}

// Snap writes a screenshot, if the tests were given -snapshots.
func (b *tab) Snap(name string) {
	b.t.Helper()
	if *snapshots == "" {
		return
	}
	b.check(os.MkdirAll(*snapshots, 0o755))
	b.check(os.WriteFile(filepath.Join(*snapshots, name+".png"), perform(b, chromedp.CaptureScreenshot()), 0o644))
}

// Accessible fails on each serious finding of axe-core, and if the page is wider than the screen.
func (b *tab) Accessible(where string) {
	b.t.Helper()
	if eval[bool](b, `typeof axe === "undefined"`) {
		axe, err := os.ReadFile(checkout + "/node_modules/axe-core/axe.min.js")
		b.check(err)
		eval[bool](b, strings.ReplaceAll(string(axe), "%", "%%")+";true")
	}
	for _, finding := range eval[[]string](b, `axe.run({resultTypes: ["violations"]}).then(result => result.violations
		.filter(v => ["serious", "critical"].includes(v.impact))
		.map(v => v.id + " (" + v.nodes.length + "): " + v.nodes[0].html + "\n" + v.nodes[0].failureSummary))`) {
		b.t.Errorf("%s: %s", where, finding)
	}
	if eval[bool](b, `[document.documentElement, document.querySelector(".work")].some(e => e?.scrollWidth > e?.clientWidth)`) {
		b.t.Errorf("%s: the page scrolls sideways", where)
	}
}
