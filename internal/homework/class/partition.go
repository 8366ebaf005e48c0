package class

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"glasslink/internal/homework"
)

// This file divides the tree among the students. It works from the leaves up: each file that may be
// homework begins as a part, and each folder either joins its parts into one student's or hands them on.
// Parts are joined only on evidence, because a teacher notices an extra row at once, but not a missing
// student.

// A part is files that belong to one student.
type part struct {
	nodes []*node // the first gives it its name
	// apart says that it came out of a folder which was found to hold more than one student's files.
	apart bool

	work  map[string]uint64 // the digest of each kind of work in it, by the exercise's name for it; 0 if unchanged
	claim homework.Student  // whose its files say that it is, in small letters
}

// allWork is the kind of work in a submission file. It overlaps every other kind.
const allWork = "*"

func newPart(nodes ...*node) *part {
	p := &part{work: map[string]uint64{}}
	p.take(nodes...)
	return p
}

func (p *part) take(nodes ...*node) {
	p.nodes = append(p.nodes, nodes...)
	for _, n := range nodes {
		for file := range n.leaves() {
			name := file.exerciseName
			if file.kind == exported {
				name = allWork
			}
			if file.isWork() && file.unchanged {
				p.work[name] += 0
			} else if file.isWork() {
				p.work[name] = cmp.Or(p.work[name], file.digest, 1)
			}
			if file.kind != assignment { // a student may have corrected it in answers.txt
				p.claim.Number, p.claim.Name = cmp.Or(p.claim.Number, strings.ToLower(file.claim.Number)), cmp.Or(p.claim.Name, strings.ToLower(file.claim.Name))
			}
		}
	}
}

func (p *part) label() label  { return p.nodes[0].label }
func (p *part) hasWork() bool { return len(p.work) > 0 }

// isPersonal tells whether a part's name could be a student's.
func (p *part) isPersonal() bool {
	l := p.label()
	return p.apart || l.id() != "" || l.personal != "" && (p.hasWork() || !l.isReport)
}

// overlaps tells whether two parts hold the same kind of work. If differently is set, that work must also differ.
func (p *part) overlaps(q *part, differently bool) bool {
	for name, digest := range p.work {
		for otherName, otherDigest := range q.work {
			if (name == otherName || name == allWork || otherName == allWork) && (!differently || digest != otherDigest && digest != 0 && otherDigest != 0) {
				return true
			}
		}
	}
	return false
}

// contradicts tells whether the files of two parts say that they are by different students.
func (p *part) contradicts(q *part) bool {
	if p.claim.Number != "" && q.claim.Number != "" {
		return p.claim.Number != q.claim.Number
	}
	return p.claim.Name != "" && q.claim.Name != "" && p.claim.Name != q.claim.Name
}

// A division is what came of a folder.
type division struct {
	parts  []*part
	strays []*node // that belong to no part
}

func one(n *node) division { return division{parts: []*part{newPart(n)}} }

func (c *collector) divide(n *node) division {
	if n.kind != folder {
		if c.mayBeHomework(n) {
			return one(n)
		}
		return division{strays: []*node{n}}
	}
	divisions := make([]division, len(n.children))
	for i, child := range n.children {
		divisions[i] = c.divide(child)
	}
	c.judgeByNeighbours(n.children, divisions)
	var d division
	for _, below := range divisions {
		d.parts, d.strays = append(d.parts, below.parts...), append(d.strays, below.strays...)
	}
	d = c.joinNamesakes(n, d)
	switch {
	case n.parent == nil:
		return d
	case len(d.parts) == 0 && n.label.owner() == "" && !n.isOperand():
		return division{strays: []*node{n}}
	case c.isOneStudents(n, d.parts):
		return one(n)
	}
	d = d.joinReports()
	for _, p := range d.parts {
		p.apart = true
	}
	return d
}

func (c *collector) mayBeHomework(file *node) bool {
	switch file.kind {
	case clutter, teachers:
		return false
	case other, assignment: // a spreadsheet is the teacher's, whatever numbers its name has
		isTable := slices.Contains([]string{".csv", ".tsv", ".xls", ".xlsx", ".ods"}, strings.ToLower(path.Ext(file.name)))
		return file.label.upload != nil || !isTable && (file.label.id() != "" || c.register.find(file.label) != nil)
	}
	return true
}

