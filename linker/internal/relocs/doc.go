// Package relocs is the third pass, the relocation scan. It reads every relocation without applying
// any, to learn what the linker must add to the output.
//
// Applying a relocation needs addresses, and addresses depend on the size of every section. But some
// sections exist only because of relocations. The address of a symbol in a shared library is not
// known until the program is loaded, so a reference to one has to go through a table that the linker
// makes. Those tables must be sized before any address is chosen. So relocations are read twice:
// here, to count, and by package writer, to patch.
//
// There are four things that a relocation may need:
//
//   - A slot in the global offset table (GOT): a word that the loader fills with a symbol's address.
//   - An entry in the procedure linkage table (PLT): a stub of code that jumps through such a slot.
//   - A copy of a library's variable, inside the executable.
//   - A dynamic relocation: an entry in the output that tells the loader to patch the place itself.
//
// Which it needs depends on its formula, and on who has the last word on its symbol. A symbol
// is preemptible if the dynamic loader chooses its definition. That is true of whatever a shared
// library supplies, and in a shared library it is also true of most of its own global symbols.
//
// uses.o refers to twice, add and limit, which libnum.so defines, and to its own function helper.
// It is linked as a position-independent executable (PIE), which may be loaded at any address:
//
//	call  twice
//	mov   add@GOTPCREL(%rip), %rax
//	mov   limit(%rip), %edi
//	call  helper
//	.quad helper                     # a pointer in .data
//
//	$ ld -pie uses.o libnum.so
//	R_X86_64_PLT32         twice  needs a PLT entry
//	R_X86_64_REX_GOTPCRELX add    needs a GOT slot
//	R_X86_64_PC32          limit  needs a copy in the program
//	R_X86_64_PLT32         helper needs nothing
//	R_X86_64_64            helper needs a dynamic relocation, R_X86_64_RELATIVE
//
// The call to twice needs some code nearby to call, which will pass it on. The second instruction
// asks for a word in memory that holds add's address. The third assumes that limit is at a fixed
// distance, so limit must be moved into the program. The call to helper needs nothing, since that
// distance is the same wherever the program is loaded. But a pointer to helper is not the same, so
// the loader must be told to correct it.
//
// In a static link nearly every relocation needs nothing. This pass is also where "undefined
// reference" is reported, and "recompile with -fPIC" for a need that cannot be met.
//
// The code also mentions IFUNCs. An IFUNC is a function whose symbol names a small resolver, which is
// run at load time to pick the real code. glibc picks a memcpy for the processor that way. An IFUNC's
// address is not known until then, even in a static link. Skip those cases on a first reading.
//
// Read scan.go first, and then copies.go and dynamic.go. The GOT and the PLT have their own lessons,
// in synthetic/got.go and synthetic/plt.go.
package relocs
