package diag

// bareMachine holds what is said of running a file that was laid out for a machine with no operating system.
var bareMachine = map[Code]wording{
	"kernel-run-as-program": {
		"{file} is a kernel, and was started as a Linux program",
		"{file} 是内核，却被当作 Linux 程序启动"},
	"is-boot-sector": {
		"{file} has the bytes 55 aa at offset 510, which mark a boot sector. A PC's firmware loads such a sector at 0x7c00 and jumps to it.",
		"{file} 在偏移 510 处有 55 aa 两个字节，这是引导扇区的标记。PC 的固件把这样的扇区加载到 0x7c00，然后跳转过去。"},
	"holds-boot-sector": {
		"{file} is laid out for 0x7c00, where a PC's firmware loads a boot sector. The firmware cannot read ELF, so make a flat binary first: {command}",
		"{file} 是按地址 0x7c00 布局的，PC 的固件把引导扇区加载到那里。固件不认识 ELF，所以要先生成平坦二进制文件：{command}"},
	"has-multiboot-header": {
		"{file} has a {standard} header, so it is meant to be started by a boot loader such as GRUB.",
		"{file} 带有 {standard} 头，所以它应当由 GRUB 之类的引导加载程序启动。"},
	"perhaps-flat-binary": {
		"Perhaps it is a flat binary, as --oformat binary and objcopy -O binary make. That has no headers to say where it is loaded or where it starts: it is for firmware or a boot loader.",
		"它也许是平坦二进制文件，--oformat binary 和 objcopy -O binary 生成的就是这种文件。它没有说明加载地址和入口点的头部，是给固件或引导加载程序用的。"},
	"perhaps-for-bare-machine": {
		"Perhaps it is a kernel or firmware, which a boot loader or an emulator such as QEMU has to start.",
		"它也许是内核或固件，要由引导加载程序或 QEMU 之类的模拟器来启动。"},
	"only-linux-programs": {
		"The built-in machine runs only Linux programs.",
		"内置的机器只能运行 Linux 程序。"},
	"boot-in-qemu": {
		"Try it on a computer that has QEMU: {command}",
		"可以在装有 QEMU 的电脑上试运行：{command}"},
	"segment-off-page": {
		"A segment of {file} has the address {address} and the file offset {offset}. Linux maps whole pages, so the two must end in the same three hex digits.",
		"{file} 的一个段地址是 {address}，文件偏移是 {offset}。Linux 按整页映射，所以两者的最后三位十六进制数字必须相同。"},
	"keep-page-alignment": {
		"The linker sees to that unless it is given -N, -n, or a -z max-page-size below 4096.",
		"只要没有给出 -N、-n 或小于 4096 的 -z max-page-size，链接器就会保证这一点。"},
}
