package machine

import (
	"bytes"
	"debug/elf"
	"errors"
	"slices"

	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
	"glasslink/internal/objfile"
)

// Refusal is why execve would not load a file.
type Refusal uint8

const (
	Unreadable     Refusal = iota // see the Errno
	NotExecutable                 // it lacks the x permission
	NotELF                        // and not a script either
	Relocatable                   // a .o file
	OtherProcessor                // ELF, but not for x86-64 or i386
	Damaged                       // its headers contradict themselves or the file's size
	BadAddress                    // a segment lies where Linux maps nothing
	NoInterpreter                 // the dynamic loader or shell that it names can't be loaded
	OffPage                       // a segment's address and file offset lie differently in their pages
)

// ExecError is a failed execve.
type ExecError struct {
	Errno       vfs.Errno
	Refusal     Refusal
	Interpreter string // for NoInterpreter
}

// Kills tells whether Linux finds the fault only while it maps the segments. The old program is gone by
// then, so execve cannot return, and the process dies of SIGSEGV.
func (e *ExecError) Kills() bool { return e.Refusal == BadAddress || e.Refusal == OffPage }

func (e *ExecError) Error() string {
	if e.Kills() {
		return "Segmentation fault"
	}
	return e.Errno.Error()
}

func (e *ExecError) Unwrap() error { return e.Errno }

// executable is the part of an ELF file that the kernel reads: the header and the program headers.
// Sections and symbols play no part in loading.
type executable struct {
	path        string
	data        []byte
	mode        x86.Mode
	movable     bool // ET_DYN
	entry       uint64
	header      objfile.Record
	loads       []objfile.Segment
	interpreter string
	stackPerm   memory.Perm
	// readImpliesExec makes all readable memory executable, as Linux does for an i386 program with no PT_GNU_STACK.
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
		// If the file could not run even after chmod +x, report that reason instead.
		refusal := NotExecutable
		if _, err := parseExecutable(place, node.Bytes()); err != nil && !err.Kills() && !bytes.HasPrefix(node.Bytes(), []byte("#!")) {
			refusal = err.Refusal
		}
		return nil, "", &ExecError{Errno: vfs.EACCES, Refusal: refusal}
	}
	return node.Bytes(), place, nil
}

// These are the sizes of Elf32_Ehdr, Elf32_Phdr and Elf64_Phdr, and Linux's limit on the program header table.
const (
	headerSize32                             = 52
	programHeaderSize32, programHeaderSize64 = 32, 56
	maxProgramHeaderTable                    = 64 << 10
)

// parseExecutable makes the checks that Linux makes before it loads an ELF file.
func parseExecutable(path string, data []byte) (*executable, *ExecError) {
	refuse := func(why Refusal) (*executable, *ExecError) { return nil, &ExecError{Errno: vfs.ENOEXEC, Refusal: why} }
	if !objfile.IsELF(data) {
		return refuse(NotELF)
	}
	if len(data) < headerSize32 {
		return refuse(Damaged)
	}
	f := objfile.ReadHeaders(data)
	e := &executable{path: path, data: data, movable: f.Type == elf.ET_DYN, entry: f.Entry, header: f.Header, stackPerm: memory.Read | memory.Write}
	var entrySize uint64
	switch class := elf.Class(f.Header.Get("EI_CLASS")); {
	case f.Type == elf.ET_REL:
		return refuse(Relocatable)
	case class == elf.ELFCLASS64 && f.Machine == elf.EM_X86_64:
		e.mode, entrySize = x86.Mode64, programHeaderSize64
	case class == elf.ELFCLASS32 && f.Machine == elf.EM_386:
		e.mode, entrySize, e.readImpliesExec = x86.Mode32, programHeaderSize32, true
	default:
		return refuse(OtherProcessor)
	}
	count := f.Header.Get("e_phnum")
	truncated := uint64(len(data)) < f.Header.Len() || uint64(len(f.Segments)) < count
	badTable := f.Header.Get("e_phentsize") != entrySize || count*entrySize > maxProgramHeaderTable
	if truncated || badTable || f.Type != elf.ET_EXEC && f.Type != elf.ET_DYN {
		return refuse(Damaged)
	}
	for _, h := range f.Segments {
		if !e.addSegment(h) {
			return refuse(Damaged)
		}
	}
	if len(e.loads) == 0 {
		return refuse(Damaged)
	}
	if slices.ContainsFunc(e.loads, IsOffPage) {
		return nil, &ExecError{Errno: vfs.EINVAL, Refusal: OffPage}
	}
	if e.readImpliesExec {
		e.stackPerm |= memory.Exec
	}
	return e, nil
}

