package differential

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// ScriptObjects gives the assembly of a few small objects for random scripts to lay out. Each has a
// random choice of sections, of every kind that a script treats in its own way, which refer to each other.
func ScriptObjects(seed uint64, bits int) (sources []string) {
	r := rand.New(rand.NewPCG(seed, 2))
	pointer := map[int]string{32: ".long", 64: ".quad"}[bits]
	for n := range scriptObjects {
		var text strings.Builder
		if n == 0 {
			text.WriteString(".globl _start\n_start: ret\n")
		}
		fmt.Fprintf(&text, ".text\n.globl f%d\nf%[1]d: .cfi_startproc\n%s f%d\nret\n.cfi_endproc\n", n, pointer, (n+1)%scriptObjects)
		for _, i := range r.Perm(len(inputSections))[:3+r.IntN(8)] {
			s := inputSections[i]
			fmt.Fprintf(&text, ".section %s,%s\n.balign %d\n.globl s%d_%d\ns%[4]d_%[5]d:\n", s.name, s.kind, 1<<r.IntN(6), n, i)
			switch {
			case strings.Contains(s.kind, "nobits"):
				fmt.Fprintf(&text, ".zero %d\n", 1+r.IntN(40))
			case strings.Contains(s.kind, "MS"):
				fmt.Fprintf(&text, ".string \"text %d\"\n", r.IntN(2))
			case strings.Contains(s.kind, "note"):
				text.WriteString(".long 4, 4, 9, 0x616161, 1\n")
			case strings.Contains(s.kind, "array"):
				fmt.Fprintf(&text, "%s f%d\n", pointer, n)
			default:
				fmt.Fprintf(&text, "%s s%d_%d\n.fill %d, 1, %d\n", pointer, n, i, r.IntN(20), 16*n+i)
			}
		}
		if r.IntN(3) == 0 {
			fmt.Fprintf(&text, ".comm c%d, %d, %d\n", n, 1+r.IntN(30), 1<<r.IntN(5))
		}
		sources = append(sources, text.String()+".section .note.GNU-stack,\"\",@progbits\n")
	}
	return sources
}

const scriptObjects = 3

var inputSections = []struct{ name, kind string }{
	{".text.b", `"ax"`}, {".text.a", `"ax"`}, {".text.startup", `"ax"`}, {".boot", `"ax"`},
	{".rodata", `"a"`}, {".rodata.table", `"a"`}, {".rodata.str1.1", `"aMS",@progbits,1`}, {"constants", `"a"`},
	{".data", `"aw"`}, {".data.more", `"aw"`}, {".vectors", `"aw"`},
	{".init_array", `"aw",@init_array`}, {".init_array.00200", `"aw",@init_array`}, {".init_array.00101", `"aw",@init_array`},
	{".bss", `"aw",@nobits`}, {".bss.more", `"aw",@nobits`}, {".stack", `"aw",@nobits`},
	{".tdata", `"awT"`}, {".tbss", `"awT",@nobits`},
	{".note.mine", `"a",@note`}, {".comment", `"MS",@progbits,1`}, {".remarks", `""`},
}

// outputSections are those that a random script chooses from, each with some names that suit it.
var outputSections = []struct{ name, inputs string }{
	{".boot", ".boot .vectors"}, {".text", ".text .text.* .text* .text.[ab] .text.startup"},
	{".rodata", ".rodata .rodata.* .rodata* constants"}, {".eh_frame", ".eh_frame"}, {".notes", ".note.mine"},
	{".tdata", ""}, {".init_array", ".init_array .init_array.*"},
	{".data", ".data .data.* .data* .vectors .got"}, {".empty", ".absent"},
	{".bss", ".bss .bss.* .bss* COMMON"}, {".stack", ".stack"},
}

