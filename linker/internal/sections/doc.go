// Package sections is the second pass. It decides which input sections are live, meaning that they
// go into the output, and which output section each one joins.
//
// A link may have thousands of input sections, but the kernel sets permissions by whole pages, and
// wants only a few runs of them. So sections of one kind are joined: every file's .text goes into
// one .text, every .data into one .data. The linker script says which goes where, by patterns
// such as *(.text .text.*), and the first to match a section takes it. A section that none matches is an
// orphan, and joins an output section of its own name.
//
// Not every section is content. Symbol tables and relocation tables are read and not copied. Some
// sections are notes to the linker. Others are second copies of a C++ inline function.
//
// Nor need all content be used. The linker cannot cut a section in two, since it does not know which
// bytes inside it refer to each other. So an unused function normally stays, along with the rest of
// its file. But gcc -ffunction-sections -fdata-sections gives each function and variable a section of
// its own, and then --gc-sections can drop those that nothing leads to. It starts from the entry
// symbol and follows relocations, just as a garbage collector follows pointers.
//
// In parts.o, _start reads table and plugin. The function spare reads cache, but nothing calls spare:
//
//	$ ld --gc-sections parts.o
//	.text._start    12 bytes  joins .text
//	.text.spare      7 bytes  is unused
//	.rodata.table    4 bytes  joins .rodata
//	.bss.cache    4096 bytes  is unused
//	plugins          4 bytes  joins plugins
//
// cache is dropped although a relocation refers to it, because that relocation is in dead code.
// plugins is an orphan.
//
// Read sections.go, match.go and garbage.go. This pass only decides: package layout does the joining.
package sections
