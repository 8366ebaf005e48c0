package workspace

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"

	"glasslink/internal/machine/vfs"
)

// devicePiece is how much of a device is read at a time.
const devicePiece = 64 << 10

// A source is input that does not come from the terminal.
type source struct {
	ready []byte
	// A device has no end, but a run logs all its input. So it gives only as much as a pipe holds.
	deviceLeft int
	random     *rand.ChaCha8 // nil for /dev/zero
}

func sourceOf(data []byte) *source { return &source{ready: data} }

// open gives the content of a file or a device. A random device takes a seed, as a program does.
func (sh *shell) open(name string) (*source, error) {
	node, err := sh.w.fs.Stat(sh.path(name))
	if err != nil || node.Kind != vfs.Device || node.Device == vfs.Null {
		data, err := sh.read(sh.path(name))
		return sourceOf(data), err
	}
	s := &source{deviceLeft: maxPassed}
	if node.Device != vfs.Zero {
		var seed [32]byte
		binary.LittleEndian.PutUint64(seed[:], sh.w.config.Seed+sh.w.runs)
		s.random = rand.NewChaCha8(seed)
		sh.w.runs++
	}
	return s, nil
}

// next takes all that is ready, and gives nothing at the end.
func (s *source) next() (piece []byte) {
	piece, s.ready = s.ready, nil
	if len(piece) == 0 && s.deviceLeft > 0 {
		piece, s.deviceLeft = make([]byte, devicePiece), s.deviceLeft-devicePiece
		if s.random != nil {
			s.random.Read(piece)
		}
	}
	return piece
}

// line takes one line. whole is false if the input ended first.
func (s *source) line() (line string, whole bool) {
	var text []byte
	for !whole {
		piece := s.next()
		if len(piece) == 0 {
			break
		}
		piece, s.ready, whole = bytes.Cut(piece, []byte("\n"))
		text = append(text, piece...)
	}
	return string(text), whole
}
