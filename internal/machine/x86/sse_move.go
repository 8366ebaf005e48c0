package x86

import (
	"encoding/binary"

	"golang.org/x/arch/x86/x86asm"
)

// A vector is an SSE register, low half first.
type vector [2]uint64

// lane returns element i of those that are size bytes wide.
func (v *vector) lane(size uint8, i int) uint64 {
	at := uint(i) * uint(size) * 8
	return truncate(v[at>>6&1]>>(at&63), size)
}

func (v *vector) setLane(size uint8, i int, value uint64) {
	at := uint(i) * uint(size) * 8
	half := &v[at>>6&1]
	*half ^= truncate(*half>>(at&63)^value, size) << (at & 63)
}

func lanes(size uint8) int { return 16 / int(size) }

var vectorMoves = table{
	x86asm.MOVAPS: moveVector, x86asm.MOVAPD: moveVector, x86asm.MOVDQA: moveVector,
	x86asm.MOVUPS: moveVector, x86asm.MOVUPD: moveVector, x86asm.MOVDQU: moveVector,
	x86asm.MOVNTPS: moveVector, x86asm.MOVNTPD: moveVector, x86asm.MOVNTDQ: moveVector,

	x86asm.MOVD:      movingLow(4),
	x86asm.MOVQ:      movingLow(8),
	x86asm.MOVSS:     movingScalar(4),
	x86asm.MOVSD_XMM: movingScalar(8),

	x86asm.MOVLPS: movingHalf(0), x86asm.MOVLPD: movingHalf(0),
	x86asm.MOVHPS: movingHalf(1), x86asm.MOVHPD: movingHalf(1),
	x86asm.MOVLHPS: combining(func(a, b vector) vector { return vector{a[0], b[0]} }),
	x86asm.MOVHLPS: combining(func(a, b vector) vector { return vector{b[1], a[1]} }),

	x86asm.PMOVMSKB: func(c *CPU, in *instruction) {
		// The multiplication gathers each byte's top bit into the top byte.
		gather := func(half uint64) uint64 { return half & topBits * 0x0002040810204081 >> 56 }
		v := c.getVector(in, 1)
		c.set(in, 0, gather(v[0])|gather(v[1])<<8)
	},
	x86asm.MOVMSKPS: gatheringSigns(4),
	x86asm.MOVMSKPD: gatheringSigns(8),
	x86asm.PEXTRW: func(c *CPU, in *instruction) {
		c.set(in, 0, c.xmm[in.args[1].reg].lane(2, int(in.args[2].value&7)))
	},
	x86asm.PINSRW: func(c *CPU, in *instruction) {
		c.xmm[in.args[0].reg].setLane(2, int(in.args[2].value&7), c.get(in, 1))
	},

	x86asm.PUNPCKLBW: interleaving(1, 0), x86asm.PUNPCKHBW: interleaving(1, 8),
	x86asm.PUNPCKLWD: interleaving(2, 0), x86asm.PUNPCKHWD: interleaving(2, 4),
	x86asm.PUNPCKLDQ: interleaving(4, 0), x86asm.PUNPCKHDQ: interleaving(4, 2),
	x86asm.PUNPCKLQDQ: interleaving(8, 0), x86asm.PUNPCKHQDQ: interleaving(8, 1),
	x86asm.UNPCKLPS: interleaving(4, 0), x86asm.UNPCKHPS: interleaving(4, 2),
	x86asm.UNPCKLPD: interleaving(8, 0), x86asm.UNPCKHPD: interleaving(8, 1),

	x86asm.PSHUFD:  shuffling(4, 0),
	x86asm.PSHUFLW: shuffling(2, 0),
	x86asm.PSHUFHW: shuffling(2, 4),
	x86asm.SHUFPS: func(c *CPU, in *instruction) {
		from, order := [2]vector{c.getVector(in, 0), c.getVector(in, 1)}, in.args[2].value
		for i := range 4 {
			c.xmm[in.args[0].reg].setLane(4, i, from[i/2].lane(4, int(order>>(2*i)&3)))
		}
	},
	x86asm.SHUFPD: func(c *CPU, in *instruction) {
		a, b, order := c.getVector(in, 0), c.getVector(in, 1), in.args[2].value
		c.setVector(in, vector{a[order&1], b[order>>1&1]})
	},
}

