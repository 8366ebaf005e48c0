package memory

import (
	"bytes"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// A model is an address space done the plain way: every mapped page whole.
type model map[uint64]modelPage

type modelPage struct {
	perm Perm
	data [PageSize]byte
}

func (m model) allows(addr, size uint64, access Perm) bool {
	return m[PageDown(addr)].perm.allows(access) && m[PageDown(addr+size-1)].perm.allows(access)
}

func TestAgainstModel(t *testing.T) {
	const base, pages = Top - 12*PageSize, 12
	random := rand.New(rand.NewPCG(1, 2))
	file := make([]byte, 2*pages*PageSize)
	rand.NewChaCha8([32]byte{}).Read(file)
	original := slices.Clone(file)
	spaces, models := []*Space{New(1 << 20), New(1 << 20)}, []model{{}, {}}
	for range 20000 {
		which := random.IntN(2)
		s, m := spaces[which], models[which]
		start := base + random.Uint64N(pages)*PageSize
		end := min(start+(1+random.Uint64N(4))*PageSize, Top)
		perm := Perm(random.IntN(8))
		addr, buf := start+PageSize-random.Uint64N(8)-1, []byte{byte(random.Int()), 2, 3, 4}
		switch random.IntN(12) {
		case 0, 1:
			mapping := Mapping{Start: start, End: end, Perm: perm}
			if random.IntN(2) == 0 {
				mapping.File, mapping.Offset = file, start-base+random.Uint64N(2)*PageSize
			}
			s.Map(mapping)
			for at := start; at < end; at += PageSize {
				p := modelPage{perm: perm}
				if mapping.File != nil {
					copy(p.data[:], original[mapping.Offset+at-start:])
				}
				m[at] = p
			}
		case 2:
			s.Unmap(start, end)
			maps.DeleteFunc(m, func(at uint64, _ modelPage) bool { return start <= at && at < end })
		case 3:
			if s.Protect(start, end, perm) {
				for at := start; at < end; at += PageSize {
					m[at] = modelPage{perm, m[at].data}
				}
			}
		case 4:
			spaces[1-which], models[1-which] = s.Clone(), maps.Clone(m)
		case 5, 6, 7:
			stored := false
			if p, ok := s.Writable(addr, 4); ok {
				*(*[4]byte)(p), stored = [4]byte(buf), true
			} else {
				stored = s.Write(addr, buf) == nil && s.Translate(addr, Write) == nil
			}
			if stored != m.allows(addr, 4, Write) {
				t.Fatalf("write at %#x: %v", addr, stored)
			}
			for i := uint64(0); stored && i < 4; i++ {
				p := m[PageDown(addr+i)]
				p.data[(addr+i)%PageSize] = buf[i]
				m[PageDown(addr+i)] = p
			}
		default:
			loaded := true
			if p, ok := s.Readable(addr, 4); ok {
				buf = (*[4]byte)(p)[:]
			} else {
				loaded = s.Read(addr, buf) == nil && s.Translate(addr, Read) == nil
			}
			if loaded != m.allows(addr, 4, Read) {
				t.Fatalf("read at %#x: %v", addr, loaded)
			}
			for i := uint64(0); loaded && i < 4; i++ {
				if want := m[PageDown(addr+i)].data[(addr+i)%PageSize]; buf[i] != want {
					t.Fatalf("byte at %#x is %d, want %d", addr+i, buf[i], want)
				}
			}
		}
	}
	if !bytes.Equal(file, original) || zeros != [PageSize]byte{} {
		t.Error("a store reached the backing bytes")
	}
}

func TestPagesComeOnFirstTouch(t *testing.T) {
	s := New(2 * PageSize)
	s.Map(Mapping{Start: 0x1000, End: 0x4000, Perm: Read, File: bytes.Repeat([]byte{7}, PageSize+1)})
	s.Map(Mapping{Start: 0x10000, End: 1 << 46, Perm: Read | Write})
	buf := make([]byte, 2)
	if s.Peek(0x2000, buf) != 2 || buf[0] != 7 || buf[1] != 0 || s.Resident() != 0 {
		t.Errorf("peeked %v, with %d bytes resident", buf, s.Resident())
	}
	for i, test := range []struct {
		fault *Fault
		want  Cause
	}{
		{s.Read(0, buf), Unmapped},
		{s.Write(0x1000, buf), Forbidden},
		{s.Translate(0x10000, Exec), Forbidden},
		{s.Read(0x3000, buf), PastFileEnd},
		{s.Read(0x2000, buf), 0},
		{s.Write(1<<45, buf), 0},
		{s.Write(1<<44, buf), OverLimit},
	} {
		if (test.fault == nil) != (test.want == 0) || test.fault != nil && test.fault.Cause != test.want {
			t.Errorf("access %d: %v, want cause %d", i, test.fault, test.want)
		}
	}
	if got := s.Touched(0, Top); !slices.Equal(got, []Page{{0x2000, false}, {1 << 45, true}}) {
		t.Errorf("touched %v", got)
	}
}

func TestPlacing(t *testing.T) {
	s := New(0)
	for _, start := range []uint64{0x8000, 0x9000, 0x6000} {
		s.Map(Mapping{Start: start, End: start + PageSize, Perm: Read})
	}
	if len(s.Mappings()) != 2 {
		t.Errorf("neighbours were not joined: %v", s.Mappings())
	}
	for size, want := range map[uint64]uint64{0x1000: 0x7000, 0x2000: 0x4000, 0x5000: 0x1000, 0x6000: 0} {
		if got, ok := s.FindFree(size, 0x1000, 0x9000); ok != (want != 0) || ok && got != want {
			t.Errorf("%#x bytes go at %#x (%v), want %#x", size, got, ok, want)
		}
	}
	if s.Protect(0x6000, 0x9000, Write) || s.Map(Mapping{Start: Top, End: Top + PageSize}) {
		t.Error("accepted a range with a hole, or one above Top")
	}
}
