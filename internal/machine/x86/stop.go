package x86

import "glasslink/internal/machine/memory"

// Reason is why Run returned.
type Reason uint8

// After the first group the instruction at Stop.PC has been completed, and RIP is past it.
// After the second, RIP is Stop.PC and the instruction has changed nothing.
const (
	Syscall Reason = iota + 1 // syscall, in Mode64
	Int80                     // int $0x80
	Trap                      // int3: SIGTRAP
	Watch                     // a store to Stop.Addr, which memory.Space.Watch covers

	Budget      // the budget is spent
	Breakpoint  // RIP is in Breakpoints
	PageFault   // see Stop.Fault
	Protection  // privileged, as hlt is, or a misaligned SSE operand at Stop.Addr: SIGSEGV
	DivideError // by zero, or a quotient too large: SIGFPE
	FloatError  // an unmasked floating-point exception: SIGFPE
	Invalid     // ud2, or bytes that are no instruction: SIGILL
	Unsupported // a real instruction that this processor lacks
)

// A Stop says why Run returned.
type Stop struct {
	Reason Reason
	PC     uint64        // the instruction concerned; to restart a system call, set RIP to it
	Name   string        // its mnemonic, for Protection, Invalid and Unsupported
	Addr   uint64        // the data address, for Watch, PageFault and a misaligned operand
	Size   int           // how many bytes were stored, for Watch
	Fault  *memory.Fault // for PageFault
}
