package main

import (
	"archive/zip"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/output"
	"glasslink/internal/textfile"
)

var (
	msgAssignSummary = lang.M("Make each student's own files for an exercise", "为每个学生生成各自的练习文件")
	msgAssignUsage   = lang.M(`Usage: glasslink assign EXERCISE ROSTER [-o DIR]

Writes DIR/NUMBER.zip for each student of the roster, which is a .csv or an .xlsx.

  -o DIR                where the zips go (handouts)
  --force               replace zips that differ, which may be students' work
  --secret FILE         the teacher's secret (EXERCISE/secret.txt, which is made if it is missing)
  --number-column NAME  the column of student numbers: its heading, or its letter
  --name-column NAME    the column of names: its heading, or its letter
  --sheet NAME          the sheet of an .xlsx roster; it may be repeated
  --encoding NAME       the roster's encoding, such as gbk (utf-8)
  --lang en|zh          the language of the questions in answers.txt
  --pack DIR            the toolchain pack, if the exercise needs one`, `用法：glasslink assign 练习 名单 [-o 目录]

为名单（.csv 或 .xlsx）中的每个学生写出“目录/学号.zip”。

  -o 目录               zip 文件的存放位置（默认 handouts）
  --force               替换内容不同的 zip（它们可能是学生的作业）
  --secret 文件         教师的密钥（默认为“练习/secret.txt”，不存在时自动生成）
  --number-column 名称  学号所在的列：列标题或列的字母
  --name-column 名称    姓名所在的列：列标题或列的字母
  --sheet 名称          .xlsx 名单中的工作表；可以指定多次
  --encoding 名称       名单的编码，例如 gbk（默认 utf-8）
  --lang en|zh          answers.txt 中题目的语言
  --pack 目录           工具链包（如果练习需要）`)
	msgSecretLost = lang.M("%s is missing, and %s was made with a secret: put that secret back or name it with --secret. To start afresh, move the handouts away.",
		"%s 不存在，而 %s 是用某个密钥生成的：请放回该密钥，或用 --secret 指定它。若要从头开始，请先移走已生成的练习。")
	msgMadeSecret = lang.M("Made %s. Keep it, and keep it from students: marking needs it.", "已生成 %s。评分时需要它，请妥善保存，不要让学生看到。")
	msgAssigned   = lang.M("Wrote %d handouts to %s.", "已将 %d 份练习写入 %s。")
	msgIsHandout  = lang.M("%s is a handout: give the teacher's own folder", "%s 是已经发给学生的副本：请指定教师自己的文件夹")
)

func assignCommand(args []string) int {
	t := newTeacher("assign")
	dir, roster := t.String("o", "handouts", ""), t.rosterFlags()
	t.BoolVar(&t.force, "force", false, "")
	return t.do(args, msgAssignUsage, func(operands []string) error {
		if len(operands) != 2 {
			return errUsage
		}
		t.private = append(t.private, operands[1], *dir)
		x, err := t.vetted(operands[0], t.readToHandOut)
		if err != nil {
			return err
		}
		if x.Assigned() {
			return homework.Say(msgIsHandout, operands[0])
		}
		students, err := roster.read(operands[1])
		if err != nil {
			return err
		}
		return t.assign(x, students, *dir)
	})
}

// newSecret makes an exercise's secret. It refuses if there has been one before, because files that were
// handed out cannot be marked without the secret that made them.
func (t *teacher) newSecret(x *homework.Exercise, handouts string) (output.File, error) {
	if t.folder == "" || t.secret != "" {
		return output.File{}, homework.Say(lang.M("there is no secret: give --secret FILE with some text in it, or copy the exercise to a folder with “glasslink new exercise --from ID”",
			"没有密钥：请用 --secret 指定一个非空文件，或用“glasslink new exercise --from ID”把练习复制到文件夹"))
	}
	name := filepath.Join(t.folder, homework.SecretName)
	if _, err := os.Lstat(name); err == nil {
		return output.File{}, homework.Say(lang.M("%s is empty", "%s 是空的"), name)
	}
	entries, _ := os.ReadDir(handouts) // a failure is reported when the handouts are written
	for _, entry := range entries {
		if earlier := filepath.Join(handouts, entry.Name()); isHandoutOf(x, earlier) {
			return output.File{}, homework.Say(msgSecretLost, name, earlier)
		}
	}
	return output.File{Name: name, Data: []byte(rand.Text() + "\n"), Private: true}, nil
}

