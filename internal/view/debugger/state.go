package debugger

import (
	"encoding/binary"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/machine/debug"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
)

var (
	msgRegisters = lang.M("Registers", "寄存器")
	msgFlags     = lang.M("flags", "条件码")
	msgStack     = lang.M("Stack, from the top", "栈（从栈顶开始）")
	msgMeaning   = lang.M("Meaning", "含义")
	msgReturnsTo = lang.M("return address: %s", "返回地址：%s")
)

const stackWords = 8

func number(value []byte) uint64 {
	var word [8]byte
	copy(word[:], value)
	return binary.LittleEndian.Uint64(word[:])
}

// valueText formats a variable's value. A symbol table has no types, so anything with the size of an
// integer is shown as one.
func valueText(v debug.Variable, value []byte) string {
	switch size := len(value); {
	case size == 0:
		return "?"
	case uint64(size) < v.Size:
		return display.HexBytes(value) + " …"
	case size <= 8 && size&(size-1) == 0:
		return display.Hex(number(value))
	}
	return display.HexBytes(value)
}

// marked picks out a value that the last command changed.
func marked(changed bool, text string) g.Node {
	if changed {
		return h.Mark(g.Text(text))
	}
	return g.Text(text)
}

// RegisterName is a register's name in a mode, such as %rsp or %esp.
func RegisterName(name string, mode x86.Mode) string {
	if mode == x86.Mode32 {
		return "%e" + name
	}
	return "%r" + name
}

func (sc *Scene) registers() g.Node {
	cpu, previous := sc.CPU(), sc.PreviousCPU()
	var items []g.Node
	add := func(name, now, before string) {
		items = append(items, h.Div(h.Dt(g.Text(name)), h.Dd(marked(now != before, now))))
	}
	names := strings.Fields("ax cx dx bx sp bp si di 8 9 10 11 12 13 14 15")[:cpu.Mode()/4]
	for r, name := range names {
		add(RegisterName(name, cpu.Mode()), display.Hex(cpu.Reg(x86.Reg(r))), display.Hex(previous.Reg(x86.Reg(r))))
	}
	add(RegisterName("ip", cpu.Mode()), display.Hex(cpu.RIP), display.Hex(previous.RIP))
	add(sc.S(msgFlags), flagsText(cpu), flagsText(previous))
	// The SSE registers are many, so only one that has just changed is shown.
	for n := range names {
		if now := vectorText(cpu, n); now != vectorText(previous, n) && len(items) < len(names)+4 {
			add("%xmm"+strconv.Itoa(n), now, "")
		}
	}
	return sc.pane("registers", msgRegisters, h.Dl(h.Class("mono"), g.Group(items)))
}

func vectorText(cpu *x86.CPU, n int) string {
	low, high := cpu.XMM(n)
	if high == 0 {
		return display.Hex(low)
	}
	return fmt.Sprintf("%#x%016x", high, low)
}

func flagsText(cpu *x86.CPU) string {
	var set []string
	for i, flag := range []uint64{x86.CF, x86.ZF, x86.SF, x86.OF} {
		if cpu.Flags()&flag != 0 {
			set = append(set, []string{"CF", "ZF", "SF", "OF"}[i])
		}
	}
	return "[" + strings.Join(set, " ") + "]"
}

func (sc *Scene) stack() g.Node {
	cpu, size := sc.CPU(), sc.Machine.First().WordSize()
	sp := cpu.Reg(x86.RSP)
	returns := map[uint64]uint64{}
	for call := range cpu.Calls() {
		if len(returns) == stackWords {
			break
		}
		returns[call.Slot] = call.Return
	}
	var rows []g.Node
	for i := range uint64(stackWords) {
		slot := debug.Variable{Addr: sp + i*size, Size: size}
		value := slot.Value(cpu.Mem)
		if len(value) == 0 {
			break
		}
		meaning := sc.pointee(number(value))
		if returnsTo, isSlot := returns[slot.Addr]; isSlot && returnsTo == number(value) {
			meaning = sc.S(msgReturnsTo, sc.returnName(returnsTo))
		} else if slot.Addr == sc.Machine.First().InitialSP && sc.Now() == 0 {
			meaning = "argc"
		}
		rows = append(rows, h.Tr(h.Td(h.Class("num muted"), g.Text(display.Hex(slot.Addr))),
			h.Td(h.Class("num"), marked(!slices.Equal(value, slot.Value(sc.Previous.First().CPU.Mem)), valueText(slot, value))),
			h.Td(h.Class("mono"), g.Text(meaning))))
	}
	return sc.pane("words", msgStack, sc.Table(msgStack, []lang.Message{msgAddress, msgValue, msgMeaning}, rows...))
}

// returnName names a return address as an offset in the calling function, even if the call was its last
// instruction and the address is the start of the next function.
func (sc *Scene) returnName(address uint64) string {
	place := sc.locate(address - 1)
	if place.Symbol == "" {
		return sc.name(address)
	}
	place.Offset++
	return place.Name()
}

// pointee says what a word points to, if it is an address: a symbol, a string or a mapping.
func (sc *Scene) pointee(word uint64) string {
	place := sc.locate(word)
	if name := place.Name(); name != "" || !place.Mapped {
		return display.Printable(name)
	}
	start := make([]byte, 24)
	text, _, ends := strings.Cut(string(start[:sc.CPU().Mem.Peek(word, start)]), "\x00")
	if len(text) >= 4 && place.Mapping.Perm&memory.Exec == 0 && !strings.ContainsFunc(text, func(r rune) bool { return (r < ' ' || r > '~') && r != '\n' }) {
		if !ends {
			return strconv.Quote(text) + "…"
		}
		return strconv.Quote(text)
	}
	if place.Mapping.Name == "" {
		return ""
	}
	return display.Printable(path.Base(place.Mapping.Name))
}
