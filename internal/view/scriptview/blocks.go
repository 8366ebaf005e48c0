package scriptview

import (
	"cmp"
	"slices"

	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// This file works out what is in memory after the current statement, before anything is drawn.

// A block is an output section, or as much of it as the script has made so far.
type block struct {
	*record.Placing
	open        record.StatementID
	start, size uint64 // in the column that it is drawn in
	region      int
	isCurrent   bool
}

// end is the address after a block. It is the last address if the block reaches the top of memory.
func (b block) end() uint64 { return b.start + min(b.size, ^b.start) }

// memorySoFar gives the blocks by address and by load address, and how full each region is. It gives none by load
// address if no section of the link has two addresses.
func (p page) memorySoFar() (running, stored []block, fills []story.Fill) {
	for i := range p.Script.Regions {
		fills = append(fills, story.Fill{Region: i})
	}
	fill := func(region int, used uint64) {
		if region != record.None {
			fills[region].Used = used
		}
	}
	current, hasTwo := record.StatementID(record.None), false
	if p.at < p.end {
		current = p.Statement(p.at).Open
	}
	for id := range p.end {
		statement := p.Statement(id)
		placing := statement.Placing
		if statement.Kind != record.OpenSection || !placing.Allocated {
			continue
		}
		hasTwo = hasTwo || story.IsStoredElsewhere(placing)
		if id > p.at {
			continue
		}
		b := block{placing, id, placing.Address, placing.Size, placing.Region, id == current || id == p.at}
		if b.isCurrent && p.Statement(p.at).Kind != record.CloseSection {
			b.size = p.Statement(p.at).After - placing.Address
		}
		toCome := placing.Size - b.size
		fill(placing.Region, placing.RegionUsed-min(toCome, placing.RegionUsed))
		fill(placing.LoadRegion, placing.LoadRegionUsed-min(toCome, placing.LoadRegionUsed))
		if placing.Output == record.None || story.IsThreadZeros(&p.Outputs[placing.Output]) {
			continue
		}
		running = append(running, b)
		if placing.Loaded {
			if placing.LoadAddress != placing.Address {
				b.start, b.region = placing.LoadAddress, placing.LoadRegion
			}
			stored = append(stored, b)
		}
	}
	byStart := func(a, b block) int { return cmp.Compare(a.start, b.start) }
	slices.SortStableFunc(running, byStart)
	slices.SortStableFunc(stored, byStart)
	if !hasTwo {
		return running, nil, fills
	}
	return running, append([]block{}, stored...), fills
}

// A share is a stretch of a block that has one colour: that of a file, or the script's.
type share struct {
	hue  string
	size uint64
}

// shares divides a block among the files that it came from. If there would be very many, the rest are one.
func (p page) shares(b block) (list []share) {
	const most = 24
	done := uint64(0)
	add := func(hue string, until uint64) {
		if until <= done {
			return
		}
		if n := len(list); n == 0 || list[n-1].hue != hue {
			list = append(list, share{hue: hue})
		}
		list[len(list)-1].size += until - done
		done = until
	}
	for _, id := range p.Outputs[b.Output].Sections {
		section := &p.Sections[id]
		start := section.Address - b.Address
		if start >= b.size {
			break
		} else if len(list) >= most {
			add("file-other", b.size)
			break
		}
		add("by-script", start-min(section.Padding, start))
		if section.Size > 0 {
			add(p.Hue(section.File), start+section.Size)
		}
	}
	add("by-script", b.size)
	return list
}