func isHandoutOf(x *homework.Exercise, name string) bool {
	if !strings.HasSuffix(name, ".zip") {
		return false
	}
	archive, err := zip.OpenReader(name)
	if err != nil {
		return false
	}
	defer archive.Close()
	assignment, _ := fs.ReadFile(archive, x.ID+"/"+homework.AssignmentName)
	return len(assignment) > 0 && !strings.Contains(string(assignment), `number = ""`) // the handout for everyone has an empty number
}

// assign writes all the handouts, and the secret if there is none yet. If anything fails, it writes nothing.
func (t *teacher) assign(x *homework.Exercise, students []homework.Enrolled, dir string) (err error) {
	options := t.outputs()
	options.MakeFolders = true
	var secret output.File
	if x.Personal() && x.Secret == "" {
		secret, err = t.newSecret(x, dir)
		if err != nil {
			return err
		}
		x.Secret = strings.TrimSpace(string(secret.Data))
		options.Inputs = slices.DeleteFunc(options.Inputs, func(name string) bool { return name == secret.Name })
	}
	batch, g, bar := options.Begin(), t.grader(), newProgress(len(students))
	defer batch.Close()
	defer bar.clear()
	if secret.Name != "" {
		if err := batch.Add(secret); err != nil {
			return err
		}
	}
	choices, err := choicesIn(g, x)
	if err != nil {
		return err
	}
	var files map[string][]byte
	for _, student := range students {
		files, err = t.handoutFor(g, x, student.Student)
		if err != nil {
			return homework.InFile(student.Number, err)
		}
		zipped, err := sealedZip(filepath.Join(dir, student.Number+".zip"), handoutSubject(x, student.Student, files)+choices, zipEntries(x.ID+"/", files))
		if err == nil {
			err = batch.Add(zipped)
		}
		if err != nil {
			return err
		}
		bar.advance()
	}
	if err := batch.Commit(); err != nil {
		return err
	}
	bar.clear()
	if secret.Name != "" {
		fmt.Println(lang.Say(t.lang, msgMadeSecret, secret.Name))
	}
	t.rememberPrivate()
	t.listContents(x.ID, zipEntries("", files))
	fmt.Println(lang.Say(t.lang, msgAssigned, len(students), dir))
	return nil
}

// handoutSubject lets a handout replace an earlier one only if the objects and the files to hand in
// are the same in both. The wording may change, but the student may have the earlier one already,
// and work on it must still be marked.
func handoutSubject(x *homework.Exercise, student homework.Student, files map[string][]byte) string {
	subject, common := fmt.Sprintln("handout", x.ID, student.Number), x.Files()
	for _, f := range zipEntries("", files) {
		if data, ok := common[f.Name]; ok && (!textfile.IsText(data) || x.Toolchain != "" || slices.Contains(x.HandIn(), f.Name)) {
			subject += fmt.Sprintf("%q %x\n", f.Name, sha256.Sum256(f.Data))
		}
	}
	return subject
}

// choicesIn lists the choices that a student answers by their letters, and that may therefore not move.
func choicesIn(g *homework.Grader, x *homework.Exercise) (list string, err error) {
	sheets, err := g.PoseAll(x.For(homework.Student{}))
	for _, sheet := range sheets {
		for _, item := range sheet.Items {
			for _, blank := range item.Blanks {
				for _, choice := range blank.Choices {
					if blank.Style == homework.OneOf || blank.Style == homework.AnyOf {
						list += fmt.Sprintln(blank.ID, choice.Value, choice.Label.In(lang.English))
					}
				}
			}
		}
	}
	return list, err
}
