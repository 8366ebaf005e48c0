package x86

import (
	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/machine/x86/softfloat"
)

// These are the fields of MXCSR above its six exception flags.
const (
	denormalsAreZero = 1 << 6
	mxcsrMasksAt     = 7
	mxcsrRoundingAt  = 13
	flushToZero      = 1 << 15
	defaultMXCSR     = softfloat.AllExceptions << mxcsrMasksAt
)

// An sseUnit does one instruction's floating-point work.
type sseUnit struct {
	softfloat.Env
	zeroesDenormals bool
}

// A floatLane computes one lane of a result from lanes of size bytes.
type floatLane func(u *sseUnit, size uint8, a, b uint64, in *instruction) uint64

func vectorFloats() table {
	all := table{
		x86asm.COMISS: comparingToFlags(4, false), x86asm.UCOMISS: comparingToFlags(4, true),
		x86asm.COMISD: comparingToFlags(8, false), x86asm.UCOMISD: comparingToFlags(8, true),

		x86asm.CVTSS2SD: converting(1, 4, 8, floatToFloat), x86asm.CVTPS2PD: converting(2, 4, 8, floatToFloat),
		x86asm.CVTSD2SS: converting(1, 8, 4, floatToFloat), x86asm.CVTPD2PS: converting(2, 8, 4, floatToFloat),
		x86asm.CVTSI2SS: converting(1, 0, 4, intToFloat), x86asm.CVTDQ2PS: converting(4, 4, 4, intToFloat),
		x86asm.CVTSI2SD: converting(1, 0, 8, intToFloat), x86asm.CVTDQ2PD: converting(2, 4, 8, intToFloat),
		x86asm.CVTSS2SI: converting(1, 4, 0, floatToInt), x86asm.CVTPS2DQ: converting(4, 4, 4, floatToInt),
		x86asm.CVTSD2SI: converting(1, 8, 0, floatToInt), x86asm.CVTPD2DQ: converting(2, 8, 4, floatToInt),
		x86asm.CVTTSS2SI: converting(1, 4, 0, cutToInt), x86asm.CVTTPS2DQ: converting(4, 4, 4, cutToInt),
		x86asm.CVTTSD2SI: converting(1, 8, 0, cutToInt), x86asm.CVTTPD2DQ: converting(2, 8, 4, cutToInt),

		x86asm.RCPSS: floatLanes(1, 4, estimating(false)), x86asm.RCPPS: floatLanes(4, 4, estimating(false)),
		x86asm.RSQRTSS: floatLanes(1, 4, estimating(true)), x86asm.RSQRTPS: floatLanes(4, 4, estimating(true)),

		x86asm.STMXCSR: func(c *CPU, in *instruction) { c.set(in, 0, uint64(c.mxcsr)) },
		x86asm.LDMXCSR: func(c *CPU, in *instruction) { c.setMXCSR(in, uint32(c.get(in, 0))) },
	}
	family := func(lane floatLane, scalarSingle, scalarDouble, packedSingle, packedDouble x86asm.Op) {
		all[scalarSingle], all[packedSingle] = floatLanes(1, 4, lane), floatLanes(4, 4, lane)
		all[scalarDouble], all[packedDouble] = floatLanes(1, 8, lane), floatLanes(2, 8, lane)
	}
	family(calculating((*softfloat.Env).Add), x86asm.ADDSS, x86asm.ADDSD, x86asm.ADDPS, x86asm.ADDPD)
	family(calculating((*softfloat.Env).Sub), x86asm.SUBSS, x86asm.SUBSD, x86asm.SUBPS, x86asm.SUBPD)
	family(calculating((*softfloat.Env).Mul), x86asm.MULSS, x86asm.MULSD, x86asm.MULPS, x86asm.MULPD)
	family(calculating((*softfloat.Env).Div), x86asm.DIVSS, x86asm.DIVSD, x86asm.DIVPS, x86asm.DIVPD)
	family(calculating(rootOfSecond), x86asm.SQRTSS, x86asm.SQRTSD, x86asm.SQRTPS, x86asm.SQRTPD)
	family(choosing(softfloat.Less), x86asm.MINSS, x86asm.MINSD, x86asm.MINPS, x86asm.MINPD)
	family(choosing(softfloat.Greater), x86asm.MAXSS, x86asm.MAXSD, x86asm.MAXPS, x86asm.MAXPD)
	family(compareToMask, x86asm.CMPSS, x86asm.CMPSD_XMM, x86asm.CMPPS, x86asm.CMPPD)
	return all
}

func (c *CPU) setMXCSR(in *instruction, value uint32) {
	if value>>16 != 0 {
		privileged(c, in)
	}
	c.mxcsr = value
}

func (c *CPU) beginSSE() *sseUnit {
	c.sse = sseUnit{softfloat.Env{
		Rounding:    softfloat.Rounding(c.mxcsr >> mxcsrRoundingAt & 3),
		Unmasked:    softfloat.Exceptions(^c.mxcsr>>mxcsrMasksAt) & softfloat.AllExceptions,
		FlushToZero: c.mxcsr&flushToZero != 0,
	}, c.mxcsr&denormalsAreZero != 0}
	return &c.sse
}

// endSSE must be called before the result is written, since an unmasked exception prevents the write.
func (c *CPU) endSSE() {
	if c.sse.Raised&c.sse.Unmasked != 0 {
		abandon(Stop{Reason: FloatError})
	}
	c.mxcsr |= uint32(c.sse.Raised)
}

