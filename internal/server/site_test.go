package server

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/BurntSushi/toml"
)

func get(path string) *httptest.ResponseRecorder {
	files := fstest.MapFS{"index.html": {}, "assets/engine-1.wasm": {}, "assets/boot-1.js": {}, "pack/1.blob": {}, "glasslink.html": {}}
	response := httptest.NewRecorder()
	Site(files).ServeHTTP(response, httptest.NewRequest(http.MethodGet, path, nil))
	return response
}

func TestNetlifyAndTheLocalServerSendTheSameHeaders(t *testing.T) {
	var config struct {
		Build struct {
			Command, Publish string
			Environment      map[string]string
		}
		Headers []struct {
			For    string
			Values map[string]string
		}
	}
	meta, err := toml.DecodeFile("../../netlify.toml", &config)
	if err != nil || len(meta.Undecoded()) > 0 {
		t.Fatalf("netlify.toml: error %v, unknown keys %v", err, meta.Undecoded())
	}
	if config.Build.Command != "make dist" || config.Build.Publish != "dist" {
		t.Errorf("build is %+v", config.Build)
	}
	for path, wanted := range map[string]int{"/": 2, "/assets/boot-1.js": 3, "/assets/engine-1.wasm": 4, "/pack/1.blob": 3, "/glasslink.html": 3} {
		local, compared := get(path).Header(), 0
		for _, rule := range config.Headers {
			if !regexp.MustCompile("^" + strings.ReplaceAll(rule.For, "*", ".*") + "$").MatchString(path) {
				continue
			}
			for name, value := range rule.Values {
				compared++
				if local.Get(name) != value {
					t.Errorf("%s: %s is %q locally and %q on Netlify", path, name, local.Get(name), value)
				}
			}
		}
		if compared != wanted {
			t.Errorf("%s: netlify.toml sets %d headers, want %d", path, compared, wanted)
		}
	}
}

func TestOnlyHashedFilesAreCached(t *testing.T) {
	for _, path := range []string{"/", "/assets/missing.js"} {
		if got := get(path).Header().Get("Cache-Control"); got == lastingCache {
			t.Errorf("%s is cached for ever", path)
		}
	}
}

func TestAssetsCrossANetworkCompressed(t *testing.T) {
	engine := strings.Repeat("wasm", 1000)
	site := Site(fstest.MapFS{"assets/engine-1.wasm": {Data: []byte(engine)}})
	request, response := httptest.NewRequest(http.MethodGet, "/assets/engine-1.wasm", nil), httptest.NewRecorder()
	request.Header.Set("Accept-Encoding", "gzip, deflate")
	site.ServeHTTP(response, request)
	if h := response.Header(); h.Get("Content-Encoding") != "gzip" || h.Get("Content-Type") != "application/wasm" {
		t.Fatalf("headers %v", h)
	}
	unzipped, err := gzip.NewReader(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(unzipped); err != nil || string(got) != engine {
		t.Errorf("got %d bytes, error %v", len(got), err)
	}
}
