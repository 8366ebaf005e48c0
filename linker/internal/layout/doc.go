// Package layout is the sixth pass. It gives every section and every symbol its address. This is the
// first half of what the textbook calls relocation, and package writer is the second.
//
// It does so by running the linker script from top to bottom. A variable called the location counter
// walks up through memory. Each output section takes the counter's value as its address, and its input
// sections are joined there end to end, each at the alignment that it asks for. A symbol's address is
// then that of its section plus its offset there.
//
// The default script's order follows from how a program is loaded. The kernel maps the file into memory by pages of
// 4096 bytes, and a page has one set of permissions. So a run of sections with the same permissions
// makes a segment, and each segment has pages of its own. Code is then not writable, and data is not
// executable. On x86-64 the first segment is at 0x400000, so the addresses near a null pointer stay
// unmapped. (A position-independent file is laid out from 0, and moved when it is loaded.)
//
//	$ ld main.o libnum.a
//	segment at 0x400000, file offset 0x0000, PF_R
//	segment at 0x401000, file offset 0x1000, PF_X+PF_R
//	  0x401000 .text     20 bytes from main.o
//	  0x401014 .text      7 bytes from libnum.a(twice.o)
//	  0x40101b .text      4 bytes from libnum.a(add.o)
//	segment at 0x402000, file offset 0x2000, PF_R
//	  0x402000 .eh_frame 48 bytes from libnum.a(twice.o)
//	  0x402030 .eh_frame 20 bytes from libnum.a(add.o)
//	segment at 0x403000, file offset 0x3000, PF_W+PF_R
//	  0x403000 .data      4 bytes from main.o
//	twice = 0x401014, count = 0x403000
//
// The first segment holds the file's own headers. The code comes between those and the constants, so
// there are two read-only segments. Within .text, the files come in the order in which they joined
// the link. twice is at offset 0 of its file's .text, which follows main.o's 20 bytes, so its
// address is 0x401014.
//
// Variables that start as zero go in .bss, at the end of the last segment. They take no room in the
// file: the segment is just longer in memory than in the file, and the kernel supplies the zeros.
//
// Read addresses.go, which runs the script and has a lesson on it, with outputs.go and symbols.go, and then segments.go.
// regions.go, orphans.go, expressions.go and rounds.go each open with a lesson on one part of the
// language. anchors.go, attributes.go and datastart.go hold GNU ld's fine points, and can wait.
package layout
