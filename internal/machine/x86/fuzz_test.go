package x86

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"glasslink/internal/machine/memory"
)

// visible is all that a program or a debugger can tell of a processor.
type visible struct {
	Reason             Reason
	PC, Retired, Flags uint64
	Regs               [16]uint64
	Floats, Data       string
}

func look(c *CPU, stop Stop) visible {
	page := make([]byte, memory.PageSize)
	c.Mem.Peek(data, page)
	return visible{stop.Reason, stop.PC, c.Retired, c.Flags(), [16]uint64(c.regs[:]), string(c.floatArea()), string(page)}
}

// FuzzRun checks that no bytes crash the processor, and that they do the same whether they are
// stepped, compiled or traced as the debugger does.
func FuzzRun(f *testing.F) {
	f.Add(code(f, summing), []byte{}, false)
	f.Add(code(f, "d9eb d9fe d9e8 d9f3 db3c24 60 61"), []byte{}, true)
	f.Add(code(f, "db28 d9c0 d9f8 f30f6f00 660f58c0 0f1101 f348a5 5053 5958 c3"), code(f, "35c26821a2da0fc9 0040"), false)
	f.Fuzz(func(t *testing.T, file, operands []byte, i386 bool) {
		const budget, middle = 300, data + memory.PageSize/2
		mode := Mode64
		if i386 {
			mode = Mode32
		}
		prepared := func() *CPU {
			c := start(mode, file, nil)
			c.Mem.Write(middle, operands[:min(len(operands), memory.PageSize/2)])
			for r := RAX; r <= RDI; r++ {
				c.regs[r] = middle
			}
			return c
		}
		stepped, compiled, traced := prepared(), prepared(), prepared()
		traced.Traced = true
		want := look(stepped, stepped.run(budget, stepped.step))
		for name, c := range map[string]*CPU{"compiled": compiled, "traced": traced} {
			if got := look(c, c.Run(budget)); got != want {
				t.Errorf("-stepped +%s:\n%s", name, cmp.Diff(want, got))
			}
		}
	})
}
