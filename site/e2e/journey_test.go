package e2e

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// The main journey: a newcomer brings two files of their own, meets an undefined reference, mends it, and runs
// the program, which reads a line.

var newcomersFiles = map[string]string{
	"main.c":  "int scanf(const char *, ...), printf(const char *, ...);\nint square(int);\n\nint main(void)\n{\n    int n;\n    scanf(\"%d\", &n);\n    printf(\"It is %d\\n\", square(n));\n}\n",
	"maths.c": "int Square(int n) { return n * n; }\n",
}

const theMend = "int square(int n) { return Square(n); }"

func TestANewcomerMendsAnUndefinedReference(t *testing.T) {
	t.Parallel()
	sources := build(t, newcomersFiles, "").paths("main.c", "maths.c")
	for _, v := range visitors(visitor{}, opposite) {
		v.Pack = true
		t.Run(v.String(), func(t *testing.T) {
			b := open(t, v)
			b.Add(sources...)
			b.Snap("journey-added-" + v.String())
			b.Click(".notice button", b.Say("Move them", "移到新的工作区"))
			b.Click("#rebuild", "")
			b.Want(".problem", "square", "Square", "main.c")
			b.wantInSight(".verdict")
			b.Accessible("an undefined reference")
			b.Snap("journey-undefined-" + v.String())

			b.Click("#files .name", "maths.c")
			b.Edit(newcomersFiles["maths.c"] + theMend)
			perform(b, b.pointer("#rebuild", ""))
			b.Until(`document.activeElement.closest("#terminal")`)
			b.Keys("12" + kb.Enter)
			b.Until(`document.querySelector("#output").textContent.includes("It is 144")`)
			b.act()
			b.wantInSight(".verdict.linked", "#terminal")
			b.wantContent("maths.c", newcomersFiles["maths.c"]+theMend)
			b.Accessible("a finished run")
			b.Snap("journey-ran-" + v.String())
		})
	}
}

func TestTheNewcomersJourneyInOtherBrowsers(t *testing.T) {
	leaveToTestAll(t)
	sources := build(t, newcomersFiles, "").paths("main.c", "maths.c")
	for name, start := range map[string]func(*testing.T) *driven{
		"Firefox": func(t *testing.T) *driven { return &startFirefox(t).driven }, "WebKit": startWebKit,
	} {
		t.Run(name, func(t *testing.T) {
			d := start(t)
			d.do("SetWindowRect", map[string]any{"width": 1366, "height": 850})
			d.do("Navigate", map[string]any{"url": address(serveSite(t, visitor{Pack: true}))})
			d.script(watchForFaults(`(text => document.documentElement.dataset.fault = text)`))
			d.await("Linked prog")
			d.on("#add", "ElementSendKeys", strings.Join(sources, "\n"))
			d.await("Move them")
			d.on(`[data-click^="move-apart"]`, "ElementClick", "")
			d.await("Your own files")
			d.on("#rebuild", "ElementClick", "")
			d.await("undefined reference to `square'")
			d.snap(name + "-undefined")

			d.on(`#files .name[data-click*="maths.c"]`, "ElementClick", "")
			eventually(t, "the editor has maths.c", func() bool { return d.script(`return !!document.querySelector("code-editor[name='maths.c']")`) == true })
			d.on("code-editor", "ElementClick", "")
			d.keys(theMend)
			d.on("#rebuild", "ElementClick", "")
			eventually(t, "the terminal has the focus", func() bool { return d.script(`return !!document.activeElement.closest("#terminal")`) == true })
			d.keys("13" + backspaceKey + "2" + enterKey)
			d.await("It is 144")
			d.snap(name + "-ran")

			d.on("#course", "ElementClick", "")
			d.await("lessons done")
			d.snap(name + "-course")
			d.do("Back", map[string]any{})
			d.await("Linked ")
		})
	}
}

// snap writes a screenshot, if the tests were given -snapshots.
func (d *driven) snap(name string) {
	if *snapshots != "" {
		picture, err := base64.StdEncoding.DecodeString(d.do("TakeScreenshot", map[string]any{"full": false}).(string))
		d.check(err)
		d.check(os.WriteFile(filepath.Join(*snapshots, name+".png"), picture, 0o644))
	}
}
