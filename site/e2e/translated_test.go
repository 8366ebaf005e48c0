package e2e

import (
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"glasslink/internal/machine/accelerate"
)

// showBase has the loader say where it lies. That is in the lowest 512 MiB only if gcc runs from its translation.
const showBase = "LD_SHOW_AUXV=1 gcc -dumpversion | grep AT_BASE:"

var compactBase = regexp.MustCompile(`AT_BASE: +0x1[0-9a-f]{7}\b`)

func TestTheCompilersRunFromTheirTranslationsOrWithoutThem(t *testing.T) {
	t.Parallel()
	pack := servedPack(t)
	translations := map[string]bool{}
	for name := range pack.Entries {
		if strings.HasPrefix(name, accelerate.Folder) {
			translations["/pack/"+pack.BlobOf(name).Name()] = true
		}
	}
	var refusing atomic.Bool
	refusing.Store(true)
	b := open(t, visitor{Pack: true, Complaints: []string{"503"}, Host: func(site http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if refusing.Load() && translations[r.URL.Path] {
				http.Error(w, "busy", http.StatusServiceUnavailable)
				return
			}
			site.ServeHTTP(w, r)
		})
	}})
	b.Example("")
	for _, translated := range []bool{false, true} {
		refusing.Store(!translated)
		b.Run(showBase)
		b.Want("#output", "AT_BASE", "exit status 0")
		if got := b.Text("#output"); compactBase.MatchString(got) != translated {
			t.Errorf("with translations to be had: %v, gcc printed %s", translated, got)
		}
	}

	// The preprocessor would take hours over this, and needs little memory for it.
	const endless = "#if __INCLUDE_LEVEL__ < 40\n#include __FILE__\n#include __FILE__\n#endif\n"
	onHost := build(t, map[string]string{"hello.c": helloSource(1), "endless.c": endless}, "gcc -Og -c hello.c")
	b.Add(onHost.paths("hello.c", "endless.c")...)
	b.Start("gcc -c endless.c")
	b.Until(`/cc1 endless\.c.*\d/.test(document.body.innerText)`)
	b.Stop()
	b.Run("gcc -Og -c hello.c && gcc -o hello hello.o && ./hello")
	b.Want("#output", "hello 1")
	if b.Content("hello.o") != onHost.sh("cat hello.o") {
		t.Error("the page's hello.o is not the host's")
	}
}
