// Package fragments is the fifth pass. It handles the few sections that are not copied whole, but are
// split into fragments so that equal ones can be shared.
//
// Many files of a program hold the same string literals and the same floating-point constants. C does
// not promise that two equal literals have different addresses, so one copy is enough. The compiler
// puts them in sections marked SHF_MERGE, which tells the linker that it may take them apart: at each
// NUL for strings, and at a fixed size for constants. A string that is the end of another needs no
// bytes of its own at all.
//
// say.o holds "yes" and "look", and reply.o holds "ok", "no" and "yes". That is 19 bytes with their
// NULs, and the output has 12:
//
//	$ ld say.o reply.o
//	.rodata at 0x402000 holds "yes\x00look\x00no\x00"
//	say.o   finds "yes"  at 0x402000
//	say.o   finds "look" at 0x402004
//	reply.o finds "ok"   at 0x402006
//	reply.o finds "no"   at 0x402009
//	reply.o finds "yes"  at 0x402000
//
// reply.o adds only "no". Its "yes" is say.o's, and its "ok" is the end of "look".
//
// This has a price. Elsewhere, the address of a byte is its section's address plus its offset. In a
// split section that is no longer so: reply.o's "yes" was its last string, and now comes before its
// first. So every symbol and relocation that points into such a section is looked up with Map.Locate.
//
// Read fragments.go and constants.go. frames.go does the same for .eh_frame, whose fragments are its
// records: package ehframe has the lesson on those. stabs.go serves an old form of debug information.
package fragments
