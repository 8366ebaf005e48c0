package main

import (
	"fmt"
	"os"
	"strings"
)

// progress is a bar on standard error, drawn only on a terminal and for more than one thing.
type progress struct {
	done, total int
	shown       bool
}

const barWidth = 30

func newProgress(total int) *progress {
	info, err := os.Stderr.Stat()
	return &progress{total: total, shown: total > 1 && err == nil && info.Mode()&os.ModeCharDevice != 0}
}

func (p *progress) advance() {
	p.done++
	if p.shown {
		fmt.Fprintf(os.Stderr, "\r[%-*s] %d/%d", barWidth, strings.Repeat("#", barWidth*p.done/p.total), p.done, p.total)
	}
}

// clear uses spaces, since not every Windows console knows the escape that erases a line.
func (p *progress) clear() {
	if p.shown {
		fmt.Fprintf(os.Stderr, "\r%*s\r", barWidth+20, "")
	}
}
