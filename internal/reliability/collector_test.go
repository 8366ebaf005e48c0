//go:build linux

package reliability

import "testing"

// The second link has a warning to print, so it goes on to initialise the whole command.
func TestASmallLinkCollectsNoGarbage(t *testing.T) {
	t.Parallel()
	mustRun(t, t.TempDir(), `
		GODEBUG=gctrace=1 ld start.o 2>trace
		GODEBUG=gctrace=1 ld start.o -e absent 2>>trace
		if grep '^gc ' trace; then exit 1; fi
		grep no-entry trace`)
}
