//go:build linux

package learn

import (
	"hash/crc32"
	"html"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glasslink/examples"
	"glasslink/internal/errorindex"
	"glasslink/internal/matrix"
	"glasslink/internal/toolchain/host"
)

var manual = os.DirFS("../../docs")

func hostPack(t *testing.T) fs.FS {
	const dir = "../../build/pack"
	if _, err := host.MakePack(dir); err != nil {
		t.Fatal(err)
	}
	return os.DirFS(dir)
}

func want(t *testing.T, pages Pages, name string, texts ...string) {
	t.Helper()
	shown := html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(string(pages.Files[name]), ""))
	for _, text := range texts {
		if !strings.Contains(shown, text) {
			t.Errorf("%s does not show %q:\n%s", name, text, shown)
		}
	}
}

func TestEachExampleGivesItsCode(t *testing.T) {
	groups, err := errorindex.Load(manual)
	if err != nil {
		t.Fatal(err)
	}
	for i, group := range groups {
		groups[i].Entries = slices.DeleteFunc(group.Entries, func(e errorindex.Entry) bool {
			return !matrix.Whole && e.Code != "undefined-reference" && crc32.ChecksumIEEE([]byte(e.Code))%8 != 0
		})
	}
	pages, err := build([]examples.Example{exampleOf(examples.First)}, groups, hostPack(t))
	if err != nil || len(pages.Missing) > 0 {
		t.Fatalf("%v\n%s", err, strings.Join(pages.Missing, "\n"))
	}
	for _, group := range groups {
		for _, e := range group.Entries {
			if page := string(pages.Files["en/errors/"+e.Code+".html"]); e.Command != "" && !strings.Contains(page, `class="badge">`+e.Code) {
				t.Errorf("no message on the page of %s is headed by that code", e.Code)
			}
		}
	}
	want(t, pages, "en/errors/undefined-reference.html", "int ring(void);", "gcc -g -o prog app.c", "undefined reference to `ring'", "Open this example")
	want(t, pages, "zh/errors/undefined-reference.html", "错误", "`ring'", "在演练场中打开")
}

func TestWithNoPackThePagesAreWholeAndSayWhatIsMissing(t *testing.T) {
	pages, err := Build(manual, nil)
	if err != nil {
		t.Fatal(err)
	}
	want(t, pages, "en/errors/undefined-reference.html", "The message is missing here")
	want(t, pages, "en/errors/no-input-files.html", "error no input files")
	want(t, pages, "en/driver.html", "of this step are missing")
	if merging := string(pages.Files["en/"+examples.FirstWithoutPack+".html"]); !strings.Contains(merging, "<kbd>") || strings.Contains(merging, `class="missing"`) {
		t.Errorf("a lesson that needs no pack lacks outputs:\n%s", merging)
	}

	link := regexp.MustCompile(`href="([^"#]*)#?([^"]*)"`)
	for name, page := range pages.Files {
		if active := regexp.MustCompile(`<(script|button|input)\b`).Find(page); active != nil {
			t.Errorf("%s has %s>, which needs script", name, active)
		}
		for _, match := range link.FindAllStringSubmatch(string(page), -1) {
			target, anchor := path.Join(path.Dir(name), match[1]), match[2]
			if match[1] == "" {
				target = name
			}
			if target == ".." || target == "../icon.svg" || strings.Contains(match[1], "://") {
				continue
			}
			if text, found := pages.Files[target]; !found || anchor != "" && !strings.Contains(string(text), ` id="`+anchor+`"`) {
				t.Errorf("%s has a dead link: %s", name, match[0])
			}
		}
	}
}
