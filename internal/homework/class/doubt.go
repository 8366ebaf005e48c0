package class

import (
	"regexp"
	"slices"
	"strings"
)

// A file's name can mislead when it is read alone. This file reads each name again, beside all the others.

// all gives every node below one.
func (n *node) all() (nodes []*node) {
	for _, child := range n.children {
		nodes = append(append(nodes, child), child.all()...)
	}
	return nodes
}

func (c *collector) reconsider(root *node) {
	nodes, claimed := root.all(), map[string]bool{}
	for _, n := range nodes {
		claimed[strings.ToLower(n.claim.Number)] = n.claim.Number != ""
	}
	isStudents := func(number string) bool {
		return claimed[strings.ToLower(number)] || c.register.numbered(number) != nil
	}
	c.doubtCanvas(nodes, isStudents)
	dropSharedNumbers(nodes, isStudents)
}

// Canvas adds -1 to the name of a file that is uploaded again.
var uploadedAgain = regexp.MustCompile(`-\d+$`)

// doubtCanvas finds the names that look like Canvas's but are not, such as "major_class_number_name". Read
// as Canvas's, they would make a whole class one student.
func (c *collector) doubtCanvas(nodes []*node, isStudents func(number string) bool) {
	isMistaken, first := map[string]bool{}, map[string]*part{}
	for _, n := range nodes {
		u := n.label.upload
		if u == nil || !u.isCanvas || c.register != nil && c.register.aliases[u.login] != nil {
			continue
		}
		isEnrolled := c.register.findIn(u.person) != nil
		if isStudents(u.login) || !isEnrolled && (isStudents(strings.TrimSpace(u.attempt)) || len(u.login) < 3) {
			isMistaken[u.person] = true
		}
		p := newPart(n)
		switch earlier := first[u.key]; {
		case !p.hasWork():
		case earlier == nil:
			first[u.key] = p
		case !isEnrolled && p.overlaps(earlier, false) && (p.claim.Number == "" || p.claim.Number != earlier.claim.Number) &&
			!uploadedAgain.MatchString(n.label.stem) && !uploadedAgain.MatchString(earlier.label().stem):
			isMistaken[u.person] = true
		}
	}
	for _, n := range nodes {
		if u := n.label.upload; u != nil && u.isCanvas && isMistaken[u.person] {
			n.label = c.names.readOwn(nil, n.name, n.kind != folder || n.isArchive)
		}
	}
}

// dropSharedNumbers removes from the labels any number that is in several students' names, such as a date
// or a course's number.
func dropSharedNumbers(nodes []*node, isStudents func(number string) bool) {
	const several = 3
	company := map[string][]string{}
	for _, n := range nodes {
		for _, number := range n.label.allNumbers {
			rest := strings.Join(slices.DeleteFunc(strings.Fields(n.label.personal), func(word string) bool { return slices.Contains(words(number), word) }), "")
			isNew := !slices.ContainsFunc(company[number], func(other string) bool { return isWithin(rest, other) })
			if isNew && rest != "" && len(company[number]) < several && (n.kind == folder || n.isWork() || n.kind == document) {
				company[number] = append(company[number], rest)
			}
		}
	}
	for _, n := range nodes {
		l := &n.label
		l.numbers = undated(slices.DeleteFunc(slices.Clone(l.allNumbers), func(number string) bool {
			isDoubtful := len(l.allNumbers) > 1 && len(company[number]) > 1
			return !isStudents(number) && (len(company[number]) == several || isDoubtful)
		}))
	}
}

// isWithin tells whether one of two texts has the other in it.
func isWithin(a, b string) bool { return strings.Contains(a, b) || strings.Contains(b, a) }