// RandomScript writes a linker script for ScriptObjects, and the flags to link it with. The objects are
// called m0.o and m1.o, and m2.o is in lib.a.
func RandomScript(seed uint64) (script string, flags []string) {
	g := &scriptWriter{Rand: rand.New(rand.NewPCG(seed, 3)), symbols: []string{"f0", "f1"}}
	g.hasRegions, g.hasHeaders = g.oneIn(3), g.oneIn(5)
	for _, flag := range []string{g.pick("-N", "-n"), "--oformat=binary", "--gc-sections", "-znoseparate-code", "--sort-section=" + g.pick("name", "alignment"), "-Tdata=0x48000", "--build-id=0x01020304"} {
		if g.oneIn(9) {
			flags = append(flags, flag)
		}
	}
	g.isFlat = slices.Contains(flags, "--oformat=binary")
	if !g.oneIn(4) || slices.Contains(flags, "--gc-sections") {
		g.put("ENTRY(_start)")
	}
	if g.hasRegions {
		g.put("MEMORY {\n  rom %s : ORIGIN = %#x, LENGTH = %s", g.pick("(rx)", "(rx)", "(!w)", ""), g.IntN(3)<<16, g.pick("16K", "16K", "16K", "0x180"))
		g.put("  ram %s : ORIGIN = 0x40000, LENGTH = 32K\n}", g.pick("(rw)", "(rwx)", "(w!x)", "(a)"))
	}
	if g.hasHeaders {
		g.put("PHDRS {\n  code PT_LOAD %s;\n  data PT_LOAD %s;\n  notes PT_NOTE;\n}", g.pick("", "FLAGS(5)", "FILEHDR PHDRS"), g.pick("", "FLAGS(6)"))
	}
	g.put("SECTIONS {")
	if !g.hasRegions {
		g.put(". = %s;", g.pick("0x7c00", "1M", "0x10000 + SIZEOF_HEADERS", "0x400200", "0"))
	}
	for _, output := range outputSections {
		if output.name == ".tdata" {
			g.threadLocal()
			continue
		}
		if isNeeded := output.name == ".text" && g.hasHeaders || output.name == ".data"; !isNeeded && g.oneIn(3) {
			continue
		}
		g.betweenSections()
		g.section(output.name, strings.Fields(output.inputs))
	}
	g.betweenSections()
	if g.oneIn(2) {
		g.put("/DISCARD/ : { *(%s) }", g.pick(".comment", ".eh_frame .note*", ".remarks .comment", ".text.a", ".tdata .tbss"))
	}
	g.put("}")
	return g.String(), flags
}

type scriptWriter struct {
	*rand.Rand
	strings.Builder
	hasRegions, hasHeaders, isFlat bool
	symbols, sections              []string // those that an expression may use so far
}

func (g *scriptWriter) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g *scriptWriter) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// maybe gives one of the choices once in n times, and otherwise nothing.
func (g *scriptWriter) maybe(n int, choices ...string) string {
	if g.oneIn(n) {
		return " " + g.pick(choices...)
	}
	return ""
}

func (g *scriptWriter) put(format string, args ...any) { fmt.Fprintf(g, format+"\n", args...) }

func (g *scriptWriter) betweenSections() {
	for g.oneIn(2) {
		if g.oneIn(3) {
			g.put(". = %s;", g.pick("ALIGN(16)", "ALIGN(4K)", ". + 0x30", "ALIGN(4K) + 0x2000", "(. + 7) & ~7"))
		} else {
			g.assignment()
		}
	}
}

// threadLocal writes .tdata and .tbss, which must be neighbours, or leaves both to be orphans.
func (g *scriptWriter) threadLocal() {
	if g.oneIn(2) {
		return
	}
	tail := map[bool]string{true: " >ram"}[g.hasRegions] + map[bool]string{true: " :data"}[g.hasHeaders]
	g.put(".tdata :%s {\n*(.tdata)\n}%s", g.maybe(4, "ALIGN(64)"), tail)
	g.put(".tbss : {\n*(.tbss)\n}%s", tail)
}

func (g *scriptWriter) assignment() {
	name := fmt.Sprint("v", len(g.symbols))
	value := "."
	if g.oneIn(2) {
		value = g.expression(2)
	}
	g.put(g.pick("%s = %s;", "%s = %s;", "%s = %s;", "HIDDEN(%s = %s);", "PROVIDE(%s = %s);"), name, value)
	g.symbols = append(g.symbols, name)
}

func (g *scriptWriter) expression(depth int) string {
	switch roll := g.IntN(12); {
	case depth > 0 && roll < 4:
		return "(" + g.expression(depth-1) + " " + g.pick("+", "+", "-", "-", "&", "|", "*", "<", "==", "&&") + " " + g.expression(depth-1) + ")"
	case depth > 0 && roll == 4:
		return fmt.Sprintf(g.pick("ABSOLUTE(%s)", "ALIGN(%s, 16)", "(%s >> 2)", "(%s %% 12)", "~%s", "MAX(%s, 0x40)", "MIN(., %s)", "(%s ? 4 : .)"), g.expression(depth-1))
	case roll < 7:
		return g.pick(g.symbols...)
	case roll < 9 && len(g.sections) > 0:
		return g.pick("ADDR", "SIZEOF", "LOADADDR", "ALIGNOF") + "(" + g.pick(g.sections...) + ")"
	case roll == 9 && g.hasRegions:
		return g.pick("ORIGIN(ram)", "LENGTH(rom)")
	}
	return g.pick(".", ".", "ALIGN(8)", "0x10", "3", "DEFINED(v3)")
}

