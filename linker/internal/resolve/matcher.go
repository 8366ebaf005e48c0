package resolve

import (
	"cmp"
	"slices"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
)

// versionMatcher finds what a version script says of a name. As in GNU ld, an exact name beats a
// wildcard, which beats a lone *. Among wildcards, global beats local, and a later version an earlier one.
type versionMatcher struct {
	exact, exactCxx map[string]versionMatch
	wildcards       []wildcard
	versions        []script.Version
}

type versionMatch struct {
	version      string
	found, local bool
	exact        bool // the script has the name itself
}

type wildcard struct {
	script.SymbolPattern
	versionMatch
	rank int
}

func newVersionMatcher(versions []script.Version) *versionMatcher {
	m := &versionMatcher{versions: versions, exact: map[string]versionMatch{}, exactCxx: map[string]versionMatch{}}
	for _, v := range versions {
		m.add(v.Global, versionMatch{version: v.Name, found: true}, 0)
		m.add(v.Local, versionMatch{local: true}, 1)
	}
	slices.Reverse(m.wildcards)
	slices.SortStableFunc(m.wildcards, func(a, b wildcard) int { return cmp.Compare(a.rank, b.rank) })
	return m
}

func (m *versionMatcher) add(patterns []script.SymbolPattern, v versionMatch, rank int) {
	for _, p := range patterns {
		exact := m.exact
		if p.Cxx {
			exact = m.exactCxx
		}
		switch _, known := exact[p.Text]; {
		case p.Exact && !known:
			exact[p.Text] = versionMatch{v.version, v.found, v.local, true}
		case p.Exact:
		case p.Text == "*":
			m.wildcards = append(m.wildcards, wildcard{p, v, rank + 2})
		default:
			m.wildcards = append(m.wildcards, wildcard{p, v, rank})
		}
	}
}

func (m *versionMatcher) match(name string) versionMatch {
	if v, ok := m.exact[name]; ok {
		return v
	}
	if len(m.exactCxx) > 0 {
		if v, ok := m.exactCxx[report.Display(name)]; ok {
			return v
		}
	}
	for _, w := range m.wildcards {
		if w.Matches(name) {
			return w.versionMatch
		}
	}
	return versionMatch{}
}

// hides tells whether name@version is local. Only that version's own lists count.
func (m *versionMatcher) hides(name, version string) bool {
	matches := func(p script.SymbolPattern) bool { return p.Matches(name) }
	return slices.ContainsFunc(m.versions, func(v script.Version) bool {
		return v.Name == version && slices.ContainsFunc(v.Local, matches) && !slices.ContainsFunc(v.Global, matches)
	})
}
