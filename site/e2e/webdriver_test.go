package e2e

import (
	"os/exec"
	"syscall"
	"testing"
)

// driven is a browser other than Chromium, which takes WebDriver's commands.
type driven struct {
	t testing.TB
	// do sends a command, named as Marionette names it, and gives its value.
	do func(command string, parameters map[string]any) any
}

// WebDriver's codes for keys.
const (
	enterKey     = "\ue007"
	backspaceKey = "\ue003"
)

func (d *driven) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

// start runs a program, and its children, until the test ends.
func (d *driven) start(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	d.check(cmd.Start())
	d.t.Cleanup(func() {
		d.check(syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
		_ = cmd.Wait() // it was killed
	})
}

// on does a command to the element that a selector finds.
func (d *driven) on(selector, command, text string) {
	d.t.Helper()
	for _, id := range d.do("FindElement", map[string]any{"using": "css selector", "value": selector}).(map[string]any) {
		d.do(command, map[string]any{"id": id, "text": text})
	}
}

// await waits until the page is idle and shows a text.
func (d *driven) await(text string) {
	d.t.Helper()
	eventually(d.t, "the page shows "+text, func() bool {
		return d.script(`return document.documentElement.dataset.state === "ready" && document.body.innerText.includes(arguments[0])`, text) == true
	})
	if fault := d.script(`return document.documentElement.dataset.fault`); fault != nil {
		d.t.Fatal(fault)
	}
}

// script runs the body of a function in the page.
func (d *driven) script(body string, args ...any) any {
	d.t.Helper()
	return d.do("ExecuteScript", map[string]any{"script": body, "args": append([]any{}, args...)})
}

// keys types into whatever has the focus.
func (d *driven) keys(text string) {
	d.t.Helper()
	var strokes []any
	for _, key := range text {
		strokes = append(strokes, map[string]any{"type": "keyDown", "value": string(key)}, map[string]any{"type": "keyUp", "value": string(key)})
	}
	d.do("PerformActions", map[string]any{"actions": []any{map[string]any{"type": "key", "id": "keyboard", "actions": strokes}}})
}
