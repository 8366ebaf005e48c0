package machine

import "slices"

// siginfo says where a signal came from. A handler or sigwaitinfo gets it as a siginfo_t.
type siginfo struct {
	signal Signal
	code   int32
	pid    int    // of the sender, or of the child; 0 for the kernel
	value  uint64 // what sigqueue was given, a child's status, or the address of a fault
	ticks  uint64 // a child's processor time
}

const siginfoSize = 128

// These are the values of si_code that any signal may have.
const sentByKill, sentByTkill, sentByKernel = 0, -6, 0x80

// siginfoHeader is the size of the number, the error and the code, with the padding before the other fields.
func (p *Process) siginfoHeader() uint64 { return 8 + p.WordSize() }

func (p *Process) encode(info siginfo) []byte {
	header := integers(4, uint64(info.signal), 0, uint64(info.code), 0)[:p.siginfoHeader()]
	fields := p.words(info.value)
	if info.pid != 0 {
		fields = append(integers(4, uint64(info.pid), userID), p.words(info.value, info.ticks)...)
	}
	return slices.Concat(header, fields, make([]byte, siginfoSize-len(header)-len(fields)))
}

// readSiginfo reads what sigqueue has filled in, apart from the signal's number.
func (p *Process) readSiginfo(addr uint64) (siginfo, error) {
	data, err := p.read(addr, siginfoSize)
	fields := data[p.siginfoHeader():]
	value := le.Uint64(fields[8:])
	if p.is32() {
		value = uint64(uint32(value))
	}
	return siginfo{code: int32(le.Uint32(data[8:])), pid: int(int32(le.Uint32(fields))), value: value}, err
}
