package e2e

import (
	"net/http"
	"os"
	"strings"
	"testing"
)

// sabotage goes before the worker's script. It makes the engine trap, or hang, on a request
// that asks for it, since no input is known to do either.
const sabotage = `{
	const trap = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.of(
		0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 7, 5, 1, 1, 102, 0, 0, 10, 5, 1, 3, 0, 0, 11))).exports.f;
	let request;
	self.addEventListener("message", e => request = new TextDecoder().decode(e.data.parts[1]));
	const instantiate = WebAssembly.instantiate;
	WebAssembly.instantiate = async (...args) => {
		const {exports} = await instantiate(...args);
		return {exports: {...exports, handle() {
			if (request.includes("please-trap")) trap();
			while (request.includes("please-hang"));
			return exports.handle();
		}}};
	};
}`

func sabotaged(site http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/assets/worker-") {
			site.ServeHTTP(w, r)
			return
		}
		script, _ := os.ReadFile(siteDir + r.URL.Path)
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = w.Write(append([]byte(sabotage), script...))
	})
}

func TestALostEngineIsReplacedWithTheFilesWhole(t *testing.T) {
	// With no store, the files can have come only from the page's own copy.
	b := open(t, visitor{Host: sabotaged, Script: `IDBFactory.prototype.open = () => { throw new Error("no store") }`})
	b.Run("echo kept > notes.txt; rm scale.c")
	b.Run("please-trap")
	b.Want("[role=alert]", "started again", "unreachable")
	b.Start("please-hang")
	b.Stop()
	b.Want("[role=alert]", "started again (Stop)")

	b.WantNo("#files", "scale.c")
	b.Run("cat notes.txt && ld -o again crt0.o main.o libvector.a libmini.a && ./again")
	b.Want("#output", "kept z = [4 6]")
}

func TestAnEngineThatDoesNotLoadIsSaidAloud(t *testing.T) {
	b := open(t, visitor{Complaints: []string{"404"}, Host: func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			r.URL.Path = strings.Replace(r.URL.Path, "engine-", "absent-", 1)
			site.ServeHTTP(w, r)
		})
	}})
	b.Want("#splash", "could not run", "无法运行", "HTTP 404")
}
