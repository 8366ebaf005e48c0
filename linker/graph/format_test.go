package graph_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"glasslink/linker/graph"
)

// v1.record is of the example static-library, linked with --gc-sections and the built-in runtime. Users keep such
// files, so never write it again: a change of the format needs a new version, and a way to read this one.
func TestVersion1StillOpens(t *testing.T) {
	saved, err := os.ReadFile("testdata/v1.record")
	if err != nil {
		t.Fatal(err)
	}
	g, err := graph.Decode(saved)
	if err != nil {
		t.Fatal(err)
	}
	// The sizes are as readelf and nm gave them for that output.
	if g.Output != "app" || !g.Collected || g.Size != (graph.Bytes{File: 19704, Memory: 6572}) {
		t.Errorf("the output is %s, of %+v, and Collected is %v", g.Output, g.Size, g.Collected)
	}
	add := g.Symbols[slices.IndexFunc(g.Symbols, func(s graph.Symbol) bool { return s.Name == "vector_add" })]
	if address := g.Sections[add.Section].Address + add.Offset; address != 0x401057 || add.Size != 0x1a {
		t.Errorf("vector_add is at %#x, with size %#x", address, add.Size)
	}
	if f := g.Files[add.File]; f.Name != "libvector.a(add.o)" || g.Symbols[f.For].Name != "vector_add" || g.Files[f.By].Name != "main.o" {
		t.Errorf("vector_add is from %+v", f)
	}
	if !bytes.Equal(slices.Concat(g.Encode()...), saved) {
		t.Error("the graph is not saved as it was read")
	}
}