func formatOf(size uint8) softfloat.Format {
	if size == 4 {
		return softfloat.Single
	}
	return softfloat.Double
}

func (u *sseUnit) unpack(size uint8, word uint64) softfloat.Number {
	n := formatOf(size).Unpack(word)
	if n.Denormal && u.zeroesDenormals {
		return softfloat.Number{Negative: n.Negative}
	}
	return n
}

func (u *sseUnit) pack(size uint8, n softfloat.Number) uint64 {
	return formatOf(size).Pack(u.Round(n, formatOf(size)))
}

func floatLanes(count int, size uint8, lane floatLane) semantic {
	return func(c *CPU, in *instruction) {
		a, b := c.getVector(in, 0), c.getVector(in, 1)
		var raised softfloat.Exceptions
		u := c.beginSSE()
		for i := range count {
			u.Raised = 0
			a.setLane(size, i, lane(u, size, a.lane(size, i), b.lane(size, i), in))
			raised |= u.Raised
		}
		u.Raised = raised
		c.endSSE()
		c.setVector(in, a)
	}
}

type floatOperation func(e *softfloat.Env, a, b softfloat.Number) softfloat.Number

func rootOfSecond(e *softfloat.Env, _, b softfloat.Number) softfloat.Number { return e.Sqrt(b) }

func calculating(operate floatOperation) floatLane {
	return func(u *sseUnit, size uint8, a, b uint64, _ *instruction) uint64 {
		return u.pack(size, operate(&u.Env, u.unpack(size, a), u.unpack(size, b)))
	}
}

// estimating computes 1/x or 1/√x to full precision. Real processors give 12 bits, and differ from each other.
func estimating(root bool) floatLane {
	return func(_ *sseUnit, size uint8, _, b uint64, _ *instruction) uint64 {
		u := sseUnit{softfloat.Env{FlushToZero: true}, true}
		x := u.unpack(size, b)
		if root {
			x = u.Sqrt(x)
		}
		return u.pack(size, u.Div(softfloat.FromInt(1), x))
	}
}

// choosing makes min and max, which give the second operand unless the first is strictly better.
func choosing(better softfloat.Order) floatLane {
	return func(u *sseUnit, size uint8, a, b uint64, _ *instruction) uint64 {
		x, y := u.unpack(size, a), u.unpack(size, b)
		if u.Compare(x, y, false) == better {
			y = x
		}
		return formatOf(size).Pack(y)
	}
}

func compareToMask(u *sseUnit, size uint8, a, b uint64, in *instruction) uint64 {
	predicate := in.args[2].value // eq, lt, le, unord, then their negations
	order := u.Compare(u.unpack(size, a), u.unpack(size, b), predicate&3 == 0 || predicate&3 == 3)
	holds := [4]bool{order == softfloat.Equal, order == softfloat.Less, order <= softfloat.Equal, order == softfloat.Unordered}
	return -bit(holds[predicate&3] != (predicate&4 != 0))
}

// orderBits is a comparison's result as ZF, PF and CF; shifted up by 8, as the x87's C3, C2 and C0.
func orderBits(order softfloat.Order) uint64 {
	return [...]uint64{CF, ZF, 0, ZF | PF | CF}[order-softfloat.Less]
}

func comparingToFlags(size uint8, quiet bool) semantic {
	return func(c *CPU, in *instruction) {
		a, b, u := c.getVector(in, 0), c.getVector(in, 1), c.beginSSE()
		order := u.Compare(u.unpack(size, a.lane(size, 0)), u.unpack(size, b.lane(size, 0)), quiet)
		c.endSSE()
		c.flags = flagsFromBits(orderBits(order))
	}
}

type conversion func(u *sseUnit, word uint64, from, to uint8) uint64

func floatToFloat(u *sseUnit, word uint64, from, to uint8) uint64 {
	return u.pack(to, u.Convert(u.unpack(from, word)))
}

func intToFloat(u *sseUnit, word uint64, from, to uint8) uint64 {
	return u.pack(to, softfloat.FromInt(signExtend(word, from)))
}

func floatToInt(u *sseUnit, word uint64, from, to uint8) uint64 {
	return uint64(u.ToInt(u.unpack(from, word), 8*int32(to)))
}

func cutToInt(u *sseUnit, word uint64, from, to uint8) uint64 {
	u.Rounding = softfloat.ToZero
	return floatToInt(u, word, from, to)
}

// converting converts count lanes. A size of zero stands for that of an integer operand.
func converting(count int, fromSize, toSize uint8, convert conversion) semantic {
	return func(c *CPU, in *instruction) {
		from, to := fromSize, toSize
		if from == 0 {
			from = in.args[1].size
		} else if to == 0 {
			to = in.size
		}
		var out vector
		if count == 1 { // a scalar conversion keeps the other lanes
			out = c.getVector(in, 0)
		}
		source, u := c.getVector(in, 1), c.beginSSE()
		for i := range count {
			out.setLane(to, i, convert(u, source.lane(from, i), from, to))
		}
		c.endSSE()
		c.setVector(in, out)
	}
}

func isEstimate(mnemonic x86asm.Op) bool {
	return mnemonic == x86asm.RCPSS || mnemonic == x86asm.RCPPS || mnemonic == x86asm.RSQRTSS || mnemonic == x86asm.RSQRTPS
}
