package fragments

import (
	"cmp"
	"slices"
	"strings"

	"glasslink/linker/internal/parallel"
)

// shareTails finds the strings that are the end of another, as "ok" is of "look". Sorting the
// strings as if they were written backwards puts each just before those that end with it.
func (p *pool) shareTails() {
	type ending struct {
		last  uint64 // its last bytes, backwards, which settle most comparisons
		phase uint32 // its length modulo its alignment
		index int32
	}
	order, sameAlign := make([]ending, 0, len(p.constants)), true
	for i, k := range p.constants {
		if int(k.host) == i {
			order = append(order, ending{last: lastBytes(k.text), index: int32(i)})
			sameAlign = sameAlign && k.align == p.constants[order[0].index].align
		}
	}
	// A tail must start as aligned as its host, so only lengths that agree in their low bits go together.
	if align := p.constants[order[0].index].align; sameAlign && uint64(align) > p.unit {
		for i, e := range order {
			order[i].phase = uint32(len(p.constants[e.index].text)-int(p.unit)) & (align - 1)
		}
	}
	parallel.Sort(order, func(a, b ending) int {
		if a.phase != b.phase {
			return cmp.Compare(a.phase, b.phase)
		}
		if a.last != b.last {
			return cmp.Compare(a.last, b.last)
		}
		return CompareEnds(p.constants[a.index].text, p.constants[b.index].text)
	})
	host := order[len(order)-1].index
	for _, e := range slices.Backward(order[:len(order)-1]) {
		k, h := &p.constants[e.index], &p.constants[host]
		if h.align >= k.align && strings.HasSuffix(h.text, k.text) && uint32(len(h.text)-len(k.text))%k.align == 0 {
			k.host = host
		} else {
			host = e.index
		}
	}
}

// lastBytes packs the last eight bytes of a text so that numbers compare as CompareEnds does.
func lastBytes(text string) (last uint64) {
	for i := range min(len(text), 8) {
		last |= uint64(text[len(text)-1-i]) << (56 - 8*i)
	}
	return last
}

// CompareEnds orders strings as if they were written backwards.
func CompareEnds(a, b string) int {
	for i := 1; i <= min(len(a), len(b)); i++ {
		if x, y := a[len(a)-i], b[len(b)-i]; x != y {
			return cmp.Compare(x, y)
		}
	}
	return cmp.Compare(len(a), len(b))
}
