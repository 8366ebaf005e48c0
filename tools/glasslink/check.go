package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"glasslink/internal/homework"
	"glasslink/internal/homework/report"
	"glasslink/internal/lang"
)

var (
	msgCheckSummary = lang.M("Mark students' work on an exercise", "为学生的练习评分")
	msgCheckUsage   = lang.M(`Usage: glasslink check EXERCISE SUBMISSION...
       glasslink check --key EXERCISE

EXERCISE is a folder, a zip, or the ID of a built-in exercise. A SUBMISSION is a folder, a zip,
a tar or a submission file, or a folder or zip of those. The exit status is 0 whatever the marks.

  --format NAME    text, json, csv, gradescope, autolab or junit (text)
  --key            print the questions with their computed answers
  --number NUMBER  whose work this is, whatever the submission says
  --metadata FILE  take that number from Gradescope's submission_metadata.json
  --secret FILE    the secret that assign used (EXERCISE/secret.txt)
  --pack DIR       the toolchain pack, if the exercise needs one
  --jobs N         how many to mark at once (one for each core)
  --lang en|zh     the language of the report`, `用法：glasslink check 练习 作业...
      glasslink check --key 练习

“练习”是文件夹、zip 或内置练习的 ID。“作业”是文件夹、zip、tar 或提交文件，
也可以是装有这些内容的文件夹或 zip。无论得分多少，退出状态都是 0。

  --format 名称    text、json、csv、gradescope、autolab 或 junit（默认 text）
  --key            输出题目及算出的答案
  --number 学号    指定作业属于谁，而不看作业中写的学号
  --metadata 文件  从 Gradescope 的 submission_metadata.json 中读取该学号
  --secret 文件    assign 所用的密钥（默认为“练习/secret.txt”）
  --pack 目录      工具链包（如果练习需要）
  --jobs N         同时评分的份数（默认每个核心一份）
  --lang en|zh     报告的语言`)
)

func checkCommand(args []string) int {
	t := newTeacher("check")
	format, key, jobs := t.String("format", "text", ""), t.Bool("key", false, ""), t.Int("jobs", runtime.GOMAXPROCS(0), "")
	number, metadata := t.String("number", "", ""), t.String("metadata", "", "")
	return t.do(args, msgCheckUsage, func(operands []string) error {
		if len(operands) == 0 || *key != (len(operands) == 1) || *jobs < 1 {
			return errUsage
		}
		if !slices.Contains(report.Formats, *format) {
			return homework.Say(msgNotOneOf, *format, strings.Join(report.Formats, ", "))
		}
		x, err := t.open(operands[0])
		if err == nil && *metadata != "" {
			*number, err = numberInMetadata(*metadata)
		}
		if err != nil {
			return err
		}
		if *key {
			answers, err := t.key(x, homework.Student{Number: *number})
			_, failure := os.Stdout.Write(answers)
			return cmp.Or(err, failure)
		}
		// With these, all that an operand holds is one student's, whatever it looks like.
		single := report.Single(*format) || *number != ""
		if single && len(operands) > 2 {
			return homework.Say(lang.M("--number, --metadata and the formats gradescope and autolab take one submission", "--number、--metadata 以及 gradescope 和 autolab 格式只能用于一份作业"))
		}
		bundles, err := findSubmissions(x, operands[1:], single)
		if err != nil {
			return err
		}
		return t.check(x, bundles, *format, *number, *jobs)
	})
}

func (t *teacher) key(x *homework.Exercise, student homework.Student) ([]byte, error) {
	x = x.For(student)
	sheets, err := t.grader().PoseAll(x)
	if err != nil {
		return nil, err
	}
	key := homework.Key(sheets)
	key.Student = student
	return homework.AnswersFile(t.lang, x, sheets, key), nil
}

// numberInMetadata gives the number of whoever Gradescope says submitted, or "" if it has none.
func numberInMetadata(name string) (string, error) {
	var metadata struct{ Users []struct{ SID string } }
	data, err := os.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(data, &metadata)
	}
	if err != nil {
		return "", homework.InFile(name, err)
	}
	if len(metadata.Users) == 0 {
		return "", nil
	}
	return metadata.Users[0].SID, nil
}

func findSubmissions(x *homework.Exercise, operands []string, single bool) (bundles []homework.Bundle, err error) {
	for _, operand := range operands {
		names := []string{operand}
		if _, err := os.Stat(operand); err != nil {
			if names, _ = filepath.Glob(operand); names == nil { // Windows leaves * to the program
				return nil, homework.InFile(operand, errors.Unwrap(err))
			}
		}
		for _, name := range names {
			bundles = append(bundles, submissionsIn(x, name, single)...)
		}
	}
	return bundles, nil
}

func submissionsIn(x *homework.Exercise, name string, single bool) []homework.Bundle {
	full, _ := filepath.Abs(name) // "." has a name too
	whole := homework.Bundle{Name: filepath.Base(full)}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		if whole.Entries = homework.ListFolder(os.DirFS(name)); single {
			return []homework.Bundle{whole}
		}
		return homework.Collect(x, whole.Name, whole.Entries)
	} else if err == nil && !single && strings.EqualFold(filepath.Ext(name), ".zip") {
		if class := classInZip(x, name, info.Size()); class != nil {
			return class
		}
	}
	whole.Entries = []homework.Entry{{Path: whole.Name, Open: func() (io.ReadCloser, error) { return os.Open(name) }}}
	return []homework.Bundle{whole}
}

// classInZip gives the submissions in a zip of several, which stays open until the program ends.
func classInZip(x *homework.Exercise, name string, size int64) []homework.Bundle {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	entries, _ := homework.ListZip(file, size) // reading it as one submission will tell what is wrong
	if class := homework.Collect(x, name, entries); len(class) > 1 {
		return class
	}
	file.Close()
	return nil
}

func (t *teacher) check(x *homework.Exercise, bundles []homework.Bundle, format, number string, jobs int) error {
	warnings := t.grader().Warnings(x)
	for _, warning := range warnings {
		t.say(warning)
	}
	out, bar := report.New(os.Stdout, format, t.lang, x, warnings), newProgress(len(bundles))
	defer bar.clear()
	work := func(b homework.Bundle) *homework.Submission {
		s := b.Read(x)
		s.Number = cmp.Or(number, s.Number)
		return s
	}
	for result, err := range homework.GradeAll(x, bundles, work, t.grader, jobs) {
		if err != nil {
			return err
		}
		bar.clear()
		out.Add(result)
		bar.advance()
	}
	bar.clear()
	return out.Close()
}
