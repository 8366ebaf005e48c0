package practice

import (
	"debug/elf"
	"fmt"
	"slices"
	"strings"

	"glasslink/internal/lang"
)

// A module is a C source and, beside it, the object that has the symbols which gcc -O0 gives it.
type module struct {
	object
	hasCommons bool     // it is compiled with -fcommon
	top, body  string   // the declarations outside its function, and inside
	terms      []string // what the function adds up
	code       []func()
}

// uses adds a term to the function's sum. emit writes the instructions that add it to %eax.
func (m *module) uses(term string, emit func()) {
	m.terms, m.code = append(m.terms, term), append(m.code, emit)
}

func (m *module) reads(name, symbol string) { m.uses(name, func() { m.add(symbol, 0, false) }) }

func (m *module) addsConstant(name string, n int) {
	m.uses(name, func() { m.emit(fmt.Sprintf("add\t$%d, %%eax", n), 0x83, 0xc0, byte(n)) })
}

// noInitialiser stands in place of an int's value.
const noInitialiser = -1

// place defines an int where gcc does.
func (m *module) place(symbol string, bind elf.SymBind, value int) {
	switch {
	case value > 0:
		m.define(symbol, bind, data, 4, word(int64(value)))
	case value == noInitialiser && bind == elf.STB_GLOBAL && m.hasCommons:
		m.common(symbol)
	default:
		m.define(symbol, bind, bss, 4, word(0))
	}
}

func intDefinition(name string, value int) string {
	if value == noInitialiser {
		return "int " + name + ";\n"
	}
	return fmt.Sprintf("int %s = %d;\n", name, value)
}

func (m *module) global(name string, value int) {
	m.top += intDefinition(name, value)
	m.place(name, elf.STB_GLOBAL, value)
}

// leaf defines a function that returns n.
func (m *module) leaf(name string, bind elf.SymBind, n int) {
	if bind == elf.STB_LOCAL {
		m.top += "static "
	}
	m.top += fmt.Sprintf("int %s(void) { return %d; }\n", name, n)
	m.function(name, func() { m.emit(fmt.Sprintf("mov\t$%d, %%eax", n), 0xb8, byte(n), 0, 0, 0) })
	m.symbols[len(m.symbols)-1].bind = bind
}

func (m *module) calls(name string) {
	m.uses(name+"()", func() {
		m.emit("push\t%rax", 0x50)
		m.call(name)
		m.emit("pop\t%rcx", 0x59)
		m.emit("add\t%ecx, %eax", 0x01, 0xc8)
	})
}

// A declaration holds what is needed to declare one name in main.c.
type declaration struct {
	main, other *module
	name        string
	n           int // a value other than zero
	initial     int // n, zero or noInitialiser
}

// The ways to declare a name. Each adds to main.c, and to other.c if the name is defined there.
var (
	variableWays = []func(*declaration){
		(*declaration).initialised, (*declaration).zero, (*declaration).tentative, (*declaration).fileStatic, (*declaration).functionStatic, (*declaration).constant,
		(*declaration).markedWeak, (*declaration).external, (*declaration).unused, (*declaration).automatic, (*declaration).macro,
	}
	functionWays = []func(*declaration){(*declaration).ownFunction, (*declaration).staticFunction, (*declaration).externalFunction}
)

func (d *declaration) initialised() {
	d.main.global(d.name, d.n)
	d.main.reads(d.name, d.name)
}

func (d *declaration) zero() {
	d.main.global(d.name, 0)
	d.main.reads(d.name, d.name)
}

// tentative has no initialiser. Under -fcommon, other.c may have the definition that wins.
func (d *declaration) tentative() {
	d.main.global(d.name, noInitialiser)
	if d.main.hasCommons && d.initial > 0 {
		d.other.global(d.name, d.n)
	}
	d.main.reads(d.name, d.name)
}

func (d *declaration) fileStatic() {
	d.main.top += "static " + intDefinition(d.name, d.initial)
	d.main.place(d.name, elf.STB_LOCAL, d.initial)
	d.main.reads(d.name, d.name)
}

func (d *declaration) functionStatic() {
	d.main.body += "    static " + intDefinition(d.name, d.initial)
	d.main.place(d.name+".0", elf.STB_LOCAL, d.initial)
	d.main.reads(d.name, d.name+".0")
}

