package class

import (
	"slices"
	"strings"
	"unicode"

	"glasslink/internal/homework"
)

// A register finds the roster's students in the names of files. A nil register finds none.
type register struct {
	students                []homework.Enrolled
	numbers, aliases, names map[string][]*homework.Enrolled
}

// A match is the students that a name may mean.
type match struct {
	students []*homework.Enrolled
	byName   bool // and not by a number or a login
}

func newRegister(students []homework.Enrolled) *register {
	if students == nil {
		return nil
	}
	r := &register{students, map[string][]*homework.Enrolled{}, map[string][]*homework.Enrolled{}, map[string][]*homework.Enrolled{}}
	for i := range students {
		s := &students[i]
		enter := func(index map[string][]*homework.Enrolled, key string) {
			if key != "" && !slices.Contains(index[key], s) {
				index[key] = append(index[key], s)
			}
		}
		enter(r.numbers, strings.Join(tokens(s.Number), " "))
		for _, alias := range s.Aliases {
			mailbox, _, _ := strings.Cut(alias, "@")
			enter(r.aliases, strings.Join(tokens(alias), " "))
			enter(r.aliases, strings.Join(tokens(mailbox), " "))
		}
		// The family name may come first or last, and Canvas leaves out the spaces.
		name := words(s.Name)
		for turn := range name {
			enter(r.names, strings.Join(slices.Concat(name[turn:], name[:turn]), ""))
		}
	}
	return r
}

// tokens is words, with each Chinese character apart, since Chinese puts no spaces around a name.
func tokens(text string) (all []string) {
	for _, word := range words(text) {
		if isHan(word) {
			all = append(all, strings.Split(word, "")...)
		} else {
			all = append(all, word)
		}
	}
	return all
}

func isHan(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

// find gives the students that a label speaks of, or nil. What a course site says comes before the student's own words.
func (r *register) find(l label) *match {
	if r == nil || l.isExact && l.upload == nil {
		return nil
	}
	if l.upload != nil {
		login := strings.Join(tokens(l.login), " ")
		if students := r.aliases[login]; students != nil {
			return &match{students, false}
		} else if students := r.numbers[login]; students != nil && l.person == "" {
			return &match{students, false}
		} else if found := r.findIn(l.person); found != nil {
			return found
		}
	}
	if l.personal == "" {
		return nil
	}
	return r.findIn(l.stem)
}

func (r *register) findIn(text string) *match {
	all := tokens(text)
	if students := search(r.numbers, all, " "); students != nil {
		return &match{students, false}
	} else if students := search(r.aliases, all, " "); students != nil {
		return &match{students, false}
	} else if students := search(r.names, all, ""); students != nil {
		return &match{students, true}
	}
	return nil
}

// search looks for an index's keys among some tokens, the longest first. A short key must come at the start:
// the 7 of "week 7" is not student 7.
func search(index map[string][]*homework.Enrolled, all []string, between string) (found []*homework.Enrolled) {
	const longest, short = 10, 4
	for from := 0; from < len(all); from++ {
		for to := min(from+longest, len(all)); to > from; to-- {
			key := strings.Join(all[from:to], between)
			if students := index[key]; students != nil && (len(key) > short || from == 0) {
				found = append(found, slices.DeleteFunc(slices.Clone(students), func(s *homework.Enrolled) bool { return slices.Contains(found, s) })...)
				from = to - 1
				break
			}
		}
	}
	return found
}

// numbered gives the student with a number, as typed or less its leading zeros, or nil.
func (r *register) numbered(number string) *homework.Enrolled {
	if r == nil || number == "" {
		return nil
	}
	const mostZeros = 6
	for zeros := range mostZeros {
		if students := r.numbers[strings.Join(tokens(strings.Repeat("0", zeros)+number), " ")]; len(students) == 1 {
			return students[0]
		}
	}
	return nil
}
