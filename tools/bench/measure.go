//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

// A contender is a linker, and the command that runs it.
type contender struct {
	name    string
	command []string
}

// A trial is one linker on one workload.
type trial struct {
	contender
	workload workload
}

// A cost is what a command took.
type cost struct {
	wall, processor time.Duration
	memory          int64 // the peak resident size in bytes, mapped files included
}

// link runs the trial once. Every linker starts without an old output to reuse or to delete.
func (t trial) link(dir string) (cost, error) {
	os.Remove(filepath.Join(dir, t.workload.name+".out"))
	c, err := timeCommand(dir, slices.Concat(t.command, []string{"@" + t.workload.name + ".rsp"}))
	if err != nil {
		return c, fmt.Errorf("%s does not link %s: %w", t.name, t.workload.name, err)
	}
	return c, nil
}

func timeCommand(dir string, command []string) (cost, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	start := time.Now()
	printed, err := cmd.CombinedOutput()
	wall := time.Since(start)
	if err != nil {
		return cost{}, fmt.Errorf("%w\n%s", err, printed)
	}
	state := cmd.ProcessState
	return cost{wall, state.UserTime() + state.SystemTime(), state.SysUsage().(*syscall.Rusage).Maxrss << 10}, nil
}

// measure checks that each trial's program runs, which also warms the file cache. It then takes
// the trials in turn, so that a change in the machine's load falls on all alike.
func (b *bench) measure(dir string, trials []trial) ([]cost, error) {
	for _, t := range trials {
		if _, err := t.link(dir); err != nil {
			return nil, err
		}
		if err := t.workload.check(dir); err != nil {
			return nil, fmt.Errorf("%s, as linked by %s: %w", t.workload.name, t.name, err)
		}
	}
	samples := make([][]cost, len(trials))
	for range b.runs {
		for i, t := range trials {
			c, err := t.link(dir)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], c)
		}
	}
	var medians []cost
	for _, costs := range samples {
		medians = append(medians, medianCost(costs))
	}
	return medians, nil
}

func medianCost(costs []cost) cost {
	return cost{
		median(costs, func(c cost) time.Duration { return c.wall }),
		median(costs, func(c cost) time.Duration { return c.processor }),
		median(costs, func(c cost) int64 { return c.memory }),
	}
}

func median[T cmp.Ordered](costs []cost, field func(cost) T) T {
	sorted := slices.SortedFunc(slices.Values(costs), func(a, b cost) int { return cmp.Compare(field(a), field(b)) })
	return field(sorted[len(sorted)/2])
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.1f ms", d.Seconds()*1000) }

func megabytes(size int64) string { return fmt.Sprintf("%.0f MB", float64(size)/1e6) }

func ratio[T ~int64](a, b T) string { return fmt.Sprintf("%.2f×", float64(a)/float64(b)) }
