package sitebuild

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

var errUnexpectedWasm = errors.New("go has written a wasm file in a form that sitebuild does not know")

const wasmHeaderSize, codeSection, dataSection = 8, 10, 11

// A data segment begins: memory 0, i32.const ADDRESS, end.
var segmentStart, segmentAddressEnd = []byte{0x00, 0x41}, []byte{0x0b}

// compressible gives a wasm program that does the same as Go's, and is a smaller download.
func compressible(program []byte) ([]byte, error) {
	r := reader{rest: program}
	edited := slices.Clone(r.take(wasmHeaderSize))
	for len(r.rest) > 0 && !r.failed {
		id := r.number()
		content, ok := r.take(r.number()), true
		switch id {
		case codeSection:
			content, ok = regularFunctions(content)
		case dataSection:
			content, ok = joinSegments(content)
		}
		r.failed = r.failed || !ok
		edited = append(append(edited, byte(id)), sized(content)...)
	}
	if r.failed {
		return nil, errUnexpectedWasm
	}
	return edited, nil
}

// joinSegments makes a data section one segment. Go cuts out each run of zeros, which leaves
// up to 100,000 segments. Zeros compress to nothing and the segments' addresses do not, so
// joining them saves 160 KB of the download.
func joinSegments(section []byte) (joined []byte, ok bool) {
	const count, address = 1, 0
	memory, ok := initialMemory(section)
	dropLines(memory)
	return slices.Concat([]byte{count}, segmentStart, []byte{address}, segmentAddressEnd, sized(memory)), ok
}

// initialMemory is what a data section leaves in memory, from address 0.
func initialMemory(section []byte) (memory []byte, ok bool) {
	r := reader{rest: section}
	for range r.number() {
		r.expect(segmentStart)
		address := r.number()
		r.expect(segmentAddressEnd)
		data := r.take(r.number())
		if r.failed {
			return nil, false
		}
		memory = append(memory, make([]byte, max(address+len(data)-len(memory), 0))...)
		copy(memory[address:], data)
	}
	return memory, len(r.rest) == 0
}

func sized(data []byte) []byte { return append(binary.AppendUvarint(nil, uint64(len(data))), data...) }

type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) number() int {
	n, size := binary.Uvarint(r.rest)
	r.failed = r.failed || size <= 0
	r.take(max(size, 0))
	return int(n)
}

func (r *reader) take(n int) (data []byte) {
	r.failed = r.failed || n > len(r.rest)
	if !r.failed {
		data, r.rest = r.rest[:n], r.rest[n:]
	}
	return data
}

func (r *reader) expect(want []byte) { r.failed = !bytes.Equal(r.take(len(want)), want) }
