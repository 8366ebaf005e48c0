package class_test

import (
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/class"
)

const byName = "|it gives no number of the roster's, and was matched to student "

func TestNamesThatMislead(t *testing.T) {
	x, right, by := quiz(t)
	west, east := enrolled("2024001 Ada Lovelace", "2024002 Bob Stone"), enrolled("2024001 张三", "2024002 李四")
	for name, c := range map[string]struct {
		roster class.Options
		files  work
		rows   []string
	}{
		"a login that is part of a name": {enrolled("2024001 David Chen|david@example.edu", "2024002 David Miller|dm"),
			work{"David Miller_5176644_assignsubmission_file_answers.txt": right, "David Smith.txt": right, "david.txt": right},
			[]string{"david.txt|2024001|3", "David Miller_5176644_assignsubmission_file_answers.txt|2024002|3" + byName + "2024002 by name", "David Smith.txt||3|it matches no student of the roster"}},
		"a login with an underscore": {enrolled("2024001 Wei Li|wei_li", "2024002 Na Li|li"), work{"Week_7_wei_li_attempt_2026-10-01-12-30-01_answers.txt": right},
			[]string{"Week_7_wei_li_attempt_2026-10-01-12-30-01_answers.txt|2024001|3", "|2024002|0|nothing handed in"}},
		"Canvas's form, by the roster": {east, work{"计科_2201_2024001_张三.txt": right, "计科_2201_2024002_李四.pdf": nil},
			[]string{"计科_2201_2024001_张三.txt|2024001|3", "计科_2201_2024002_李四.pdf|2024002|0|计科_2201_2024002_李四.pdf is a PDF document, which cannot be marked"}},
		"Canvas's form, by the work": {none, work{"csapp_2026_2024001_answers.txt": right, "csapp_2026_2024002_answers.txt": right},
			[]string{"csapp_2026_2024001_answers.txt|2024001|3|guessed", "csapp_2026_2024002_answers.txt|2024002|3|guessed"}},
		"Canvas's form, with a date": {east, work{"张三_2024001_20261001_答案.txt": right}, []string{"张三_2024001_20261001_答案.txt|2024001|3", "|2024002|0|nothing handed in"}},
		"Canvas, again": {none, work{"ada_48211_9911001_answers.txt": wrong, "ada_48211_9911002_answers-1.txt": right},
			[]string{"ada_48211_9911001_answers.txt||3|ada_48211_9911002_answers-1.txt was marked, and not ada_48211_9911001_answers.txt"}},
		"a shared date": {west, work{"Ada Lovelace 20261001.txt": by("2024001"), "Bob Stone 20261001.pdf": nil}, []string{"Ada Lovelace 20261001.txt|2024001|3",
			"Bob Stone 20261001.pdf|2024002|0" + byName + "2024002 by name|Bob Stone 20261001.pdf is a PDF document, which cannot be marked"}},
		"a course's number": {none, work{"15213_Ada.txt": right, "15213_Bob.txt": right, "15213_20230102.txt": right},
			[]string{"15213_20230102.txt|20230102|3|guessed", "15213_Ada.txt||3", "15213_Bob.txt||3"}},
		"a folder for each day": {none, work{"20261001/answers.txt": by("1"), "20261002/answers.txt": by("2"), "20261003/carl.txt": right, "20261003/dave.txt": right},
			[]string{"20261001|1|3|it is named 20261001, and the work inside is by student 1", "20261002|2|3|it is named 20261002, and the work inside is by student 2", "20261003/carl.txt||3", "20261003/dave.txt||3"}},
		"a number and another's name": {east, work{"2024002_张三.txt": right},
			[]string{"|2024001|0|nothing handed in", "2024002_张三.txt|2024002|3|its name speaks of the students 2024002, 2024001, and it was marked for 2024002 alone"}},
		"a pair": {east, work{"2024001_2024002.txt": by("2024002")},
			[]string{"|2024001|0|nothing handed in", "2024001_2024002.txt|2024002|3|its name speaks of the students 2024001, 2024002, and it was marked for 2024002 alone"}},
		"strangers in a folder": {enrolled("2024002 Bob Stone"), work{"late/answers.txt": by("2024002"), "late/王五.docx": nil, "late/Cy.txt": []byte("I was ill."), "ada.txt": right},
			[]string{"late|2024002|3|王五.docx is a word processor's document, which cannot be marked|it also holds Cy.txt, which does not read as answers", "ada.txt||3|it matches no student of the roster"}},
		"a letter with a correction": {none, work{"2024001/answers.txt": wrong, "2024001/todo.txt": nil, "2024001/mail.txt": []byte("Dear teacher,\nsorry:\n1 = main.o libplot.a\nThanks")},
			[]string{"2024001|2024001|0|guessed|it also holds mail.txt, which does not read as answers"}},
		"a later attempt that cannot be marked": {none, work{"W_bo_attempt_2026-10-01-12-30-01_answers.txt": right, "W_bo_attempt_2026-10-02-12-30-01_quiz.pdf": nil},
			[]string{"W_bo_attempt_2026-10-01-12-30-01_answers.txt||3|W_bo_attempt_2026-10-02-12-30-01_quiz.pdf is a PDF document, which cannot be marked"}},
		"Brightspace, again": {none, work{"1-2 - Di - Oct 10, 2026 900 AM/answers.txt": right, "1-2 - Di - Oct 9, 2026 1230 PM/answers.txt": wrong},
			[]string{"1-2 - Di - Oct 10, 2026 900 AM||3|1-2 - Di - Oct 10, 2026 900 AM/answers.txt was marked, and not 1-2 - Di - Oct 9, 2026 1230 PM/answers.txt"}},
	} {
		t.Run(name, func(t *testing.T) { want(t, x, c.roster, c.files.Operand("class"), c.rows...) })
	}
}

func TestAnObjectUnderANearName(t *testing.T) {
	x, objects := lab(t)
	for name, row := range map[string]string{
		"phase3-patch.o": "2024001|2024001|100|guessed",
		"phase3 new.o":   "2024001|2024001|100|guessed|phase3 new.o was taken for phase3_patch.o, by its content",
		"phase3.o":       "2024001|2024001|85|guessed|phase3.o is an object that no question asks for under that name, so it was not marked",
	} {
		files := objects("2024001")
		files[name] = files["phase3_patch.o"]
		delete(files, "phase3_patch.o")
		want(t, x, none, files.Operand("2024001"), row)
	}
}

func TestOriginalsAsCoursesKeepThem(t *testing.T) {
	x, objects := lab(t)
	given := func(number string) work { return x.For(homework.Student{Number: number}).Files() }
	files := joined(under("02024001_15213/", given("2024001")), under("2024002_15213/", given("2024002")), work{"02024001_15213/phase1.txt": []byte("Patch .data.")})
	delete(files, "2024002_15213/phase3.o")
	o, handedIn := enrolled("2024001 Ada", "2024002 Bob"), joined(under("2024001/", objects("2024001")), under("2024002/", objects("2024002")))
	x.Secret = ""
	var err error
	o.Originals, err = class.ReadOriginals(x, files.Operand("originals"), o)
	if err != nil {
		t.Fatal(err)
	}
	if _, results := mark(t, x, o, handedIn.Operand("class")); results[0].Score != 100 || results[1].Score != 85 || results[1].Marks[2].Verdicts[0].Slip != "no-original" {
		t.Errorf("%+v\n%+v", results[0], results[1])
	}
}
