package x86

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/memory"
	"glasslink/internal/matrix"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of the random instances")
	instances = flag.Int("instances", matrix.Size(40, 100), "instances of each instruction, in each mode")
)

// These answer differently on the machine by design. TestSystemInstructions covers them.
var notComparable = []x86asm.Op{x86asm.SYSCALL, x86asm.CPUID, x86asm.RDTSC}

type outcome struct {
	state
	Data            [dataSize]byte
	Signal, Address uint64
}

// TestAgainstRealProcessor runs random instances of every instruction on the host and on the
// machine: there once compiled to a block, and once by the general implementation.
func TestAgainstRealProcessor(t *testing.T) {
	tested := map[x86asm.Op]int{}
	for _, mode := range []Mode{Mode64, Mode32} {
		g := generator{rand.New(rand.NewPCG(*seed, uint64(mode))), mode}
		b := newBench(t, g)
		forms := findForms(mode)
		for _, mnemonic := range slices.Sorted(maps.Keys(forms)) {
			if !slices.Contains(notComparable, mnemonic) {
				tested[mnemonic] += b.try(t, g, mnemonic, forms[mnemonic])
			}
		}
	}
	total := 0
	for mnemonic := range semantics {
		total += tested[mnemonic]
		if tested[mnemonic] < *instances/4 && !slices.Contains(notComparable, mnemonic) {
			t.Errorf("%v is implemented, but only %d instances of it were compared", mnemonic, tested[mnemonic])
		}
	}
	t.Logf("%d instances of %d instructions", total, len(tested))
}

// A bench is the real processor's runner and the machine, side by side.
type bench struct {
	mode   Mode
	runner string
	data   [dataSize]byte
	cache  *Cache
	mem    *memory.Space
}

func newBench(t *testing.T, g generator) *bench {
	b := &bench{mode: g.mode, runner: filepath.Join(t.TempDir(), "native"), cache: NewCache(), mem: memory.New(1 << 20)}
	gcc := exec.Command("gcc", fmt.Sprint("-m", g.mode), "-O1", "-static", "-fno-pie", "-o", b.runner, "testdata/native.c")
	if output, err := gcc.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", gcc, err, output)
	}
	for at := 0; at < dataSize; at += 16 {
		g.vector().put(b.data[at:])
	}
	b.mem.Map(memory.Mapping{Start: codePage, End: codePage + memory.PageSize, Perm: memory.Read | memory.Exec})
	b.mem.Map(memory.Mapping{Start: dataPage, End: dataPage + dataSize, Perm: memory.Read | memory.Write})
	b.mem.Poke(codePage, bytes.Repeat([]byte{0xcc}, memory.PageSize))
	return b
}

// try compares instances of one mnemonic, and returns how many.
func (b *bench) try(t *testing.T, g generator, mnemonic x86asm.Op, forms []*form) int {
	type trial struct {
		*instance
		in       *instruction
		compiled *outcome
	}
	var trials []trial
	input := bytes.NewBuffer(slices.Clone(b.data[:]))
	wanted := max(*instances, *instances*len(forms)/20)
	for n := 0; len(trials) < wanted && n < 20*wanted; n++ {
		start, in := g.instance(forms[n%len(forms)])
		if in.mnemonic != mnemonic || in.refusal == Unsupported || !isDefined(in, start) {
			continue
		}
		if got, safe := b.onMachine(start, false); safe {
			trials = append(trials, trial{start, in, got})
			input.Write(bytesOf(start))
		}
	}
	runner := exec.Command(b.runner)
	runner.Stdin = input
	pipe, err := runner.StdoutPipe()
	if err != nil || runner.Start() != nil {
		t.Fatal("cannot start", b.runner, err)
	}
	defer runner.Wait()
	output, failures := bufio.NewReaderSize(pipe, 1<<16), 0
	for _, trial := range trials {
		want := new(outcome)
		if _, err := io.ReadFull(output, bytesOf(want)); err != nil {
			t.Fatalf("%v, % x: the runner died: %v", mnemonic, trial.Code, err)
		}
		stepped, _ := b.onMachine(trial.instance, true)
		for way, got := range map[string]*outcome{"compiled": trial.compiled, "stepped": stepped} {
			if diffs := differences(trial.in, trial.instance, got, want, b.mode); len(diffs) > 0 {
				failures++
				if failures <= 3 {
					inst, _ := Decode(trial.Code[:], b.mode)
					t.Errorf("mode %d, %s: %v (% x): %s", b.mode, way, inst, trial.Code[:inst.Len], strings.Join(diffs, "; "))
				}
				break
			}
		}
	}
	return len(trials)
}

func bytesOf[T any](record *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(record)), unsafe.Sizeof(*record))
}

// onMachine runs an instance. It is not safe to run on the host
// if it strays to where the runner's own memory may be.
func (b *bench) onMachine(start *instance, stepped bool) (got *outcome, safe bool) {
	b.mem.Write(dataPage, b.data[:])
	b.mem.Write(start.OperandAt, start.Operand[:])
	b.mem.Poke(codeStart, start.Code[:])
	c := New(b.mode, b.mem, b.cache)
	copy(c.regs[:], start.Regs[:])
	c.regs[GSBase], c.RIP = gsBase, codeStart
	c.SetFlags(start.Flags)
	c.setFloatArea(start.Floats[:])
	c.mxcsr = binary.LittleEndian.Uint32(start.Floats[areaMXCSR:])
	loop := c.runCompiled
	if stepped {
		loop = c.step
	}
	stop := c.run(3, loop)

	got = &outcome{state: state{Flags: c.Flags(), PC: c.RIP}}
	copy(got.Regs[:], c.regs[:])
	copy(got.Floats[:], c.floatArea())
	b.mem.Peek(dataPage, got.Data[:])
	signal, safe := map[Reason]syscall.Signal{
		Trap: syscall.SIGTRAP, PageFault: syscall.SIGSEGV, Protection: syscall.SIGSEGV,
		DivideError: syscall.SIGFPE, FloatError: syscall.SIGFPE, Invalid: syscall.SIGILL,
	}[stop.Reason]
	got.Signal = uint64(signal)
	if stop.Reason == PageFault {
		got.Address, safe = stop.Addr, stop.Addr-zone < zoneSize
	}
	safe = safe && stop.Addr < memory.Top // beyond it, the signal depends on the base register
	withinItself := c.Retired > 0 && stop.PC > codeStart && stop.PC < codeStart+MaxLength && start.Code[stop.PC-codeStart] != 0xcc
	return got, safe && !withinItself
}
