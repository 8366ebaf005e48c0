package main

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

var (
	msgAssignSummary = lang.M("Make each student's own files for an exercise", "为每个学生生成各自的练习文件")
	msgAssignUsage   = lang.M(`Usage: glasslink assign EXERCISE ROSTER.csv [-o DIR]

Writes DIR/NUMBER.zip for each student of the roster.

  -o DIR           where the zips go (handouts)
  --secret FILE    the teacher's secret (EXERCISE/secret.txt, which is made if it is missing)
  --encoding NAME  the roster's encoding, such as gbk (utf-8)
  --lang en|zh     the language of the questions in answers.txt
  --pack DIR       the toolchain pack, if the exercise needs one`, `用法：glasslink assign 练习 名单.csv [-o 目录]

为名单中的每个学生写出“目录/学号.zip”。

  -o 目录          zip 文件的存放位置（默认 handouts）
  --secret 文件    教师的密钥（默认为“练习/secret.txt”，不存在时自动生成）
  --encoding 名称  名单的编码，例如 gbk（默认 utf-8）
  --lang en|zh     answers.txt 中题目的语言
  --pack 目录      工具链包（如果练习需要）`)
	msgMadeSecret = lang.M("Made %s. Keep it, and keep it from students: marking needs it.", "已生成 %s。评分时需要它，请妥善保存，不要让学生看到。")
	msgAssigned   = lang.M("Wrote %d handouts to %s.", "已将 %d 份练习写入 %s。")
	msgIsHandout  = lang.M("%s is a handout: give the teacher's own folder", "%s 是已经发给学生的副本：请指定教师自己的文件夹")
)

func assignCommand(args []string) int {
	t := newTeacher("assign")
	dir, roster := t.String("o", "handouts", ""), t.rosterFlags()
	return t.do(args, msgAssignUsage, func(operands []string) error {
		if len(operands) != 2 {
			return errUsage
		}
		x, err := t.open(operands[0])
		if err != nil {
			return err
		}
		if x.Assigned() {
			return homework.Say(msgIsHandout, operands[0])
		}
		students, err := roster.read(operands[1])
		if err == nil && x.Personal() && x.Secret == "" {
			x.Secret, err = t.makeSecret(operands[0])
		}
		if err != nil {
			return err
		}
		return t.assign(x, students, *dir)
	})
}

// makeSecret never overwrites: files that were handed out cannot be marked without their secret.
func (t *teacher) makeSecret(exercise string) (string, error) {
	if info, err := os.Stat(exercise); err != nil || !info.IsDir() || t.secret != "" {
		return "", homework.Say(lang.M("there is no secret: give --secret FILE with some text in it, or copy the exercise to a folder with “glasslink new exercise --from ID”",
			"没有密钥：请用 --secret 指定一个非空文件，或用“glasslink new exercise --from ID”把练习复制到文件夹"))
	}
	name, secret := filepath.Join(exercise, homework.SecretName), rand.Text()
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return "", homework.Say(lang.M("%s is empty", "%s 是空的"), name)
	} else if err != nil {
		return "", err
	}
	_, err = fmt.Fprintln(file, secret)
	if err = cmp.Or(err, file.Close()); err == nil {
		fmt.Println(lang.Say(t.lang, msgMadeSecret, name))
	}
	return secret, err
}

func (t *teacher) assign(x *homework.Exercise, students []homework.Enrolled, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	g, bar := t.grader(), newProgress(len(students))
	defer bar.clear()
	for _, student := range students {
		files, err := t.handoutFor(g, x, student.Student)
		if err == nil {
			err = writeZip(filepath.Join(dir, student.Number+".zip"), zipEntries(x.ID+"/", files))
		}
		if err != nil {
			return homework.InFile(student.Number, err)
		}
		bar.advance()
	}
	bar.clear()
	fmt.Println(lang.Say(t.lang, msgAssigned, len(students), dir))
	return nil
}
