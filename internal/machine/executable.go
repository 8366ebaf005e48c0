package machine

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// Refusal is why execve would not load a file.
type Refusal uint8

// The refusals.
const (
	Unreadable     Refusal = iota // see the Errno
	NotExecutable                 // it lacks the x permission
	NotELF                        // and not a script either
	Relocatable                   // a .o file
	OtherProcessor                // ELF, but not for x86-64 or i386
	Damaged                       // its headers contradict themselves or the file's size
	BadAddress                    // a segment lies where Linux maps nothing
	NoInterpreter                 // the dynamic loader or shell that it names can't be loaded
)

// ExecError is a failed execve.
type ExecError struct {
	Errno       vfs.Errno
	Refusal     Refusal
	Interpreter string // for NoInterpreter
}

func (e *ExecError) Error() string { return e.Errno.Error() }
func (e *ExecError) Unwrap() error { return e.Errno }

// executable is the little of an ELF file that the kernel reads: the header and the program
// headers. Sections and symbols play no part in loading.
type executable struct {
	path        string
	data        []byte
	mode        x86.Mode
	movable     bool // ET_DYN
	entry       uint64
	headers     elf.Header64
	loads       []elf.Prog64
	interpreter string
	stackPerm   memory.Perm
	// readImpliesExec is Linux's allowance for i386 programs older than PT_GNU_STACK.
	readImpliesExec bool
}

// readProgram gives the bytes of a file that may be executed, and its path without links.
func (p *Process) readProgram(name string) ([]byte, string, error) {
	node, place, err := p.fs().Find(vfs.Join(p.dir, name), true)
	if err == nil && node.Kind != vfs.File {
		err = vfs.EACCES
	}
	if err == nil {
		err = node.Load()
	}
	if errno, ok := errors.AsType[vfs.Errno](err); ok {
		return nil, "", &ExecError{Errno: errno}
	} else if err != nil {
		return nil, "", err
	}
	if node.Perm&0o111 == 0 {
		// Say the deeper reason too, if chmod would not help.
		refusal := NotExecutable
		if _, err := parseExecutable(place, node.Bytes()); err != nil && !bytes.HasPrefix(node.Bytes(), []byte("#!")) {
			refusal = err.Refusal
		}
		return nil, "", &ExecError{Errno: vfs.EACCES, Refusal: refusal}
	}
	return node.Bytes(), place, nil
}

func parseExecutable(path string, data []byte) (*executable, *ExecError) {
	refuse := func(why Refusal) (*executable, *ExecError) { return nil, &ExecError{Errno: vfs.ENOEXEC, Refusal: why} }
	if !bytes.HasPrefix(data, []byte(elf.ELFMAG)) {
		return refuse(NotELF)
	}
	var narrow elf.Header32
	if _, err := binary.Decode(data, le, &narrow); err != nil {
		return refuse(Damaged)
	}
	e := &executable{path: path, data: data, movable: elf.Type(narrow.Type) == elf.ET_DYN, stackPerm: memory.Read | memory.Write}
	h, entrySize := &e.headers, 0
	switch class, machine := elf.Class(data[elf.EI_CLASS]), elf.Machine(narrow.Machine); {
	case elf.Type(narrow.Type) == elf.ET_REL:
		return refuse(Relocatable)
	case class == elf.ELFCLASS64 && machine == elf.EM_X86_64:
		if _, err := binary.Decode(data, le, h); err != nil {
			return refuse(Damaged)
		}
		e.mode, entrySize = x86.Mode64, binary.Size(elf.Prog64{})
	case class == elf.ELFCLASS32 && machine == elf.EM_386:
		*h = elf.Header64{Entry: uint64(narrow.Entry), Phoff: uint64(narrow.Phoff), Phentsize: narrow.Phentsize, Phnum: narrow.Phnum}
		e.mode, entrySize, e.readImpliesExec = x86.Mode32, binary.Size(elf.Prog32{}), true
	default:
		return refuse(OtherProcessor)
	}
	table, ok := within(data, h.Phoff, uint64(h.Phnum)*uint64(entrySize))
	if !ok || int(h.Phentsize) != entrySize || len(table) > 64<<10 || !e.movable && elf.Type(narrow.Type) != elf.ET_EXEC {
		return refuse(Damaged)
	}
	e.entry = h.Entry
	for ; len(table) > 0; table = table[entrySize:] {
		if !e.take(programHeader(table, e.mode)) {
			return refuse(Damaged)
		}
	}
	if len(e.loads) == 0 {
		return refuse(Damaged)
	}
	if e.readImpliesExec {
		e.stackPerm |= memory.Exec
	}
	return e, nil
}