// joinNamesakes joins the parts in a folder whose names speak of one student, as a course site's do.
func (c *collector) joinNamesakes(in *node, d division) (joined division) {
	byOwner := map[string][]*part{}
	// A part is named after its work, so those with work come first.
	slices.SortStableFunc(d.parts, func(p, q *part) int { return min(len(q.work), 1) - min(len(p.work), 1) })
	for _, p := range d.parts {
		owner, mayJoin := ownerOf(p.nodes[0])
		if !mayJoin || p.nodes[0].parent != in {
			joined.parts = append(joined.parts, p)
			continue
		}
		u := p.label().upload
		i := slices.IndexFunc(byOwner[owner], func(q *part) bool {
			// A second attempt may correct a mistyped number, so dated attempts are always joined. Canvas's
			// names are too easily matched by chance for that.
			isAttempt := u != nil && strings.Contains(u.attempt, "-")
			return isAttempt || !p.contradicts(q) && (u != nil || !p.overlaps(q, owner != "") && c.areNamesakes(p.label(), q.label()))
		})
		if i < 0 {
			byOwner[owner], joined.parts = append(byOwner[owner], p), append(joined.parts, p)
		} else {
			byOwner[owner][i].take(p.nodes...)
		}
	}
	for _, stray := range d.strays {
		owner, mayJoin := ownerOf(stray)
		if mayJoin && (stray.kind == other || stray.kind == assignment) && stray.parent == in && byOwner[owner] != nil && c.areNamesakes(stray.label, byOwner[owner][0].label()) {
			byOwner[owner][0].take(stray)
		} else {
			joined.strays = append(joined.strays, stray)
		}
	}
	return joined
}

// areNamesakes tells whether two names that share a number say nothing else that sets them apart.
func (c *collector) areNamesakes(a, b label) bool {
	first, second := c.register.find(a), c.register.find(b)
	if first != nil && second != nil {
		return slices.Equal(first.students, second.students)
	}
	return a.upload != nil || isWithin(a.letters(), b.letters())
}

// ownerOf returns the key that one student's files in a folder share. Loose files whose names give no owner
// may be joined, but such folders may not.
func ownerOf(n *node) (owner string, mayJoin bool) {
	owner = n.label.owner()
	mayJoin = owner != "" || n.kind == answers || n.kind == handIn || n.kind == assignment
	if folder := path.Dir(n.name); folder != "." { // an operand
		owner = folder + "/" + owner
	}
	return owner, mayJoin && !n.label.isBackup
}

// joinReports adds files such as report.pdf to the part with work, if there is exactly one.
func (d division) joinReports() division {
	working := slices.DeleteFunc(slices.Clone(d.parts), func(p *part) bool { return !p.hasWork() })
	if len(working) == 1 {
		d.parts = slices.DeleteFunc(d.parts, func(p *part) bool {
			isReport := !p.hasWork() && !p.isPersonal()
			if isReport {
				working[0].take(p.nodes...)
			}
			return isReport
		})
	}
	return d
}

// judgeByNeighbours treats a folder with a number in its name as one student's, even if it holds a file
// twice, when most sibling folders with numbers of that shape are one student's. Otherwise the number may
// be a section's.
func (c *collector) judgeByNeighbours(siblings []*node, divisions []division) {
	votes := map[string]int{}
	for i, n := range siblings {
		if parts := divisions[i].parts; len(parts) == 1 && parts[0].nodes[0] == n {
			votes[shape(n.label.id())]++
		} else {
			votes[shape(n.label.id())]--
		}
	}
	for i, n := range siblings {
		if parts := divisions[i].parts; n.label.id() != "" && votes[shape(n.label.id())] > 0 && len(parts) > 0 && !c.namesOthers(n, parts) && !c.differ(n, parts) {
			divisions[i] = one(n)
		}
	}
}

