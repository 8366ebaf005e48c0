//go:build linux

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// A dimension is one way for a link to grow. Its program starts at f0000000, and ends at done.
type dimension struct {
	name     string
	count    int // the smaller link's, chosen so that starting a process is a small part of it
	generate func(dir string, count int) (inputs []string, err error)
}

var dimensions = []dimension{
	{"objects", 2_000, manyObjects},
	{"archive members", 2_000, manyMembers},
	{"symbols", 50_000, manySymbols},
	{"relocations", 500_000, manyRelocations},
}

// scaling prints how time and memory grow when one dimension of a link grows tenfold.
func (b *bench) scaling() error {
	printHeader("Of", "Count", "Time", "Peak memory", "Ten times as many", "Peak memory", "Time grows", "Memory grows")
	for _, d := range dimensions {
		small, large, err := b.grow(d)
		if err != nil {
			return fmt.Errorf("%s: %w", d.name, err)
		}
		printRow(d.name, strconv.Itoa(d.count), milliseconds(small.wall), megabytes(small.memory),
			milliseconds(large.wall), megabytes(large.memory), ratio(large.wall, small.wall), ratio(large.memory, small.memory))
	}
	return nil
}

func (b *bench) grow(d dimension) (small, large cost, err error) {
	dir, err := os.MkdirTemp(b.dir, "scaling")
	if err != nil {
		return small, large, err
	}
	defer os.RemoveAll(dir)
	var trials []trial
	for _, count := range []int{d.count, 10 * d.count} {
		w, err := d.prepare(dir, count)
		if err != nil {
			return small, large, err
		}
		trials = append(trials, trial{b.glasslink, w})
	}
	costs, err := b.measure(dir, trials)
	if err != nil {
		return small, large, err
	}
	return costs[0], costs[1], nil
}

func (d dimension) prepare(parent string, count int) (workload, error) {
	w := workload{name: strconv.Itoa(count)}
	dir := filepath.Join(parent, w.name)
	if err := os.Mkdir(dir, 0o755); err != nil {
		return w, err
	}
	err := assemble(dir, "start.o", func(out io.Writer) {
		fmt.Fprintf(out, ".globl _start, %s\n_start: jmp %s\n%[1]s: mov $60, %%eax\nxor %%edi, %%edi\nsyscall\n", done, function(0))
	})
	if err != nil {
		return w, err
	}
	inputs, err := d.generate(dir, count)
	if err != nil {
		return w, err
	}
	args := []string{"-o", w.name + ".out", filepath.Join(w.name, "start.o")}
	for _, input := range inputs {
		args = append(args, filepath.Join(w.name, input))
	}
	return w, saveArguments(filepath.Join(parent, w.name+".rsp"), args)
}

// All names have the same length, so that an object can be copied under other names without an assembler.
const done = "finished"

func function(i int) string { return fmt.Sprintf("f%07d", i) }

func successor(i, count int) string {
	if i+1 == count {
		return done
	}
	return function(i + 1)
}

// assemble streams its source through a file. A child's peak memory starts from its parent's, so
// this program must stay small.
func assemble(dir, object string, write func(io.Writer)) error {
	source, err := os.Create(filepath.Join(dir, "source.s"))
	if err != nil {
		return err
	}
	defer source.Close()
	out := bufio.NewWriter(source)
	write(out)
	if err := out.Flush(); err != nil {
		return err
	}
	_, err = output(dir, "as", "--noexecstack", "-o", object, "source.s")
	return err
}

// manyObjects makes a chain of objects, each of which jumps to the next.
func manyObjects(dir string, count int) (objects []string, err error) {
	const self, next = "thisname", "nextname"
	if err := assemble(dir, "model.o", func(out io.Writer) { fmt.Fprintf(out, ".globl %s\n%[1]s: jmp %s\n.data\n.quad %[1]s\n", self, next) }); err != nil {
		return nil, err
	}
	model, err := os.ReadFile(filepath.Join(dir, "model.o"))
	for i := 0; i < count && err == nil; i++ {
		object := bytes.Replace(model, []byte(self), []byte(function(i)), 1)
		object = bytes.Replace(object, []byte(next), []byte(successor(i, count)), 1)
		objects = append(objects, function(i)+".o")
		err = os.WriteFile(filepath.Join(dir, objects[i]), object, 0o644)
	}
	return objects, err
}

// manyMembers archives the chain backwards. That is the worst order: each pass over the index
// finds one member.
func manyMembers(dir string, count int) ([]string, error) {
	objects, err := manyObjects(dir, count)
	if err != nil {
		return nil, err
	}
	slices.Reverse(objects)
	if err := saveArguments(filepath.Join(dir, "members"), objects); err != nil {
		return nil, err
	}
	_, err = output(dir, "ar", "qcs", "chain.a", "@members")
	return []string{"chain.a"}, err
}

func manySymbols(dir string, count int) ([]string, error) {
	return []string{"symbols.o"}, assemble(dir, "symbols.o", func(out io.Writer) {
		for i := range count {
			fmt.Fprintf(out, ".globl %s\n%[1]s: nop\n", function(i))
		}
		fmt.Fprintln(out, "jmp", done)
	})
}

func manyRelocations(dir string, count int) ([]string, error) {
	return []string{"relocations.o"}, assemble(dir, "relocations.o", func(out io.Writer) {
		fmt.Fprintf(out, ".globl %s\n%[1]s:\n.rept %d\nlea %s(%%rip), %%rax\n.endr\njmp *%%rax\n", function(0), count, done)
	})
}
