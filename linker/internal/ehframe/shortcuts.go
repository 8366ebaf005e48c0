package ehframe

import (
	"bytes"
	"cmp"
	"slices"
)

// The shortcuts in this file change no result. A large link has a record for each of its many functions.

// recordAt finds the record at an offset. It first tries the last FDE's CIE, which the next nearly always shares.
func (s *Section) recordAt(offset uint32) (index int, found bool) {
	if n := len(s.Records); n > 0 {
		if cie := s.Records[n-1].CIE; cie >= 0 && s.Records[cie].Offset == offset {
			return int(cie), true
		}
	}
	return slices.BinarySearchFunc(s.Records, offset, func(r Record, at uint32) int { return cmp.Compare(r.Offset, at) })
}

// mayBePadded is false of a record whose instructions need not be read, since padding is trimmed four zeros at a time.
func mayBePadded(record []byte) bool { return bytes.HasSuffix(record, []byte{0, 0, 0, 0}) }
