package tables

import (
	"cmp"
	"path"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/resolve"
)

// versionPlan numbers the versions. .gnu.version gives each dynamic symbol one of the numbers, and
// .gnu.version_d and .gnu.version_r say what the numbers mean.
type versionPlan struct {
	defined []script.Version // the first stands for the file itself
	needed  []*neededVersions
}

type neededVersions struct {
	library *resolve.File
	names   []string
	numbers []uint16
}

func (t *Tables) planVersions() *versionPlan {
	plan := &versionPlan{}
	if o := t.p.Options; len(t.p.Versions) > 0 {
		plan.defined = append([]script.Version{{Name: cmp.Or(o.Soname, path.Base(o.Output))}}, t.p.Versions...)
	}
	next := uint16(resolve.FirstVersion + len(t.p.Versions))
	indexes := make([]byte, 2)
	for _, s := range t.DynamicSymbols[1:] {
		number := uint16(resolve.Unversioned)
		if s.ID < 0 {
			number = uint16(-s.ID)
		} else if sym := &t.p.Globals[s.ID]; sym.DefinedHere() {
			number = sym.Version
		} else if version := t.p.ImportedVersion(s.ID); version != "" {
			number = plan.need(t.p.Files[sym.File], version, next)
			if number == next {
				next++
			}
		}
		indexes = le.AppendUint16(indexes, number)
	}
	if len(plan.defined)+len(plan.needed) > 0 {
		t.fill(VersionIndexes, indexes)
	}
	return plan
}

// need gives the number of a library's version, which is next if it is new.
func (v *versionPlan) need(library *resolve.File, name string, next uint16) uint16 {
	at := slices.IndexFunc(v.needed, func(n *neededVersions) bool { return n.library == library })
	if at < 0 {
		at, v.needed = len(v.needed), append(v.needed, &neededVersions{library: library})
	}
	n := v.needed[at]
	if i := slices.Index(n.names, name); i >= 0 {
		return n.numbers[i]
	}
	n.names, n.numbers = append(n.names, name), append(n.numbers, next)
	return next
}

func (v *versionPlan) names() (names []string) {
	for _, d := range v.defined {
		names = append(names, d.Name)
	}
	for _, n := range v.needed {
		names = append(names, n.names...)
	}
	return names
}

// distance is the link from one record to the next, which is 0 in the last.
func distance(size, i, count int) uint32 {
	if i == count-1 {
		return 0
	}
	return uint32(size)
}

func (t *Tables) writeVersions(v *versionPlan, offsets map[string]uint32) {
	const definitionSize, nameSize, needSize, isFileItself, isEmpty = 20, 8, 16, 1, 2
	var definitions, needs []byte
	for i, d := range v.defined {
		names := append([]string{d.Name}, d.Parents...)
		entry := make([]byte, definitionSize+nameSize*len(names))
		w, flags := elfio.Writer{Rest: entry}, uint16(0)
		if i == 0 {
			flags = isFileItself
		} else if len(d.Global)+len(d.Local) == 0 && !t.usesVersion(uint16(i+1)) {
			flags = isEmpty
		}
		for _, field := range []uint16{1, flags, uint16(i + 1), uint16(len(names))} {
			w.U16(field)
		}
		w.U32(sysvHash(d.Name))
		w.U32(definitionSize)
		w.U32(distance(len(entry), i, len(v.defined)))
		for n, name := range names {
			w.U32(offsets[name])
			w.U32(distance(nameSize, n, len(names)))
		}
		definitions = append(definitions, entry...)
	}
	for i, library := range slices.Backward(v.needed) {
		entry := make([]byte, needSize*(1+len(library.names)))
		w := elfio.Writer{Rest: entry}
		w.U16(1)
		w.U16(uint16(len(library.names)))
		w.U32(offsets[library.library.Soname])
		w.U32(needSize)
		w.U32(distance(len(entry), len(v.needed)-1-i, len(v.needed)))
		for n, name := range slices.Backward(library.names) {
			w.U32(sysvHash(name))
			w.U16(0)
			w.U16(library.numbers[n])
			w.U32(offsets[name])
			w.U32(distance(needSize, len(library.names)-1-n, len(library.names)))
		}
		needs = append(needs, entry...)
	}
	t.fill(VersionDefinitions, definitions)
	t.fill(VersionNeeds, needs)
}

func (t *Tables) usesVersion(number uint16) bool {
	return slices.ContainsFunc(t.DynamicSymbols, func(s NamedSymbol) bool {
		return s.ID >= 0 && t.p.Globals[s.ID].Version&^elfio.VersionHidden == number
	})
}
