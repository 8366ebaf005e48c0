//go:build linux

// Bench times glasslink beside GNU ld, gold, lld and mold, and prints Markdown tables.
//
//	go run ./tools/bench [-dir DIR] [-runs N] [-only hello,python,llvm] [TABLE...]
//
// The tables are peers, scaling, questions and record; all are printed if none is named. It leaves each link
// as a response file, so that one can be repeated by hand: cd DIR && ld @hello.rsp.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// A bench is one run of the program.
type bench struct {
	dir       string
	runs      int
	workloads []workload
	glasslink contender
}

type table struct {
	name  string
	print func(*bench) error
}

// The table "record" comes last, because it links in this process, and a child's peak memory starts from its parent's.
var tables = []table{
	{"peers", (*bench).comparePeers}, {"scaling", (*bench).scaling}, {"questions", (*bench).costOfQuestions}, {"record", (*bench).costOfRecord},
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	if filepath.Base(os.Args[0]) == "ld" {
		return saveArguments(os.Getenv(responseVariable), os.Args[1:])
	}
	b := &bench{}
	flag.StringVar(&b.dir, "dir", "build/bench", "where to keep the workloads, and lld and mold")
	flag.IntVar(&b.runs, "runs", 11, "how often to time each link")
	only := flag.String("only", "hello,python,llvm", "the workloads to link")
	flag.Parse()
	if b.runs < 1 {
		return errors.New("-runs must be at least 1")
	}
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(tables, func(t table) bool { return t.name == name }) {
			return fmt.Errorf("no table is called %q: there are peers, scaling, questions and record", name)
		}
	}
	for name := range strings.SplitSeq(*only, ",") {
		i := slices.IndexFunc(workloads, func(w workload) bool { return w.name == name })
		if i < 0 {
			return fmt.Errorf("no workload is called %q", name)
		}
		b.workloads = append(b.workloads, workloads[i])
	}

	b.dir, err = filepath.Abs(b.dir)
	if err != nil {
		return err
	}
	if err := b.prepare(); err != nil {
		return err
	}
	fmt.Printf("%s, %d cores, %s. Medians of %d runs, taken in turn.\n", processor(), runtime.NumCPU(), runtime.Version(), b.runs)
	for _, t := range tables {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), t.name) {
			continue
		}
		fmt.Println()
		if err := t.print(b); err != nil {
			return err
		}
	}
	return nil
}

// prepare builds glasslink as make dist does, and the workloads.
func (b *bench) prepare() error {
	program := filepath.Join(b.dir, "glasslink")
	b.glasslink = contender{"glasslink", []string{program, "ld"}}
	if _, err := output("", "env", "CGO_ENABLED=0", "go", "build", "-o", program, "glasslink/tools/glasslink"); err != nil {
		return err
	}
	for _, w := range b.workloads {
		if err := w.prepare(b.dir); err != nil {
			return fmt.Errorf("%s needs Debian's %s: %w", w.name, w.packages, err)
		}
	}
	return nil
}

// output runs a command in a folder, and gives what it printed.
func output(dir string, command ...string) (string, error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	printed, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", command[0], err, printed)
	}
	return strings.TrimSpace(string(printed)), nil
}

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo")
	for line := range strings.Lines(string(info)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == "model name" {
			return strings.TrimSpace(value)
		}
	}
	return runtime.GOARCH
}

func printHeader(cells ...string) {
	printRow(cells...)
	fmt.Println("|" + strings.Repeat("---|", len(cells)))
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }
