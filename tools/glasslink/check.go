package main

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"glasslink/internal/homework"
	"glasslink/internal/homework/class"
	"glasslink/internal/homework/marksheet"
	"glasslink/internal/lang"
)

var (
	msgCheckSummary = lang.M("Mark students' work on an exercise", "为学生的练习评分")
	msgCheckUsage   = lang.M(`Usage: glasslink check EXERCISE SUBMISSION...
       glasslink check --key EXERCISE

EXERCISE is a folder, a zip, or the ID of a built-in exercise. A SUBMISSION is a folder, a zip,
a tar or a submission file, or a folder or zip of those, as a course site gives it. Each file goes
into one row, or is listed as not marked. The exit status is 0 whatever the marks.

  --format NAME    text, json, csv, gradescope, autolab or junit (text)
  --key            print the questions with their computed answers
  --roster FILE    the class list: each student gets a row. It takes --encoding, --sheet,
                   --number-column and --name-column, as assign does
  --originals DIR  each student's own files and expected outputs, if another tool made them
                   (EXERCISE/originals)
  --number NUMBER  whose work this is, whatever the submission says
  --metadata FILE  take that number from Gradescope's submission_metadata.json
  --secret FILE    the secret that assign used (EXERCISE/secret.txt)
  --pack DIR       the toolchain pack, if the exercise needs one
  --jobs N         how many to mark at once (one for each core)
  --lang en|zh     the language of the report`, `用法：glasslink check 练习 作业...
      glasslink check --key 练习

“练习”是文件夹、zip 或内置练习的 ID。“作业”是文件夹、zip、tar 或提交文件，
也可以是从教学平台下载的、装有这些内容的文件夹或 zip。每个文件要么归入某一行，要么被列为未评分。
无论得分多少，退出状态都是 0。

  --format 名称    text、json、csv、gradescope、autolab 或 junit（默认 text）
  --key            输出题目及算出的答案
  --roster 文件    学生名单：每个学生都有一行。与 assign 一样，可配合 --encoding、--sheet、
                   --number-column 和 --name-column 使用
  --originals 目录 由其他工具为每个学生生成的原始文件和预期输出（默认为“练习/originals”）
  --number 学号    指定作业属于谁，而不看作业中写的学号
  --metadata 文件  从 Gradescope 的 submission_metadata.json 中读取该学号
  --secret 文件    assign 所用的密钥（默认为“练习/secret.txt”）
  --pack 目录      工具链包（如果练习需要）
  --jobs N         同时评分的份数（默认每个核心一份）
  --lang en|zh     报告的语言`)
)

var (
	msgOneOnly  = lang.M("--number, --metadata and the formats gradescope and autolab take one submission", "--number、--metadata 以及 gradescope 和 autolab 格式只能用于一份作业")
	msgUnmarked = lang.M("files that belong to no submission: %d. The end of the report lists them.", "有 %d 个文件不属于任何一份作业，已列在报告末尾。")
)

// A checker holds the state of one run of the check command.
type checker struct {
	*teacher
	format, number, metadata, roster, originals string
	jobs                                        int
	columns                                     *rosterOptions
}

func checkCommand(args []string) int {
	c := &checker{teacher: newTeacher("check")}
	c.StringVar(&c.format, "format", "text", oneOf(marksheet.Formats...))
	c.StringVar(&c.number, "number", "", "")
	c.StringVar(&c.metadata, "metadata", "", "")
	c.StringVar(&c.roster, "roster", "", "")
	c.StringVar(&c.originals, "originals", "", "")
	c.IntVar(&c.jobs, "jobs", runtime.GOMAXPROCS(0), "")
	c.columns = c.rosterFlags()
	key := c.Bool("key", false, "")
	return c.do(args, msgCheckUsage, func(operands []string) error {
		if len(operands) == 0 || *key != (len(operands) == 1) || c.jobs < 1 {
			return errUsage
		}
		if !slices.Contains(marksheet.Formats, c.format) {
			return homework.Say(msgNotOneOf, c.format, strings.Join(marksheet.Formats, ", "))
		}
		c.private = slices.DeleteFunc([]string{c.roster, c.originals}, func(name string) bool { return name == "" })
		x, err := c.open(operands[0])
		if err != nil {
			return err
		}
		options, err := c.options(x)
		if err != nil {
			return err
		}
		if *key {
			student := homework.Student{Number: append(options.Numbers, "")[0]}
			answers, err := c.key(x.GivenTo(student, options.Originals.IssuedTo(student.Number)), student)
			_, failure := os.Stdout.Write(answers)
			return cmp.Or(err, failure)
		}
		if options.Single && len(operands) > 2 {
			return homework.Say(msgOneOnly)
		}
		collected, err := listOperands(operands[1:], c.ownFiles())
		if err != nil {
			return err
		}
		marking, err := class.Collect(x, collected, options)
		if err != nil {
			return err
		}
		return c.report(x, marking)
	})
}

// options gathers what the flags say about the class.
func (c *checker) options(x *homework.Exercise) (o class.Options, err error) {
	if c.metadata != "" {
		o.Numbers, err = numbersInMetadata(c.metadata)
	} else if c.number != "" {
		o.Numbers = []string{c.number}
	}
	o.Single = marksheet.Single(c.format) || o.Numbers != nil
	if err == nil && c.roster != "" {
		o.Roster, err = c.columns.read(c.roster)
	}
	if err == nil {
		o.Originals, err = c.readOriginals(x, &c.originals, o)
	}
	return o, err
}

// readOriginals reads the original files from *name. If that is empty, it reads the exercise's own folder
// of originals and sets *name to it. It gives nil if there is neither.
func (t *teacher) readOriginals(x *homework.Exercise, name *string, o class.Options) (*class.Originals, error) {
	if usual := filepath.Join(t.folder, class.OriginalsName); *name == "" && t.folder != "" && isFolder(usual) {
		*name = usual
	}
	if *name == "" {
		return nil, nil
	}
	operand, err := class.OnDisk(*name, nil)
	if err != nil {
		return nil, err
	}
	return class.ReadOriginals(x, operand, o)
}

func isFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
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

// numbersInMetadata gives the numbers of whoever Gradescope says submitted: one student, or a group.
func numbersInMetadata(name string) (numbers []string, err error) {
	var metadata struct{ Users []struct{ SID string } }
	data, err := os.ReadFile(name)
	if err == nil {
		err = json.Unmarshal(data, &metadata)
	}
	if err != nil {
		return nil, homework.InFile(name, err)
	}
	for _, user := range metadata.Users {
		if number := strings.TrimSpace(user.SID); number != "" {
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}

// ownFiles recognises the teacher's own files, which may lie among the students'.
func (c *checker) ownFiles() func(fs.FileInfo) *homework.Phrase {
	own := map[*homework.Phrase]fs.FileInfo{}
	for what, name := range map[*homework.Phrase]string{class.IsExercise: c.folder, class.IsRoster: c.roster, class.IsOriginals: c.originals, class.IsSecret: c.secret} {
		if info, err := os.Stat(name); err == nil {
			own[what] = info
		}
	}
	return func(info fs.FileInfo) *homework.Phrase {
		for what, known := range own {
			if os.SameFile(info, known) {
				return what
			}
		}
		return nil
	}
}

func listOperands(patterns []string, own func(fs.FileInfo) *homework.Phrase) (operands []class.Operand, err error) {
	var typed []string
	uses := map[string]int{}
	for _, pattern := range patterns {
		names := []string{pattern}
		if _, err := os.Stat(pattern); err != nil {
			if matches, _ := filepath.Glob(pattern); matches != nil { // Windows leaves * to the program
				names = matches
			}
		}
		for _, name := range names {
			operand, err := class.OnDisk(name, own)
			if err != nil {
				return nil, err
			}
			operands, typed = append(operands, operand), append(typed, name)
			uses[operand.Name]++
		}
	}
	// Loose files of one student are joined, so files from different folders are named by their paths to keep them apart.
	oneFolder := !slices.ContainsFunc(typed, func(name string) bool { return filepath.Dir(name) != filepath.Dir(typed[0]) })
	for i, operand := range operands {
		if uses[operand.Name] > 1 || !oneFolder && !isFolder(typed[i]) && !slices.Contains([]string{".zip", ".tar", ".tgz", ".gz", ".json"}, strings.ToLower(filepath.Ext(operand.Name))) {
			operands[i].Name = class.Decoded(filepath.ToSlash(filepath.Clean(typed[i])))
		}
	}
	return operands, nil
}

func (c *checker) report(x *homework.Exercise, marking *class.Class) error {
	warnings := c.grader().ToolchainWarnings(x)
	for _, warning := range slices.Concat(warnings, marking.Warnings) {
		c.say(warning)
	}
	if !marksheet.Single(c.format) { // students read the single formats, so those omit the class's warnings
		warnings = append(warnings, marking.Warnings...)
	}
	out, bar := marksheet.New(os.Stdout, c.format, c.lang, x, warnings, marking.Unmarked), newProgress(len(marking.Rows))
	defer bar.clear()
	for result, err := range marking.MarkAll(c.grader, c.jobs) {
		if err != nil {
			return err
		}
		bar.clear()
		out.Add(result)
		bar.advance()
	}
	bar.clear()
	if len(marking.Unmarked) > 0 && c.format != "text" {
		c.say(homework.Say(msgUnmarked, len(marking.Unmarked)))
	}
	return out.Close()
}
