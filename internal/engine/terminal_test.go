package engine

import (
	"strings"
	"testing"
	"time"

	"glasslink/internal/display"
	"glasslink/internal/view"
)

// screenText is what the terminal's screen shows, with its scrollback.
func (v *visit) screenText() string {
	return display.Unescaped(v.printed[max(strings.LastIndex(v.printed, "\x1bc"), 0):])
}

func (v *visit) wantScreen(want string) {
	v.Helper()
	if got := v.screenText(); got != want {
		v.Errorf("the screen shows\n%s\nwant\n%s", got, want)
	}
}

func TestTheScreenGetsEachCommandOnce(t *testing.T) {
	v := begin(t, nil)
	v.perform("example")
	v.run("true")
	v.run("cat")
	v.perform("keys", "value", "你好\nb")
	v.run(`printf '\e[32mgreen\e]0;title\a'; false`)
	v.perform("theme", "value", "dark")
	const last = "$ printf '\\e[32mgreen\\e]0;title\\a'; false\ngreen\n[exit status 1]"
	v.wantScreen("$ true\n[exit status 0]\n$ cat\n你好\nb你好\nb\n[stopped]\n" + last)

	reader := arriveAt(t, v.shareLink())
	v.load()
	for _, tab := range []*visit{v, reader} {
		tab.wantScreen(last)
		tab.want("terminal", "green exit status 1")
		if !strings.Contains(tab.printed, "\x1b[32mgreen") || strings.Contains(tab.printed, "\x1b]") {
			t.Errorf("the screen gets %q", tab.printed)
		}
	}
}

func TestLongOutputHidesNothingElse(t *testing.T) {
	v := begin(t, nil)
	v.give("long", []byte("start"+strings.Repeat("长", 400_000)+"end"))
	v.run("echo before; cat long; echo; echo after; cat long; read")
	for _, shown := range []string{v.screenText(), v.engine.Outcome().Printed} {
		if !strings.Contains(shown, "before\nstart长") || !strings.Contains(shown, "长end\nafter\n") || !strings.HasSuffix(shown, "长end") ||
			strings.Count(shown, "bytes of this line are not shown") != 2 || strings.Contains(shown, `\x`) {
			t.Errorf("it shows %q", strings.ReplaceAll(shown, "长长", ""))
		}
	}

	v.give("many", []byte(strings.Repeat("a line\n", 100_000)))
	v.run("cat many; read; echo last; read")
	reply := v.send(view.Do("keys", "value", "x\n"))
	if reply.Printed != "x\nlast\n" || len(reply.Panels["terminal"]) > 10<<10 {
		t.Errorf("one more line sends %d bytes for the screen, and a panel of %d", len(reply.Printed), len(reply.Panels["terminal"]))
	}
	if !strings.Contains(v.screenText(), "Earlier output is not shown.\na line\n") {
		t.Error("the screen does not say that output was dropped")
	}
}

func TestASleepShowsTheOutputSoFarAndAsksForAPause(t *testing.T) {
	v := begin(t, nil)
	reply := v.send(view.Run("echo -n before; sleep 100"))
	for reply.Working && reply.Pause == 0 {
		reply = v.send(stepVerb.Plain())
	}
	if reply.Pause < 90*time.Second || !strings.HasSuffix(v.screenText(), "\nbefore") {
		t.Errorf("a pause of %v, after %q", reply.Pause, v.screenText())
	}
	reply = v.send(view.Do("stop"))
	if reply.Pause != 0 || !strings.HasSuffix(v.screenText(), "before\n[stopped]") {
		t.Errorf("after Stop, a pause of %v and %q", reply.Pause, v.screenText())
	}
}

func TestAReloadedScreenSaysWhereTheLinkersMessagesAre(t *testing.T) {
	v := begin(t, nil)
	v.run("ld main.o")
	v.load()
	v.wantScreen("$ ld main.o\nThe linker's messages are shown with the result.\n[exit status 1]")
}
