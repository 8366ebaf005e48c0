package origin

import (
	"testing"

	"glasslink/internal/userfile"
)

func TestOnlyTheSourceThatMadeAProductIsCurrent(t *testing.T) {
	hash := func(text string) Hash { return HashOf([]byte(text)) }
	ledger := Ledger{}
	ledger.Note([]byte("prog"), Sources{"main.c": hash("m"), "a/util.c": hash("a"), "b/util.c": hash("b")})
	files := []userfile.File{{Name: "a/util.c", Data: []byte("a")}, {Name: "b/util.c", Data: []byte("edited")}, {Name: "main.c", Data: []byte("m")}}
	for name, want := range map[string]Standing{
		"main.c": Current, "/home/student/main.c": Current, "./a/util.c": Current, "b/util.c": Changed, "util.c": Unknown, "other.c": Unknown,
	} {
		if _, got := ledger.Of([]byte("prog")).Find(name, files); got != want {
			t.Errorf("%s has standing %d, want %d", name, got, want)
		}
	}
	if _, got := ledger.Of([]byte("another prog")).Find("main.c", files); got != Unknown {
		t.Errorf("a stranger's program has main.c with standing %d", got)
	}
}
