package e2e

import (
	"encoding/binary"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/heapprofiler"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"glasslink/internal/matrix"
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

// altering is a host that changes one asset on its way.
func altering(asset string, alter func([]byte) []byte) func(http.Handler) http.Handler {
	return func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !strings.HasPrefix(r.URL.Path, "/assets/"+asset+"-") {
				site.ServeHTTP(w, r)
				return
			}
			data, _ := os.ReadFile(siteDir + r.URL.Path)
			_, _ = w.Write(alter(data))
		})
	}
}

func beforeTheWorker(script string) func(http.Handler) http.Handler {
	return altering("worker", func(worker []byte) []byte { return append([]byte(script), worker...) })
}

// withLittleMemory gives a wasm program a limit of 96 MiB, as a phone might.
func withLittleMemory(program []byte) []byte {
	const header, memorySection, hasMaximum, pages = 8, 5, 1, 96 << 4
	for at := header; ; {
		size, n := binary.Uvarint(program[at+1:])
		end := at + 1 + n + int(size)
		if program[at] == memorySection {
			minimum := program[at+1+n+2 : end]
			limits := binary.AppendUvarint(slices.Concat([]byte{1, hasMaximum}, minimum), pages)
			return slices.Concat(program[:at+1], []byte{byte(len(limits))}, limits, program[end:])
		}
		at = end
	}
}

func TestExhaustedMemoryRestartsTheEngine(t *testing.T) {
	host := build(t, nil, "truncate -s 100M large.a")
	b := open(t, visitor{Engine: withLittleMemory, Complaints: []string{"blob:"}}) // Go's last words
	b.Run("echo kept > notes.txt")
	b.Add(host.paths("large.a")...)
	b.Want("[role=alert]", "started again")
	b.Run("cat notes.txt && ld -o again crt0.o main.o libvector.a libmini.a && ./again")
	b.Want("#output", "kept z = [4 6]")
}

// gauge runs in the page and in the worker. Each tells the page how large its wasm memory is.
const gauge = `{
	const instantiate = WebAssembly.instantiate, channel = new BroadcastChannel("gauge");
	WebAssembly.instantiate = async (...args) => {
		const instance = await instantiate(...args), memory = instance.exports.memory ?? instance.exports.mem;
		channel.onmessage = () => channel.postMessage(memory.buffer.byteLength);
		if (self.document) globalThis.memories = () => new Promise(done => {
			channel.onmessage = ({data}) => done([data, memory.buffer.byteLength]);
			channel.postMessage(0);
		});
		return instance;
	};
}`

func TestFiveHundredLinksLeaveMemoryFlat(t *testing.T) {
	if !matrix.Whole {
		t.Skip("Fewer links would hide a leak, so this is left to make test-all.")
	}
	t.Parallel()
	b := open(t, visitor{Script: gauge, Host: beforeTheWorker(gauge)})
	linked := 0
	// Each link puts the code somewhere else, so each is a new output to draw and to store.
	after := func(links int) (megabytes map[string]float64) {
		for ; linked < links; linked += 50 {
			eval[bool](b, `(async first => {
				const root = document.documentElement;
				for (let n = first; n < first + 50; n++) {
					command.value = "ld -o prog crt0.o main.o libvector.a libmini.a -Ttext=0x" + (0x500000 + 16 * n).toString(16);
					document.querySelector("[data-submit=command]").click();
					await new Promise(done => new MutationObserver((_, watcher) => root.dataset.state === "ready" && (watcher.disconnect(), done()))
						.observe(root, {attributeFilter: ["data-state"]}));
				}
				return true;
			})(%s)`, linked)
		}
		b.Want("#view table", fmt.Sprintf("%#x main", 0x500000+16*(links-1)+0x15))
		call(b, heapprofiler.CollectGarbage, cdp.Empty{})
		heap, err := chromedp.Call(b.ctx, runtime.GetHeapUsage, cdp.Empty{})
		b.check(err)
		wasm := eval[[]float64](b, "memories()")
		return map[string]float64{"the engine": wasm[0] / 1e6, "the controller": wasm[1] / 1e6, "scripts and document": (heap.UsedSize + heap.EmbedderHeapUsedSize) / 1e6}
	}
	early, late := after(100), after(500)
	t.Logf("MB after 100 links: %v; after 500: %v", early, late)
	// Go grows its memory some megabytes at a time. One output kept from each link would be 8 MB.
	for part := range early {
		if late[part] > early[part]+5 {
			t.Errorf("%s grew from %.1f MB to %.1f MB", part, early[part], late[part])
		}
	}
}

func TestALostEngineIsReplacedWithTheFilesWhole(t *testing.T) {
	// With no store, the files can have come only from the page's own copy.
	b := open(t, visitor{Host: beforeTheWorker(sabotage), Script: `IDBFactory.prototype.open = () => { throw new Error("no store") }`})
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
