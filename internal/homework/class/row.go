package class

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"glasslink/internal/display"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// A Row is one student's submission. A student who handed in nothing has a row with no files.
type Row struct {
	Source string
	homework.Student

	nodes    []*node
	notes    []*homework.Phrase
	enrolled *homework.Enrolled
	isNamed  bool // its name is known to be a student's, so all that it holds is theirs
}

func (r *Row) note(m lang.Message, args ...any) { r.notes = append(r.notes, homework.Say(m, args...)) }

// Files lists all that belongs to the row.
func (r *Row) Files() (paths []string) {
	for _, n := range r.nodes {
		paths = append(paths, n.listed()...)
	}
	return paths
}

// A standing ranks the copies of one file in a submission. The copy that compares least is the one to mark.
type standing struct {
	attempt                string
	backup, renamed, depth int
}

func (a standing) compare(b standing) int {
	return cmp.Or(strings.Compare(b.attempt, a.attempt), a.backup-b.backup, a.renamed-b.renamed, a.depth-b.depth)
}

func (r *Row) standing(file *node) (s standing) {
	if file.renamed {
		s.renamed = 2
	} else if !file.label.isExact && file.kind != exported {
		s.renamed = 1
	}
	for n := file; ; n = n.parent {
		s.depth++
		if n.label.upload != nil {
			s.attempt = n.label.attempt
		}
		if slices.Contains(r.nodes, n) {
			return s
		} else if n.label.isBackup {
			s.backup = 1
		}
	}
}

// ranked gives some of the row's files, the likeliest to be meant first.
func (r *Row) ranked(wanted func(*node) bool) (files []*node) {
	for _, n := range r.nodes {
		for file := range n.leaves() {
			if wanted(file) {
				files = append(files, file)
			}
		}
	}
	slices.SortStableFunc(files, func(a, b *node) int { return r.standing(a).compare(r.standing(b)) })
	return files
}

// name gives a file's path as a note does.
func (r *Row) name(file *node) string {
	if len(r.nodes) == 1 {
		return file.path(r.nodes[0])
	}
	return file.path(r.nodes[0].parent)
}

var (
	msgWhichOne    = lang.M("%s and %s differ, and either could be meant: remove one", "%s 与 %s 内容不同，无法确定以哪个为准：请删去一个")
	msgPassedOver  = lang.M("%s was marked, and not %s", "评分依据的是 %s，而不是 %s")
	msgTakenAs     = lang.M("%s was taken for %s, by its content", "根据内容，%s 被视为 %s")
	msgNoneOfThem  = lang.M("it holds none of the files to hand in: %s", "其中没有任何应提交的文件：%s")
	msgOtherObject = lang.M("%s is an object that no question asks for under that name, so it was not marked", "没有哪道题要求提交名为 %s 的目标文件，因此它未被评分")
	msgAlsoHolds   = lang.M("it also holds %s, which does not read as answers", "其中还有 %s，无法作为答案读取")
	msgNotAskedFor = lang.M("%s is none of the files to hand in: %s", "%s 不是应提交的文件：%s")
)

// A reading is a row's work being read.
type reading struct {
	*Row
	remarks []*homework.Phrase
}

func (r *reading) remark(m lang.Message, args ...any) {
	r.remarks = append(r.remarks, homework.Say(m, args...))
}

// choose reads the best of some ranked copies of a file. It gives nil if there is none.
func (r *reading) choose(copies []*node) (chosen *node, data []byte, fault *homework.Phrase) {
	if len(copies) == 0 {
		return nil, nil, nil
	}
	chosen = copies[0]
	var passedOver []string
	for _, other := range copies[1:] {
		switch {
		case other.digest == chosen.digest:
		case r.standing(other) == r.standing(chosen):
			return nil, nil, homework.Say(msgWhichOne, r.name(chosen), r.name(other))
		default:
			passedOver = append(passedOver, r.name(other))
		}
	}
	if chosen.why != nil {
		return nil, nil, chosen.why
	}
	data, err := chosen.read()
	if err != nil {
		return nil, nil, inFile(chosen.name, err)
	}
	if passedOver != nil {
		r.remark(msgPassedOver, r.name(chosen), display.Some(passedOver))
	}
	if chosen.renamed && chosen.kind == handIn {
		r.remark(msgTakenAs, r.name(chosen), chosen.exerciseName)
	}
	return chosen, data, nil
}

// Read gives a row's work as a student's. What cannot be read becomes a note, and costs only its own marks.
func (c *Class) Read(row *Row, student homework.Student) *homework.Submission {
	r, issued := &reading{Row: row}, c.originals.IssuedTo(student.Number)
	given := sync.OnceValue(func() map[string][]byte { return c.exercise.GivenTo(student, issued).Files() })
	// Copies of the handout are not work.
	isChanged := func(n *node) bool {
		return n.kind == answers && !n.unchanged || n.kind == handIn && (given()[n.exerciseName] == nil || n.digest != xxhash.Sum64(given()[n.exerciseName]))
	}
	loose, exports := r.ranked(isChanged), r.ranked(func(n *node) bool { return n.kind == exported })
	var work *homework.Submission
	if len(exports) > 0 && (len(loose) == 0 || !r.supersedes(loose[0], exports[0])) {
		work = r.readExport(c.exercise, exports, loose)
	} else {
		work = r.readLoose(c.exercise, loose, exports)
	}
	r.remarkOnTheRest(c.exercise, slices.Concat(exports, loose))
	if len(work.Files) < len(c.exercise.HandIn()) {
		r.remarkOnObjects(given)
	}

	own := work.Notes
	work.Source, work.Student, work.Issued, work.Notes = row.Source, student, issued, nil
	for _, note := range slices.Concat(row.notes, r.remarks, own) {
		work.Note(note)
	}
	return work
}

