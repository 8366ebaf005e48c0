package sections

import "strings"

type pattern struct {
	prefix, suffix string
	wild           bool
	rule           RuleID
}

// patternsByLetter holds the patterns of Rules by their second character, the one after the dot.
// A link can have a million sections, and this way each name is compared with only a few patterns.
var patternsByLetter = func() (index [256][]pattern) {
	for id, rule := range Rules {
		for text := range strings.FieldsSeq(rule.Patterns) {
			prefix, suffix, wild := strings.Cut(text, "*")
			index[text[1]] = append(index[text[1]], pattern{prefix, suffix, wild, RuleID(id)})
		}
	}
	return index
}()

// RuleFor finds the rule for a section's name.
func RuleFor(name string) RuleID {
	if len(name) < 2 {
		return Orphan
	}
	for i := range patternsByLetter[name[1]] {
		p := &patternsByLetter[name[1]][i]
		if rest, ok := strings.CutPrefix(name, p.prefix); ok && (rest == "" && !p.wild || p.wild && strings.HasSuffix(rest, p.suffix)) {
			return p.rule
		}
	}
	return Orphan
}
