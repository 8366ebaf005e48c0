package differential

import (
	"flag"
	"testing"
)

var seeds = flag.Uint64("seeds", map[bool]uint64{false: 50, true: 200}[testAll], "how many random programs to try")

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
	compareAll(t, cases)
}
