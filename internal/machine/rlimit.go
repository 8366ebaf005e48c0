package machine

import (
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
)

// This file holds the limits that a program sets for itself with setrlimit. Limits has those of the whole run.

// These are the resources whose limits the machine enforces. It only remembers those of the others.
const (
	limitCPU          = 0 // seconds
	limitFileSize     = 1
	limitData         = 2
	limitStack        = 3
	limitProcesses    = 6 // it counts threads too
	limitFiles        = 7
	limitAddressSpace = 9
	limitSignals      = 11 // that are pending

	resourceCount = 16
	unlimited     = ^uint64(0)
)

// A resourceLimit is enforced at soft, which the process may raise as far as hard.
type resourceLimit struct{ soft, hard uint64 }

type resourceLimits [resourceCount]resourceLimit

func defaultResourceLimits() (limits resourceLimits) {
	for i := range limits {
		limits[i] = resourceLimit{unlimited, unlimited}
	}
	limits[limitStack].soft = defaultStackLimit
	limits[limitFiles] = resourceLimit{1024, 4096}
	limits[limitSignals] = resourceLimit{1024, 1024}
	return limits
}

// StackLimit is how far the stack that execve made may grow, in bytes.
func (p *Process) StackLimit() uint64 { return min(p.limits[limitStack].soft, stackGap) }

func (p *Process) sysGetrlimit(a args) (uint64, error) {
	return p.exchangeLimit(p, a[0], 0, a[1], p.WordSize())
}
func (p *Process) sysSetrlimit(a args) (uint64, error) {
	return p.exchangeLimit(p, a[0], a[1], 0, p.WordSize())
}

func (p *Process) sysPrlimit(a args) (uint64, error) {
	target, err := p.processOrSelf(a[0])
	if err != nil {
		return 0, err
	}
	return p.exchangeLimit(target, a[1], a[2], a[3], 8)
}

// exchangeLimit sets a limit from newAt and stores the old one at oldAt, as pairs of integers of size bytes.
// Either address may be 0.
func (p *Process) exchangeLimit(target *Process, resource, newAt, oldAt, size uint64) (uint64, error) {
	if uint32(resource) >= resourceCount {
		return 0, vfs.EINVAL
	}
	limit, largest := &target.limits[uint32(resource)], unlimited>>(64-8*size)
	old := integers(size, min(limit.soft, largest), min(limit.hard, largest))
	if newAt != 0 {
		wanted, err := p.readIntegers(newAt, size, 2)
		for i, value := range wanted {
			if value == largest {
				wanted[i] = unlimited
			}
		}
		switch {
		case err != nil:
			return 0, err
		case wanted[0] > wanted[1]:
			return 0, vfs.EINVAL
		case wanted[1] > limit.hard:
			return 0, vfs.EPERM
		}
		*limit = resourceLimit{wanted[0], wanted[1]}
	}
	return 0, p.writeIfAsked(oldAt, old)
}

// mayMap says whether a new mapping fits within the limits on address space and on data.
func (p *Process) mayMap(added memory.Mapping) bool {
	spaceLimit, dataLimit := p.limits[limitAddressSpace].soft, p.limits[limitData].soft
	if spaceLimit == unlimited && dataLimit == unlimited {
		return true
	}
	isData := func(m memory.Mapping) bool { return m.Perm&memory.Write != 0 && m.Shared == 0 && m.Name != "[stack]" }
	space, data := added.End-added.Start, added.End-added.Start
	for _, m := range p.CPU.Mem.Mappings() {
		replaced := min(max(added.End, m.Start), m.End) - min(max(added.Start, m.Start), m.End)
		space += m.End - m.Start - replaced
		if isData(m) {
			data += m.End - m.Start - replaced
		}
	}
	return space <= spaceLimit && (data <= dataLimit || !isData(added))
}

// checkFileSize refuses to let a file reach a size beyond the limit.
func (p *Process) checkFileSize(size uint64) error {
	if size > p.limits[limitFileSize].soft {
		p.raise(SIGXFSZ)
		return vfs.EFBIG
	}
	return nil
}
