package practice

import (
	"debug/elf"
	"fmt"

	"glasslink/internal/lang"
)

// relocation makes a main that stores into an array, calls a function and reads the array again.
// Its exit status depends on all three references.
func (p *problem) relocation(is32 bool) {
	callee, array := p.some(1, functionNames)[0], p.some(1, variableNames)[0]
	main, other := &object{is32: is32}, &object{is32: is32}
	values := make([]int, 3+p.below(6))
	for i := range values {
		values[i] = 1 + p.below(60)
	}
	stored, read := 4*int64(p.below(len(values))), 4*int64(p.below(len(values)))
	main.function("main", func() {
		p.addFiller(main)
		main.store(array, stored, int64(61+p.below(30)))
		p.addFiller(main)
		main.call(callee)
		p.addFiller(main)
		main.add(array, read, p.below(2) == 0)
	})
	other.function(callee, func() {
		p.addFiller(other)
		other.emit("xor\t%eax, %eax", 0x31, 0xc0)
		other.add(array, stored, false)
	})
	other.variable(array, elf.STB_GLOBAL, values...)
	p.files["main.o"], p.files["main.s"] = main.encode(), main.source()
	p.files[callee+".o"], p.files[callee+".s"] = other.encode(), other.source()

	bits, machine, base := 64, "", 0x401000
	if is32 {
		bits, machine, base = 32, " -m elf_i386", 0x8049000
	}
	inputs := p.some(2, "main.o "+callee+".o")
	link := fmt.Sprintf("ld%s -Ttext=%#x -Tdata=%#x -o prog %s %s crt0.o libmini.a",
		machine, base+16*p.below(0x100), base+0x10000*(1+p.below(32))+8*p.below(0x200), inputs[0], inputs[1])
	p.say("intro", lang.M("main calls a function and uses an array, both from another file.", "main 调用了另一个文件中的函数，并使用了那里的数组。"))
	p.write("runtime = %d", bits)
	const question = "[[question]]\nkind = \"relocation\"\npoints = 3\nlink = %q\nfile = \"main.o\"\nsymbol = %q\nnth = %d"
	p.write(question, link, callee, 1)
	nth := 1 + p.below(2)
	p.write(question, link, array, nth)
	p.say("text", []lang.Message{
		lang.M("The first of the two references to the array.", "对数组的两处引用中的第一处。"),
		lang.M("The second of the two references to the array.", "对数组的两处引用中的第二处。"),
	}[nth-1])
}

// addFiller adds instructions whose only purpose is to shift the later ones.
func (p *problem) addFiller(o *object) {
	for range p.below(4) {
		switch n := int64(p.below(100)); p.below(3) {
		case 0:
			o.emit(fmt.Sprintf("mov\t$%d, %%edx", n), append([]byte{0xba}, word(n)...)...)
		case 1:
			o.emit("xor\t%ecx, %ecx", 0x31, 0xc9)
		default:
			o.emit(fmt.Sprintf("add\t$%d, %%edx", n), 0x83, 0xc2, byte(n))
		}
	}
}

// store puts a constant in memory. The constant follows the relocated field, so on x86-64 the addend is 8
// less than the offset, and not 4.
func (o *object) store(name string, offset, n int64) {
	if source := fmt.Sprintf("movl\t$%d, %s+%d", n, name, offset); o.is32 {
		o.refer(source, []byte{0xc7, 0x05}, uint32(elf.R_386_32), name, offset, word(n)...)
	} else {
		o.refer(source+"(%rip)", []byte{0xc7, 0x05}, uint32(elf.R_X86_64_PC32), name, offset-8, word(n)...)
	}
}

// add adds a variable to %eax.
func (o *object) add(name string, offset int64, absolute bool) {
	switch place := fmt.Sprintf("%s+%d", name, offset); {
	case o.is32:
		o.refer("add\t"+place+", %eax", []byte{0x03, 0x05}, uint32(elf.R_386_32), name, offset)
	case absolute:
		o.refer("add\t"+place+", %eax", []byte{0x03, 0x04, 0x25}, uint32(elf.R_X86_64_32S), name, offset)
	default:
		o.refer("add\t"+place+"(%rip), %eax", []byte{0x03, 0x05}, uint32(elf.R_X86_64_PC32), name, offset-4)
	}
}
