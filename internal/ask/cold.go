package ask

import (
	"maps"
	"slices"
	"strings"

	"glasslink/linker/graph"
)

// gcc moves a function's unlikely code to another section, under the name NAME.cold. To its author the two are one function.

// findSplitFunctions gives, for either part of such a function, the main part and then the cold one.
func (l *Link) findSplitFunctions() map[Thing][]Thing {
	type name struct {
		file graph.FileID
		text string
	}
	cold, parts := map[name]Thing{}, map[Thing][]Thing{}
	for id := range graph.SymbolID(len(l.Symbols)) {
		if hot, isCold := strings.CutSuffix(l.Symbols[id].Name, ".cold"); isCold {
			cold[name{l.Symbols[id].File, hot}] = OfSymbol(id)
		}
	}
	for i := range l.Symbols {
		s := &l.Symbols[i]
		if part, isSplit := cold[name{s.File, s.Name}]; isSplit && s.Section != none {
			both := []Thing{l.HolderAt(s.Section, s.Offset), part}
			parts[both[0]], parts[part] = both, both
		}
	}
	return parts
}

// withColdParts adds the cold parts of the functions among some things.
func (l *Link) withColdParts(things []Thing) []Thing {
	missing := map[Thing]bool{}
	for _, t := range things {
		if t.Kind != Symbol || l.SectionOf(t) == none {
			continue
		}
		if parts := l.splitFunctions()[l.HolderAt(l.SectionOf(t), l.Symbols[t.ID].Offset)]; parts != nil {
			missing[parts[1]] = true
		}
	}
	for _, t := range things {
		delete(missing, t)
	}
	return slices.AppendSeq(slices.Clip(things), maps.Keys(missing))
}
