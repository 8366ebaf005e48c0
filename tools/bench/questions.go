//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// costOfQuestions prints what saving a record adds to a link, and what each question about llvm's takes.
func (b *bench) costOfQuestions() error {
	printHeader("Link", "Plain", "Saving its record", "It adds", "Peak memory", "The record")
	for _, w := range b.workloads {
		if err := b.costOfSaving(w, w.name); err != nil {
			return err
		}
		if w.name != "llvm" {
			continue
		}
		if err := b.costOfSaving(w, "llvm-gc", "--gc-sections"); err != nil {
			return err
		}
		fmt.Println()
		if err := b.costOfAsking(); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) costOfSaving(w workload, name string, flags ...string) error {
	plain := slices.Concat(b.glasslink.command, flags)
	// Both run under env, so that both pay for it.
	costs, err := b.measure(b.dir, []trial{
		{contender{"glasslink", append([]string{"env"}, plain...)}, w},
		{contender{"glasslink", append([]string{"env", "GLASSLINK_EXPLAIN=" + name + ".record"}, plain...)}, w},
	})
	if err != nil {
		return err
	}
	record, err := os.Stat(filepath.Join(b.dir, name+".record"))
	if err != nil {
		return err
	}
	printRow(strings.Join(append([]string{w.name}, flags...), " "), milliseconds(costs[0].wall), milliseconds(costs[1].wall),
		fmt.Sprintf("%.0f%%", 100*float64(costs[1].wall-costs[0].wall)/float64(costs[0].wall)), megabytes(costs[1].memory), megabytes(record.Size()))
	return nil
}

const askedSymbol = "_ZNK4llvm5APInt4udivERKS0_"

// questions are asked of the record that stands for RECORD. No word of "std::*(*)" narrows the search, so every name is demangled.
var questions = []string{
	"why RECORD " + askedSymbol, "why RECORD llvm::APInt::udiv", "why RECORD std::*(*)", "why RECORD libLLVMSupport.a",
	"size RECORD", "size RECORD --by member --sort goes", "size RECORD --by symbol --sort goes", "size RECORD --by template --sort goes",
	"diff RECORD OTHER",
}

func (b *bench) costOfAsking() error {
	peers, err := b.findPeers()
	if err != nil {
		return err
	}
	// lld answers only while it links.
	lld := peers[slices.IndexFunc(peers, func(c contender) bool { return strings.HasPrefix(c.name, "lld") })]
	type row struct {
		name     string
		commands [2][]string
	}
	rows := []row{{lld.name + " `--why-extract`, and `--why-live`", [2][]string{
		append(slices.Clone(lld.command), "@llvm.rsp", "--why-extract=extracted.txt"),
		append(slices.Clone(lld.command), "@llvm.rsp", "--gc-sections", "--why-live="+askedSymbol)}}}
	for _, q := range questions {
		command := func(record, other string) []string {
			return append([]string{b.glasslink.command[0]}, strings.Fields(strings.NewReplacer("RECORD", record, "OTHER", other).Replace(q))...)
		}
		rows = append(rows, row{"`" + q + "`", [2][]string{command("llvm.record", "llvm-gc.record"), command("llvm-gc.record", "llvm.record")}})
	}
	printHeader("Question", "llvm", "llvm --gc-sections")
	for _, r := range rows {
		var samples [2][]cost
		for run := range 2 * b.runs {
			c, err := timeCommand(b.dir, r.commands[run%2])
			if err != nil {
				return fmt.Errorf("%s: %w", r.name, err)
			}
			samples[run%2] = append(samples[run%2], c)
		}
		cell := func(c cost) string { return fmt.Sprintf("%.2f s, %s", c.wall.Seconds(), megabytes(c.memory)) }
		printRow(r.name, cell(medianCost(samples[0])), cell(medianCost(samples[1])))
	}
	return nil
}
