package fragments

import "math/bits"

// constantIndex finds a pool's constant by its text. It does a map's job, but is an open-addressed
// table, because a map would hash every text again on one thread. split has hashed them in parallel.
type constantIndex []indexSlot

type indexSlot struct {
	hash   uint32
	number int32 // the constant's index plus one, so that zero is an empty slot
}

func newConstantIndex(constants int) constantIndex {
	return make(constantIndex, 2<<bits.Len(uint(constants)))
}

// find gives the slot that holds a text, or the empty one where it belongs.
func (x constantIndex) find(constants []constant, text string, hash uint32) *indexSlot {
	for i := int(hash); ; i++ {
		if s := &x[i&(len(x)-1)]; s.isEmpty() || s.hash == hash && constants[s.constant()].text == text {
			return s
		}
	}
}

func (s *indexSlot) isEmpty() bool   { return s.number == 0 }
func (s *indexSlot) constant() int32 { return s.number - 1 }

func (s *indexSlot) set(hash uint32, constant int32) { *s = indexSlot{hash, constant + 1} }