func (g *scriptWriter) section(name string, inputs []string) {
	isData := strings.Contains(".init_array .data .bss .stack", name)
	address, load, tail := g.maybe(10, "ALIGN(64)", "ALIGN(4K)", ". + 0x21"), "", ""
	switch {
	case g.hasRegions && g.oneIn(5):
	case g.hasRegions && isData:
		address, tail = "", " >ram"+g.maybe(2, "AT>rom")
	case g.hasRegions:
		address, tail = "", " >rom"
	case isData:
		load = g.maybe(6, "AT(ADDR("+name+") + 0x8000)", "AT(ADDR("+name+") + 0x9004)")
	}
	if g.hasHeaders && (name == ".text" || isData || g.oneIn(2)) {
		tail += map[bool]string{false: " :code", true: " :data"}[isData]
		if name == ".notes" {
			tail += " :notes"
		}
	}
	kind := g.maybe(25, "(NOLOAD)", "(READONLY)", "(INFO)")
	constraint := g.maybe(6, "ONLY_IF_RO", "ONLY_IF_RW")
	switch {
	case name == ".eh_frame", kind == " (INFO)" && (g.isFlat || isData):
		kind = ""
	case name == ".bss", name == ".stack":
		kind = g.maybe(3, "(NOLOAD)")
	}
	if name != ".rodata" && name != ".eh_frame" {
		constraint = ""
	}
	subAlign := ""
	if address == "" && (name == ".text" || name == ".eh_frame") {
		subAlign = g.maybe(6, "SUBALIGN(4)", "SUBALIGN(32)")
	}
	g.put("%s%s%s :%s%s%s%s {", name, address, kind, load, g.maybe(6, "ALIGN(16)", "ALIGN(4K)"), subAlign, constraint)
	mayAddBytes := name != ".eh_frame" && name != ".notes"
	for i := range 1 + g.IntN(3) {
		if constraint == "" {
			g.betweenPatterns(mayAddBytes && (i > 0 || g.oneIn(2)))
		}
		g.pattern(inputs)
	}
	if constraint == "" {
		g.betweenPatterns(mayAddBytes)
		g.assignment() // otherwise GNU ld 2.40 loses the fill of a last gap that an orphan's padding follows
	}
	g.put("}%s%s", tail, g.maybe(8, "=0x90", "=0xaabbccdd", "=1 + 1"))
	if constraint == "" {
		g.sections = append(g.sections, name)
	}
}

func (g *scriptWriter) betweenPatterns(mayAddBytes bool) {
	for g.oneIn(3) {
		switch roll := g.IntN(8); {
		case roll < 4 || !mayAddBytes:
			g.assignment()
		case roll < 6:
			g.put(g.pick(". = ALIGN(. + 1, 8);", ". += 5;", ". += 1; . = ALIGN(32);", ". = MAX(., 0x40);"))
		case roll < 7:
			g.put("%s(%s)", g.pick("BYTE", "SHORT", "LONG", "QUAD"), g.expression(1))
		default:
			g.put("FILL(%s)", g.pick("0xcc", "0x010203", "7"))
		}
	}
}

func (g *scriptWriter) pattern(inputs []string) {
	name := g.pick(inputs...)
	if stray := inputSections[g.IntN(len(inputSections))]; g.oneIn(15) && name != ".eh_frame" && strings.HasPrefix(stray.kind, `"a`) && !strings.Contains(stray.kind, "T") {
		name = stray.name
	}
	names := fmt.Sprintf(g.pick("%s", "%s", "%s", "%s", "SORT(%s)", "SORT_BY_ALIGNMENT(%s)", "SORT_BY_INIT_PRIORITY(%s)", "EXCLUDE_FILE(*1.o) %s"), name)
	if !strings.HasPrefix(names, "SORT_") {
		names += g.maybe(3, inputs...)
	}
	file := "*"
	if g.oneIn(6) {
		file = g.pick("m1.o", "*0.o", "*lib.a:", "lib.a:m2.o", ":*", "SORT(*)")
	}
	if file == "SORT(*)" { // with two unsorted sections of one file, GNU ld 2.40 stops on an internal error
		names = "SORT(" + name + ")"
	}
	g.put(g.pick("%s(%s)", "%s(%s)", "KEEP(%s(%s))"), file, names)
}