func (d *declaration) constant() {
	d.main.top += "const " + intDefinition(d.name, d.n)
	d.main.define(d.name, elf.STB_GLOBAL, rodata, 4, word(int64(d.n)))
	d.main.reads(d.name, d.name)
}

func (d *declaration) markedWeak() {
	d.main.top += "__attribute__((weak)) " + intDefinition(d.name, d.n)
	d.main.place(d.name, elf.STB_WEAK, d.n)
	d.main.reads(d.name, d.name)
}

func (d *declaration) external() {
	d.unused()
	d.main.reads(d.name, d.name)
}

// unused is a declaration that leaves no symbol in main.o.
func (d *declaration) unused() {
	d.main.top += "extern " + intDefinition(d.name, noInitialiser)
	d.other.global(d.name, d.initial)
}

func (d *declaration) automatic() {
	d.main.body += "    " + intDefinition(d.name, d.n)
	d.main.addsConstant(d.name, d.n)
}

func (d *declaration) macro() {
	d.name = strings.ToUpper(d.name)
	d.main.top += fmt.Sprintf("#define %s %d\n", d.name, d.n)
	d.main.addsConstant(d.name, d.n)
}

func (d *declaration) ownFunction() {
	d.main.leaf(d.name, elf.STB_GLOBAL, d.n)
	d.main.calls(d.name)
}

func (d *declaration) staticFunction() {
	d.main.leaf(d.name, elf.STB_LOCAL, d.n)
	d.main.calls(d.name)
}

func (d *declaration) externalFunction() {
	d.main.top += "int " + d.name + "(void);\n"
	d.other.leaf(d.name, elf.STB_GLOBAL, d.n)
	d.main.calls(d.name)
}

// symbols makes a main.c that declares some names, each in another way, and returns their sum.
func (p *problem) symbols() {
	hasCommons := p.below(3) > 0
	main, other := &module{hasCommons: hasCommons}, &module{hasCommons: hasCommons}
	var names []string
	declare := func(chosen []string, ways []func(*declaration)) {
		ways = slices.Clone(ways)
		for _, name := range chosen {
			way, n := p.below(len(ways)), 1+p.below(30)
			d := &declaration{main, other, name, n, []int{n, n, 0, noInitialiser}[p.below(4)]}
			ways[way](d)
			names, ways = append(names, d.name), slices.Delete(ways, way, way+1)
		}
	}
	declare(p.some(6, variableNames), variableWays)
	declare(p.some(1, functionNames), functionWays)
	other.leaf("spare", elf.STB_GLOBAL, 0) // so that other.c is never empty
	main.function("main", func() {
		main.emit("xor\t%eax, %eax", 0x31, 0xc0)
		for _, emit := range main.code {
			emit()
		}
	})
	if main.body != "" {
		main.body += "\n"
	}
	p.files["main.c"] = fmt.Appendf(nil, "%s\nint main(void)\n{\n%s    return %s;\n}\n", main.top, main.body, strings.Join(main.terms, " + "))
	p.files["other.c"], p.files["main.o"], p.files["other.o"] = []byte(other.top), main.encode(), other.encode()

	if hasCommons {
		p.say("intro", lang.M("The objects hold the symbols that gcc -O0 -fcommon gives these sources.", "各目标文件中的符号与 gcc -O0 -fcommon 编译这些源文件所得的相同。"))
	} else {
		p.say("intro", lang.M("The objects hold the symbols that gcc -O0 -fno-common gives these sources.", "各目标文件中的符号与 gcc -O0 -fno-common 编译这些源文件所得的相同。"))
	}
	p.write("runtime = 64")
	const question = "[[question]]\nkind = \"symbols\"\npoints = %d\nlink = \"ld -o prog crt0.o main.o other.o libmini.a\"\nfile = %q\nnames = %s"
	p.write(question, len(names), "main.o", list(names))
	if p.below(2) == 0 {
		p.write(question+"\ncolumns = [\"strength\", \"nm\"]", len(names), "main.o", list(names))
	} else {
		p.write(question+"\ncolumns = [\"section\", \"nm\"]", len(names), "prog", list(names))
	}
}
