package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// firefox is driven by Marionette, its own protocol: JSON after its length and a colon.
type firefox struct {
	t         *testing.T
	stream    *bufio.ReadWriter
	downloads folder
}

const firefoxSettings = `
user_pref("marionette.port", 0);
user_pref("browser.download.folderList", 2);
user_pref("browser.download.dir", %q);
user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatal("never true:", what)
		}
	}
}

func startFirefox(t *testing.T) *firefox {
	f := &firefox{t: t, downloads: folder{t, t.TempDir()}}
	profile := build(t, map[string]string{"user.js": fmt.Sprintf(firefoxSettings, f.downloads.dir)}, "").dir
	program, err := exec.LookPath("firefox-esr")
	if err != nil {
		program = "firefox"
	}
	cmd := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	f.check(cmd.Start())
	t.Cleanup(func() {
		f.check(syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL))
		_ = cmd.Wait() // it was killed
	})
	var connection net.Conn
	eventually(t, "Firefox listens", func() bool {
		port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if len(port) > 0 {
			connection, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return connection != nil
	})
	t.Cleanup(func() { connection.Close() })
	f.stream = bufio.NewReadWriter(bufio.NewReader(connection), bufio.NewWriter(connection))
	f.receive(new(any)) // its greeting
	f.do("NewSession", map[string]any{})
	return f
}

func (f *firefox) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f *firefox) receive(into any) {
	var size int64
	_, err := fmt.Fscanf(f.stream, "%d:", &size)
	f.check(err)
	text, err := io.ReadAll(io.LimitReader(f.stream, size))
	f.check(err)
	f.check(json.Unmarshal(text, into))
}

// do sends a WebDriver command, and gives its value.
func (f *firefox) do(command string, parameters map[string]any) any {
	f.t.Helper()
	text, _ := json.Marshal([]any{0, 1, "WebDriver:" + command, parameters})
	fmt.Fprintf(f.stream, "%d:%s", len(text), text)
	f.check(f.stream.Flush())
	var reply [4]any // kind, number, error, result
	f.receive(&reply)
	if reply[2] != nil {
		f.t.Fatalf("%s %v: %v", command, parameters, reply[2])
	}
	result, _ := reply[3].(map[string]any)
	return result["value"]
}

// on does a command to the element that a selector finds.
func (f *firefox) on(selector, command, text string) {
	f.t.Helper()
	for _, id := range f.do("FindElement", map[string]any{"using": "css selector", "value": selector}).(map[string]any) {
		f.do(command, map[string]any{"id": id, "text": text})
	}
}

// await waits until the page is idle and shows a text.
func (f *firefox) await(text string) {
	f.t.Helper()
	eventually(f.t, "the page shows "+text, func() bool {
		return f.script(`return document.documentElement.dataset.state === "ready" && document.body.innerText.includes(arguments[0])`, text) == true
	})
	if fault := f.script(`return document.documentElement.dataset.fault`); fault != nil {
		f.t.Fatal(fault)
	}
}

// script runs the body of a function in the page.
func (f *firefox) script(body string, args ...any) any {
	f.t.Helper()
	return f.do("ExecuteScript", map[string]any{"script": body, "args": append([]any{}, args...)})
}

func TestFirefoxLinksRunsAndDownloads(t *testing.T) {
	objects := build(t, twoSources, "gcc -c first.c second.c").paths("first.o", "second.o")
	f := startFirefox(t)
	for name, site := range map[string]string{"hosted": address(serveSite(t, visitor{Pack: true})), "single": "file://" + singleFile(t)} {
		f.do("Navigate", map[string]any{"url": site})
		f.script(watchForFaults(`(text => document.documentElement.dataset.fault = text)`))
		f.await("Linked prog")
		f.on("#add", "ElementSendKeys", strings.Join(objects, "\n"))
		f.await("second.o")
		const enter = "\ue007"
		f.on("#command", "ElementClear", "")
		f.on("#command", "ElementSendKeys", fmt.Sprintf("gcc -o %s first.o second.o && ./%[1]s", name)+enter)
		f.await("7 cubed is 343")
		f.on(`[aria-label="Download `+name+`"]`, "ElementClick", "")
		eventually(t, "the download arrives", func() bool {
			info, err := os.Stat(f.downloads.paths(name)[0])
			return err == nil && info.Size() > 0
		})
		// A copy is run, because Firefox sets the file's mode after it appears.
		if got := f.downloads.sh("install " + name + " copy && ./copy"); got != "7 cubed is 343\n" {
			t.Errorf("the download of %s prints %q", name, got)
		}
	}
}
