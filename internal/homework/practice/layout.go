package practice

import (
	"debug/elf"
	"fmt"
	"strings"

	"glasslink/internal/lang"
)

// The types of a layout problem's variables. gcc aligns an array of eight bytes or more further
// than its elements need, so the arrays are shorter.
var cTypes = []struct {
	name           string
	size, elements int
}{
	{"char", 1, 1}, {"char", 1, 3}, {"char", 1, 5}, {"short", 2, 1}, {"short", 2, 3}, {"int", 4, 1}, {"int", 4, 1}, {"long", 8, 1},
}

// layout makes three modules with variables of mixed sizes in .data and .bss, and links them in any order.
func (p *problem) layout() {
	names, modules := p.some(9, variableNames), p.some(3, "main left right")
	var inputs []string
	asked := map[elf.SectionIndex][]string{} // the variables in the order of memory
	for i, module := range modules {
		o, source := &object{}, ""
		for j, name := range names[3*i:][:2+p.below(2)] {
			section := []elf.SectionIndex{data, bss, data}[j]
			source += p.defineAnyType(o, name, section)
			asked[section] = append(asked[section], name)
		}
		if module == "main" {
			source += "\nint main(void)\n{\n    return 0;\n}\n"
			o.function("main", func() { o.emit("xor\t%eax, %eax", 0x31, 0xc0) })
		}
		p.files[module+".c"], p.files[module+".o"], inputs = []byte(source), o.encode(), append(inputs, module+".o")
	}
	p.say("intro", lang.M("The objects are laid out as gcc -O0 -fno-common lays out these sources for x86-64: variables in the order written, each aligned to the size of its type or its element, "+
		"and each section aligned as its most aligned variable. .bss follows .data, and the linker rounds its end up to a multiple of 8.",
		"各目标文件的布局与 gcc -O0 -fno-common 为 x86-64 编译这些源文件所得的相同：变量按书写顺序排列，各自按其类型（或数组元素）的大小对齐；"+
			"每个节按其中要求最高的变量对齐。.bss 紧随 .data 之后，链接器会把它的末尾向上对齐到 8 的整数倍。"))
	inData := asked[data]
	ask := []string{
		"address " + inData[1+p.below(len(inData)-2)], "address " + inData[len(inData)-1], []string{"size .data", "file-size .data"}[p.below(2)],
		"address " + asked[bss][1+p.below(2)], []string{"size .bss", "memory-size .data"}[p.below(2)],
	}
	// The runtime's own variables, which the student cannot see, are kept out of the link.
	p.write("[[question]]\nkind = \"layout\"\npoints = %d\nlink = \"ld -e main -Tdata=%#x -o prog %s\"\nask = %s",
		len(ask), 0x600000+0x1000*p.below(0x40), strings.Join(inputs, " "), list(ask))
}

// defineAnyType adds a variable to an object, and gives its line of the source.
func (p *problem) defineAnyType(o *object, name string, section elf.SectionIndex) string {
	chosen := cTypes[p.below(len(cTypes))]
	content, line, initialiser := make([]byte, chosen.size*chosen.elements), chosen.name+" "+name, " = %d"
	if chosen.elements > 1 {
		line, initialiser = fmt.Sprintf("%s[%d]", line, chosen.elements), " = {%d}"
	}
	if section == data {
		content[0] = byte(1 + p.below(99))
		line += fmt.Sprintf(initialiser, content[0])
	}
	o.define(name, elf.STB_GLOBAL, section, uint64(chosen.size), content)
	return line + ";\n"
}
