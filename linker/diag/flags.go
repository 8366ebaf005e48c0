package diag

// flags holds the headlines that only some flag can bring about.
var flags = map[Code]wording{
	"unknown-input-format": {
		"invalid BFD target {format}: an input's format is binary, elf64-x86-64, elf32-i386 or default",
		"无效的输入格式 {format}（invalid BFD target）：输入的格式只能是 binary、elf64-x86-64、elf32-i386 或 default"},
	"just-symbols-of-shared": {
		"--just-symbols may not be used on DSO {file}: a shared library or a PIE has no fixed addresses. Link it with -no-pie",
		"不能对 {file} 使用 --just-symbols（may not be used on DSO）：共享库和 PIE 没有固定的地址。请用 -no-pie 链接它"},
	"filter-without-shared": {
		"-F and -f may not be used without -shared: they name the libraries that stand in for a shared library. A flag such as -fPIC is for the compiler",
		"-F 和 -f 只能与 -shared 一起使用（may not be used without -shared）：它们指定替代某个共享库的库。-fPIC 这类选项是给编译器的"},
	"metadata-not-json": {
		"--package-metadata={value} does not contain valid JSON, so no note is made. gcc's -Wl splits at commas; use -Xlinker",
		"--package-metadata={value} 不是有效的 JSON（does not contain valid JSON），因此不生成注记。gcc 的 -Wl 会在逗号处拆分；请改用 -Xlinker"},
	"missing-property": {
		"{file}: missing {features} property, which -z cet-report asks for. gcc marks code so with -fcf-protection",
		"{file} 缺少 -z cet-report 所要求的 {features} 属性（missing property）。gcc 在使用 -fcf-protection 时会加上这种标记"},
	"binary-stack-note": {
		"{file}: missing .note.GNU-stack section implies executable stack. A file that -b binary reads never has one, so give -z noexecstack",
		"{file} 缺少 .note.GNU-stack 节，这意味着栈可执行（missing .note.GNU-stack section implies executable stack）。-b binary 读入的文件都没有这个节，请加上 -z noexecstack"},
	"object-as-binary": {
		"{file} comes after -b binary, so it is taken as plain bytes and its symbols are not read. To link it, put -b {format} before it",
		"{file} 位于 -b binary 之后，因此被当作纯字节，其中的符号不会被读取。要链接它，请在它前面加上 -b {format}"},
	"link-time": {
		"total time in link: {seconds}",
		"链接总耗时（total time in link）：{seconds}"},
	"flat-by-input-format": {
		"the output is a flat binary, because the last input format is binary and the script has no OUTPUT_FORMAT. For an ELF file, put -b {format} after the binary inputs",
		"输出是平坦二进制文件，因为最后的输入格式是 binary，而脚本里没有 OUTPUT_FORMAT。要得到 ELF 文件，请在二进制输入之后加上 -b {format}"},
}
