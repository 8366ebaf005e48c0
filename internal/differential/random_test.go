package differential

import (
	"flag"
	"testing"

	"glasslink/internal/matrix"
)

var seeds = flag.Uint64("seeds", matrix.Size[uint64](50, 200), "how many random programs to try")

func TestRandomPrograms(t *testing.T) {
	var cases []Case
	cache := t.TempDir()
	for seed := range *seeds {
		c, err := Random(seed, cache)
		if err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
	compareAll(t, cases, checks{})
}
