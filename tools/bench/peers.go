//go:build linux

package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// comparePeers prints each linker's time and memory on each workload.
func (b *bench) comparePeers() error {
	peers, err := b.findPeers()
	if err != nil {
		return err
	}
	printHeader("Link", "Linker", "Time", "Against the fastest peer", "Target", "Processor time", "Peak memory")
	for _, w := range b.workloads {
		trials := []trial{{b.glasslink, w}}
		for _, peer := range peers {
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

// findPeers takes GNU ld and gold from the system. Debian's lld and mold are years old, so those
// come from conda-forge.
func (b *bench) findPeers() ([]contender, error) {
	prefix := filepath.Join(b.dir, "peers")
	lld, mold := filepath.Join(prefix, "bin/ld.lld"), filepath.Join(prefix, "bin/mold")
	if _, err := os.Stat(mold); err != nil {
		if _, err := output("", "micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "lld=22", "mold=2.40"); err != nil {
			return nil, fmt.Errorf("install micromamba, or put lld 22 at %s and mold 2.40 at %s: %w", lld, mold, err)
		}
	}
	peers := []contender{
		{"GNU ld", []string{"ld.bfd"}},
		{"gold", []string{"ld.gold"}},
		{"lld", []string{lld}},
		{"mold", []string{mold, "--no-fork"}}, // or it would return before its child has finished
	}
	for i, peer := range peers {
		version, err := output("", peer.command[0], "--version")
		if err != nil {
			return nil, err
		}
		peers[i].name += " " + versionNumber.FindString(version)
	}
	return peers, nil
}
