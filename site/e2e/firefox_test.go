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
	"testing"
	"time"
)

// firefox is driven by Marionette, its own protocol: JSON after its length and a colon.
type firefox struct {
	driven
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

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatal("never true:", what)
		}
	}
}

func startFirefox(t testing.TB) *firefox {
	f := &firefox{downloads: folder{t, t.TempDir()}}
	f.driven = driven{t, f.send}
	profile := build(t, map[string]string{"user.js": fmt.Sprintf(firefoxSettings, f.downloads.dir)}, "").dir
	program, err := exec.LookPath("firefox-esr")
	if err != nil {
		program = "firefox"
	}
	f.start(exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile))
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

func (f *firefox) receive(into any) {
	var size int64
	_, err := fmt.Fscanf(f.stream, "%d:", &size)
	f.check(err)
	text, err := io.ReadAll(io.LimitReader(f.stream, size))
	f.check(err)
	f.check(json.Unmarshal(text, into))
}

func (f *firefox) send(command string, parameters map[string]any) any {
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

func TestFirefoxLinksRunsAndDownloads(t *testing.T) {
	leaveToTestAll(t)
	objects := build(t, twoSources, "gcc -c first.c second.c").paths("first.o", "second.o")
	f := startFirefox(t)
	for name, site := range map[string]string{"hosted": address(serveSite(t, visitor{Pack: true})), "single": "file://" + singleFile(t)} {
		f.do("Navigate", map[string]any{"url": site})
		f.script(watchForFaults(`(text => document.documentElement.dataset.fault = text)`))
		f.await("Linked prog")
		f.on("#add", "ElementSendKeys", strings.Join(objects, "\n"))
		f.await("second.o")
		f.on("#command", "ElementClear", "")
		f.on("#command", "ElementSendKeys", fmt.Sprintf("gcc -o %s first.o second.o && ./%[1]s", name)+enterKey)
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
