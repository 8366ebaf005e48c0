package x86

import "golang.org/x/arch/x86/x86asm"

const topBits = 0x8080808080808080 // of each byte

var vectorIntegers = table{
	x86asm.PAND: vectorAnd, x86asm.ANDPS: vectorAnd, x86asm.ANDPD: vectorAnd,
	x86asm.PANDN: vectorAndNot, x86asm.ANDNPS: vectorAndNot, x86asm.ANDNPD: vectorAndNot,
	x86asm.POR: vectorOr, x86asm.ORPS: vectorOr, x86asm.ORPD: vectorOr,
	x86asm.PXOR: vectorXor, x86asm.XORPS: vectorXor, x86asm.XORPD: vectorXor,

	x86asm.PADDB: eachLane(1, plus), x86asm.PSUBB: eachLane(1, minus),
	x86asm.PADDW: eachLane(2, plus), x86asm.PSUBW: eachLane(2, minus),
	x86asm.PADDD: eachLane(4, plus), x86asm.PSUBD: eachLane(4, minus),
	x86asm.PADDQ: eachLane(8, plus), x86asm.PSUBQ: eachLane(8, minus),

	x86asm.PADDSB: eachSignedLane(1, clamped(plus, -0x80, 0x7f)), x86asm.PADDSW: eachSignedLane(2, clamped(plus, -0x8000, 0x7fff)),
	x86asm.PSUBSB: eachSignedLane(1, clamped(minus, -0x80, 0x7f)), x86asm.PSUBSW: eachSignedLane(2, clamped(minus, -0x8000, 0x7fff)),
	x86asm.PADDUSB: eachLane(1, clamped(plus, 0, 0xff)), x86asm.PADDUSW: eachLane(2, clamped(plus, 0, 0xffff)),
	x86asm.PSUBUSB: eachLane(1, clamped(minus, 0, 0xff)), x86asm.PSUBUSW: eachLane(2, clamped(minus, 0, 0xffff)),

	x86asm.PCMPEQB: eachHalf(equalBytes), x86asm.PCMPGTB: eachSignedLane(1, greater),
	x86asm.PCMPEQW: eachLane(2, equal), x86asm.PCMPGTW: eachSignedLane(2, greater),
	x86asm.PCMPEQD: eachLane(4, equal), x86asm.PCMPGTD: eachSignedLane(4, greater),

	x86asm.PMINUB: eachLane(1, least), x86asm.PMINSW: eachSignedLane(2, least),
	x86asm.PMAXUB: eachLane(1, most), x86asm.PMAXSW: eachSignedLane(2, most),
	x86asm.PAVGB: eachLane(1, average), x86asm.PAVGW: eachLane(2, average),

	x86asm.PMULLW:  eachLane(2, func(a, b int64) int64 { return a * b }),
	x86asm.PMULHUW: eachLane(2, highProduct),
	x86asm.PMULHW:  eachSignedLane(2, highProduct),
	x86asm.PMULUDQ: eachHalf(func(a, b uint64) uint64 { return truncate(a, 4) * truncate(b, 4) }),
	x86asm.PMADDWD: eachSignedLane(4, func(a, b int64) int64 { return int64(int16(a))*int64(int16(b)) + (a>>16)*(b>>16) }),
	x86asm.PSADBW: eachHalf(func(a, b uint64) (sum uint64) {
		for ; a|b != 0; a, b = a>>8, b>>8 {
			sum += max(a&0xff, b&0xff) - min(a&0xff, b&0xff)
		}
		return sum
	}),

	x86asm.PACKSSWB: packing(1, -0x80, 0x7f),
	x86asm.PACKUSWB: packing(1, 0, 0xff),
	x86asm.PACKSSDW: packing(2, -0x8000, 0x7fff),

	x86asm.PSLLW: shiftingLanes(2, laneLeft), x86asm.PSRLW: shiftingLanes(2, laneRight), x86asm.PSRAW: shiftingLanes(2, laneRightSigned),
	x86asm.PSLLD: shiftingLanes(4, laneLeft), x86asm.PSRLD: shiftingLanes(4, laneRight), x86asm.PSRAD: shiftingLanes(4, laneRightSigned),
	x86asm.PSLLQ: shiftingLanes(8, laneLeft), x86asm.PSRLQ: shiftingLanes(8, laneRight),

	// In Go a shift by 64 or more gives zero, and a "negative" count is huge.
	x86asm.PSLLDQ: combining(func(v, bytes vector) vector {
		n := bytes[0] & 0xff * 8
		return vector{v[0] << n, v[1]<<n | v[0]>>(64-n) | v[0]<<(n-64)}
	}),
	x86asm.PSRLDQ: combining(func(v, bytes vector) vector {
		n := bytes[0] & 0xff * 8
		return vector{v[0]>>n | v[1]<<(64-n) | v[1]>>(n-64), v[1] >> n}
	}),
}

