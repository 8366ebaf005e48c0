//go:build linux

package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"glasslink/internal/differential/peers"
)

// comparePeers prints each linker's time and memory on each workload.
func (b *bench) comparePeers() error {
	others, err := b.findPeers()
	if err != nil {
		return err
	}
	printHeader("Link", "Linker", "Time", "Against the fastest peer", "Target", "Processor time", "Peak memory")
	for _, w := range b.workloads {
		trials := []trial{{b.glasslink, w}}
		for _, peer := range others {
			trials = append(trials, trial{peer, w})
		}
		costs, err := b.measure(b.dir, trials)
		if err != nil {
			return err
		}
		fastest := slices.MinFunc(costs[1:], func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
		for i, c := range costs {
			target := ""
			if i == 0 {
				target = fmt.Sprintf("%.1f×", w.target)
			}
			printRow(w.name, trials[i].name, milliseconds(c.wall), ratio(c.wall, fastest.wall), target, milliseconds(c.processor), megabytes(c.memory))
		}
	}
	return nil
}

var versionNumber = regexp.MustCompile(`\d+\.\d+(\.\d+)?`)

// findPeers takes GNU ld and gold from the system, and installs lld and mold.
func (b *bench) findPeers() ([]contender, error) {
	lld, mold, err := peers.Install(b.dir)
	if err != nil {
		return nil, err
	}
	found := []contender{
		{"GNU ld", []string{"ld.bfd"}},
		{"gold", []string{"ld.gold"}},
		{"lld", []string{lld}},
		{"mold", []string{mold, "--no-fork"}}, // or it would return before its child has finished
	}
	for i, peer := range found {
		version, err := output("", peer.command[0], "--version")
		if err != nil {
			return nil, err
		}
		found[i].name += " " + versionNumber.FindString(version)
	}
	return found, nil
}
