package e2e

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// testServe tries a glasslink that has the site inside.
func testServe(t *testing.T, glasslink string) {
	serve := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), glasslink, append([]string{"serve"}, args...)...)
		cmd.Env, cmd.Dir = []string{"LANG=C"}, filepath.Dir(glasslink)
		return cmd
	}

	server := serve("--port", "0")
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
	b := visit(t, visitor{}, address[0])
	b.Want("#result", "Linked prog")

	for cause, args := range map[string][]string{
		"has no index.html":   {"--site", t.TempDir()},
		"choose another port": {"--site", siteDir, "--port", address[1]},
		"unexpected argument": {"8080"},
	} {
		if said, err := serve(args...).CombinedOutput(); err == nil || !strings.Contains(string(said), cause) {
			t.Errorf("serve %q: error %v, and it said %q", args, err, said)
		}
	}
}
