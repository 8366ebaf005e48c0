package practice

import (
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/lang"
	"glasslink/internal/matrix"
)

// hostSeeds are checked with GNU's tools. A table takes a dozen commands, so they are fewer than seeds.
var hostSeeds = matrix.Size[uint64](12, 50)

func TestSymbolsAgreeWithTheHost(t *testing.T) {
	t.Parallel()
	letters := map[string]bool{}
	each(t, "symbols", func(seed uint64, h homeworktest.Host, _ map[string][]byte, sheets []*homework.Sheet) {
		for _, item := range sheets[1].Items {
			letters[item.Blanks[1].Key] = true
		}
		if seed >= hostSeeds {
			return
		}
		for _, s := range sheets {
			h.CheckSymbols(s)
		}
		if seed >= sourceSeeds {
			return
		}
		_, ours := h.Sh("./prog")
		_, command, _ := strings.Cut(Make("symbols", seed).Intro.In(lang.English), "symbols that ")
		command, _, _ = strings.Cut(command, " gives")
		h.Must(command + " -c main.c other.c")
		for _, s := range sheets {
			h.CheckSymbols(s)
		}
		if _, theirs := h.Sh("./prog"); ours != theirs {
			t.Errorf("seed %d exits with %d, and with %d when gcc compiles it", seed, ours, theirs)
		}
	})
	for _, letter := range strings.Fields("- B b C D d R T t U V") {
		if !letters[letter] {
			t.Errorf("no problem has the answer %s", letter)
		}
	}
}

func TestLayoutAgreesWithTheHost(t *testing.T) {
	t.Parallel()
	each(t, "layout", func(seed uint64, h homeworktest.Host, _ map[string][]byte, sheets []*homework.Sheet) {
		if seed < hostSeeds {
			h.CheckLayout(sheets[0])
		}
		if seed < sourceSeeds {
			h.Must("gcc -O0 -fno-common -c *.c")
			h.CheckLayout(sheets[0])
		}
	})
}
