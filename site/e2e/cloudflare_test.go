package e2e

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"glasslink/examples"
	"glasslink/internal/api"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/sitebuild"
)

// runMiniflare prints the Worker's address, and ends when its standard input does.
const runMiniflare = `
import { Miniflare } from "miniflare";
const [dir, compatibilityDate] = process.argv.slice(1);
const worker = new Miniflare({
  modulesRoot: dir, compatibilityDate, cf: false, host: "127.0.0.1", port: 0,
  modules: [{ type: "ESModule", path: dir + "/measured.js" }, { type: "ESModule", path: dir + "/worker.js" }, { type: "CompiledWasm", path: dir + "/engine.wasm" }],
});
console.log((await worker.ready).origin);
process.stdin.resume().on("end", () => worker.dispose());
`

// measured is the Worker with one more path, which gives the bytes of all the wasm memories that it has had.
const measured = `
import worker from "./worker.js";
const memories = new Set();
WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) { super(...args); memories.add(this.exports.memory); }
};
export default {
  fetch: (request) => request.url.endsWith("/memory")
    ? new Response(String([...memories].reduce((sum, memory) => sum + memory.buffer.byteLength, 0)))
    : worker.fetch(request),
};
`

// startWorkerd starts the Worker in Cloudflare's own runtime, and gives its address.
func startWorkerd(t testing.TB) string {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	dir := t.TempDir()
	check(sitebuild.Cloudflare(checkout, dir))
	check(os.WriteFile(dir+"/measured.js", []byte(measured), 0o644))
	var config struct {
		Date string `toml:"compatibility_date"`
	}
	_, err := toml.DecodeFile(dir+"/wrangler.toml", &config)
	check(err)
	node := exec.Command("node", "--input-type=module", "-e", runMiniflare, dir, config.Date)
	node.Dir, node.Stderr = checkout, os.Stderr
	input, err := node.StdinPipe()
	check(err)
	output, err := node.StdoutPipe()
	check(err)
	check(node.Start())
	t.Cleanup(func() {
		input.Close()
		check(node.Wait())
	})
	origin, err := bufio.NewReader(output).ReadString('\n')
	check(err)
	return strings.TrimSpace(origin)
}

// asking gives a way to ask the Worker at an address.
func asking(t testing.TB, origin string) func(api.Request) (int, []byte) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	return func(r api.Request) (int, []byte) {
		request, err := http.NewRequest(r.Method, origin+r.Path, bytes.NewReader(r.Body))
		check(err)
		request.Header.Set("Content-Type", r.ContentType)
		response, err := http.DefaultClient.Do(request)
		check(err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		check(err)
		return response.StatusCode, body
	}
}

func apiRequest(route string, body map[string]any) api.Request {
	encoded, _ := json.Marshal(body)
	return api.Request{Method: "POST", Path: api.Prefix + route, ContentType: "application/json", Body: encoded}
}

func linkRequest(args string) api.Request {
	example, _ := examples.Find("static-library")
	return apiRequest("link", map[string]any{"args": strings.Fields(args), "files": example.Files})
}

func labRequest(t testing.TB) api.Request {
	return apiRequest("check", map[string]any{"builtIn": "link-lab", "submission": homeworktest.Solution(t, "link-lab")})
}

func TestTheWorkerAnswersAsTheServerDoes(t *testing.T) {
	t.Parallel()
	worker := asking(t, startWorkerd(t))
	for _, c := range []struct {
		api.Request
		status int
		holds  string
	}{
		{linkRequest("crt0.o main.o libvector.a libmini.a"), 200, `"output":"f0VMR`},
		{linkRequest("crt0.o libvector.a main.o libmini.a"), 200, "undefined-reference"},
		{labRequest(t), 200, `"score":100,`},
		{apiRequest("check", map[string]any{"builtIn": "relocation-call", "lang": "zh", "submission": homeworktest.Mistakes(t, "relocation-call")[0].Work}), 200, "你把指令的地址"},
		{apiRequest("check", map[string]any{"exercise": map[string][]byte{"exercise.toml": nil}, "submission": map[string]any{}}), 422, "bad-exercise"},
		{api.Request{Method: "GET", Path: api.Prefix + "link"}, 405, "use POST"},
		{apiRequest("link", map[string]any{"args": []string{strings.Repeat("x", api.MaxBody)}}), 413, "too-large"},
	} {
		_, native := api.Answer(c.Request)
		if status, body := worker(c.Request); status != c.status || !bytes.Equal(body, native) || !bytes.Contains(body, []byte(c.holds)) {
			t.Errorf("want %d with %s, got %d %.300s\nnatively: %.300s", c.status, c.holds, status, body, native)
		}
	}
}

// BenchmarkWorker times requests to a warm Worker, beside the same ones answered natively.
func BenchmarkWorker(b *testing.B) {
	hosts := map[string]func(api.Request) (int, []byte){"workerd": asking(b, startWorkerd(b)), "native": api.Answer}
	for name, request := range map[string]api.Request{"link": linkRequest("crt0.o main.o libvector.a libmini.a"), "lab": labRequest(b)} {
		for host, answer := range hosts {
			b.Run(name+"/"+host, func(b *testing.B) {
				for answer(request); b.Loop(); {
					if status, body := answer(request); status != 200 {
						b.Fatalf("%d %s", status, body)
					}
				}
			})
		}
	}
}
