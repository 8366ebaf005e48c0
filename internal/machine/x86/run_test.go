package x86

import (
	"encoding/hex"
	"math/rand/v2"
	"strings"
	"testing"

	"glasslink/internal/machine/memory"
)

const (
	text     = 0x400000
	data     = 0x600000
	stackTop = data + memory.PageSize
)

func code(t testing.TB, digits string) []byte {
	bytes, err := hex.DecodeString(strings.ReplaceAll(digits, " ", ""))
	if err != nil {
		t.Fatal(err)
	}
	return bytes
}

func mapText(mem *memory.Space, file []byte, perm memory.Perm) {
	mem.Map(memory.Mapping{Start: text, End: text + memory.PageUp(uint64(len(file))), Perm: perm, File: file})
}

func start(mode Mode, file []byte, cache *Cache) *CPU {
	mem := memory.New(1 << 20)
	mapText(mem, file, memory.Read|memory.Exec)
	mem.Map(memory.Mapping{Start: data, End: stackTop, Perm: memory.Read | memory.Write})
	c := New(mode, mem, cache)
	c.RIP = text
	c.SetReg(RSP, stackTop)
	return c
}

// summing adds 100, 99... 1 into the word at data through a function, in 1 + 100×6 instructions and a trap.
const summing = "b9 64000000" + // 0: mov $100,%ecx
	"e8 06000000" + // 5: call 0x10
	"83e901 75f6 cc" + // a: sub $1,%ecx; jne 5; int3
	"010c25 00006000" + // 10: add %ecx,data
	"8d0408 c3" // 17: lea (%rax,%rcx),%eax; ret

const summingLength = 602

func TestBudgetIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, mode := range []Mode{Mode64, Mode32} {
		for _, touch := range []bool{false, true} {
			fast, slow := start(mode, code(t, summing), nil), start(mode, code(t, summing), nil)
			fast.Traced = touch
			for stop := (Stop{Reason: Budget}); stop.Reason == Budget; {
				budget, before := random.Uint64N(30), fast.Retired
				stop = fast.Run(budget)
				slow.run(budget, slow.step)
				if stop.Reason == Budget && fast.Retired != before+budget {
					t.Fatalf("a budget of %d ran %d", budget, fast.Retired-before)
				}
				if fast.RIP != slow.RIP || fast.Reg(RAX) != slow.Reg(RAX) || fast.Flags() != slow.Flags() {
					t.Fatalf("after %d, compiled code is at %#x and stepped code at %#x", fast.Retired, fast.RIP, slow.RIP)
				}
			}
			if fast.Retired != summingLength || fast.Reg(RAX) != 5050 {
				t.Errorf("ran %d instructions for a sum of %d", fast.Retired, fast.Reg(RAX))
			}
		}
	}
}

func TestBreakpointsStopEachTime(t *testing.T) {
	file, cache := code(t, summing), NewCache()
	start(Mode64, file, cache).Run(1000) // links the blocks
	c := start(Mode64, file, cache)
	c.Breakpoints = map[uint64]bool{text: true, text + 0x17: true}
	stops := map[uint64]int{}
	for stop := c.Run(1000); stop.Reason == Breakpoint; stop = c.Run(1000) {
		stops[c.RIP]++
	}
	if stops[text] != 1 || stops[text+0x17] != 100 || c.Retired != summingLength {
		t.Errorf("stops %v in %d instructions", stops, c.Retired)
	}
}

func TestWatchStopsAfterEachStore(t *testing.T) {
	c := start(Mode64, code(t, summing), nil)
	c.Mem.Watch(memory.Range{Start: data + 3, End: data + 4}) // the stack shares its page
	stores := 0
	for stop := c.Run(1000); stop.Reason == Watch; stop = c.Run(1000) {
		stores++
		if stop.PC != text+0x10 || stop.Addr != data || stop.Size != 4 || c.RIP != text+0x17 {
			t.Fatalf("%+v with RIP %#x", stop, c.RIP)
		}
	}
	if sum := c.load(data, 4); stores != 100 || sum != 5050 || c.Retired != summingLength {
		t.Errorf("%d stores, sum %d, %d instructions", stores, sum, c.Retired)
	}
}

func TestChangedCodeIsSeen(t *testing.T) {
	const readExec = memory.Read | memory.Exec
	for name, change := range map[string]func(*memory.Space){
		"poked":    func(mem *memory.Space) { mem.Poke(text+1, []byte{2}) },
		"remapped": func(mem *memory.Space) { mapText(mem, code(t, "b8 02000000 cc"), readExec) },
		"written between mprotects": func(mem *memory.Space) {
			mem.Protect(text, text+1, memory.Write)
			mem.Write(text+1, []byte{2})
			mem.Protect(text, text+1, readExec)
		},
	} {
		file, cache := code(t, "b8 01000000 cc"), NewCache()
		c := start(Mode64, file, cache)
		result := func(c *CPU) uint64 {
			c.RIP = text
			c.Run(10)
			return c.Reg(RAX)
		}
		result(c)
		forked := c.Clone(c.Mem.Clone())
		change(c.Mem)
		if got := [...]uint64{result(c), result(forked), result(start(Mode64, file, cache)), result(c)}; got != [...]uint64{2, 1, 1, 2} {
			t.Errorf("%s: the process, its fork, a new one and the first again give %d", name, got)
		}
	}
}

func TestCodeThatRewritesItself(t *testing.T) {
	// incb 1f+1(%rip); 1: add $0,%al; jmp to the start
	file := code(t, "fe05 01000000 0400 ebf6")
	c := start(Mode64, file, nil)
	mapText(c.Mem, file, memory.Read|memory.Write|memory.Exec)
	c.Run(3 * 4)
	if c.Reg(RAX) != 1+2+3+4 {
		t.Errorf("sum is %d", c.Reg(RAX))
	}
}

