package treemap

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestTilesAreInProportionAndApart(t *testing.T) {
	const width, height, slack = 180, 100, 1e-6
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		sizes, total := make([]uint64, 1+random.IntN(30)), 0.0
		for i := range sizes {
			sizes[i] = random.Uint64N(1 << random.IntN(24))
			total += float64(sizes[i])
		}
		tiles := Squarify(sizes, width, height)
		for i, a := range tiles {
			if want := float64(sizes[i]) / max(total, 1) * width * height; !(math.Abs(a.Width*a.Height-want) < slack) {
				t.Fatalf("%v: tile %d is %v, and should have the area %f", sizes, i, a, want)
			}
			if a.X < 0 || a.Y < 0 || a.X+a.Width > width+slack || a.Y+a.Height > height+slack {
				t.Fatalf("%v: tile %d is outside: %v", sizes, i, a)
			}
			for _, b := range tiles[:i] {
				if min(a.X+a.Width, b.X+b.Width)-max(a.X, b.X) > slack && min(a.Y+a.Height, b.Y+b.Height)-max(a.Y, b.Y) > slack {
					t.Fatalf("%v: %v overlaps %v", sizes, a, b)
				}
			}
		}
	}
}

func TestEqualSizesMakeSquares(t *testing.T) {
	for _, tile := range Squarify([]uint64{7, 7, 7, 7, 7, 7}, 3, 2) {
		if math.Abs(tile.Width-1) > 1e-9 || math.Abs(tile.Height-1) > 1e-9 {
			t.Errorf("%v is no square", tile)
		}
	}
}
