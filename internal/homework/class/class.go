// Package class turns the files that a teacher has collected into a row for each student, and marks the rows.
//
// Collect is a partition: each file belongs to exactly one row, or is listed as not marked. It has four steps.
// The survey opens the archives and finds what each file is (survey.go, content.go) and what its name says
// (label.go). The partition divides the files among students (partition.go). Each row is then given its student
// (identity.go), and last the secret is tried on the whole class (secret.go).
package class

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// Options say what else is known of a class.
type Options struct {
	// Roster, if set, gives each listed student a row.
	Roster []homework.Enrolled
	// Originals are what each student was given, if the course made the files itself.
	Originals *Originals
	// Single says that all the files are one submission, whatever they look like.
	Single bool
	// Numbers are the students whose submission that is, whatever its files say. A group has several.
	Numbers []string
	// Allowance limits the bytes that one archive may unpack to. Zero gives the usual limit.
	Allowance int64
	// Pause, if set, is called for each file. An error from it ends the collecting.
	Pause func() error
}

// A Class is what was collected, divided among the students.
type Class struct {
	Rows     []*Row
	Unmarked []homework.Unmarked
	// Warnings are for the teacher, and about the whole class.
	Warnings []*homework.Phrase

	exercise  *homework.Exercise
	originals *Originals
	numbers   []string
}

// A collector is one run of Collect.
type collector struct {
	Options
	exercise       *homework.Exercise
	wanted         []string          // the files to hand in
	given          map[string][]byte // the files that are handed out
	givenNames     []string
	fingerprinters map[string]func([]byte) []byte
	names          *names
	register       *register
	running        []string // the IDs of the questions that may have expected outputs
	// take is called for each file that is neither an archive nor a document.
	take func(n *node, src source, content io.Reader, head []byte)

	enrolledOwners map[uint64]string
	stopped        error
}

func newCollector(x *homework.Exercise, o Options) *collector {
	c := &collector{Options: o, exercise: x, wanted: x.HandIn(), given: x.For(homework.Student{}).Files()}
	c.givenNames = slices.Sorted(maps.Keys(c.given))
	c.names = newNames(x, slices.Concat(c.wanted, c.givenNames))
	c.register, c.take = newRegister(o.Roster), c.recognise
	c.Allowance = cmp.Or(c.Allowance, maxAllowance)
	if c.Pause == nil {
		c.Pause = func() error { return nil }
	}
	return c
}

// Collect divides some files among the students. An error is no student's fault.
func Collect(x *homework.Exercise, operands []Operand, o Options) (*Class, error) {
	if o.Roster == nil && !o.Single {
		o.Roster = o.Originals.students()
	}
	c := newCollector(x, o)
	if o.Originals == nil || o.Originals.personal == nil {
		c.fingerprinters = x.Fingerprints()
	}

	root := c.survey(operands)
	if c.stopped != nil {
		return nil, c.stopped
	}
	var d division
	if !o.Single {
		d = c.divide(root)
	}
	if len(d.parts) == 0 && (o.Single || len(operands) == 1) {
		d = division{parts: []*part{newPart(root.children...)}}
	}

	class := &Class{Rows: rowsOf(d.parts), Unmarked: unmarked(d.strays), exercise: x, originals: o.Originals, numbers: o.Numbers}
	for _, r := range class.Rows {
		c.identify(r)
		if len(o.Numbers) > 0 && !slices.Contains(o.Numbers, r.Number) {
			r.Number = o.Numbers[0]
		}
	}
	if c.register != nil && !o.Single {
		class.Rows = c.inRosterOrder(class.Rows)
	}
	if o.Originals == nil || o.Originals.personal == nil {
		class.Warnings = x.SecretWarnings()
	}
	warning, wrong := c.trySecret(class.Rows)
	if wrong != nil {
		return nil, wrong
	} else if warning != nil && len(o.Numbers) < 2 {
		class.Warnings = append(class.Warnings, warning)
	}
	return class, c.stopped
}

// rowsOf names the parts, and puts them in the order of the operands and of their names.
// A row's name leaves out the folders that hold all of its operand's rows, unless two rows would then share one.
func rowsOf(parts []*part) (rows []*Row) {
	operandOf := func(n *node) *node {
		for !n.isOperand() {
			n = n.parent
		}
		return n
	}
	byOperand := map[*node][]*Row{}
	for _, p := range parts {
		operand := operandOf(p.nodes[0])
		byOperand[operand] = append(byOperand[operand], &Row{nodes: p.nodes})
	}
	if len(parts) == 0 {
		return nil
	}
	taken := map[string]int{}
	for _, operand := range operandOf(parts[0].nodes[0]).parent.children {
		own := byOperand[operand]
		if own == nil {
			continue
		}
		wrapper := own[0].nodes[0].parent
		for _, r := range own {
			for !r.nodes[0].isBelow(wrapper) {
				wrapper = wrapper.parent
			}
		}
		if len(own) == 1 && len(operand.parent.children) > 1 {
			wrapper = nil
		}
		for _, r := range own {
			r.Source = r.nodes[0].path(wrapper)
			taken[r.Source]++
		}
		slices.SortStableFunc(own, func(a, b *Row) int { return strings.Compare(a.Source, b.Source) })
		rows = append(rows, own...)
	}
	for _, r := range rows {
		if taken[r.Source] > 1 {
			r.Source = r.nodes[0].path(nil)
		}
	}
	return rows
}

var (
	isHidden = homework.Say(lang.M("it is hidden, or was left by an operating system", "它是隐藏文件，或是操作系统留下的"))
	isEmpty  = homework.Say(lang.M("it is empty", "它是空的"))
	isStray  = homework.Say(lang.M("it is nothing that the exercise asks for, and its name is no student's", "它不是本练习要求提交的文件，名字也不属于任何学生"))
)

func unmarked(strays []*node) (list []homework.Unmarked) {
	for len(strays) > 0 {
		n := strays[0]
		strays = strays[1:]
		reason := cmp.Or(n.why, isStray)
		switch {
		case n.kind == clutter:
			reason = isHidden
		case n.kind == folder && len(n.children) == 0:
			reason = isEmpty
		case n.kind == folder && !n.isArchive:
			strays = append(strays, n.children...)
			continue
		}
		list = append(list, homework.Unmarked{Path: n.path(nil), Reason: reason})
	}
	slices.SortStableFunc(list, func(a, b homework.Unmarked) int { return strings.Compare(a.Path, b.Path) })
	return list
}
