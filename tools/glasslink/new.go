package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"glasslink/examples/exercises"
	"glasslink/internal/homework"
	"glasslink/internal/homework/practice"
	"glasslink/internal/lang"
)

var (
	msgNewSummary = lang.M("Make an exercise to edit, or a practice problem", "创建一个可供修改的练习，或一道练习题")
	msgNewUsage   = lang.M(`Usage: glasslink new exercise [DIR] [--from ID]
       glasslink new practice TOPIC [DIR] [--seed N]

  --from ID  start from this built-in exercise, such as link-lab
  --seed N   make the same problem again
  TOPIC      symbols, resolution, link-order, layout, relocation or relocation-i386`, `用法：glasslink new exercise [目录] [--from ID]
      glasslink new practice 主题 [目录] [--seed N]

  --from ID  以这个内置练习为起点，例如 link-lab
  --seed N   再次生成同一道题
  主题       symbols、resolution、link-order、layout、relocation 或 relocation-i386`)
	msgNewExercise = lang.M("Made %s. Edit its exercise.toml; “glasslink check --key %[1]s” shows the questions and their answers.",
		"已创建 %s。请编辑其中的 exercise.toml；“glasslink check --key %[1]s”可显示题目和答案。")
	msgNewPractice = lang.M("Made %s from seed %d. Fill in its answers.txt, then run “glasslink check %[1]s %[1]s”.",
		"已用种子 %[2]d 创建 %[1]s。请填写其中的 answers.txt，然后运行“glasslink check %[1]s %[1]s”。")
	msgNotOneOf = lang.M("“%s” is not one of: %s", "“%s”不是以下之一：%s")
)

func newCommand(args []string) int {
	t := newTeacher("new")
	from, seed := t.String("from", exercises.Starter, oneOf(exercises.IDs()...)), t.Uint64("seed", rand.Uint64N(practice.FreshSeeds), "")
	return t.do(args, msgNewUsage, func(operands []string) error {
		switch n := len(operands); {
		case (n == 1 || n == 2) && operands[0] == "exercise":
			return t.newExercise(*from, append(operands, "my-exercise")[1])
		case (n == 2 || n == 3) && operands[0] == "practice":
			return t.newPractice(operands[1], *seed, append(operands, fmt.Sprint(operands[1], "-", *seed))[2])
		}
		return errUsage
	})
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

func (t *teacher) newExercise(from, dir string) error {
	folder, ok := exercises.Folder(from)
	if !ok {
		return homework.Say(msgNotOneOf, from, strings.Join(exercises.IDs(), ", "))
	}
	x, err := homework.ReadFolder(folder)
	if err != nil {
		return err
	}
	files := x.Source()
	renamed := x.Source()
	id := strings.Trim(notInID.ReplaceAllString(strings.ToLower(filepath.Base(dir)), "-"), "-")
	renamed[homework.ManifestName] = bytes.Replace(files[homework.ManifestName], fmt.Appendf(nil, "id = %q", from), fmt.Appendf(nil, "id = %q", id), 1)
	if _, err := homework.Read(renamed); err == nil { // a folder with a Chinese name gives no valid ID
		files = renamed
	}
	if len(x.HandIn()) == 0 && x.Toolchain == "" { // copying an exercise must not need a pack
		files[homework.SolutionName+"/"+homework.AnswersName], err = t.key(x, homework.Student{})
		if err != nil {
			return err
		}
	}
	if err := writeFolder(dir, files); err != nil {
		return err
	}
	fmt.Println(lang.Say(t.lang, msgNewExercise, dir))
	return nil
}

func (t *teacher) newPractice(topic string, seed uint64, dir string) error {
	if !slices.Contains(practice.Topics, topic) {
		return homework.Say(msgNotOneOf, topic, strings.Join(practice.Topics, ", "))
	}
	files, err := t.handoutFor(t.grader(), practice.Make(topic, seed), homework.Student{})
	if err == nil {
		err = writeFolder(dir, files)
	}
	if err == nil {
		fmt.Println(lang.Say(t.lang, msgNewPractice, dir, seed))
	}
	return err
}
