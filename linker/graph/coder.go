package graph

import (
	"encoding/binary"
	"math"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/parallel"
)

// A coder either writes values or reads them, so that one list of fields serves both directions. A number is an
// unsigned LEB128. A text or a list is its length and then its contents. After a failure it reads only zeros.
type coder struct {
	data              []byte   // what is left to read, or the piece that is being written
	written           [][]byte // the pieces before it
	isReading, failed bool
	lengths
}

// lengths are those of the tables that IDs point into.
type lengths struct{ files, symbols, sections, outputs int }

const anyIndex = math.MaxInt32

func (c *coder) require(isSound bool) {
	if !isSound {
		c.failed = true
		if c.isReading {
			c.data = nil
		}
	}
}

func (c *coder) write(n uint64) { c.data = binary.AppendUvarint(c.data, n) }

// read gives a number that is at most limit.
func (c *coder) read(limit uint64) uint64 {
	n, size := binary.Uvarint(c.data)
	if size <= 0 || n > limit {
		c.require(false)
		return 0
	}
	c.data = c.data[size:]
	return n
}

// take reads a length, and as many bytes.
func (c *coder) take() (taken []byte) {
	size := c.read(math.MaxInt32)
	c.require(size <= uint64(len(c.data)))
	if !c.failed {
		taken, c.data = c.data[:size:size], c.data[size:]
	}
	return taken
}

func number[N ~int | ~uint32 | ~uint64](c *coder, n *N) {
	if c.isReading {
		*n = N(c.read(math.MaxUint64))
	} else {
		c.write(uint64(*n))
	}
}

func below[N ~uint8](c *coder, n *N, limit N) {
	if c.isReading {
		*n = N(c.read(uint64(limit - 1)))
	} else {
		c.write(uint64(*n))
	}
}

// idOrNone codes an index in a table of some length, plus one.
func idOrNone[ID ~int32](c *coder, n *ID, length int) {
	if c.isReading {
		*n = ID(c.read(uint64(length))) - 1
	} else {
		c.write(uint64(*n + 1))
	}
}

func id[ID ~int32](c *coder, n *ID, length int) {
	idOrNone(c, n, length)
	c.require(*n != None)
}

func flag(c *coder, b *bool) {
	switch {
	case c.isReading:
		*b = c.read(1) == 1
	case *b:
		c.write(1)
	default:
		c.write(0)
	}
}

func word[W ~string](c *coder, w *W, words []W) {
	if c.isReading {
		*w = words[c.read(uint64(len(words)-1))]
	} else {
		c.write(uint64(slices.Index(words, *w)))
	}
}

func text(c *coder, s *string) {
	if c.isReading {
		*s = elfio.View(c.take())
	} else {
		c.write(uint64(len(*s)))
		c.data = append(c.data, *s...)
	}
}

// blob is text for bytes that are too many to copy.
func blob(c *coder, b *[]byte) {
	if !c.isReading {
		c.write(uint64(len(*b)))
		c.written, c.data = append(c.written, c.data, *b), nil
	} else if taken := c.take(); len(taken) > 0 {
		*b = taken
	}
}

// length codes how long a slice is, and when reading makes it so. An item takes at least leastSize bytes,
// so a false length cannot ask for much memory.
func length[T any](c *coder, items *[]T, leastSize int) int {
	if !c.isReading {
		c.write(uint64(len(*items)))
	} else if n := c.read(uint64(len(c.data) / leastSize)); n > 0 {
		*items = make([]T, n)
	}
	return len(*items)
}

func list[T any](c *coder, items *[]T, code func(*T, *coder)) {
	for i := range length(c, items, 1) {
		code(&(*items)[i], c)
	}
}

// table codes rows in blocks, each of which is a blob, so that all cores can work at once.
func table[T any](c *coder, rows []T, code func(*T, *coder)) {
	const rowsInBlock, usualRowSize = 1024, 128
	blocks := make([]coder, (len(rows)+rowsInBlock-1)/rowsInBlock)
	for i := range blocks {
		blocks[i] = coder{isReading: c.isReading, lengths: c.lengths}
		if c.isReading {
			blob(c, &blocks[i].data)
		}
	}
	parallel.For(len(blocks), func(i int) {
		block, part := blocks[i], rows[i*rowsInBlock:min((i+1)*rowsInBlock, len(rows))]
		if !c.isReading {
			block.data = make([]byte, 0, usualRowSize*len(part))
		}
		for n := range part {
			code(&part[n], &block)
		}
		blocks[i] = block // only now, since cores that write to neighbouring memory slow each other down
	})
	for i := range blocks {
		if c.isReading {
			c.require(!blocks[i].failed && len(blocks[i].data) == 0)
		} else {
			blob(c, &blocks[i].data)
		}
	}
}