// namesOthers tells whether a part of a folder has a student in its name who is not in the folder's, or two have
// work under unlike names.
func (c *collector) namesOthers(n *node, parts []*part) bool {
	name := ""
	return slices.ContainsFunc(parts, func(p *part) bool {
		if p.hasWork() && p.claim.Number == "" {
			name = cmp.Or(name, p.label().letters())
			if !isWithin(name, p.label().letters()) {
				return true
			}
		}
		return p.label().id() != "" && p.label().id() != n.label.id() || c.register.find(p.label()) != nil && c.register.find(n.label) == nil
	})
}

// differ tells whether the names or the contents of a folder's parts speak of more than one student.
func (c *collector) differ(n *node, parts []*part) bool {
	var named, enrolled, numbered string
	differs := func(seen *string, now string) bool {
		*seen = cmp.Or(*seen, now)
		return now != "" && now != *seen
	}
	claiming := &part{}
	for _, p := range parts {
		l := p.label()
		if p.contradicts(claiming) {
			return true
		}
		claiming.claim = homework.Student{Number: cmp.Or(claiming.claim.Number, p.claim.Number), Name: cmp.Or(claiming.claim.Name, p.claim.Name)}
		if found := c.register.find(l); found != nil && differs(&enrolled, numbersOf(found.students)) {
			return true
		}
		number := ""
		if l.id() != n.label.id() && !slices.Contains(n.label.numbers, l.id()) {
			number = l.id()
			if differs(&named, number) {
				return true
			}
		}
		// One part may have its number only in its name, and another only inside.
		if l.upload == nil && differs(&numbered, cmp.Or(p.claim.Number, number)) {
			return true
		}
	}
	return false
}

// isNamedForAStudent tells whether the roster, or the work inside, knows a folder's name as a student's.
func (c *collector) isNamedForAStudent(n *node) bool {
	if c.register.find(n.label) != nil {
		return true
	}
	name := " " + strings.Join(words(n.label.stem), " ") + " "
	for file := range n.leaves() {
		for _, claim := range []string{file.claim.Number, file.claim.Name} {
			if claim := strings.Join(words(claim), " "); len(claim) > 2 && strings.Contains(name, " "+claim+" ") {
				return true
			}
		}
	}
	return false
}

// isOneStudents decides whether all that a folder or archive holds is one student's.
func (c *collector) isOneStudents(n *node, parts []*part) bool {
	switch {
	case len(parts) == 0:
		return true
	case n.label.upload != nil && !n.isOperand():
		return true
	case c.differ(n, parts):
		return false
	case n.label.upload != nil || c.isNamedForAStudent(n):
		return true
	case slices.ContainsFunc(parts, func(p *part) bool { return c.register.find(p.label()) != nil }):
		return false
	}
	// Beside work that is plainly the folder's own, a document is a report, whatever it is called.
	hasOwnWork := slices.ContainsFunc(parts, func(p *part) bool { return p.hasWork() && !p.isPersonal() })
	var personal, plain []*part
	for _, p := range parts {
		if p.isPersonal() && (p.hasWork() || p.apart || p.label().id() != "" || !hasOwnWork) {
			personal = append(personal, p)
		} else if p.hasWork() && !p.label().isBackup {
			plain = append(plain, p)
		}
	}
	if len(personal) > 1 {
		return false
	}
	current := append(plain, personal...)
	oneAuthor := !slices.ContainsFunc(current, func(p *part) bool { return p.claim == homework.Student{} })
	isHandout := len(personal) == 0 && slices.ContainsFunc(n.children, func(child *node) bool { return child.exerciseName == homework.ManifestName })
	for i, p := range current {
		if !oneAuthor && !isHandout && slices.ContainsFunc(current[:i], func(q *part) bool { return p.overlaps(q, false) }) {
			return false
		}
	}
	if len(personal) == 0 {
		return true
	}
	// Exactly one part has a personal name. The folder takes that part over only if the folder's name
	// identifies the student as well.
	switch id := personal[0].label().id(); {
	case personal[0].label().upload != nil:
		return false
	case id != "" && n.label.id() != "":
		return shape(id) == shape(n.label.id())
	case id != "":
		return len(plain) > 0 && oneAuthor
	}
	return len(plain) > 0 || n.label.id() != "" || n.isArchive && n.label.personal != "" || n.isOperand()
}
