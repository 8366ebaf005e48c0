package class

import (
	"cmp"
	"encoding/csv"
	"io"
	"path"
	"slices"
	"strings"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// Originals are what a course gave each student, where it made their files with tools of its own, and what
// each student's programs must print.
type Originals struct {
	sets     []*originalSet
	byNumber map[string]*originalSet
	personal []string // the files that students have their own of
}

// An originalSet is one student's originals.
type originalSet struct {
	homework.Student
	files    map[string]*node // by the exercise's name
	expected map[string]string
}

// OriginalsName is the usual name of their folder.
const OriginalsName = "originals"

const expectedStem = "expected"

var (
	msgNoOriginals = lang.M("it has no student's files: give each a folder, zip or tar that is named by their number, or give an expected.csv",
		"其中没有任何学生的文件：请为每个学生准备一个以学号命名的文件夹、zip 或 tar，或提供 expected.csv")
	msgTwoSets     = lang.M("%s and %s are both student %s's", "%s 和 %s 都属于学号 %s")
	msgNoQuestion  = lang.M("“%s” is none of the questions that run a program: %s", "“%s”不是需要运行程序的题目之一：%s")
	msgExpectedRow = lang.M("student %s has a second row, or the row has no number", "学号 %s 出现了第二次，或该行没有学号")
)

// ReadOriginals reads a folder or archive of originals. The objects themselves are read when they are needed.
func ReadOriginals(x *homework.Exercise, operand Operand, options Options) (*Originals, error) {
	c, o := newCollector(x, options), &Originals{byNumber: map[string]*originalSet{}}
	for _, q := range x.Questions {
		if q.Runs() {
			c.running = append(c.running, q.ID)
		}
	}
	c.take = c.takeOriginal
	top := c.survey([]Operand{operand}).children[0]
	if c.stopped != nil {
		return nil, c.stopped
	}
	for file := range top.leaves() {
		if file.why != nil && file.kind != document && file.kind != teachers {
			return nil, homework.InFile(file.parent.path(nil), file.why)
		}
	}
	if err := c.findSets(o, top); err != nil {
		return nil, err
	}
	if len(o.sets) == 0 {
		return nil, homework.InFile(operand.Name, homework.Say(msgNoOriginals))
	}
	return o, nil
}

// takeOriginal keeps the files that the exercise has too, and expected outputs.
func (c *collector) takeOriginal(n *node, src source, content io.Reader, _ []byte) {
	switch suffix := strings.ToLower(path.Ext(n.name)); {
	case c.given[n.exerciseName] != nil:
		n.kind = handIn
	case c.questionOf(n) != "", strings.EqualFold(n.label.stem, expectedStem) && slices.Contains([]string{".txt", ".csv", ".tsv"}, suffix):
		n.kind = answers
	default:
		return
	}
	data, err := readAll(n.name, content, src.size, homework.MaxFile)
	if err != nil {
		n.why = inFile(n.name, err)
		return
	}
	n.hold(src, data, homework.MaxFile)
}

// questionOf gives the question that a file such as phase1.expected is named after, or "".
func (c *collector) questionOf(n *node) string {
	if id, ok := strings.CutSuffix(strings.ToLower(n.name), "."+expectedStem); ok && slices.Contains(c.running, id) {
		return id
	}
	return ""
}

// findSets searches through wrapping folders and sections for each student's folder.
func (c *collector) findSets(o *Originals, n *node) (err error) {
	if n.kind == answers && c.questionOf(n) == "" {
		return c.readTable(o, n)
	}
	for _, child := range n.children {
		if child.kind == folder && !holdsSeveral(child) || child.kind == handIn && len(child.label.numbers) == 1 {
			err = c.addSet(o, child)
		} else {
			err = c.findSets(o, child)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// holdsSeveral tells whether a folder holds several students' files: it has one file twice, or a number
// other than its own.
func holdsSeveral(n *node) bool {
	seen := map[string]bool{}
	for file := range n.leaves() {
		if file.kind == handIn && seen[file.exerciseName] {
			return true
		}
		seen[file.exerciseName] = file.kind == handIn
		for at := file; at != n && file.kind == handIn; at = at.parent {
			if at.label.id() != "" && at.label.id() != n.label.id() {
				return true
			}
		}
	}
	return false
}

func (o *Originals) setOf(number string) *originalSet {
	return o.byNumber[numberKey(number)]
}

// numberKey drops the leading zeros that a spreadsheet would.
func numberKey(number string) string { return strings.TrimLeft(strings.ToLower(number), "0") }

func (o *Originals) ensure(number string) *originalSet {
	set := o.setOf(number)
	if set == nil {
		set = &originalSet{Student: homework.Student{Number: number}, files: map[string]*node{}, expected: map[string]string{}}
		o.sets, o.byNumber[numberKey(number)] = append(o.sets, set), set
	}
	return set
}

func (c *collector) addSet(o *Originals, n *node) error {
	number := n.label.stem
	if len(n.label.numbers) == 1 {
		number = n.label.numbers[0]
	}
	if found := c.register.find(n.label); found.only() != nil {
		number = found.only().Number
	}
	for file := range n.leaves() {
		if !file.isWork() {
			continue
		}
		set := o.ensure(number)
		if file.kind == answers {
			if err := c.readExpected(set, file); err != nil {
				return homework.InFile(file.path(nil), err)
			}
		} else if earlier := set.files[file.exerciseName]; earlier != nil {
			return homework.Say(msgTwoSets, earlier.path(nil), file.path(nil), number)
		} else {
			set.files[file.exerciseName] = file
			if !slices.Contains(o.personal, file.exerciseName) {
				o.personal = append(o.personal, file.exerciseName)
			}
		}
	}
	return nil
}

// readExpected reads one question's output, or an expected.txt of lines such as "phase1 = text".
func (c *collector) readExpected(set *originalSet, file *node) error {
	data, err := file.read()
	if err != nil {
		return err
	}
	text := strings.ReplaceAll(homework.Text(data), "\r\n", "\n")
	id := c.questionOf(file)
	if id == "" && len(c.running) == 1 && !strings.HasPrefix(strings.ReplaceAll(text, " ", ""), c.running[0]+"=") {
		id = c.running[0]
	}
	if id != "" {
		set.expected[id] = text
		return nil
	}
	for line := range strings.Lines(text) {
		id, output, _ := strings.Cut(line, "=")
		id = strings.ToLower(strings.TrimSpace(id))
		if slices.Contains(c.running, id) {
			set.expected[id] = strings.TrimSpace(output)
		} else if id != "" && id[0] != '#' {
			return homework.Say(msgNoQuestion, id, strings.Join(c.running, ", "))
		}
	}
	return nil
}

// readTable reads expected.csv: the students' numbers, and then a column for each question, headed by its ID.
func (c *collector) readTable(o *Originals, file *node) error {
	data, err := file.read()
	if err != nil {
		return homework.InFile(file.path(nil), err)
	}
	text := homework.Text(data)
	table := csv.NewReader(strings.NewReader(text))
	if at := strings.IndexAny(text, ",;\t"); at >= 0 {
		table.Comma = rune(text[at])
	}
	rows, err := table.ReadAll()
	if err != nil || len(rows) == 0 {
		return homework.InFile(file.path(nil), cmp.Or(err, error(isEmpty)))
	}
	ids := rows[0][1:]
	for i, id := range ids {
		ids[i] = strings.ToLower(strings.TrimSpace(id))
		if !slices.Contains(c.running, ids[i]) {
			return homework.AtLine(file.path(nil), 1, homework.Say(msgNoQuestion, id, strings.Join(c.running, ", ")))
		}
	}
	if len(ids) == 0 {
		return homework.AtLine(file.path(nil), 1, homework.Say(msgNoQuestion, rows[0][0], strings.Join(c.running, ", ")))
	}
	seen := map[string]bool{"": true}
	for _, row := range rows[1:] {
		number := strings.Trim(homework.Narrow(row[0]), `='"`)
		if strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		} else if seen[number] || strings.ContainsAny(number, `/\`) {
			return homework.InFile(file.path(nil), homework.Say(msgExpectedRow, number))
		}
		seen[number] = true
		set := o.ensure(number)
		for i, id := range ids {
			set.expected[id] = cmp.Or(set.expected[id], strings.TrimSpace(row[i+1]))
		}
	}
	return nil
}

// Count is the number of students.
func (o *Originals) Count() int { return len(o.sets) }

// Folder gives the files of an originals folder that holds the same, by their paths from its parent.
func (o *Originals) Folder() map[string][]byte {
	files := map[string][]byte{}
	for _, student := range o.students() {
		folder, issued := path.Join(OriginalsName, student.Number), o.IssuedTo(student.Number)
		for name, data := range issued.Files {
			files[path.Join(folder, name)] = data
		}
		for id, output := range issued.Expected {
			files[path.Join(folder, id+".expected")] = []byte(output)
		}
	}
	return files
}

// students lists the students who have originals, for use when there is no roster.
func (o *Originals) students() (students []homework.Enrolled) {
	if o != nil {
		for _, set := range o.sets {
			students = append(students, homework.Enrolled{Student: set.Student})
		}
	}
	return students
}

// IssuedTo gives a student's originals. One that cannot be read any more is left out, and its question says so.
func (o *Originals) IssuedTo(number string) *homework.Issued {
	if o == nil {
		return nil
	}
	issued := &homework.Issued{Files: map[string][]byte{}, Personal: o.personal}
	if set := o.setOf(number); set != nil {
		issued.Expected = set.expected
		for name, file := range set.files {
			if data, err := file.read(); err == nil {
				issued.Files[name] = data
			}
		}
	}
	return issued
}