func TestCacheIsSharedAndBounded(t *testing.T) {
	file, cache := code(t, summing), NewCache()
	start(Mode64, file, cache).Run(1000)
	first := cache.ops
	start(Mode64, file, cache).Run(1000)
	if first == 0 || cache.ops != first {
		t.Errorf("%d ops after one run, %d after two", first, cache.ops)
	}
	for range 3 * maxRegions {
		start(Mode64, code(t, summing), cache).Run(1000)
	}
	if len(cache.shared) > maxRegions {
		t.Errorf("%d regions are kept", len(cache.shared))
	}
}

func TestStops(t *testing.T) {
	padding := strings.Repeat("90", memory.PageSize-2)
	for _, test := range []struct {
		code string
		want Stop
		rip  uint64
	}{
		{"90 0f05", Stop{Reason: Syscall, PC: text + 1}, text + 3},
		{"90 cd80", Stop{Reason: Int80, PC: text + 1}, text + 3},
		{"f30f1efa f3480f1ec8 f4", Stop{Reason: Protection, PC: text + 9, Name: "hlt"}, text + 9}, // endbr64; rdsspq
		{"90 660f3800c1", Stop{Reason: Unsupported, PC: text + 1, Name: "pshufb"}, text + 1},
		{"90 c5fdefc0", Stop{Reason: Unsupported, PC: text + 1, Name: "vpxor"}, text + 1},
		{"90 0fefc0", Stop{Reason: Unsupported, PC: text + 1, Name: "pxor"}, text + 1}, // on MMX registers
		{"90 0f0b", Stop{Reason: Invalid, PC: text + 1, Name: "ud2"}, text + 1},
		{"90 06", Stop{Reason: Invalid, PC: text + 1, Name: "(bad)"}, text + 1},
		{"90 f7f1", Stop{Reason: DivideError, PC: text + 1}, text + 1},
		{"90 8b4008", Stop{Reason: PageFault, PC: text + 1, Addr: 8}, text + 1},
		{"b800006000 ffe0", Stop{Reason: PageFault, PC: data, Addr: data}, data},
		{padding + "b801", Stop{Reason: PageFault, PC: text + 0xffe, Addr: text + 0x1000}, text + 0xffe},
		// Unmask division by zero, then fld1; fldz; fdivrp
		{"687b030000 d92c24 d9e8 d9ee def9", Stop{Reason: FloatError, PC: text + 12}, text + 12},
	} {
		c := start(Mode64, code(t, test.code), nil)
		got := c.Run(1 << 20)
		got.Fault = nil
		if got != test.want || c.RIP != test.rip {
			t.Errorf("%.40s: %+v at %#x, want %+v at %#x", test.code, got, c.RIP, test.want, test.rip)
		}
	}
}

func TestSystemInstructions(t *testing.T) {
	c := start(Mode64, code(t, "b801000000 0fa2 89d6 0f31 0f05"), nil) // cpuid; rdtsc; syscall
	c.Run(10)
	if c.Reg(RSI) != Features || c.Reg(RAX) != 3 || c.Reg(RCX) != c.RIP || c.Reg(R11) != c.Flags() {
		t.Errorf("registers %x", c.regs[:16])
	}

	c = start(Mode32, code(t, "b863000000 8ee8 65a114000000 8ceb cc"), nil) // load %gs; read the canary
	c.SetTLS(FirstTLSEntry, data+0x100)
	c.Mem.Write(data+0x114, []byte{42})
	c.Run(10)
	if c.Reg(RAX) != 42 || c.Reg(RBX) != 0x63 {
		t.Errorf("%%gs:0x14 is %d and %%gs is %#x", c.Reg(RAX), c.Reg(RBX))
	}
}

func TestTraced(t *testing.T) {
	file, cache := code(t, "e9fb1f0000"+strings.Repeat("cc", 3*memory.PageSize-5)), NewCache()
	for range 2 { // the second time nothing is decoded
		c := start(Mode64, file, cache)
		c.Traced = true
		c.Run(10)
		if pages := c.Mem.Touched(0, memory.Top); len(pages) != 2 || pages[1].Addr != text+2*memory.PageSize {
			t.Errorf("touched %v", pages)
		}
	}
}

// Runs of pushes, pops and moves are fused; they must still stop at the very instruction that faults.
func TestFusedRunsMatchStepping(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var file []byte
		for range 12 {
			kind := random.IntN(3)
			for range random.IntN(5) {
				r := byte(random.IntN(8))
				file = append(file, [][]byte{{0x50 + r}, {0x58 + r}, {0x40 + byte(random.IntN(16)), 0x89, 0xc0 + byte(random.IntN(8))<<3 + r}}[kind]...)
			}
		}
		fast, slow := start(Mode64, append(file, 0xcc), nil), start(Mode64, append(file, 0xcc), nil)
		for r := RAX; r <= R15; r++ {
			fast.regs[r] = data + 8*random.Uint64N(8) + uint64(random.IntN(3))*0x7e0
		}
		slow.regs = fast.regs
		a, b := fast.Run(100), slow.run(100, slow.step)
		var stacks [2][memory.PageSize]byte
		fast.Mem.Peek(data, stacks[0][:])
		slow.Mem.Peek(data, stacks[1][:])
		if a.Reason != b.Reason || a.PC != b.PC || fast.Retired != slow.Retired || fast.regs != slow.regs || stacks[0] != stacks[1] {
			t.Fatalf("% x: compiled %+v %x, stepped %+v %x", file, a, fast.regs[:16], b, slow.regs[:16])
		}
	}
}
