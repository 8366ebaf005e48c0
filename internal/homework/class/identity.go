package class

import (
	"cmp"
	"slices"
	"strings"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// This file decides whose work a row is. Whatever is guessed, and whatever disagrees, becomes a note.

var (
	msgNumberGuessed = lang.M("the number %s was taken from the file's name, since the work gives none", "作业中没有写学号，学号 %s 取自文件名")
	msgWhichNumber   = lang.M("the work gives no number, and its name has several: %s", "作业中没有写学号，而文件名中有好几个：%s")
	msgNamedOther    = lang.M("it is named %s, and the work inside is by student %s", "它的名字是 %s，而其中的作业属于学号 %s")
	msgMarkedAsNamed = lang.M("its name says that it is student %s's, and the work inside says %s: it was marked as %[1]s's", "按文件名它属于学号 %s，而作业中写的是 %s：已按 %[1]s 评分")
	msgMatchedByName = lang.M("it gives no number of the roster's, and was matched to student %s by name", "其中没有名单上的学号，已按姓名认定为学号 %s")
	msgMatchedByFile = lang.M("it gives no number of the roster's, and its objects are those made for student %s", "其中没有名单上的学号，而其目标文件是为学号 %s 生成的")
	msgSeveral       = lang.M("its name could mean any of the students %s", "按文件名，它可能属于以下任一学号：%s")
	msgNamesOthers   = lang.M("its name speaks of the students %s, and it was marked for %s alone", "文件名涉及学号 %s，而成绩只记给了 %s")
	msgOtherName     = lang.M("it bears the name %s, and the roster's student %s is %s", "它的署名是 %s，而名单上学号 %s 的姓名是 %s")
	msgRespelt       = lang.M("it gives the number as %s, which was taken for the roster's %s", "其中写的学号是 %s，已视为名单上的 %s")
	msgNotEnrolled   = lang.M("it matches no student of the roster", "它与名单上的任何学生都对不上")
	msgNothing       = lang.M("nothing handed in", "未交作业")
)

// claim gives the student that the row's work says it is by.
func (r *Row) claim() (claim homework.Student) {
	for _, k := range []kind{exported, answers, assignment, unreadable} {
		for _, file := range r.ranked(func(n *node) bool { return n.kind == k }) {
			claim = homework.Student{Number: cmp.Or(claim.Number, file.claim.Number), Name: cmp.Or(claim.Name, file.claim.Name)}
		}
	}
	return claim
}

// labels gives the names that may say whose a row is: its own, and then those on the way to what may be its work.
func (r *Row) labels() (labels []label) {
	for _, n := range r.nodes {
		labels = append(labels, n.label)
	}
	for _, file := range slices.Concat(r.ranked((*node).isWork), r.ranked(func(n *node) bool { return n.why != nil })) {
		for n := file; !slices.Contains(r.nodes, n); n = n.parent {
			labels = append(labels, n.label)
		}
	}
	return labels
}

// namedNumbers gives the numbers in the first of some labels that has any. Blackboard's login may be a
// student's number, while the other sites' numbers are their own.
func namedNumbers(labels []label) []string {
	for _, l := range labels {
		numbers := l.numbers
		if l.upload != nil && l.person == "" {
			numbers = slices.Concat(numbersIn(l.login[strings.LastIndex(l.login, "_")+1:], nil), numbers)
		} else if l.upload != nil {
			numbers = slices.Concat(numbersIn(l.person, nil), numbers)
		}
		if len(numbers) > 0 {
			return slices.Compact(numbers)
		}
	}
	return nil
}

func (c *collector) identify(r *Row) {
	claim, labels := r.claim(), r.labels()
	r.Student, r.isNamed = claim, labels[0].id() != "" || c.Single || c.isNamedForAStudent(r.nodes[0])
	if u := labels[0].upload; u != nil {
		r.Name = cmp.Or(claim.Name, u.person)
	}
	if c.Numbers != nil || c.exercise.Student != nil || c.register != nil && c.enrol(r, claim, labels) {
		return
	}
	switch named := namedNumbers(labels); {
	case claim.Number == "" && len(named) == 1:
		r.Number = named[0]
		r.note(msgNumberGuessed, r.Number)
	case claim.Number == "" && len(named) > 1:
		r.note(msgWhichNumber, strings.Join(named, ", "))
	default:
		r.compareNumbers(named, claim.Number)
	}
	if c.register != nil {
		r.note(msgNotEnrolled)
	}
}

// compareNumbers adds a note if the number in a row's name differs from the one inside its work. A number
// of another length is ignored, since it is more likely a date or a course's number.
func (r *Row) compareNumbers(named []string, inside string) {
	isSame := func(number string) bool { return strings.EqualFold(number, inside) }
	isAlike := func(number string) bool { return len(number) == len(inside) || number == r.nodes[0].label.stem }
	if i := slices.IndexFunc(named, isAlike); i >= 0 && !slices.ContainsFunc(named, isSame) {
		r.note(msgNamedOther, named[i], inside)
	}
}

// enrol finds a row's student in the roster. The file's name counts for more than the number inside, since a
// course site or the teacher gave it, and a copy of a classmate's work has the classmate's number.
func (c *collector) enrol(r *Row, claim homework.Student, labels []label) bool {
	var named *match
	for _, l := range labels {
		named = c.register.find(l)
		if named != nil {
			break
		}
	}
	inside := c.register.numbered(claim.Number)
	signed := c.register.findIn(claim.Name)
	student := inside
	switch {
	case named != nil && slices.Contains(named.students, inside):
	case named.only() != nil:
		student = named.only()
		if claim.Number != "" {
			r.note(msgMarkedAsNamed, student.Number, claim.Number)
		} else if named.sure == 0 {
			r.note(msgMatchedByName, student.Number)
		}
	case named != nil:
		r.note(msgSeveral, numbersOf(named.students))
	case inside != nil:
		r.compareNumbers(namedNumbers(labels), claim.Number)
	case signed != nil && len(signed.students) == 1:
		student = signed.students[0]
		r.note(msgMatchedByName, student.Number)
	}
	if student == nil {
		student = c.register.numbered(c.ownerOfObjects(r))
		if student == nil {
			return false
		}
		r.note(msgMatchedByFile, student.Number)
	}
	if named != nil && len(named.students) > 1 && named.sure > 0 && slices.Contains(named.students, student) {
		r.note(msgNamesOthers, numbersOf(named.students), student.Number)
	}
	if student == inside && claim.Number != student.Number {
		r.note(msgRespelt, claim.Number, student.Number)
	}
	for _, name := range slices.Compact([]string{claim.Name, personIn(labels[0])}) {
		if c.isAnothersName(name, student) {
			r.note(msgOtherName, name, student.Number, student.Name)
		}
	}
	r.Student, r.enrolled = homework.Student{Number: student.Number, Name: cmp.Or(student.Name, r.Name)}, student
	return true
}

func personIn(l label) string {
	if l.upload == nil {
		return ""
	}
	return l.person
}

// isAnothersName tells whether a name is another student's, or is in the same script as this student's name
// but shares no word with it.
func (c *collector) isAnothersName(name string, student *homework.Enrolled) bool {
	if found := c.register.findIn(name); found != nil {
		return !slices.Contains(found.students, student)
	}
	squeezed := strings.Join(words(name), "")
	return squeezed != "" && student.Name != "" && isHan(name) == isHan(student.Name) &&
		!slices.ContainsFunc(words(student.Name), func(word string) bool { return strings.Contains(squeezed, word) })
}

func numbersOf(students []*homework.Enrolled) string {
	var numbers []string
	for _, s := range students {
		numbers = append(numbers, s.Number)
	}
	return strings.Join(numbers, ", ")
}

// inRosterOrder puts the rows in the roster's order, and adds one for each student who handed in nothing.
// Rows that match no student come last.
func (c *collector) inRosterOrder(rows []*Row) (ordered []*Row) {
	byStudent := map[*homework.Enrolled][]*Row{}
	for _, r := range rows {
		byStudent[r.enrolled] = append(byStudent[r.enrolled], r)
	}
	for i := range c.register.students {
		student := &c.register.students[i]
		if byStudent[student] == nil {
			absent := &Row{Student: student.Student}
			absent.note(msgNothing)
			ordered = append(ordered, absent)
		}
		ordered = append(ordered, byStudent[student]...)
	}
	return append(ordered, byStudent[nil]...)
}
