// Package matrix tells a test how much of a large matrix of cases to try.
package matrix

import "os"

// Whole is true under make test-all. Under make test, a test tries a sample.
var Whole = os.Getenv("GLASSLINK_TEST_ALL") == "1"

// Size chooses between the sample's size and the whole matrix's.
func Size[T any](sample, whole T) T {
	if Whole {
		return whole
	}
	return sample
}
