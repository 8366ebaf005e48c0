package store

import (
	"strconv"
	"strings"
	"testing"

	"glasslink/internal/userfile"
)

func TestTheOldestCompilesAreForgottenAndNothingElse(t *testing.T) {
	s := New([]userfile.File{{Name: "1//file/mine", Data: make([]byte, maxCompiled)}})
	cache := Compiles{s}
	for i := range 5 {
		cache.Put(strconv.Itoa(i), make([]byte, maxCompiled/4))
	}
	keep, forget := s.Flush()
	if got := strings.Join(forget, " "); got != "1//compiled/0 1//compiled/1" || len(cache.Get("1")) != 0 || len(cache.Get("2")) != maxCompiled/4 {
		t.Errorf("forgot %q", got)
	}
	if len(keep) != 3 || !s.Has("1//file/mine") {
		t.Errorf("the keys are %v", s.Keys(""))
	}
}
