package engine

import (
	"testing"

	"glasslink/internal/engine/wire"
	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
)

func filesUnder(folder string, work homeworktest.Work) (files []wire.File) {
	for name, data := range work {
		files = append(files, wire.File{Name: folder + name, Data: data})
	}
	return files
}

func TestThePageMarksAgainAsTheTeacherAddsToWhatItKnows(t *testing.T) {
	x := homeworktest.Open(t, "link-lab")
	x.Secret = "hush"
	v := begin(t, nil)
	v.perform("example", "value", "exercise-link-lab")
	v.press("Mark a class")
	v.perform("secret", "value", "husk")
	v.add(filesUnder("class/a/", homeworktest.LabWork(x, "2024001")), filesUnder("class/late/b/", homeworktest.LabWork(x, "2024002")),
		filesUnder("class/", homeworktest.Work{"todo.md": nil}))
	v.want("view", "the secret does not fit")
	v.wantNo("view", "Marked ")

	v.perform("secret", "value", "hush")
	v.press("Mark again")
	v.want("view", "Marked 2 of 2", "Not marked (1)", "class/todo.md")
	v.wantNo("view", "does not fit")

	v.give("list.csv", []byte("学号,姓名\n2024001,Ada\n2024003,Cy\n"))
	v.want("view", "Marked 3 of 3", "nothing handed in", "matches no student", "Students on the roster: 2")
	v.press("Do not use it")
	v.want("view", "Marked 2 of 2")

	v.perform("secret", "value", "")
	v.add(filesUnder("originals/2024001/", x.For(homework.Student{Number: "2024001"}).Files()))
	v.want("view", "Students with originals: 1", ">100<", "The originals have no phase1.o for student 2024002")
}

// teaching opens the teacher's pane of the link lab, and gives that lab with a secret.
func teaching(t *testing.T) (*visit, *homework.Exercise) {
	x, v := homeworktest.Open(t, "link-lab"), openExercise(t, "link-lab")
	x.Secret = "hush"
	v.press("Mark a class")
	return v, x
}

func TestLateWorkJoinsTheClass(t *testing.T) {
	v, x := teaching(t)
	v.perform("secret", "value", "hush")
	v.add(filesUnder("class/a/", homeworktest.LabWork(x, "2024001")))
	v.add(filesUnder("late/", homeworktest.LabWork(x, "2024002")))
	v.want("view", "Marked 2 of 2", "2024001", "2024002")

	v.add(filesUnder("late/", homeworktest.LabWork(x, "2024003")))
	v.want("view", "Marked 2 of 2", "2024001", "2024003", "in place of earlier work of the same name: late")
	v.press("Do not use it")
	v.wantNo("view", "Marked ", "2024001")
}

func TestTheTeachersOwnFilesAreNoStudent(t *testing.T) {
	for name, own := range map[string]homeworktest.Work{
		"secret.txt":     {"secret.txt": []byte("\ufeffhush\r\n")},
		"lab/secret.txt": {"lab/secret.txt": []byte("hush"), "lab/exercise.toml": nil, "lab/solution/answers.txt": []byte("1 = 2")},
	} {
		v, x := teaching(t)
		v.add(filesUnder("class/", homeworktest.LabWork(x, "2024001")))
		v.want("view", "made for this number with no secret")
		v.add(filesUnder("", own))
		v.want("view", "Marked 1 of 1", ">100<", "The secret is now that in "+name)
		v.wantNo("view", "no secret", "Not marked")
	}
}

func TestAReturnedHandoutIsAStudentsWhateverItHolds(t *testing.T) {
	v, x := teaching(t)
	v.perform("secret", "value", "hush")
	work := homeworktest.LabWork(x, "2024001")
	work["exercise.toml"], work["secret.txt"] = []byte("version = 1"), []byte("mine")
	v.add(filesUnder("ada/", work))
	v.want("view", "Marked 1 of 1", ">100<")
}

func TestAStudentsTableIsNotTheRoster(t *testing.T) {
	v, x := teaching(t)
	v.perform("secret", "value", "hush")
	v.add(filesUnder("a/", homeworktest.LabWork(x, "2024001")),
		filesUnder("", homeworktest.Work{"list.csv": []byte("number,name\n2024001,Ada\n2024003,Cy\n"), "timings.csv": []byte("run,ms\n1,20\n")}))
	v.want("view", "Roster: list.csv", "Students on the roster: 2", "timings.csv")

	v.add(filesUnder("b/", homeworktest.LabWork(x, "2024003")), filesUnder("", homeworktest.Work{"group.csv": []byte("number,name\n2024003,Cy\n")}))
	v.want("view", "Roster: list.csv", "Students on the roster: 2", "Not taken for the roster: group.csv")
}

func TestThePageTakesTheRostersColumns(t *testing.T) {
	v, _ := teaching(t)
	v.give("list.csv", []byte("Kennung,Wer\n2024001,Ada\n"))
	v.want("view", "no row heads a column")
	v.perform("number-column", "value", "Kennung")
	v.perform("name-column", "value", "B")
	v.press("Mark again")
	v.want("view", "Students on the roster: 1", "Wer")

	v.give("other.csv", []byte("number,name\n2024001,Ada\n2024003,Cy\n"))
	v.want("view", "Students on the roster: 2")
}

func TestMarksFollowTheSecretAndTheLanguage(t *testing.T) {
	v, x := teaching(t)
	v.add(filesUnder("class/", homeworktest.LabWork(x, "2024001")))
	v.perform("secret", "value", "hush")
	v.want("view", "has changed")
	v.wantNoButton("Download the marks as CSV")
	v.press("Mark again")
	v.want("view", ">100<", "Download the marks as CSV")

	v.give("list.csv", []byte("number,name\n2024001,Ada\n2024003,Cy\n"))
	v.want("view", "nothing handed in")
	v.perform("language", "value", "zh")
	v.want("view", "已批改 2 份")
	v.wantNo("view", "nothing handed in")
}

func TestThePageSaysWhatItLeftOutOfAnExercise(t *testing.T) {
	files := homeworktest.Work(homeworktest.Open(t, "starter").Handout())
	files["ada.txt"] = []byte("version = 1\nname = Ada\nnumber = 2024001\n4 = 42 11\n")
	v := begin(t, nil)
	v.add(filesUnder("week7/", files))
	v.want("result", "Left out of the exercise", "ada.txt")
}
