package layout

import (
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/synthetic"
)

// placeWritable places the data segment. Its best start depends on its own size, so it is placed
// twice: once to measure it, and again at that start.
func (c *locationCounter) placeWritable() {
	endOfReadOnly, readOnlyOutputs := c.dot, len(c.Outputs)
	start := c.sameOffsetOnNextPage()
	if c.p.Options.Relro {
		start = elfio.AlignUp(c.dot, c.p.Options.MaxPageSize)
	}
	c.placeData(start)
	if c.relroEnd != 0 {
		start = c.startThatEndsRelroOnPage(start, c.Outputs[readOnlyOutputs:])
	} else {
		start = c.startThatSavesPage(start, endOfReadOnly)
	}
	c.Outputs = c.Outputs[:readOnlyOutputs]
	c.placeData(start)
}

// sameOffsetOnNextPage gives an address that can have other permissions, and that needs no padding in the file.
func (c *locationCounter) sameOffsetOnNextPage() uint64 {
	page := c.p.Options.MaxPageSize
	return elfio.AlignUp(c.dot, page) + c.dot%page
}

// firstWritable gives the section that symbols at the very start of the data are said to be in.
func (c *locationCounter) firstWritable() *OutputSection {
	for _, position := range slices.Concat(relro, data, bss) {
		for _, o := range c.byPosition[position] {
			if o.memorySize() > 0 {
				return o
			}
		}
	}
	return c.last
}

// endRelro notes the bounds of the RELRO part. The second time, it pads that part to the end of its page.
func (c *locationCounter) endRelro(start uint64) {
	isSecondTime := c.relroEnd != 0
	c.relroStart, c.relroEnd = start, c.dot+c.reservedGOTPLTSize()
	if isSecondTime {
		c.relroEnd = elfio.AlignUp(c.relroEnd, c.p.Options.MaxPageSize)
		c.dot = c.relroEnd - c.reservedGOTPLTSize()
	}
}

// reservedGOTPLTSize gives how much of .got.plt is RELRO: the words that the loader fills at start-up.
func (c *locationCounter) reservedGOTPLTSize() uint64 {
	if len(c.byPosition[".got.plt"]) == 0 {
		return 0
	}
	return synthetic.ReservedSlots * c.p.Arch.Class.Word()
}

// startThatEndsRelroOnPage moves the data up until the RELRO part ends where a page does. Permissions
// go by whole pages, and the data after that part must stay writable.
func (c *locationCounter) startThatEndsRelroOnPage(oldStart uint64, outputs []*OutputSection) uint64 {
	start := elfio.AlignUp(c.relroEnd, c.p.Options.MaxPageSize) - c.reservedGOTPLTSize()
	for _, o := range slices.Backward(outputs) {
		if !o.Empty && o.Address >= oldStart && o.Address < c.relroEnd-c.reservedGOTPLTSize() {
			start = (start - o.memorySize()) &^ (o.Align - 1)
		}
	}
	return max(start, oldStart)
}

// startThatSavesPage moves the data up to the start of a page, if it then covers one page fewer.
func (c *locationCounter) startThatSavesPage(oldStart, endOfReadOnly uint64) uint64 {
	page, common := c.p.Options.MaxPageSize, c.p.Options.CommonPageSize
	onFirstPage, onLastPage := -oldStart%common, c.dot%common
	if onFirstPage != 0 && onLastPage != 0 && oldStart/common != c.dot/common && onFirstPage+onLastPage <= common {
		return elfio.AlignUp(endOfReadOnly, page) + (endOfReadOnly+common-1)&(page-common)
	}
	return oldStart
}
