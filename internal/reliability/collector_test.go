//go:build linux

package reliability

import "testing"

// Go promises the order in which packages are initialised, but a new import can change it.
func TestASmallLinkCollectsNoGarbage(t *testing.T) {
	t.Parallel()
	mustRun(t, t.TempDir(), `
		GODEBUG=gctrace=1,inittrace=1 ld start.o 2>trace
		if grep '^gc ' trace; then exit 1; fi
		grep -m1 -e /collector -e /excelize trace | grep /collector`)
}
