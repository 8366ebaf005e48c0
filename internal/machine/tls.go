package machine

import (
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// This file sets the thread pointer, through which thread-local variables and the stack canary are reached. It
// is all that the kernel knows of them: the C library allocates each thread's block, and fills it from PT_TLS.

// setThreadPointer takes clone's argument, which is the pointer on x86-64 and the address of a descriptor on i386.
func (p *Process) setThreadPointer(cpu *x86.CPU, tls uint64) error {
	if !p.is32() {
		cpu.SetReg(x86.FSBase, tls)
		return nil
	}
	fields, err := p.readIntegers(tls, 4, 2)
	if err == nil && !cpu.SetTLS(int(int32(fields[0])), uint32(fields[1])) {
		return vfs.EINVAL
	}
	return err
}

// sysArchPrctl sets the thread pointer on x86-64.
func (p *Process) sysArchPrctl(a args) (uint64, error) {
	const setGS, setFS, getFS = 0x1001, 0x1002, 0x1003
	switch a[0] {
	case setGS:
		p.CPU.SetReg(x86.GSBase, a[1])
	case setFS:
		p.CPU.SetReg(x86.FSBase, a[1])
	case getFS:
		return 0, p.write(a[1], p.words(p.CPU.Reg(x86.FSBase)))
	default:
		return 0, vfs.EINVAL
	}
	return 0, nil
}

// sysSetThreadArea sets the thread pointer on i386: it fills a descriptor that %gs then selects.
func (p *Process) sysSetThreadArea(a args) (uint64, error) {
	fields, err := p.readIntegers(a[0], 4, 2)
	if err != nil {
		return 0, err
	}
	entry := int(int32(fields[0]))
	if entry == -1 {
		entry = x86.FirstTLSEntry
	}
	if !p.CPU.SetTLS(entry, uint32(fields[1])) {
		return 0, vfs.EINVAL
	}
	return 0, p.write(a[0], integers(4, uint64(entry)))
}
