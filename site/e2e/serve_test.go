package e2e

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestServe(t *testing.T) {
	glasslink := filepath.Join(t.TempDir(), "glasslink")
	folder{t, checkout}.sh("go build -o " + glasslink + " ./tools/glasslink")
	serve := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), glasslink, append([]string{"serve"}, args...)...)
		cmd.Env = []string{"LANG=C"}
		return cmd
	}

	server := serve("--port", "0", "--site", siteDir)
	printed, err := server.StdoutPipe()
	if err != nil || server.Start() != nil {
		t.Fatal("glasslink serve did not start", err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it
	line, _ := bufio.NewReader(printed).ReadString('\n')
	address := regexp.MustCompile(`http://127\.0\.0\.1:(\d+)/`).FindStringSubmatch(line)
	if address == nil {
		t.Fatalf("it printed %q", line)
	}
	b := (&tab{t: t, ctx: chromium, url: address[0]}).another(chromedp.WithNewBrowserContext())
	b.Want("#result", "Linked prog")

	for cause, args := range map[string][]string{
		"make dist":           nil,
		"has no index.html":   {"--site", t.TempDir()},
		"choose another port": {"--site", siteDir, "--port", address[1]},
		"unexpected argument": {"8080"},
	} {
		if said, err := serve(args...).CombinedOutput(); err == nil || !strings.Contains(string(said), cause) {
			t.Errorf("serve %q: error %v, and it said %q", args, err, said)
		}
	}
}
