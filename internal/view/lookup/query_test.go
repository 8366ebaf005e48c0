package lookup

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"glasslink/examples"
	"glasslink/internal/view"
)

func TestNamesThatLookLikeSomethingElseSurvive(t *testing.T) {
	for typed, want := range map[string]query{
		"operator+(A, A)":                  {text: "operator+(A, A)"},
		"(anonymous namespace)::f(int)":    {text: "(anonymous namespace)::f(int)"},
		"max<int>(int, int)+4":             {text: "max<int>(int, int)", plus: 4},
		"vtable for Shape":                 {text: "vtable for Shape"},
		"calls.0":                          {text: "calls.0"},
		"in function `main':":              {text: "main"},
		"libm.a(sin.o):(.text+0x10)":       {text: ".text", file: "libm.a(sin.o)", plus: 16},
		"src/a.c:3:9: error: ‘x’ is wrong": {text: "src/a.c:3:9: error: ‘x’ is wrong", file: "src/a.c", line: 3},
	} {
		if got := parse(typed, nil); got != want {
			t.Errorf("%q is read as %+v", typed, got)
		}
	}
}

func TestAnyTextInAnyFileGetsAnAnswer(t *testing.T) {
	object := examples.Runtime(64)["crt0.o"]
	pieces := strings.Fields("_start .text crt0.o a.c 0x 0 10 ffffffffffffffff + - : ( ) < > @ ` ' offset \xff")
	rapid.Check(t, func(t *rapid.T) {
		typed := strings.Join(rapid.SliceOfN(rapid.SampledFrom(append(pieces, " ")), 0, 6).Draw(t, "typed"), "")
		cut := object[:rapid.IntRange(0, len(object)).Draw(t, "length")]
		c := &view.Context{Files: []view.File{{Name: "a.c", Data: []byte("int a;\n")}, {Name: "crt0.o", Data: rapid.SampledFrom([][]byte{object, cut}).Draw(t, "file")}}}
		if a := Find(c, "file", typed); a.Found == nil && len(a.sentences) == 0 {
			t.Fatalf("%q finds nothing, and nothing says why", typed)
		}
	})
}
