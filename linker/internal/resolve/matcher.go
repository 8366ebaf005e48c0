package resolve

import (
	"cmp"
	"slices"

	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/report"
)

// matcher finds what a version script says of a name. As in GNU ld an exact name beats a wildcard,
// which beats a lone *; among wildcards global beats local, and the later version the earlier.
type matcher struct {
	exact, exactCxx map[string]verdict
	wildcards       []wildcard
}

type verdict struct {
	version      string
	found, local bool
}

type wildcard struct {
	script.Pattern
	verdict
	rank int
}

func newMatcher(versions []script.Version) *matcher {
	m := &matcher{exact: map[string]verdict{}, exactCxx: map[string]verdict{}}
	for _, v := range versions {
		m.add(v.Global, verdict{version: v.Name, found: true}, 0)
		m.add(v.Local, verdict{local: true}, 1)
	}
	slices.Reverse(m.wildcards)
	slices.SortStableFunc(m.wildcards, func(a, b wildcard) int { return cmp.Compare(a.rank, b.rank) })
	return m
}

func (m *matcher) add(patterns []script.Pattern, v verdict, rank int) {
	for _, p := range patterns {
		exact := m.exact
		if p.Cxx {
			exact = m.exactCxx
		}
		switch _, known := exact[p.Text]; {
		case p.Exact && !known:
			exact[p.Text] = v
		case p.Exact:
		case p.Text == "*":
			m.wildcards = append(m.wildcards, wildcard{p, v, rank + 2})
		default:
			m.wildcards = append(m.wildcards, wildcard{p, v, rank})
		}
	}
}

func (m *matcher) match(name string) verdict {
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
			return w.verdict
		}
	}
	return verdict{}
}
