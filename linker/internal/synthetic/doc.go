// Package synthetic is the fourth pass. It makes the synthetic sections: those that come from no
// input, because only the linker knows what belongs in them.
//
// Most are for the dynamic loader, the program that finishes the link each time the output is run.
// The loader must learn which libraries to load, which names to find in them, and where to store the
// addresses that it finds. Here are the loaded sections that the linker adds to the example in the
// lesson of package relocs. (The lessons also pass --dynamic-linker, as gcc does. It fills .interp.)
//
//	$ ld -pie --hash-style=gnu uses.o libnum.so
//	.interp    28 bytes   the path of the dynamic loader
//	.gnu.hash  36 bytes   a hash table, to find a name in .dynsym
//	.dynsym    96 bytes   a null symbol, twice, add and limit, at 24 bytes each
//	.dynstr    27 bytes   their names, and "libnum.so"
//	.rela.dyn  72 bytes   three relocations for start-up: add's slot, limit's copy, and the pointer
//	.rela.plt  24 bytes   one relocation that can wait for the first call: twice's slot
//	.plt       32 bytes   a header and twice's entry, at 16 bytes each
//	.dynamic  336 bytes   the loader's table of contents
//	.got.plt   32 bytes   three reserved words, and twice's slot
//	.got        8 bytes   add's slot
//	.dynbss     4 bytes   room for the copy of limit, which becomes part of .bss
//
// There is a circle to break. These sections hold addresses, but addresses depend on the sizes of
// these sections. So each is made in two steps. This pass decides what entries it has, and its
// constructor gives its size. After the layout, its write function fills those entries with addresses.
//
// Each section's file holds both steps, with its name, its flags and its links to other sections.
// interp.go is the shortest. To add a section, write its constructor and list it in kinds.go.
//
// Read got.go and plt.go first, and then tls.go. Each opens with a lesson.
package synthetic
