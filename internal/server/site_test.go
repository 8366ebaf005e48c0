package server

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/BurntSushi/toml"
)

func get(path string) *httptest.ResponseRecorder {
	files := fstest.MapFS{"index.html": {}, "assets/engine-1.wasm": {}, "assets/boot-1.js": {}}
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
	for path, wanted := range map[string]int{"/": 2, "/assets/boot-1.js": 3, "/assets/engine-1.wasm": 4} {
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
