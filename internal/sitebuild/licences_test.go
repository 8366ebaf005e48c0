package sitebuild

import (
	"strings"
	"testing"
)

func TestTheCommandCarriesItsOwnLibrariesLicences(t *testing.T) {
	site := t.TempDir()
	b := newBuilder("../..", site)
	b.write("licenses.txt", b.licences())
	for _, p := range Platforms {
		text := string(b.commandLicences(site, p))
		for _, library := range []string{"github.com/xuri/excelize/v2", "github.com/BurntSushi/toml"} {
			if n := strings.Count(text, "==== "+library+" ===="); n != 1 || b.err != nil {
				t.Fatalf("%v has the licence of %s %d times: %v", p, library, n, b.err)
			}
		}
	}
}
