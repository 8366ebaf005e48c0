package linker

import (
	"fmt"
	"strings"
	"time"
)

// timer measures the passes, for --time.
type timer struct {
	start, last time.Time
	lines       strings.Builder
}

func newTimer() *timer {
	now := time.Now()
	return &timer{start: now, last: now}
}

// lap notes that a pass has ended. A pass goes by the name of its package.
func (t *timer) lap(pass string) {
	now := time.Now()
	t.addLine(pass, now.Sub(t.last))
	t.last = now
}

func (t *timer) addLine(name string, d time.Duration) {
	fmt.Fprintf(&t.lines, "%-10s %9.3f ms\n", name, d.Seconds()*1000)
}

func (t *timer) total() time.Duration { return t.last.Sub(t.start) }

// table gives a line for each pass that ran, and one for their sum. The sum is not the whole
// command's time, since the caller has yet to save the files.
func (t *timer) table() string {
	t.addLine("all-passes", t.total())
	return t.lines.String()
}
