package e2e

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const screenRows = `document.getElementById("screen")?.shadowRoot?.querySelector(".xterm-rows")`

// wantOnScreen waits until the rows of the terminal that are in sight hold a text.
func (b *tab) wantOnScreen(text string) {
	b.t.Helper()
	b.Until(screenRows+`?.innerText.replace(/\s+/g, " ").includes(%s)`, text)
}

func (b *tab) wantFocusIn(id string) {
	b.t.Helper()
	b.Until(`document.activeElement.closest("#" + %s)`, id)
}

func TestTheScreenAndItsKeyboard(t *testing.T) {
	for _, v := range visitors(visitor{}, opposite) {
		t.Run(v.String(), func(t *testing.T) {
			b := open(t, v)
			if eval[bool](b, `Boolean(customElements.get("terminal-screen"))`) {
				t.Error("the screen was fetched before anything was printed")
			}
			b.Snap("screen-first-" + v.String())
			b.Run("echo first")
			b.Run(`for c in 0 1 2 3 4 5 6 7; do printf "\e[3${c}mc$c \e[0;4${c}mb$c\e[m "; done; printf '\n9%%\r100%%\e]0;taken\a\e[6n\n'`)
			b.wantOnScreen("7 100% [" + b.Say("exit status 0", "退出状态 0"))
			if eval[int](b, `new Set([...`+screenRows+`.querySelectorAll("span")].map(e => getComputedStyle(e).color)).size`) < 8 {
				t.Error("the screen lacks colours")
			}
			if eval[string](b, "document.title") == "taken" {
				t.Error("a program set the title")
			}
			b.Accessible("colours")
			b.Snap("screen-colours-" + v.String())

			b.Run(`printf '\e[6n\e[c'; while read -p 'name? ' n; do echo "<$n>"; done`)
			b.wantFocusIn("stdin")
			b.Keys("abx" + kb.Backspace + kb.Enter)
			call(b, input.ImeSetComposition, input.ImeSetCompositionParams{Text: "nihao", SelectionStart: 5, SelectionEnd: 5})
			call(b, input.InsertText, input.InsertTextParams{Text: "你好"})
			call(b, input.InsertText, input.InsertTextParams{Text: "\npasted\nrest"})
			b.wantOnScreen("<pasted>")
			b.Accessible("reading")
			b.Snap("screen-reading-" + v.String())
			b.Keys(kb.Enter)
			b.Chord(kb.ModifierCtrl, "d")
			b.Want("#output", "name? ab <ab>", "<你好>", "<pasted>", "<rest>", b.Say("exit status 0", "退出状态 0"))
			b.wantFocusIn("command")

			b.Start("echo asleep; sleep 100")
			b.wantOnScreen("sleep 100 asleep")
			b.Chord(kb.ModifierCtrl, "c")
			b.wantOnScreen(b.Say("[stopped]", "[已停止]"))
			b.Run("f() { echo $(f); }; f")
			b.Want("#output", b.Say("more than 100 deep", "超过了 100 层"))
			b.Click("#screen", "")
			b.Keys(strings.Repeat(kb.PageUp, 30) + kb.ArrowDown + kb.ArrowUp)
			b.Until(screenRows + `.innerText.startsWith("$")`)
			b.Keys("echo last" + kb.Enter)
			b.Reload()
			b.wantOnScreen("$ echo last last")
		})
	}
}

func TestSelectedOutputIsCopiedAndTheProgramGoesOn(t *testing.T) {
	b := open(t, visitor{})
	b.Run("clear; echo chosen; cat")
	b.wantOnScreen("chosen")
	b.Until(screenRows + `.innerText.startsWith("chosen")`)
	at := eval[[]float64](b, `(box => [box.x + 10, box.y + 5])(`+screenRows+`.getBoundingClientRect())`)
	eval[bool](b, `(addEventListener("copy", e => window.copied = e.clipboardData.getData("text/plain")), true)`)
	b.act(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(2)))
	b.Chord(kb.ModifierCtrl, "c")
	b.Until(`window.copied === "chosen"`)
	b.Keys("more" + kb.Enter)
	b.wantOnScreen("chosen more more")
}

func TestInputWorksWithoutTheScreen(t *testing.T) {
	var isBack atomic.Bool
	b := open(t, visitor{Complaints: []string{"503", "screen-"}, Host: func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.URL.Path, "/screen-") && !isBack.Load() {
				http.Error(w, "busy", http.StatusServiceUnavailable)
			} else {
				site.ServeHTTP(w, r)
			}
		})
	}})
	b.Run(`printf '\e[1mbold\e[m\n'; cat`)
	b.Keys("typed" + kb.Enter)
	b.Want("#output", "bold typed typed")
	b.wantInSight("#output pre", "#stdin")
	b.Accessible("plain text")
	b.Snap("screen-absent")
	b.Chord(kb.ModifierCtrl, "c")
	isBack.Store(true)
	b.Run("true")
	b.wantOnScreen("typed [stopped] $ true [exit status 0]")
}

func TestAProgramTakesTheKeyboardFromTheEditor(t *testing.T) {
	program := build(t, map[string]string{"twice.c": `int main() { int n; scanf("%d", &n); sleep(1); printf("twice is %d\n", 2 * n); }`},
		"gcc -static -w -include stdio.h -o twice twice.c")
	b := open(t, visitor{})
	b.Add(program.paths("twice")...)
	b.Run("echo 'ld -r -o part.o main.o' > build.sh; sh build.sh; ./twice") // the main button repeats the last script and run
	b.Stop()
	b.Click("#files .name", "main.c")
	b.Click("code-editor", "")
	source := b.Value("code-editor")
	b.Chord(kb.ModifierCtrl, kb.Enter)
	b.wantFocusIn("stdin")
	start := time.Now()
	b.Keys("21" + kb.Enter)
	if took := time.Since(start); took < time.Second {
		t.Errorf("sleep(1) took %v", took)
	}
	b.wantOnScreen("21 twice is 42")
	b.Keys("22")
	if b.Value("code-editor") != source {
		t.Error("the program's input landed in the source")
	}
}