// IsOffPage tells whether mmap would refuse a segment. It maps whole pages, so the address and the file
// offset must be equal modulo the page size.
func IsOffPage(h objfile.Segment) bool {
	return h.Type == elf.PT_LOAD && h.FileSize > 0 && (h.Address-h.Offset)%memory.PageSize != 0
}

// CannotBeMapped tells whether an executable has a segment that Linux would not map.
func CannotBeMapped(data []byte) bool {
	e, refused := parseExecutable("", data)
	if refused != nil {
		return refused.Kills()
	}
	low, high, ok := e.extent()
	return !ok || !e.movable && (low < lowestAddress || high > addressSpaceOf(e.mode).top-defaultStackLimit)
}

// addSegment records what one program header asks for, and reports whether the header is valid.
func (e *executable) addSegment(h objfile.Segment) bool {
	switch h.Type {
	case elf.PT_LOAD:
		if h.MemorySize > 0 {
			e.loads = append(e.loads, h)
		}
		return h.FileSize <= h.MemorySize
	case elf.PT_INTERP:
		name, ok := within(e.data, h.Offset, h.FileSize)
		name, _, ended := bytes.Cut(name, []byte{0})
		e.interpreter = string(name)
		return ok && ended && len(name) > 0
	case elf.PT_GNU_STACK:
		e.stackPerm |= segmentPerm(h) & memory.Exec
		e.readImpliesExec = false
	}
	return true
}

func segmentPerm(h objfile.Segment) (perm memory.Perm) {
	for flag, bit := range map[elf.ProgFlag]memory.Perm{elf.PF_R: memory.Read, elf.PF_W: memory.Write, elf.PF_X: memory.Exec} {
		if h.Flags&flag != 0 {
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

// extent gives the range of pages that the segments span, before any bias.
func (e *executable) extent() (low, high uint64, ok bool) {
	low = memory.Top
	for _, h := range e.loads {
		if h.Address > memory.Top || h.MemorySize > memory.Top {
			return 0, 0, false
		}
		low, high = min(low, h.Address), max(high, h.Address+h.MemorySize)
	}
	return memory.PageDown(low), memory.PageUp(high), true
}

// mapInto maps each PT_LOAD segment. Nothing is read yet: a page comes in when it is first touched.
func (e *executable) mapInto(mem *memory.Space, bias uint64) {
	for _, h := range e.loads {
		start, perm := bias+h.Address, segmentPerm(h)
		if e.readImpliesExec && perm&memory.Read != 0 {
			perm |= memory.Exec
		}
		fileEnd, zerosStart := start+h.FileSize, memory.PageDown(start)
		if h.FileSize > 0 {
			zerosStart = memory.PageUp(fileEnd)
			mem.Map(memory.Mapping{Start: memory.PageDown(start), End: zerosStart, Perm: perm,
				Name: e.path, File: e.data, Offset: memory.PageDown(h.Offset)})
		}
		// This is .bss: the rest of the file's last page is cleared, and pages of zeros follow.
		if h.MemorySize > h.FileSize {
			if h.FileSize > 0 {
				mem.Write(fileEnd, make([]byte, zerosStart-fileEnd))
			}
			mem.Map(memory.Mapping{Start: zerosStart, End: memory.PageUp(start + h.MemorySize), Perm: perm | memory.Read | memory.Write})
		}
	}
}

// headersAddress is where the program headers are in memory, before any bias.
func (e *executable) headersAddress() uint64 {
	offset := e.header.Get("e_phoff")
	for _, h := range e.loads {
		if h.Offset <= offset && offset-h.Offset < h.FileSize {
			return h.Address + offset - h.Offset
		}
	}
	return 0
}
