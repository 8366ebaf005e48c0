package linkdiff

import (
	"cmp"
	"slices"
)

// Changes is how a link differs from an earlier one. In each list, what is the student's own comes first.
type Changes struct {
	// Identical says that the two outputs have the same bytes.
	Identical       bool
	Pulled, Dropped []Member
	Added, Removed  []Item
	Resized         []Pair
	Moved           []Shift
	// Sections lists those that came, went, moved or changed their size.
	Sections []Pair
}

// A Pair is one item in both links. A section that only one link has is the zero Item in the other.
type Pair struct{ Before, After Item }

// Growth is how many bytes larger the item has become.
func (p Pair) Growth() int64 { return int64(p.After.Size - p.Before.Size) }

// Either is the item in the later link or, if that lacks it, in the earlier one.
func (p Pair) Either() Item { return cmp.Or(p.After, p.Before) }

// A Shift is the symbols that moved by one amount, as all do that lie after something that grew.
type Shift struct {
	By      int64
	Symbols []Pair
}

// IsEmpty says that no member, symbol or section differs. The bytes inside them still may.
func (c Changes) IsEmpty() bool {
	return len(c.Pulled)+len(c.Dropped)+len(c.Added)+len(c.Removed)+len(c.Resized)+len(c.Moved)+len(c.Sections) == 0
}

// Compare tells what changed from one link to another.
func Compare(before, after *Digest) Changes {
	c := Changes{Identical: before.output == after.output}
	pair(before.members, after.members, func(m Member) string { return m.Name }, func(old, now Member) {
		if old.Name == "" {
			c.Pulled = append(c.Pulled, now)
		} else if now.Name == "" {
			c.Dropped = append(c.Dropped, old)
		}
	})
	shifts := map[int64][]Pair{}
	pair(before.symbols, after.symbols, identity, func(old, now Item) {
		switch by := int64(now.Address - old.Address); {
		case old.Name == "":
			c.Added = append(c.Added, now)
		case now.Name == "":
			c.Removed = append(c.Removed, old)
		default:
			if old.Size != now.Size {
				c.Resized = append(c.Resized, Pair{old, now})
			}
			if by != 0 {
				shifts[by] = append(shifts[by], Pair{old, now})
			}
		}
	})
	for by, symbols := range shifts {
		slices.SortStableFunc(symbols, comparePairs)
		c.Moved = append(c.Moved, Shift{by, symbols})
	}
	pair(before.sections, after.sections, identity, func(old, now Item) {
		if old != now {
			c.Sections = append(c.Sections, Pair{old, now})
		}
	})
	c.sort()
	return c
}

// identity is the part of an item that says which it is.
func identity(i Item) Item { return Item{Name: i.Name, File: i.File, Imported: i.Imported} }

// pair calls visit for each element of either list, with its counterpart or else a zero. Elements with one key
// are paired in their order.
func pair[T any, K comparable](before, after []T, key func(T) K, visit func(old, now T)) {
	// An edit leaves most of a list as it was, and those elements need no map.
	for ; len(before) > 0 && len(after) > 0 && key(before[0]) == key(after[0]); before, after = before[1:], after[1:] {
		visit(before[0], after[0])
	}
	waiting, paired := map[K][]int{}, make([]bool, len(before))
	for i, old := range before {
		waiting[key(old)] = append(waiting[key(old)], i)
	}
	var none T
	for _, now := range after {
		old := none
		if queue := waiting[key(now)]; len(queue) > 0 {
			old, paired[queue[0]], waiting[key(now)] = before[queue[0]], true, queue[1:]
		}
		visit(old, now)
	}
	for i, old := range before {
		if !paired[i] {
			visit(old, none)
		}
	}
}

func (c *Changes) sort() {
	for _, members := range [][]Member{c.Pulled, c.Dropped} {
		slices.SortStableFunc(members, func(a, b Member) int { return ownFirst(a.Own, b.Own) })
	}
	slices.SortStableFunc(c.Added, compareItems)
	slices.SortStableFunc(c.Removed, compareItems)
	slices.SortStableFunc(c.Resized, comparePairs)
	slices.SortStableFunc(c.Sections, comparePairs)
	slices.SortStableFunc(c.Moved, func(a, b Shift) int { return cmp.Or(comparePairs(a.Symbols[0], b.Symbols[0]), cmp.Compare(a.By, b.By)) })
}

func comparePairs(a, b Pair) int { return compareItems(a.Either(), b.Either()) }

func compareItems(a, b Item) int {
	return cmp.Or(ownFirst(a.Own, b.Own), cmp.Compare(a.Address, b.Address))
}

func ownFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
