package practice

import (
	"debug/elf"
	"fmt"
	"strings"

	"glasslink/internal/lang"
)

// resolution makes two or three modules that each declare one name in their own way, and read it.
// Module k gives it the value 1<<2(k-1), and main returns the sum of what all of them read.
func (p *problem) resolution() {
	name, count := p.some(1, variableNames)[0], 2+p.below(2)
	functions := append([]string{"main"}, p.some(count-1, functionNames)...)
	var inputs []string
	for i, function := range functions {
		o, value := &object{}, 1<<(2*i)
		var source string
		switch p.below(8) {
		case 0, 1:
			source = fmt.Sprintf("int %s = %d;\n", name, value)
			o.variable(name, elf.STB_GLOBAL, value)
		case 2, 3, 4:
			source = fmt.Sprintf("int %s;\n", name)
			o.symbols = append(o.symbols, symbol{name, elf.STB_GLOBAL, elf.SHN_COMMON, 4, 4})
		case 5, 6:
			source = fmt.Sprintf("static int %s = %d;\n", name, value)
			o.variable(name, elf.STB_LOCAL, value)
		default:
			source = fmt.Sprintf("extern int %s;\n", name)
		}
		sum := name
		o.function(function, func() {
			if i+1 < count {
				source, sum = source+"int "+functions[i+1]+"(void);\n", functions[i+1]+"() + "+name
				o.call(functions[i+1])
			} else {
				o.emit("xor\t%eax, %eax", 0x31, 0xc0)
			}
			o.add(name, 0, false)
		})
		module := fmt.Sprint("module", i+1)
		p.files[module+".c"] = fmt.Appendf(nil, "%s\nint %s(void)\n{\n    return %s;\n}\n", source, function, sum)
		p.files[module+".o"], inputs = o.encode(), append(inputs, module+".o")
	}
	p.say("intro", lang.M("The objects hold the symbols that gcc -fcommon gives these sources.", "各目标文件中的符号与 gcc -fcommon 编译这些源文件所得的相同。"))
	p.write("runtime = 64\n[[question]]\nkind = \"resolution\"\npoints = %d\nlink = \"ld -o prog crt0.o %s libmini.a\"\nname = %q", count, strings.Join(inputs, " "), name)
}
