package e2e

import (
	"bytes"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// findAsset gives the path of a site's file that is named by its contents, such as "worker.js".
func findAsset(site, name string) string {
	ext := path.Ext(name)
	found, _ := filepath.Glob(filepath.Join(site, "assets", strings.TrimSuffix(name, ext)+"-"+strings.Repeat("[0-9a-f]", 12)+ext))
	return strings.Join(found, " and ")
}

func readAsset(t testing.TB, site, name string) []byte {
	data, err := os.ReadFile(findAsset(site, name))
	if err != nil {
		t.Fatal(name, err)
	}
	return data
}

type programs struct{ page, engine []byte }

// asWorker has Node run the site's own unpacking script.
const asWorker = `const [script, decoder, programs] = process.argv.slice(1).map(name => fs.readFileSync(name));
	globalThis.self = {close() {}, postMessage: ({programs, failure}) => process.stdout.write(failure ?? Buffer.concat(programs))};
	eval(String(script));
	self.onmessage({data: {decoder, programs}});`

var unpackPrograms = sync.OnceValues(func() (programs, error) {
	both, err := exec.Command("node", "-e", asWorker, findAsset(siteDir, "unpack.js"), findAsset(siteDir, "brotli.wasm"), findAsset(siteDir, "programs.bin")).Output()
	const header = "\x00asm\x01\x00\x00\x00"
	split := bytes.SplitN(both, []byte(header), 3)
	if err != nil || len(split) != 3 {
		return programs{}, errors.Join(err, errors.New("the site's programs do not unpack: "+string(both[:min(len(both), 200)])))
	}
	return programs{append([]byte(header), split[1]...), append([]byte(header), split[2]...)}, nil
})

func shippedPrograms(t testing.TB) programs {
	shipped, err := unpackPrograms()
	if err != nil {
		t.Fatal(err)
	}
	return shipped
}

const fetchUnpacked = `self.onmessage = async () => {
	const buffers = await Promise.all(["page", "engine"].map(async name => (await fetch(location.origin + "` + subPath + `/unpacked/" + name)).arrayBuffer()));
	self.postMessage({programs: buffers.map(buffer => new Uint8Array(buffer))}, buffers);
	self.close();
}`

// serveUnpacked gives the page a script that fetches the programs already unpacked, which spares each tab half a second.
// alter, if it is not nil, changes the engine.
func serveUnpacked(t testing.TB, routes *http.ServeMux, alter func([]byte) []byte) {
	shipped := shippedPrograms(t)
	if alter != nil {
		shipped.engine = alter(shipped.engine)
	}
	for address, data := range map[string][]byte{
		"/assets/" + filepath.Base(findAsset(siteDir, "unpack.js")): []byte(fetchUnpacked),
		"/unpacked/page": shipped.page, "/unpacked/engine": shipped.engine,
	} {
		routes.HandleFunc(address, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) })
	}
}
