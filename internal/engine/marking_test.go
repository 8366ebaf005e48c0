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

func TestThePageSaysWhatItLeftOutOfAnExercise(t *testing.T) {
	files := homeworktest.Work(homeworktest.Open(t, "starter").Handout())
	files["ada.txt"] = []byte("version = 1\nname = Ada\nnumber = 2024001\n4 = 42 11\n")
	v := begin(t, nil)
	v.add(filesUnder("week7/", files))
	v.want("result", "Left out of the exercise", "ada.txt")
}
