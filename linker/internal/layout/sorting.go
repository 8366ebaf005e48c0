package layout

import (
	"cmp"
	"debug/elf"
	"slices"
	"strconv"
	"strings"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
)

// A pattern takes sections in the order of their files, unless SORT or one of its kin says otherwise.

type sortable struct {
	id resolve.SectionID
	sections.Candidate
	align uint64
	keys  []script.Order
}

func (b *builder) sort(ids []resolve.SectionID, p *script.Pattern) {
	isSorted := func(n script.NamePattern) bool { return len(b.keysOf(p, &n)) > 0 }
	if len(ids) < 2 || !p.SortFiles && !slices.ContainsFunc(p.Names, isSorted) {
		return
	}
	// GNU ld enters a section once for each of the pattern's names that it matches. Its earliest place counts.
	var list []sortable
	isUniform := true
	for _, id := range ids {
		c := b.Candidate(id)
		for n := range sections.NamesMatched(p, c) {
			list = append(list, sortable{id, c, max(b.header(id).Align, 1), b.keysOf(p, n)})
			isUniform = isUniform && slices.Equal(list[len(list)-1].keys, list[0].keys)
		}
		if len(list) == 0 || list[len(list)-1].id != id { // a synthetic section that was taken under another name
			list = append(list, sortable{id, c, 1, nil})
		}
	}
	compare := func(x, y sortable) int {
		if p.SortFiles {
			return cmp.Or(sections.CompareFiles(x.File, y.File), x.compare(y))
		}
		return x.compare(y)
	}
	if isUniform {
		slices.SortStableFunc(list, compare)
	} else {
		list = sortMixed(list, compare)
	}
	isListed, sorted := map[resolve.SectionID]bool{}, ids[:0]
	for _, s := range list {
		if !isListed[s.id] {
			isListed[s.id], sorted = true, append(sorted, s.id)
		}
	}
}

// sortMixed serves a pattern such as *(SORT(.a.*) .b), where each section brings its own order. GNU ld
// adds them one by one to a binary tree, and the result is whatever that gives.
func sortMixed(list []sortable, compare func(x, y sortable) int) (sorted []sortable) {
	for stack := [][]sortable{list}; len(stack) > 0; {
		part := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if len(part) < 2 || !slices.ContainsFunc(part[1:], func(s sortable) bool { return len(s.keys) > 0 }) {
			sorted = append(sorted, part...)
			continue
		}
		var before, after []sortable
		for _, s := range part[1:] {
			if compare(s, part[0]) < 0 {
				before = append(before, s)
			} else {
				after = append(after, s)
			}
		}
		stack = append(stack, after, part[:1], before)
	}
	return sorted
}

// keysOf adds --sort-section to what the script asks for. The pieces of .init and .fini make one function, so they are left alone.
func (b *builder) keysOf(p *script.Pattern, n *script.NamePattern) []script.Order {
	switch flag := b.p.Options.SortSections; {
	case slices.Contains(n.Order, script.Unsorted), p.Output.Name == ".eh_frame": // its records point back at earlier ones
		return nil
	case flag == 0 || len(n.Order) > 1 || slices.Contains(n.Order, script.ByPriority) || p.Output.Name == ".init" || p.Output.Name == ".fini":
		return n.Order
	default:
		return append(slices.Clip(n.Order), flag)
	}
}

func (x sortable) compare(y sortable) (order int) {
	for _, key := range x.keys {
		switch {
		case key == script.ByAlignment:
			order = cmp.Or(order, cmp.Compare(y.align, x.align))
		case key == script.ByPriority && priority(x.Name) >= 0 && priority(y.Name) >= 0:
			order = cmp.Or(order, cmp.Compare(priority(x.Name), priority(y.Name)), cmp.Compare(x.Name, y.Name))
		default:
			order = cmp.Or(order, cmp.Compare(x.Name, y.Name))
		}
	}
	return order
}

// priority reads the number in a name such as .init_array.00101, or gives -1. Lower numbers run first.
func priority(name string) int {
	const lowest = 65535
	number, err := strconv.ParseUint(name[strings.LastIndexByte(name, '.')+1:], 10, 31)
	switch {
	case err != nil:
		return -1
	case strings.HasPrefix(name, ".ctors") || strings.HasPrefix(name, ".dtors"):
		return lowest - int(number)
	}
	return int(number)
}

// followLinkOrder rearranges a table whose entries each describe another section (SHF_LINK_ORDER),
// so that they are in the order of those sections.
func (b *builder) followLinkOrder(r *run) {
	type position struct {
		output  int32
		pattern script.PatternID
		index   uint64
	}
	described := map[resolve.SectionID]position{}
	for _, id := range r.sections {
		if int(id) >= b.p.NumSections {
			return
		}
		f, i := b.p.SectionFile(id)
		h := f.Object.Section(i)
		if h.Flags&elf.SHF_LINK_ORDER == 0 || int(h.Link) >= f.Object.NumSections {
			return
		}
		other := f.SectionID(int(h.Link))
		described[id] = position{b.Placements[other].output, b.selection.Patterns[other], b.Placements[other].Offset}
	}
	slices.SortStableFunc(r.sections, func(first, second resolve.SectionID) int {
		x, y := described[first], described[second]
		return cmp.Or(cmp.Compare(x.output, y.output), cmp.Compare(x.pattern, y.pattern), cmp.Compare(x.index, y.index))
	})
}
