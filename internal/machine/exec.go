package machine

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// Layout gives the addresses at which execve put the program, its loader, the stack and the heap.
type Layout struct {
	Entry           uint64 // the program's entry point; a dynamic program starts in its loader instead
	Bias            uint64 // what was added to the addresses in the file: 0 unless it is a PIE
	Interpreter     string // the dynamic loader that PT_INTERP names, or ""
	InterpreterBase uint64
	StackTop        uint64
	InitialSP       uint64 // the address of argc
	HeapStart       uint64
	Break           uint64 // the end of the heap

	mmapBase        uint64
	libraryZone     uint64 // how much of the space below mmapBase is kept for libraries
	readImpliesExec bool
}

// addressSpace holds the constants by which a 64-bit Linux kernel lays out a process of one architecture.
type addressSpace struct {
	top, pieBase        uint64
	mmapBits, stackBits uint // how many bits of the page number are random
	platform            string
}

func addressSpaceOf(mode x86.Mode) addressSpace {
	if mode == x86.Mode32 {
		return addressSpace{0xffffe000, 0x56555000, 8, 11, "i686"}
	}
	return addressSpace{memory.Top, 0x555555554000, 28, 22, "x86_64"}
}

const (
	lowestAddress     = 0x10000 // vm.mmap_min_addr: a null pointer must fault
	defaultStackLimit = 8 << 20
	stackGap          = 128 << 20 // left below the stack for it to grow into
	initialStack      = 128 << 10
	heapRandomBits    = 13
	maxArguments      = 2 << 20
	maxScriptDepth    = 4
)

func (p *Process) sysExecve(a args) (uint64, error) {
	name, err := p.readString(a[0])
	if err != nil {
		return 0, err
	}
	argv, err := p.readStrings(a[1])
	if err != nil {
		return 0, err
	}
	env, err := p.readStrings(a[2])
	if err != nil {
		return 0, err
	}
	if hook := p.m.config.Hook; hook != nil {
		if _, place, err := p.fs().Find(vfs.Join(p.dir, name), true); err == nil {
			if program := hook(place, argv); program != nil {
				status := program(Invocation{argv, env, p.dir, p.fs(), fdWriter{p, 1}, fdWriter{p, 2}, p.m.Kill})
				if p.m.ended {
					return 0, errNoReturn
				}
				return p.sysExitGroup(args{uint64(status)})
			}
		}
	}
	err = p.exec(name, argv, env, 0)
	if refused, ok := errors.AsType[*ExecError](err); ok && refused.Kills() {
		p.die(Crash{Signal: SIGSEGV})
	} else if err != nil {
		return 0, err
	}
	return 0, errNoReturn
}

// exec replaces the process's program. If it fails, nothing has changed.
func (p *Process) exec(name string, argv, env []string, depth int) error {
	data, place, err := p.readProgram(name)
	if err != nil {
		return err
	}
	if script, ok := bytes.CutPrefix(data, []byte("#!")); ok && depth < maxScriptDepth {
		line, _, _ := strings.Cut(string(script[:min(len(script), 254)]), "\n")
		command := strings.SplitN(strings.Trim(line, " \t"), " ", 2)
		err := p.exec(command[0], slices.Concat(command, []string{name}, argv[min(1, len(argv)):]), env, depth+1)
		return blameInterpreter(err, command[0])
	}
	program, refused := parseExecutable(place, data)
	if refused != nil {
		return refused
	}
	var loader *executable
	if program.interpreter != "" {
		loader, err = p.readLoader(program)
		if err != nil {
			return blameInterpreter(err, program.interpreter)
		}
	}

	next := Process{Thread: &Thread{}, m: p.m, limits: p.limits}
	next.CPU, next.runner, err = p.m.newProcessor(program, env)
	if err != nil {
		return err
	}
	if !next.load(program, loader) {
		return &ExecError{Errno: vfs.ENOMEM, Refusal: BadAddress}
	}
	if !next.buildStack(program, name, argv, env) {
		return &ExecError{Errno: vfs.E2BIG}
	}

	if p.CPU != nil {
		next.CPU.Traced = p.CPU.Traced
		p.leaveMemory()
	}
	next.CPU.Mem.SetStore(p.m.shared)
	p.becomeOnlyThread()
	p.runner = next.runner
	p.CPU, p.Layout, p.Path, p.Launch = next.CPU, next.Layout, place, &Launch{argv, env}
	for fd, d := range p.fds {
		if d.closeOnExec {
			p.close(fd)
		}
	}
	p.resetHandlers()
	p.hasExeced = true
	p.m.releaseUnmapped()
	return nil
}

func (p *Process) readLoader(program *executable) (*executable, error) {
	data, place, err := p.readProgram(program.interpreter)
	if err != nil {
		return nil, err
	}
	loader, refused := parseExecutable(place, data)
	if refused != nil || loader.mode != program.mode {
		return nil, &ExecError{Errno: vfs.ELIBBAD}
	}
	return loader, nil
}

func blameInterpreter(err error, interpreter string) error {
	if refused, ok := errors.AsType[*ExecError](err); ok {
		return &ExecError{refused.Errno, NoInterpreter, interpreter}
	}
	return err
}

// randomPages gives a random number of whole pages below 1<<bits, in bytes.
func (m *Machine) randomPages(bits uint) uint64 {
	if !m.config.Randomise {
		return 0
	}
	return m.random.Uint64() % (1 << bits) * memory.PageSize
}

