// Package treemap divides a rectangle into tiles whose areas are in proportion to some sizes.
//
// The method is that of "Squarified Treemaps", by Bruls, Huizing and van Wijk: tiles are added to a strip along the
// shorter side for as long as that makes the strip's worst tile more like a square.
package treemap

// A Rect is a tile, measured from the top left corner.
type Rect struct{ X, Y, Width, Height float64 }

// Squarify gives a tile for each size, in a rectangle of some width and height. The tiles are most like squares if the
// sizes are in falling order. A size of 0 gets the zero Rect.
func Squarify(sizes []uint64, width, height float64) []Rect {
	var total float64
	var waiting []int
	for i, size := range sizes {
		if size > 0 {
			total, waiting = total+float64(size), append(waiting, i)
		}
	}
	area := func(i int) float64 { return float64(sizes[i]) / total * width * height }
	tiles, free := make([]Rect, len(sizes)), Rect{0, 0, width, height}
	for len(waiting) > 0 && free.Width > 0 && free.Height > 0 {
		side, count := min(free.Width, free.Height), 0
		var s strip
		for ; count < len(waiting); count++ {
			longer := s.with(area(waiting[count]))
			if count > 0 && longer.worstRatio(side) > s.worstRatio(side) {
				break
			}
			s = longer
		}
		thickness, along, isUpright := s.area/side, 0.0, free.Width >= free.Height
		for _, i := range waiting[:count] {
			length := area(i) / thickness
			if isUpright {
				tiles[i] = Rect{free.X, free.Y + along, thickness, length}
			} else {
				tiles[i] = Rect{free.X + along, free.Y, length, thickness}
			}
			along += length
		}
		if isUpright {
			free.X, free.Width = free.X+thickness, free.Width-thickness
		} else {
			free.Y, free.Height = free.Y+thickness, free.Height-thickness
		}
		waiting = waiting[count:]
	}
	return tiles
}

// A strip is some tiles side by side: their area, and that of the smallest and the largest.
type strip struct{ area, least, most float64 }

func (s strip) with(area float64) strip {
	if s.area == 0 {
		return strip{area, area, area}
	}
	return strip{s.area + area, min(s.least, area), max(s.most, area)}
}

// worstRatio is the greatest ratio of a tile's long side to its short one, if the strip has some length.
func (s strip) worstRatio(length float64) float64 {
	square := s.area / length * s.area / length
	return max(s.most/square, square/s.least)
}
