package diag

// flags holds the headlines that only some flag can bring about.
var flags = map[Code]wording{
	"unknown-input-format": {
		"invalid BFD target {format}: an input's format is binary, elf64-x86-64, elf32-i386 or default",
		"无效的输入格式 {format}（invalid BFD target）：输入的格式只能是 binary、elf64-x86-64、elf32-i386 或 default"},
	"just-symbols-of-shared": {
		"--just-symbols may not be used on DSO {file}: a shared library or a PIE has no fixed addresses. Link it with -no-pie",
		"不能对 {file} 使用 --just-symbols（may not be used on DSO）：共享库和 PIE 没有固定的地址。请用 -no-pie 链接它"},
	"flat-by-input-format": {
		"the output is a flat binary, because the last input format is binary and the script has no OUTPUT_FORMAT. For an ELF file, put -b {format} after the binary inputs",
		"输出是平坦二进制文件，因为最后的输入格式是 binary，而脚本里没有 OUTPUT_FORMAT。要得到 ELF 文件，请在二进制输入之后加上 -b {format}"},
}
