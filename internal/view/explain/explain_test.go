package explain

import (
	"encoding/hex"
	"encoding/json"
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/linker"
)

type folder map[string][]byte

func (f folder) ReadFile(name string) ([]byte, error) {
	if f[name] == nil {
		return nil, fs.ErrNotExist
	}
	return f[name], nil
}

const textbook = "-e main -Ttext=0x4004d0 -Tdata=0x601018 -o prog main.o sum.o"

func link(id, line string) *linker.Result {
	example, _ := examples.Find(id)
	return linker.Link(linker.Request{Args: strings.Fields(line), Files: folder(example.Files)})
}

func want(t *testing.T, story []byte, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(string(story), text) {
			t.Errorf("%q is not in:\n%s", text, story)
		}
	}
}

func TestText(t *testing.T) {
	result := link("relocation-x86-64", "--explain "+textbook)
	want(t, Render(lang.English, result), "E = {main.o}\n  U = {sum}\n  D = {main, array}", "0x4004e8      sum",
		"= 0x4004e8 + (-0x4) - 0x4004df = 0x5", "4004de:  e8 05 00 00 00        call   4004e8 <sum>", "bf 18 10 60 00")
	want(t, Render(lang.English, link("static-library", "--explain crt0.o main.o libvector.a libmini.a")), " <z+0x4>", "Stayed out of libvector.a: libvector.a(scale.o)")
	want(t, Render(lang.Chinese, result), "对 sum 的引用都指向 sum.o 中的定义。", "0x5 就是 05 00 00 00")
}

func TestAFailedLinkIsToldAsFarAsItGot(t *testing.T) {
	want(t, Render(lang.English, link("library-order", "--explain crt0.o libsquare.a main.o libmini.a")), "Why a.out was not linked",
		"It read every input and gave out addresses, but wrote no file.", "error: undefined reference to `square'\n  --> main.c:",
		"U = {square}", "libsquare.a(square.o) defines square, but the linker had left that archive before main.o asked for it.", "? + (-0x4)")
	want(t, Render(lang.English, link("library-order", "--explain main.o -labsent")),
		"The link failed while it was reading its inputs.\nIt took 1 object file.\n\nerror: cannot find -labsent\n", "Below: 1. Resolve.\n")
}

func TestHTMLIsOneFileInWhichNamesAreText(t *testing.T) {
	example, _ := examples.Find("relocation-x86-64")
	example.Files["<img>.o"] = example.Files["sum.o"]
	line := "--explain=story.HTML " + strings.Replace(textbook, "sum.o", "<img>.o", 1)
	page := Render(lang.Chinese, linker.Link(linker.Request{Args: strings.Fields(line), Files: folder(example.Files)}))
	want(t, page, `lang="zh-Hans"`, "<svg", "0x4004e8 + (-0x4) - 0x4004df", "&lt;img&gt;.o", "default-src &#39;none&#39;")
	if found := regexp.MustCompile(`<script|<img|<button|<link| src=|url\(|href="[^#]`).Find(page); found != nil {
		t.Errorf("the page has %s", found)
	}
}

// Scripts read these names and values, so they may change only with the version.
func TestJSONVersionOne(t *testing.T) {
	result := link("relocation-x86-64", "--explain=story.json "+textbook)
	var got struct {
		Format, Reached, Entry string
		Version                int
		Symbols                []struct{ Name string }
		Relocations            []map[string]any
		Provenance             []struct{ Start, End int }
	}
	if err := json.Unmarshal(Render(lang.English, result), &got); err != nil {
		t.Fatal(err)
	}
	if got.Format != "glasslink-explain" || got.Version != 1 || got.Reached != "completed" || got.Entry != "0x4004d0" {
		t.Errorf("%+v", got)
	}
	call := got.Relocations[1]
	call["symbol"] = got.Symbols[int(call["symbol"].(float64))].Name
	delete(call, "section")
	var expected map[string]any
	_ = json.Unmarshal([]byte(`{"index": 1, "offset": 15, "type": "R_X86_64_PLT32", "symbol": "sum", "addend": "-0x4", "outcome": "applied",
		"terms": [{"name": "S", "value": "0x4004e8"}, {"name": "A", "value": "-0x4"}, {"name": "P", "subtract": true, "value": "0x4004df"}],
		"value": "0x5", "width": 4, "fileOffset": 1247, "before": "00000000", "after": "05000000"}`), &expected)
	if diff := cmp.Diff(expected, call); diff != "" || hex.EncodeToString(result.Output[1247:][:4]) != call["after"] {
		t.Error(diff)
	}
	covered := 0
	for _, run := range got.Provenance {
		if run.Start == covered {
			covered = run.End
		}
	}
	if covered != len(result.Output) {
		t.Errorf("the runs cover %d of %d bytes", covered, len(result.Output))
	}

	failed := Render(lang.English, link("library-order", "--explain=story.json main.o -labsent"))
	want(t, failed, `"reached":"scanning"`, `"provenance":[]`, `"severity":"error"`)
	if !json.Valid(failed) {
		t.Errorf("%s", failed)
	}
}

func TestTheManualHasEveryFieldAndValue(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/explain.md")
	if err != nil {
		t.Fatal(err)
	}
	var visit func(reflect.Type)
	visit = func(kind reflect.Type) {
		if kind.Kind() == reflect.Slice || kind.Kind() == reflect.Pointer {
			visit(kind.Elem())
		}
		for i := 0; kind.Kind() == reflect.Struct && i < kind.NumField(); i++ {
			if key, _, _ := strings.Cut(kind.Field(i).Tag.Get("json"), ","); key != "" && key != "-" && !strings.Contains(string(manual), "`"+key+"`") {
				t.Errorf("the manual lacks the field %s", key)
			}
			visit(kind.Field(i).Type)
		}
	}
	for _, top := range []any{document{}, jsonRelocation{}, jsonOrigin{}} {
		visit(reflect.TypeOf(top))
	}
	for _, name := range []string{"layout", "record", "relocation", "scan", "script"} {
		source, err := os.ReadFile("../../../linker/record/" + name + ".go")
		if err != nil {
			t.Fatal(err)
		}
		for _, value := range regexp.MustCompile(`\w +[A-Z]\w+ += "([a-z-]+)"`).FindAllSubmatch(source, -1) {
			if !strings.Contains(string(manual), "`"+string(value[1])+"`") {
				t.Errorf("the manual lacks the value %s", value[1])
			}
		}
	}
}