// take notes what one program header asks for, and says whether it makes sense.
func (e *executable) take(h elf.Prog64) bool {
	switch elf.ProgType(h.Type) {
	case elf.PT_LOAD:
		if h.Memsz > 0 {
			e.loads = append(e.loads, h)
		}
		// mmap can only put a page of the file at a page of memory.
		return h.Filesz <= h.Memsz && (h.Filesz == 0 || (h.Vaddr-h.Off)%memory.PageSize == 0)
	case elf.PT_INTERP:
		name, ok := within(e.data, h.Off, h.Filesz)
		name, _, ended := bytes.Cut(name, []byte{0})
		e.interpreter = string(name)
		return ok && ended && len(name) > 0
	case elf.PT_GNU_STACK:
		e.stackPerm |= segmentPerm(h) & memory.Exec
		e.readImpliesExec = false
	}
	return true
}

// programHeader decodes an entry whose size has been checked.
func programHeader(entry []byte, mode x86.Mode) (wide elf.Prog64) {
	if mode == x86.Mode64 {
		_, _ = binary.Decode(entry, le, &wide)
		return wide
	}
	var h elf.Prog32
	_, _ = binary.Decode(entry, le, &h)
	return elf.Prog64{Type: h.Type, Flags: h.Flags, Off: uint64(h.Off), Vaddr: uint64(h.Vaddr),
		Filesz: uint64(h.Filesz), Memsz: uint64(h.Memsz), Align: uint64(h.Align)}
}

func segmentPerm(h elf.Prog64) (perm memory.Perm) {
	for flag, bit := range map[elf.ProgFlag]memory.Perm{elf.PF_R: memory.Read, elf.PF_W: memory.Write, elf.PF_X: memory.Exec} {
		if elf.ProgFlag(h.Flags)&flag != 0 {
			perm |= bit
		}
	}
	return perm
}

func within(data []byte, offset, size uint64) ([]byte, bool) {
	if offset > uint64(len(data)) || size > uint64(len(data))-offset {
		return nil, false
	}
	return data[offset : offset+size], true
}

// extent gives the pages that the segments span, as the file has them.
func (e *executable) extent() (low, high uint64, ok bool) {
	low = memory.Top
	for _, h := range e.loads {
		if h.Vaddr > memory.Top || h.Memsz > memory.Top {
			return 0, 0, false
		}
		low, high = min(low, h.Vaddr), max(high, h.Vaddr+h.Memsz)
	}
	return memory.PageDown(low), memory.PageUp(high), true
}

// mapInto maps each PT_LOAD segment. Nothing is read yet: a page comes in when it is first touched.
func (e *executable) mapInto(mem *memory.Space, bias uint64) {
	for _, h := range e.loads {
		start, perm := bias+h.Vaddr, segmentPerm(h)
		if e.readImpliesExec && perm&memory.Read != 0 {
			perm |= memory.Exec
		}
		fileEnd, zerosStart := start+h.Filesz, memory.PageDown(start)
		if h.Filesz > 0 {
			zerosStart = memory.PageUp(fileEnd)
			mem.Map(memory.Mapping{Start: memory.PageDown(start), End: zerosStart, Perm: perm,
				Name: e.path, File: e.data, Offset: memory.PageDown(h.Off)})
		}
		// This is .bss: the rest of the file's last page is cleared, and pages of zeros follow.
		if h.Memsz > h.Filesz {
			if h.Filesz > 0 {
				mem.Write(fileEnd, make([]byte, zerosStart-fileEnd))
			}
			mem.Map(memory.Mapping{Start: zerosStart, End: memory.PageUp(start + h.Memsz), Perm: perm | memory.Read | memory.Write})
		}
	}
}

// headersAddress is where the program headers are in memory, before any bias.
func (e *executable) headersAddress() uint64 {
	for _, h := range e.loads {
		if h.Off <= e.headers.Phoff && e.headers.Phoff-h.Off < h.Filesz {
			return h.Vaddr + e.headers.Phoff - h.Off
		}
	}
	return 0
}