// supersedes tells whether a loose file takes precedence over a submission file: it is from a later
// attempt, or the submission file is only a backup.
func (r *reading) supersedes(loose, export *node) bool {
	a, b := r.standing(loose), r.standing(export)
	return cmp.Or(strings.Compare(a.attempt, b.attempt), b.backup-a.backup) > 0 && !r.isOneUpload(loose, export)
}

// isOneUpload tells whether both files have Canvas's attempt numbers, which differ even between files that
// were uploaded together.
func (r *reading) isOneUpload(a, b *node) bool {
	return isDigits(strings.TrimSpace(r.standing(a).attempt)) && isDigits(strings.TrimSpace(r.standing(b).attempt))
}

func (r *reading) readExport(x *homework.Exercise, exports, loose []*node) *homework.Submission {
	chosen, data, fault := r.choose(exports)
	if fault != nil {
		r.remarks = append(r.remarks, fault)
		return homework.ReadAnswers("", nil)
	}
	work, err := homework.ReadExported(x, chosen.name, data)
	if err != nil {
		r.remarks = append(r.remarks, homework.InFile(chosen.name, err))
	}
	if len(loose) > 0 {
		r.remark(lang.M("%s was marked, and not the loose files beside it", "评分依据的是 %s，而不是它旁边的零散文件"), r.name(chosen))
	}
	return work
}

func (r *reading) readLoose(x *homework.Exercise, loose, exports []*node) *homework.Submission {
	copiesOf := func(name string) []*node {
		return slices.DeleteFunc(slices.Clone(loose), func(n *node) bool { return n.exerciseName != name })
	}
	sheets := copiesOf(homework.AnswersName)
	if len(sheets) == 0 { // a sheet with no answers may still have unreadable lines to report
		sheets = r.ranked(func(n *node) bool { return n.kind == answers })
		sheets = sheets[:min(len(sheets), 1)]
	}
	work := homework.ReadAnswers("", nil)
	if chosen, data, fault := r.choose(sheets); fault != nil {
		r.remarks = append(r.remarks, fault)
	} else if chosen != nil {
		work = homework.ReadAnswers(chosen.name, data)
		if len(data) == 0 {
			r.remarks = append(r.remarks, homework.InFile(r.name(chosen), isEmpty))
		}
	}
	for _, name := range x.HandIn() {
		if chosen, data, fault := r.choose(copiesOf(name)); fault != nil {
			work.Refuse(name, fault)
		} else if chosen != nil {
			work.Files[name] = bytes.Clone(data)
		}
	}
	if len(exports) > 0 {
		r.remark(msgPassedOver, r.name(loose[0]), r.name(exports[0]))
	}
	return work
}

// remarkOnTheRest notes the files that could not be read. A document beside a known student's work is taken
// for a report, and gets no note.
func (r *reading) remarkOnTheRest(x *homework.Exercise, work []*node) {
	if r.nodes == nil {
		return
	}
	isLater := func(n *node) bool {
		return !slices.ContainsFunc(work, func(w *node) bool { return r.standing(w).attempt >= r.standing(n).attempt || r.isOneUpload(w, n) })
	}
	rest := r.ranked(func(n *node) bool {
		return n.kind == unreadable || n.kind == document && (isLater(n) || n.exerciseName != "" || !r.isNamed && !n.label.isReport)
	})
	for _, file := range rest {
		r.remarks = append(r.remarks, file.why)
	}
	var others []string
	for _, file := range r.ranked(func(n *node) bool {
		mayBeAnothers := !r.isNamed && !r.nodes[0].isOperand() && n.label.personal != "" && !n.label.isReport
		return len(work) > 0 && n.kind == other && n.exerciseName == "" && (n.hasAnswers || mayBeAnothers) && strings.EqualFold(path.Ext(n.name), ".txt")
	}) {
		others = append(others, r.name(file))
	}
	if others != nil {
		r.remark(msgAlsoHolds, display.Some(others))
	}
	wanted := strings.Join(append(x.HandIn(), homework.AnswersName), ", ")
	switch {
	case len(rest) > 0 || len(r.ranked((*node).isWork)) > 0:
	case r.nodes[0].kind == folder:
		r.remark(msgNoneOfThem, wanted)
	default:
		r.remark(msgNotAskedFor, r.nodes[0].name, wanted)
	}
}

// remarkOnObjects notes the other objects that the student made or changed, which may be the missing work
// under a wrong name.
func (r *reading) remarkOnObjects(given func() map[string][]byte) {
	for _, file := range r.ranked(func(n *node) bool { return n.kind == other && n.isObject && r.standing(n).backup == 0 }) {
		if file.digest != xxhash.Sum64(given()[file.exerciseName]) {
			r.remark(msgOtherObject, r.name(file))
		}
	}
}
