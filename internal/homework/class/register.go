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

// A match is the students that a name may mean, the likeliest first.
type match struct {
	students []*homework.Enrolled
	sure     int // how many of them it gives by a number or a login
}

// only gives the one student that is meant, or nil. A number counts for more than a name beside it.
func (m *match) only() *homework.Enrolled {
	if m != nil && (len(m.students) == 1 || m.sure == 1) {
		return m.students[0]
	}
	return nil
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
		if found := r.findLogin(l.upload); found != nil {
			return found
		} else if found := r.findIn(l.person); found != nil {
			return found
		}
	}
	if l.personal == "" {
		return nil
	}
	// A login of letters alone may be any word, so it must be all that the name says.
	if students := r.aliases[strings.Join(tokens(l.personal), " ")]; students != nil && r.names[l.letters()] == nil {
		return &match{students, len(students)}
	}
	return r.findIn(l.stem)
}

// findLogin tries the longest login first, since one may have an underscore in it.
func (r *register) findLogin(u *upload) *match {
	for login, more := u.login, true; more; _, login, more = strings.Cut(login, "_") {
		key := strings.Join(tokens(login), " ")
		students := r.aliases[key]
		if u.person == "" && r.numbers[key] != nil { // only Blackboard's login may be a student's number; other sites use IDs of their own
			students = r.numbers[key]
		}
		if students != nil {
			return &match{students, len(students)}
		}
	}
	return nil
}

// findIn finds the numbers, the logins and the names in a text. Of two that overlap, the longer counts.
func (r *register) findIn(text string) *match {
	if r == nil {
		return nil
	}
	const longest, short = 10, 4
	var sure, named []*homework.Enrolled
	all := tokens(text)
	for from := 0; from < len(all); from++ {
		for to := min(from+longest, len(all)); to > from; to-- {
			key := strings.Join(all[from:to], " ")
			byNumber, byName := r.numbers[key], r.names[strings.Join(all[from:to], "")]
			if byNumber == nil && strings.ContainsAny(key, "0123456789") {
				byNumber = r.aliases[key]
			}
			// A short key must come at the start: the 7 of "week 7" is not student 7.
			if (byNumber != nil || byName != nil) && (len(key) > short || from == 0) {
				sure, named, from = append(sure, byNumber...), append(named, byName...), to-1
				break
			}
		}
	}
	found := &match{}
	for i, student := range append(sure, named...) {
		if !slices.Contains(found.students, student) {
			found.students = append(found.students, student)
		}
		if i < len(sure) {
			found.sure = len(found.students)
		}
	}
	if found.students == nil {
		return nil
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
