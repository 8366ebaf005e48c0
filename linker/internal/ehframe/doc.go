// Package ehframe reads .eh_frame, the section that lets a program walk back up its own stack.
//
// A C++ exception and a debugger's backtrace both have to find each function's caller. Optimised code
// keeps no frame pointer to follow. So the compiler writes a table that says, for every instruction,
// where the return address and the saved registers are. gcc does so for C too, since an exception may
// pass through a C function.
//
// The section is a list of records, each starting with its length:
//
//   - An FDE (frame description entry) describes one function. It holds the function's address and
//     size, and the distance back to a CIE.
//   - A CIE (common information entry) holds what many functions have in common.
//   - A length of zero is a terminator, which ends the list.
//
// The linker cannot treat this section as plain bytes, for three reasons. If it drops a function, it
// must drop that function's FDE. Every object repeats the same CIE, and one is enough. And an unwinder
// should not have to read the whole list, so --eh-frame-hdr asks for an index, sorted by address.
//
// twice.o and add.o each have a CIE and an FDE:
//
//	$ ld --eh-frame-hdr main.o twice.o add.o
//	twice.o gives 48 bytes, and 48 are written
//	add.o   gives 48 bytes, and 20 are written
//
//	0x402020: CIE
//	0x402038: FDE with the CIE at 0x402020, for 7 bytes at 0x401014
//	0x402050: FDE with the CIE at 0x402020, for 4 bytes at 0x40101b
//
//	.eh_frame_hdr: 0x401014 has the FDE at 0x402038
//	.eh_frame_hdr: 0x40101b has the FDE at 0x402050
//
// add.o lost its 24-byte CIE and 4 bytes of padding, and its FDE now points back to twice.o's CIE.
//
// This package only divides a section into records. fragments/frames.go chooses those to write,
// writer/frames.go corrects their lengths and distances, and synthetic/ehframehdr.go makes the index.
package ehframe
