package differential

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// A floor is the lowest percentage of addresses that may agree with GNU ld's, for one kind of link.
// Each lies a little below the share in docs/testing-against-gnu-ld.md. The sample has floors of
// its own because it has few static links, so that one program moves its shares by several points.
var (
	wholeFloors = map[string]float64{
		"promised, 64-bit": 100, "promised, 32-bit": 100,
		"-shared, 64-bit": 98, "-shared, 32-bit": 99,
		"-static, 64-bit": 99, "-static, 32-bit": 97,
		"-static-pie, 64-bit": 90, "-static-pie, 32-bit": 92,
		"C++, 64-bit": 89, "C++, 32-bit": 91,
	}
	sampleFloors = map[string]float64{
		"promised, 64-bit": 100, "promised, 32-bit": 100,
		"-shared, 64-bit": 98, "-shared, 32-bit": 99,
		"-static, 64-bit": 99, "-static, 32-bit": 92,
		"-static-pie, 64-bit": 77, "-static-pie, 32-bit": 99,
		"C++, 64-bit": 99, "C++, 32-bit": 99,
	}
)

func percent(s Share) float64 { return 100 * float64(s.Agree) / float64(max(s.Total, 1)) }

// belowFloors gives a fault for each kind of link whose share is under its floor, or was not measured.
func belowFloors(shares map[string]Share, floors map[string]float64) (faults []string) {
	for _, kind := range slices.Sorted(maps.Keys(floors)) {
		switch s := shares[kind]; {
		case s.Total == 0:
			faults = append(faults, kind+": no addresses were compared")
		case percent(s) < floors[kind]:
			faults = append(faults, fmt.Sprintf("%s: %.1f%% of addresses agree, and the floor is %g%%", kind, percent(s), floors[kind]))
		}
	}
	return faults
}

func TestALowOrMissingShareIsAFault(t *testing.T) {
	shares := map[string]Share{"at the floor": {900, 1000}, "low": {899, 1000}, "empty": {}}
	floors := map[string]float64{"at the floor": 90, "low": 90, "empty": 90, "absent": 90}
	want := []string{
		"absent: no addresses were compared",
		"empty: no addresses were compared",
		"low: 89.9% of addresses agree, and the floor is 90%",
	}
	if diff := cmp.Diff(want, belowFloors(shares, floors)); diff != "" {
		t.Errorf("-want +got\n%s", diff)
	}
}
