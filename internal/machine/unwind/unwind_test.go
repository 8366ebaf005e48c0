package unwind

import (
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"glasslink/internal/machine"
	"glasslink/internal/machine/image"
	"glasslink/internal/machine/machinetest"
	"glasslink/internal/machine/x86"
)

const sortsAndPrints = `#include <stdio.h>
#include <stdlib.h>
int compare(const void *a, const void *b) { char text[40 + *(int *)a]; return snprintf(text, 40, "%d %f", *(int *)b, 1.5) & 1; }
int main(void) { int all[20] = {3, 1, 2}; qsort(all, 20, sizeof(int), compare); return 0; }`

// The processor can list the call instructions that it has really executed. Each instruction is compared when it is first reached.
func TestReturnsAgreeWithTheCallsThatRan(t *testing.T) {
	for _, flags := range []string{"-O2", "-O2 -m32", "-O0 -m32 -static"} {
		m := machinetest.Start(t, machinetest.Config(t, machinetest.Build(t, flags, sortsAndPrints)), "./prog")
		p, index, compared, deepest := m.First(), image.Index{}, 0, 0
		p.CPU.Traced = true
		seen := map[uint64]bool{}
		for m.Run(1) == machine.Running {
			if seen[p.CPU.RIP] {
				continue
			}
			seen[p.CPU.RIP] = true
			var ran []uint64
			for call := range p.CPU.Calls() {
				ran = append(ran, call.Return)
			}
			objects := index.Objects(p.CPU.Mem)
			inMain := slices.ContainsFunc(ran, func(back uint64) bool { return image.Locate(objects, p.CPU.Mem, back).Symbol == "main" })
			inLoader := func(addr uint64) bool {
				m, _ := p.CPU.Mem.Find(addr)
				return p.Interpreter != "" && m.Start-m.Offset == p.InterpreterBase
			}
			// The PLT has its own kind of rule, and enters the loader by a jump. The thunk in crti.o has no table.
			here := image.Locate(objects, p.CPU.Mem, p.CPU.RIP)
			if !inMain || here.Section != ".text" || here.Symbol == "__x86.get_pc_thunk.bx" || inLoader(p.CPU.RIP) || slices.ContainsFunc(ran, inLoader) {
				continue
			}
			compared, deepest = compared+1, max(deepest, len(ran))
			if got := Returns(p, objects); !slices.Equal(got, ran) && !isPushUnrecorded(t, p, objects, ran[0]) {
				t.Fatalf("%s: at %#x (%s %s) the tables give %x, and the calls were %x", flags, here.Addr, here.Path, here.Name(), got, ran)
			}
		}
		if compared < 1000 || deepest < 10 {
			t.Errorf("%s: only %d places were compared, at most %d calls deep", flags, compared, deepest)
		}
	}
}

// isPushUnrecorded tells whether the current function has moved the stack pointer, although readelf finds no rules
// for it. The table is then at fault, as it is in glibc's i386 memcpy, which is written in assembly.
func isPushUnrecorded(t *testing.T, p *machine.Process, objects []image.Object, back uint64) bool {
	i := slices.IndexFunc(objects, func(o image.Object) bool { return o.Holds(p.CPU.RIP) })
	tables, err := exec.Command("readelf", "--debug-dump=frames-interp,no-follow-links", objects[i].Path).Output()
	if err != nil {
		t.Fatalf("readelf %s: %v", objects[i].Path, err)
	}
	at := p.CPU.RIP - objects[i].Bias
	for _, withoutRules := range regexp.MustCompile(`pc=(\w+)\.\.(\w+)\n\n`).FindAllSubmatch(tables, -1) {
		start, _ := strconv.ParseUint(string(withoutRules[1]), 16, 64)
		end, _ := strconv.ParseUint(string(withoutRules[2]), 16, 64)
		if start <= at && at < end {
			return p.Word(p.CPU.Reg(x86.RSP)) != back
		}
	}
	return false
}
