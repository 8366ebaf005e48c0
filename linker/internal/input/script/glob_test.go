package script

import (
	"math/rand/v2"
	"path"
	"testing"
)

func TestGlobsAgreeWithTheShell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(parts ...string) (text string) {
		for range random.IntN(6) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}
	for range 20000 {
		glob, name := draw("a", "b", ".", "*", "*", "?", "[ab]"), draw("a", "b", ".")
		if want, _ := path.Match(glob, name); Glob(glob).Matches(name) != want {
			t.Fatalf("%q on %q: want %v", glob, name, want)
		}
	}
}

func TestWildcardsCrossFolders(t *testing.T) {
	for _, glob := range []Glob{"*boot.o", "obj/*.o", "*[!x]oot.o", "obj?deep/*"} {
		if !glob.Matches("obj/deep/boot.o") {
			t.Errorf("%s does not match", glob)
		}
	}
}
