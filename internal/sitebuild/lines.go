package sitebuild

import (
	"bytes"
	"encoding/binary"
)

// Go gives each function several tables by pc. The runtime needs most of them, to walk and to scan a stack.
// Those of file names and line numbers serve only to print a traceback, and hardly compress.
// Without them a traceback in the browser's console still names each function.

// Where pcHeader holds the offsets of its tables, and the words of _func that lead to files and lines.
const (
	countAt, unitsAt, pcTablesAt, indexAt = 8, 40, 56, 64

	stackWord, fileWord, lineWord, unitWord, firstLineWord = 4, 5, 6, 8, 9
)

// dropLines removes the tables of files and lines from a program's data, if it has any. Nothing else moves.
func dropLines(data []byte) {
	header := bytes.Index(data, functionTableMagic)
	if header < 0 {
		return
	}
	word := func(at int) int { return int(binary.LittleEndian.Uint32(data[at:])) }
	index := header + word(header+indexAt)
	old := data[header+word(header+pcTablesAt) : index]
	kept, moved := []byte{0}, map[int]int{0: 0} // the offset 0 means no table
	keep := func(at int) {
		offset := word(at)
		if _, isKept := moved[offset]; !isKept {
			moved[offset] = len(kept)
			kept = append(kept, pcTable(old[offset:])...)
		}
		binary.LittleEndian.PutUint32(data[at:], uint32(moved[offset]))
	}
	for i := range word(header + countAt) {
		record := index + word(index+8*i+4)
		keep(record + 4*stackWord)
		for n := range word(record + 4*pcCountWord) {
			keep(record + 4*(fixedWords+n))
		}
		for _, w := range []int{fileWord, lineWord, unitWord, firstLineWord} {
			clear(data[record+4*w:][:4])
		}
	}
	clear(data[header+word(header+unitsAt) : index])
	copy(old, kept)
}

// pcTable gives the table that begins some data, as far as the runtime reads it: pairs of a change
// in the value and a change in the pc, until the value is unchanged past the function's entry.
func pcTable(data []byte) []byte {
	r := reader{rest: data}
	for pc := 0; (r.number() != 0 || pc == 0) && !r.failed; {
		pc += r.number()
	}
	return data[:len(data)-len(r.rest)]
}