// vectorAddress checks that a 16-byte operand is aligned, as all but three instructions require.
func (c *CPU) vectorAddress(in *instruction, arg *operand) uint64 {
	addr := c.address(in, arg)
	if addr%16 != 0 && in.mnemonic != x86asm.MOVUPS && in.mnemonic != x86asm.MOVUPD && in.mnemonic != x86asm.MOVDQU {
		abandon(Stop{Reason: Protection, Name: in.name(), Addr: addr})
	}
	return addr
}

// getVector reads operand i; anything narrower than a vector is extended with zeros.
func (c *CPU) getVector(in *instruction, i int) vector {
	arg := &in.args[i]
	switch {
	case arg.kind == inXMM:
		return c.xmm[arg.reg&15]
	case arg.size < 16:
		return vector{c.get(in, i)}
	}
	var buf [16]byte
	c.readBytes(c.vectorAddress(in, arg), buf[:])
	return vectorFrom(buf[:])
}

// setVector writes as much of v as the first operand holds.
func (c *CPU) setVector(in *instruction, v vector) {
	switch arg := &in.args[0]; {
	case arg.kind == inXMM:
		c.xmm[arg.reg&15] = v
	case arg.size < 16:
		c.set(in, 0, v[0])
	default:
		var buf [16]byte
		v.put(buf[:])
		c.writeBytes(c.vectorAddress(in, arg), buf[:])
	}
}

func vectorFrom(buf []byte) vector {
	return vector{binary.LittleEndian.Uint64(buf), binary.LittleEndian.Uint64(buf[8:])}
}

func (v vector) put(buf []byte) {
	binary.LittleEndian.PutUint64(buf, v[0])
	binary.LittleEndian.PutUint64(buf[8:], v[1])
}

func moveVector(c *CPU, in *instruction) { c.setVector(in, c.getVector(in, 1)) }

func combining(combine func(a, b vector) vector) semantic {
	return func(c *CPU, in *instruction) { c.setVector(in, combine(c.getVector(in, 0), c.getVector(in, 1))) }
}

func movingLow(size uint8) semantic {
	return func(c *CPU, in *instruction) { c.setVector(in, vector{truncate(c.getVector(in, 1)[0], size)}) }
}

// movingScalar moves one lane. Only a move between registers preserves the rest of the destination.
func movingScalar(size uint8) semantic {
	return func(c *CPU, in *instruction) {
		if in.args[0].kind == inXMM && in.args[1].kind == inXMM {
			c.xmm[in.args[0].reg].setLane(size, 0, c.xmm[in.args[1].reg][0])
		} else {
			moveVector(c, in)
		}
	}
}

func movingHalf(half int) semantic {
	return func(c *CPU, in *instruction) {
		if in.args[0].kind == inXMM {
			c.xmm[in.args[0].reg][half] = c.get(in, 1)
		} else {
			c.set(in, 0, c.xmm[in.args[1].reg][half])
		}
	}
}

func gatheringSigns(size uint8) semantic {
	return func(c *CPU, in *instruction) {
		v, signs := c.getVector(in, 1), uint64(0)
		for i := range lanes(size) {
			signs |= v.lane(size, i) >> (8*size - 1) << i
		}
		c.set(in, 0, signs)
	}
}

func interleaving(size uint8, first int) semantic {
	return combining(func(a, b vector) (out vector) {
		for i := range lanes(size) / 2 {
			out.setLane(size, 2*i, a.lane(size, first+i))
			out.setLane(size, 2*i+1, b.lane(size, first+i))
		}
		return out
	})
}

// shuffling reorders four lanes, from first up, and copies the rest.
func shuffling(size uint8, first int) semantic {
	return func(c *CPU, in *instruction) {
		from := c.getVector(in, 1)
		out := from
		for i := range 4 {
			out.setLane(size, first+i, from.lane(size, first+int(in.args[2].value>>(2*i)&3)))
		}
		c.setVector(in, out)
	}
}
