package figure

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"glasslink/examples"
	"glasslink/internal/view"
)

// The engine's tests check what figures say of real links. A teacher's lesson may also bring damaged files.
func TestAFigureOfADamagedFileIsSmallAndStill(t *testing.T) {
	example, _ := examples.Find("static-library")
	random, drawn := rand.New(rand.NewPCG(1, 2)), 0
	for round := range 400 {
		name := []string{"main.o", "libmini.a"}[round%2]
		data := slices.Clone(example.Files[name])
		for range 1 + round/4 {
			data[random.IntN(len(data))] = byte(random.Uint32())
		}
		for _, kind := range []string{"sections", "symbols", "segments", "needs"} {
			drawing, err := Draw(&view.Context{}, Source{Files: []view.File{{Name: name, Data: data}}}, kind+"?file="+name)
			if err != nil {
				continue
			}
			var html strings.Builder
			_ = drawing.Render(&html)
			drawn++
			if html.Len() > 32<<10 || strings.Contains(html.String(), "<button") {
				t.Fatalf("round %d: %s gives %d bytes:\n%.500s", round, kind, html.Len(), html.String())
			}
		}
	}
	if drawn < 400 {
		t.Errorf("only %d figures were drawn", drawn)
	}
}