// load maps the program and its dynamic loader, and chooses where the stack and the heap go.
func (p *Process) load(program, loader *executable) bool {
	m, g := p.m, addressSpaceOf(program.mode)
	p.readImpliesExec = program.readImpliesExec
	p.StackTop = g.top - m.randomPages(g.stackBits)
	p.mmapBase = g.top - stackGap - m.randomPages(g.mmapBits)
	if m.config.Randomise {
		p.mmapBase -= memory.PageSize << g.stackBits
	}
	if p.runner != nil {
		g.pieBase = p.layOutCompactly()
	}

	var at uint64 // a static PIE goes where mmap puts it, as a library does
	if loader != nil {
		at = g.pieBase + m.randomPages(g.mmapBits)
	}
	bias, end, ok := p.place(program, at)
	p.Bias, p.Entry = bias, bias+program.entry
	p.CPU.RIP = p.Entry
	if ok && loader != nil {
		p.Interpreter = program.interpreter
		p.InterpreterBase, _, ok = p.place(loader, 0)
		p.CPU.RIP = p.InterpreterBase + loader.entry
	}
	if program.movable && loader == nil {
		end = g.pieBase // among the libraries the heap would have no room to grow
	}
	p.HeapStart = end + m.randomPages(heapRandomBits)
	p.Break = p.HeapStart
	return ok
}

// place maps a file at its own addresses or, if it is movable, near at. With at 0, mmap chooses.
func (p *Process) place(e *executable, at uint64) (bias, end uint64, ok bool) {
	low, high, ok := e.extent()
	start := low
	if ok && e.movable && at == 0 {
		start, ok = p.CPU.Mem.FindFree(high-low, lowestAddress, p.mmapBase)
	} else if ok && e.movable {
		start = at
		for _, h := range e.loads {
			if h.Align&(h.Align-1) == 0 && h.Align > memory.PageSize {
				start &^= h.Align - 1
			}
		}
	}
	end = start + high - low
	if !ok || start < lowestAddress || p.runner == nil && end > p.StackTop-defaultStackLimit {
		return 0, 0, false
	}
	e.mapInto(p.CPU.Mem, start-low)
	return start - low, end, true
}

// These are the types of the auxiliary vector's entries.
const (
	atNull, atPhdr, atPhent, atPhnum, atPagesz, atBase, atFlags, atEntry = 0, 3, 4, 5, 6, 7, 8, 9
	atUID, atEUID, atGID, atEGID, atPlatform, atHwcap, atClktck          = 11, 12, 13, 14, 15, 16, 17
	atSecure, atRandom, atExecfn                                         = 23, 25, 31
)

// buildStack lays out what a program finds at its start. From the top down: the strings, the
// auxiliary vector, envp, argv and, at the stack pointer, argc.
func (p *Process) buildStack(program *executable, name string, argv, env []string) bool {
	texts := slices.Concat(argv, env, []string{name})
	block := []byte(strings.Join(texts, "\x00") + "\x00")
	if len(block)+8*len(texts) > maxArguments {
		return false
	}
	sp := p.StackTop - 8
	p.CPU.Mem.Map(memory.Mapping{Start: memory.PageDown(sp-uint64(len(block))) - initialStack, End: p.StackTop,
		Perm: program.stackPerm, Name: "[stack]"})
	ok := true
	push := func(data []byte) uint64 {
		sp -= uint64(len(data))
		ok = ok && p.write(sp, data) == nil
		return sp
	}

	pointers := []uint64{push(block)}
	for _, text := range texts[:len(texts)-1] {
		pointers = append(pointers, pointers[len(pointers)-1]+uint64(len(text))+1)
	}
	sp = (sp - p.m.randomPages(13)/memory.PageSize) &^ 15
	platform := push([]byte(addressSpaceOf(program.mode).platform + "\x00"))
	random := push(p.m.randomBytes(16))

	table := p.words(slices.Concat(
		[]uint64{uint64(len(argv))}, pointers[:len(argv)], []uint64{0},
		pointers[len(argv):len(texts)-1], []uint64{0},
		[]uint64{
			atHwcap, x86.Features, atPagesz, memory.PageSize, atClktck, ticksPerSecond,
			atPhdr, p.Bias + program.headersAddress(), atPhent, program.header.Get("e_phentsize"), atPhnum, program.header.Get("e_phnum"),
			atBase, p.InterpreterBase, atFlags, 0, atEntry, p.Entry,
			atUID, userID, atEUID, userID, atGID, userID, atEGID, userID, atSecure, 0,
			atRandom, random, atExecfn, pointers[len(texts)-1], atPlatform, platform, atNull, 0,
		})...)
	sp -= (sp - uint64(len(table))) % 16
	p.InitialSP = push(table)
	p.CPU.SetReg(x86.RSP, sp)
	return ok
}

// growStack extends the stack down to an address that faulted, if its limit allows.
func (p *Process) growStack(fault *memory.Fault) bool {
	start := memory.PageDown(fault.Addr)
	if fault.Cause != memory.Unmapped || start >= p.StackTop || p.StackTop-start > p.StackLimit() {
		return false
	}
	for _, above := range p.CPU.Mem.Mappings() {
		if above.Start > start {
			return above.Name == "[stack]" && p.CPU.Mem.Map(memory.Mapping{Start: start, End: above.Start, Perm: above.Perm, Name: above.Name})
		}
	}
	return false
}