var (
	vectorAnd    = eachHalf(func(a, b uint64) uint64 { return a & b })
	vectorAndNot = eachHalf(func(a, b uint64) uint64 { return b &^ a })
	vectorOr     = eachHalf(func(a, b uint64) uint64 { return a | b })
	vectorXor    = eachHalf(func(a, b uint64) uint64 { return a ^ b })
)

type laneOperation func(a, b int64) int64

func plus(a, b int64) int64        { return a + b }
func minus(a, b int64) int64       { return a - b }
func equal(a, b int64) int64       { return -int64(bit(a == b)) }
func greater(a, b int64) int64     { return -int64(bit(a > b)) }
func least(a, b int64) int64       { return min(a, b) }
func most(a, b int64) int64        { return max(a, b) }
func average(a, b int64) int64     { return (a + b + 1) >> 1 }
func highProduct(a, b int64) int64 { return a * b >> 16 }

func clamped(operate laneOperation, low, high int64) laneOperation {
	return func(a, b int64) int64 { return min(max(operate(a, b), low), high) }
}

// equalBytes compares eight bytes at once, because the C library's string functions spend their time here.
func equalBytes(a, b uint64) uint64 {
	const lowBits = ^uint64(topBits)
	differ := (a^b)&lowBits + lowBits | (a ^ b)
	return topBits &^ differ >> 7 * 0xff
}

func eachHalf(operate func(a, b uint64) uint64) semantic {
	return func(c *CPU, in *instruction) {
		a, b := &c.xmm[in.args[0].reg&15], c.getVector(in, 1)
		a[0], a[1] = operate(a[0], b[0]), operate(a[1], b[1])
	}
}

func eachLane(size uint8, operate laneOperation) semantic {
	return eachHalf(func(a, b uint64) (out uint64) {
		for at := uint8(0); at < 64; at += 8 * size {
			out |= truncate(uint64(operate(int64(truncate(a>>at, size)), int64(truncate(b>>at, size)))), size) << at
		}
		return out
	})
}

func eachSignedLane(size uint8, operate laneOperation) semantic {
	return eachLane(size, func(a, b int64) int64 {
		return operate(signExtend(uint64(a), size), signExtend(uint64(b), size))
	})
}

// packing narrows both operands' lanes to size bytes.
func packing(size uint8, low, high int64) semantic {
	return combining(func(a, b vector) (out vector) {
		count := lanes(2 * size)
		for half, from := range [2]vector{a, b} {
			for i := range count {
				out.setLane(size, half*count+i, uint64(min(max(signExtend(from.lane(2*size, i), 2*size), low), high)))
			}
		}
		return out
	})
}

func laneLeft(lane, count uint64, _ uint8) uint64  { return lane << count }
func laneRight(lane, count uint64, _ uint8) uint64 { return lane >> count }

func laneRightSigned(lane, count uint64, size uint8) uint64 {
	return uint64(signExtend(lane, size) >> count)
}

func shiftingLanes(size uint8, shift func(lane, count uint64, size uint8) uint64) semantic {
	return combining(func(v, count vector) vector {
		for i := range lanes(size) {
			v.setLane(size, i, shift(v.lane(size, i), count[0], size))
		}
		return v
	})
}
