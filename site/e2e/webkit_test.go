package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// webKitRoutes gives the method and the path of each WebDriver command. %s is an element's ID.
var webKitRoutes = map[string]string{
	"NewSession": "POST ", "Navigate": "POST /url", "Back": "POST /back", "Refresh": "POST /refresh", "SetWindowRect": "POST /window/rect",
	"ExecuteScript": "POST /execute/sync", "PerformActions": "POST /actions", "TakeScreenshot": "GET /screenshot", "FindElement": "POST /element",
	"ElementClick": "POST /element/%s/click", "ElementClear": "POST /element/%s/clear", "ElementSendKeys": "POST /element/%s/value",
}

// startWebKit starts WebKitGTK, which has Safari's engine. It has no headless mode, so it gets a screen of its own.
func startWebKit(t *testing.T) *driven {
	d := &driven{t: t}
	screen := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1400x900x24", "-nolisten", "tcp")
	told, err := screen.StdoutPipe()
	d.check(err)
	d.start(screen)
	display, err := bufio.NewReader(told).ReadString('\n')
	d.check(err)

	free, err := net.Listen("tcp", "127.0.0.1:0")
	d.check(err)
	d.check(free.Close())
	driver := exec.Command("WebKitWebDriver", fmt.Sprint("--port=", free.Addr().(*net.TCPAddr).Port))
	driver.Env = append(os.Environ(), "DISPLAY=:"+strings.TrimSpace(display), "HOME="+t.TempDir(), "no_proxy=*")
	d.start(driver)
	eventually(t, "WebKit's driver listens", func() bool {
		connection, err := net.Dial("tcp", free.Addr().String())
		return err == nil && connection.Close() == nil
	})

	session := "http://" + free.Addr().String() + "/session"
	d.do = func(command string, parameters map[string]any) any {
		t.Helper()
		method, path, _ := strings.Cut(webKitRoutes[command], " ")
		body, _ := json.Marshal(parameters)
		request, err := http.NewRequest(method, session+strings.Replace(path, "%s", fmt.Sprint(parameters["id"]), 1), bytes.NewReader(body))
		d.check(err)
		response, err := (&http.Client{Timeout: patience}).Do(request)
		if err != nil {
			t.Fatalf("%s %v: %v", command, parameters, err)
		}
		defer response.Body.Close()
		var reply struct{ Value any }
		d.check(json.NewDecoder(response.Body).Decode(&reply))
		if response.StatusCode != http.StatusOK {
			t.Fatalf("%s %v: %v", command, parameters, reply.Value)
		}
		return reply.Value
	}
	session += "/" + d.do("NewSession", map[string]any{"capabilities": map[string]any{}}).(map[string]any)["sessionId"].(string)
	return d
}
