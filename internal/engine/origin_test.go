package engine

import (
	"strings"
	"testing"

	"glasslink/internal/view"
)

func TestASourceIsQuotedOnlyIfItMadeTheObject(t *testing.T) {
	elsewhere := openLab(t, "main.c", "int absent(void);\n\n\n\n\n\n\n\n\nint main(void) { return absent(); }\n")
	elsewhere.run("gcc -g -c main.c")
	elsewhere.run("gcc main.o")
	elsewhere.want("result", "return absent();")
	elsewhere.edit("main.c", strings.Repeat("int other;\n", 20))
	elsewhere.wantNo("result", "int other")

	v := begin(t, nil)
	v.give("main.o", elsewhere.bytesOf("main.o"))
	v.run(linkProg)
	v.want("result", "main.c:10")
	v.wantNo("result", strings.Join(strings.Fields(strings.Split(string(v.bytesOf("main.c")), "\n")[9]), " "))
	v.want("view", "main.c not known to have made the object")
}

func TestAnEmptyWorkspaceIsEmpty(t *testing.T) {
	v := onOwnDesk(t, "earlier.c", "mine")
	v.perform("example", "value", "static-library")
	v.press("Empty workspace")
	if files := v.engine.desk.Files(); len(files) > 0 {
		t.Errorf("it holds %s", files[0].Name)
	}
	v.perform("example")
	v.wantFile("earlier.c", "mine")
}

func withNamesakes(t *testing.T) *visit {
	v := openLab(t, "a/util.c", "int from_a(void) { return 1; }\n", "b/util.c", "int from_b(void) { return 2; }\n",
		"main.c", "int from_b(void);\nint main(void) { return from_b(); }\n")
	v.run("gcc -c -o a/util.o a/util.c && gcc -c -o b/util.o b/util.c && gcc -c main.c")
	return v
}

// follow presses the first button of the view that has a label and selects something, and opens the File view.
func (v *visit) follow(label string) {
	v.Helper()
	for _, b := range v.buttons("view") {
		if b.label == label && b.action.Verb == view.SelectVerb.Name() {
			v.do(b.action)
			v.do(view.Open("file"))
			return
		}
	}
	v.Fatalf("nothing called %q can be selected in:\n%s", label, words(v.panels["view"]))
}

func TestMembersOfOneNameAreToldApart(t *testing.T) {
	v := withNamesakes(t)
	v.run("ar qcs libu.a a/util.o b/util.o && gcc main.o libu.a")
	v.do(view.Open("overview"))
	v.want("view", "a/util.c not in this link", "util.o#2 for from_b")
	v.follow("util.o#2")
	v.press("Symbols")
	v.want("view", "from_b")
	v.wantNo("view", "from_a")
}

func TestObjectsOfOneNameAreToldApart(t *testing.T) {
	v := withNamesakes(t)
	v.run("gcc main.o a/util.o b/util.o")
	for _, id := range []string{"overview", "resolve", "layout"} {
		v.do(view.Open(id))
		v.want("view", "a/util.o", "b/util.o")
	}
	if c := (&exchange{Engine: v.engine}).context(); c.Colour("a/util.o") == c.Colour("b/util.o") {
		t.Error("they have one colour")
	}
}

func TestAStudentsLibraryIsNotFoldedAwayAsTheSystems(t *testing.T) {
	v := withNamesakes(t)
	for _, name := range []string{"c_geo", "m_util", "rt"} {
		v.run("ar rcs lib" + name + ".a b/util.o && gcc main.o -L. -l" + name)
		v.want("view", "lib"+name+".a(util.o)")
		v.wantNo("view", "crt1.o")
	}
}
