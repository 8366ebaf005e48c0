package debugger

import (
	"debug/elf"
	"encoding/binary"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/machine/debug"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
	"glasslink/internal/view"
	"glasslink/internal/view/lang"
)

var (
	msgVariables   = lang.M("Global and static variables", "全局变量和静态变量")
	msgNoVariables = lang.M("The symbol table names none that can be written.", "符号表中没有可写的变量。")
	msgFind        = lang.M("Find a variable", "查找变量")
	msgName        = lang.M("Name", "名字")
	msgSize        = lang.M("Size", "大小")
	msgValue       = lang.M("Value", "值")
	msgWatch       = lang.M("Watch", "监视")
	msgWatchName   = lang.M("Watch %s", "监视 %s")
	msgWas         = lang.M("was %s", "原为 %s")
	msgRegisters   = lang.M("Registers", "寄存器")
	msgFlags       = lang.M("flags", "条件码")
	msgStack       = lang.M("Stack, from the top", "栈（从栈顶开始）")
	msgMeaning     = lang.M("Meaning", "含义")
	msgReturnsTo   = lang.M("return address: %s", "返回地址：%s")
)

const (
	variablesShown = 6
	stackWords     = 8
)

func number(value []byte) uint64 {
	var word [8]byte
	copy(word[:], value)
	return binary.LittleEndian.Uint64(word[:])
}

// valueText knows no types, as the linker does not: what has the size of an integer is shown as one.
func valueText(v debug.Variable, value []byte) string {
	switch size := len(value); {
	case size == 0:
		return "?"
	case uint64(size) < v.Size:
		return view.HexBytes(value) + " …"
	case size <= 8 && size&(size-1) == 0:
		return view.Hex(number(value))
	}
	return view.HexBytes(value)
}

// ownVariables lists the writable variables of the student's program and libraries, the watched ones first.
func (sc *Scene) ownVariables() []debug.Variable {
	all := slices.Clone(sc.Watches)
	for _, o := range sc.Objects {
		if IsSystem(o.Path) {
			continue
		}
		for _, symbol := range o.Symbols {
			v := debug.Variable{Name: symbol.Name, Addr: o.Bias + symbol.Addr, Size: symbol.Size}
			section, _ := o.SectionAt(symbol.Addr)
			if section.Flags&elf.SHF_WRITE != 0 && v.Size > 0 && !slices.Contains(sc.Watches, v) && (len(all) == 0 || all[len(all)-1] != v) {
				all = append(all, v)
			}
		}
	}
	// Names that begin with an underscore are the C library's.
	isReserved := func(v debug.Variable) bool { return strings.HasPrefix(v.Name, "_") && !strings.HasPrefix(v.Name, "_Z") }
	slices.SortStableFunc(all[len(sc.Watches):], func(a, b debug.Variable) int {
		if isReserved(a) == isReserved(b) {
			return 0
		} else if isReserved(a) {
			return 1
		}
		return -1
	})
	return all
}

func (sc *Scene) variables() g.Node {
	all := sc.ownVariables()
	if len(all) == 0 {
		return sc.pane("variables", msgVariables, h.P(h.Class("muted"), sc.T(msgNoVariables)))
	}
	box, matches := sc.Filter("variable", msgFind)
	many := len(all) > variablesShown
	all = slices.DeleteFunc(all, func(v debug.Variable) bool { return many && !matches(v.Name) })
	from, to, pager := sc.Window("variables", len(all), variablesShown, -1)
	return sc.pane("variables", msgVariables, g.If(many, box),
		sc.Table(msgVariables, []lang.Message{msgWatch, msgName, msgValue, msgSize, msgAddress}, g.Map(all[from:to], sc.variableRow)), pager)
}

func (sc *Scene) variableRow(v debug.Variable) g.Node {
	now, before := v.Value(sc.CPU().Mem), v.Value(sc.Previous.First().CPU.Mem)
	changed := len(before) > 0 && !slices.Equal(now, before)
	toggle := view.Do("toggle-watch", "name", v.Name, "at", view.Hex(v.Addr), "size", strconv.FormatUint(v.Size, 10))
	return h.Tr(
		h.Td(h.Button(h.Type("button"), h.Class("watch"), h.Aria("label", sc.S(msgWatchName, v.Name)),
			h.Aria("pressed", strconv.FormatBool(slices.Contains(sc.Watches, v))), view.OnClick(toggle))),
		h.Td(h.Class("variable"), view.Name(v.Name)),
		h.Td(h.Class("mono"), marked(changed, valueText(v, now)),
			g.If(v.Size == 4 && !changed, h.Span(h.Class("muted"), g.Textf(" %d", int32(number(now))))),
			g.If(changed, g.Group{g.Text(" "), h.Span(h.Class("was muted"), sc.T(msgWas, valueText(v, before)))})),
		h.Td(h.Class("num"), g.Textf("%d", v.Size)),
		h.Td(h.Class("num"), g.Text(view.Hex(v.Addr))))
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
	cpu, previous := sc.CPU(), sc.Previous.First().CPU
	var items []g.Node
	add := func(name, now, before string) {
		items = append(items, h.Div(h.Dt(g.Text(name)), h.Dd(marked(now != before, now))))
	}
	names := strings.Fields("ax cx dx bx sp bp si di 8 9 10 11 12 13 14 15")[:cpu.Mode()/4]
	for r, name := range names {
		add(RegisterName(name, cpu.Mode()), view.Hex(cpu.Reg(x86.Reg(r))), view.Hex(previous.Reg(x86.Reg(r))))
	}
	add(RegisterName("ip", cpu.Mode()), view.Hex(cpu.RIP), view.Hex(previous.RIP))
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
		return view.Hex(low)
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
			meaning = sc.S(msgReturnsTo, sc.name(returnsTo))
		} else if slot.Addr == sc.Machine.First().InitialSP && sc.Now() == 0 {
			meaning = "argc"
		}
		rows = append(rows, h.Tr(h.Td(h.Class("num muted"), g.Text(view.Hex(slot.Addr))),
			h.Td(h.Class("num"), marked(!slices.Equal(value, slot.Value(sc.Previous.First().CPU.Mem)), valueText(slot, value))),
			h.Td(h.Class("mono"), g.Text(meaning))))
	}
	return sc.pane("words", msgStack, sc.Table(msgStack, []lang.Message{msgAddress, msgValue, msgMeaning}, rows...))
}

// pointee says what a word points to, if it is an address: a symbol, a string or a mapping.
func (sc *Scene) pointee(word uint64) string {
	place := sc.locate(word)
	if name := place.Name(); name != "" || !place.Mapped {
		return view.Printable(name)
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
	return view.Printable(path.Base(place.Mapping.Name))
}
