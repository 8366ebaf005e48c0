package engine

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"glasslink/internal/engine/wire"
)

func TestTheOldestCompilesAreForgottenAndNothingElse(t *testing.T) {
	v := begin(t, nil)
	v.run("echo mine > file")
	e, before := v.engine, maps.Clone(v.kept)
	store := compileStore{e}
	e.reply = &wire.Reply{}
	for i := range 5 {
		store.Put(strconv.Itoa(i), make([]byte, maxCompiled/4))
	}
	slices.Sort(e.reply.Forget)
	if got := strings.Join(e.reply.Forget, " "); got != "1//compiled/0 1//compiled/1" || len(store.Get("1")) != 0 || len(store.Get("2")) != maxCompiled/4 {
		t.Errorf("forgot %q", got)
	}
	if len(e.kept) != len(before)+3 {
		t.Errorf("%d things are kept, and %d were before", len(e.kept), len(before))
	}
}
