package class_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/class"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/matrix"
)

var classes = flag.Int("classes", matrix.Size(100, 1000), "how many random classes to mark")

// A pupil is what a random class's marks must say of one student.
type pupil struct {
	homework.Enrolled
	score float64
	files []string // at the top of what was handed in
	// named says that the number can be found without a roster.
	absent, named bool
}

type school struct {
	*rand.Rand
	x      *homework.Exercise
	pupils []*pupil
	strays map[string]bool // and whether each is beside only one student, whose it may as well be
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (s *school) enrol() *pupil {
	i := len(s.pupils)
	given := strings.Fields("Ada Bo Cyrus Dina Emeka Farah Gus Hana Ivo Jun Kofi Lena")[i]
	name := pick(s.Rand, given+" "+pick(s.Rand, "Lovelace", "Chen", "O'Neil", "de la Cruz"), "张"+string([]rune("一二三四五六七八九十百千")[i]))
	p := &pupil{Enrolled: homework.Enrolled{
		Student: homework.Student{Number: fmt.Sprint(pick(s.Rand, "2024", "PB21", "0024"), 100+i), Name: name},
		Aliases: []string{fmt.Sprint(48200 + i), strings.ToLower(given) + "x"},
	}}
	s.pupils = append(s.pupils, p)
	return p
}

// homeworkOf gives a student's files under the exercise's names, and sets the marks that they earn.
func (s *school) homeworkOf(t *testing.T, p *pupil, signed bool) work {
	signature, files := "", work{}
	if signed {
		signature = "name = " + p.Name + "\nnumber = " + p.Number + "\n"
	}
	if !s.x.Personal() {
		text := wrong
		if s.IntN(3) > 0 {
			text, p.score = homeworktest.Solution(t, s.x.ID)[answers], s.x.Points()
		}
		return work{answers: append([]byte(signature), text...)}
	}
	solved := homeworktest.LabWork(s.x, p.Number)
	for _, i := range s.Perm(len(s.x.Questions))[:1+s.IntN(2)] {
		files[s.x.HandIn()[i]] = solved[s.x.HandIn()[i]]
		p.score += s.x.Questions[i].Points
	}
	if signed {
		files[answers] = []byte(signature)
	}
	return files
}

func (s *school) packed(name string, files work) work {
	files = under(pick(s.Rand, "", "", s.x.ID+"/", "hw/src/"), files)
	if s.IntN(3) == 0 {
		files["__MACOSX/._x"], files["main.c"] = nil, []byte("int main;")
	}
	switch s.IntN(3) {
	case 0:
		return work{name + ".zip": zipped(files)}
	case 1:
		return work{name + ".tar.gz": gzipped(tarred(files))}
	}
	return work{name + ".tar": tarred(files)}
}

// handIn gives a student's files as they reach the teacher.
func (s *school) handIn(t *testing.T, p *pupil, hasRoster bool) work {
	names := strings.Fields(strings.ToLower(p.Name))
	squeezed := strings.Join(append(names[1:], names[0]), "")
	prefix := pick(s.Rand,
		p.Number+"/", p.Number+"_"+p.Name+"/", p.Number+"_", p.Name+"/", p.Name+" - ",
		fmt.Sprintf("%s%s_%s_99110%02d_", strings.ReplaceAll(squeezed, "'", ""), pick(s.Rand, "", "_LATE"), p.Aliases[0], len(s.pupils)),
		"Week 7_"+p.Aliases[1]+"_attempt_2026-10-01-12-30-01_",
		fmt.Sprintf("%s_51766%02d_assignsubmission_file_%s", p.Name, len(s.pupils), pick(s.Rand, "", "/")),
		fmt.Sprintf("313%02d-4242 - %s - Oct 1, 2026 1230 PM/", len(s.pupils), p.Name))
	p.named = strings.HasPrefix(prefix, p.Number)
	signed := !p.named && !hasRoster && s.x.Personal() || s.IntN(2) == 0
	files := s.homeworkOf(t, p, signed)
	switch s.IntN(8) {
	case 0:
		files = s.packed(pick(s.Rand, "hw", "lab7", "作业"), files)
	case 1:
		files = work{pick(s.Rand, s.x.ID+".submission.json", "work.json"): files.Bundle("").Read(s.x).Export(s.x).Data}
	case 2:
		if len(s.pupils) == 1 { // with only a loose answers.txt beside it, a document is that student's report
			break
		}
		p.score, signed = 0, false
		files = pick(s.Rand, work{"hw.pdf": []byte("%PDF-")}, work{"hw.docx": zipped(work{"word/x": nil})}, work{"hw.tar.xz": []byte("\xfd7zXZ")}, work{"hw.zip": zippedWith(files, 1)})
	case 3:
		files["report.pdf"] = []byte("%PDF-")
	case 4:
		if folder, ok := strings.CutSuffix(prefix, "/"); ok && !strings.Contains(prefix, "assignsubmission") && !strings.Contains(prefix, " - ") {
			prefix, files = "", s.packed(folder, files)
		}
	case 5:
		if data, ok := files[answers]; ok && !strings.HasSuffix(prefix, "_") {
			delete(files, answers)
			files[pick(s.Rand, "week7.txt", "答案.txt", "ANSWERS.TXT")] = data
		}
	}
	p.named = p.named || signed
	return under(prefix, files)
}

// fill makes a folder of students, sections and strays.
func (s *school) fill(t *testing.T, path string, depth int, hasRoster bool) work {
	files, before := work{}, len(s.pupils)
	// A section with a number in its name and one student in it cannot be told from that student.
	for range max(1+s.IntN(3), 2*strings.Count(path[strings.LastIndex(path[:len(path)-1], "/")+1:], "CS")) {
		if len(s.pupils) < 10 {
			p := s.enrol()
			own := s.handIn(t, p, hasRoster)
			for name := range own {
				p.files = append(p.files, path+name)
			}
			maps.Copy(files, own)
		}
	}
	sections := []string{"late", "Section A", "CS21302", "计科2班", "Tuesday"}
	for _, i := range s.Perm(len(sections))[:s.IntN(3-depth)] {
		if name := sections[i]; len(s.pupils) > 6 {
			break
		} else if s.IntN(3) == 0 {
			files[name+".zip"] = zipped(s.fill(t, path+name+".zip/", depth+1, hasRoster))
		} else {
			maps.Copy(files, under(name+"/", s.fill(t, path+name+"/", depth+1, hasRoster)))
		}
	}
	for _, name := range []string{".DS_Store", "marks-20261001.csv", "README.md", "index.html", "docs/todo.txt"} {
		if s.IntN(6) == 0 {
			files[name], s.strays[path+name] = []byte("Mark these by Friday.\n"), depth > 0 && len(s.pupils) == before+1
		}
	}
	return files
}

func TestRandomClasses(t *testing.T) {
	quiz, _, _ := quiz(t)
	lab, _ := lab(t)
	for seed := range uint64(*classes) {
		r := rand.New(rand.NewPCG(seed, 0))
		s, hasRoster := &school{Rand: r, x: pick(r, quiz, quiz, lab), strays: map[string]bool{}}, r.IntN(2) == 0
		files := s.fill(t, "class/", 0, hasRoster)
		if r.IntN(4) == 0 || len(s.pupils) == 1 {
			p := s.enrol()
			for name, data := range s.homeworkOf(t, p, true) {
				files[name], p.files, p.named = data, append(p.files, "class/"+name), true
			}
		}
		var o class.Options
		if hasRoster {
			s.enrol().absent = true
			for _, p := range s.pupils {
				o.Roster = append(o.Roster, p.Enrolled)
			}
		}
		c, results := mark(t, s.x, o, files.Operand("class"))
		if fault := s.audit(c, results, hasRoster); fault != "" {
			for _, r := range results {
				t.Log(r.Source, r.Number, r.Score, r.Notes, r.Files)
			}
			t.Errorf("seed %d: %s\n%q", seed, fault, slices.Sorted(maps.Keys(files)))
		}
	}
}

// audit finds a student without exactly one right row, or a file that is not in exactly one place.
func (s *school) audit(c *class.Class, results []*homework.Result, hasRoster bool) (fault string) {
	// A listed path stands for all that is inside it, and an archive is listed by its members if it was divided.
	places := func(file string) (rows []*homework.Result, unmarked int) {
		covers := func(listed string) bool {
			return strings.HasPrefix(file+"/", listed+"/") || strings.HasPrefix(listed, file+"/")
		}
		for _, r := range results {
			if slices.ContainsFunc(r.Files, covers) {
				rows = append(rows, r)
			}
		}
		for _, u := range c.Unmarked {
			if covers(u.Path) {
				unmarked++
			}
		}
		return rows, unmarked
	}
	if len(results) != len(s.pupils) {
		return fmt.Sprintf("%d rows for %d students", len(results), len(s.pupils))
	}
	owners := map[*homework.Result]*pupil{}
	for i, p := range s.pupils {
		row := results[i]
		if !hasRoster {
			row = nil
		}
		for _, file := range p.files {
			rows, unmarked := places(file)
			if len(rows) != 1 || unmarked > 0 || row != nil && row != rows[0] {
				return file + " is not in its student's row alone"
			}
			row = rows[0]
		}
		number := p.Number
		if !p.named && !hasRoster {
			number = ""
		}
		if owners[row] != nil || row.Number != number || row.Score != p.score || p.absent != (len(row.Files) == 0) {
			return fmt.Sprintf("%+v gets the row %s", p, row.Source)
		}
		owners[row] = p
	}
	for file, besideOne := range s.strays {
		if rows, unmarked := places(file); len(rows)+unmarked != 1 || unmarked == 0 && !besideOne {
			return file + " is not listed as not marked"
		}
	}
	return ""
}
