package main

import (
	"cmp"
	"debug/elf"
	"fmt"
	"maps"
	"os"

	"glasslink/internal/homework"
	"glasslink/internal/homework/class"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/workspace"
)

var (
	msgExportSummary = lang.M("Pack an exercise for students, or as a Gradescope autograder", "把练习打包给学生，或打包为 Gradescope 自动评分器")
	msgExportUsage   = lang.M(`Usage: glasslink export --handout EXERCISE [-o FILE.zip]
       glasslink export --gradescope EXERCISE [-o FILE.zip]

  --handout       one zip for all students, without the solution
  --gradescope    an autograder to upload; it holds the secret
  --force         replace a file that is not an earlier, unchanged export
  --originals DIR the students' own files and outputs, for the autograder (EXERCISE/originals)
  --program FILE  glasslink built for x86-64 Linux, if this one is not
  --secret FILE   the secret that assign used (EXERCISE/secret.txt)
  --pack DIR      the toolchain pack, if the exercise needs one
  --lang en|zh    the language of the questions and of the feedback`, `用法：glasslink export --handout 练习 [-o 文件.zip]
      glasslink export --gradescope 练习 [-o 文件.zip]

  --handout       发给所有学生的同一个 zip，不含参考答案
  --gradescope    可直接上传的自动评分器，其中含有密钥
  --force         即使已有的文件不是先前导出且未经改动的，也予以替换
  --originals 目录 每个学生的原始文件和预期输出，供自动评分器使用（默认为“练习/originals”）
  --program 文件  为 x86-64 Linux 构建的 glasslink（如果当前程序不是）
  --secret 文件   assign 所用的密钥（默认为“练习/secret.txt”）
  --pack 目录     工具链包（如果练习需要）
  --lang en|zh    题目和反馈的语言`)
	msgExported = lang.M("Wrote %s.", "已写入 %s。")
)

// Gradescope unpacks the zip in /autograder/source, and runs a copy of this from /autograder.
const runAutograder = `#!/bin/sh
set -e
cd "$(dirname "$0")"
chmod +x source/glasslink
source/glasslink check --format gradescope --lang %s --pack source/pack \
    --metadata submission_metadata.json source/exercise submission > results/results.json
`

func exportCommand(args []string) int {
	t := newTeacher("export")
	handout, gradescope := t.Bool("handout", false, ""), t.Bool("gradescope", false, "")
	output, program, originals := t.String("o", "", ""), t.String("program", "", ""), t.String("originals", "", "")
	t.BoolVar(&t.force, "force", false, "")
	return t.do(args, msgExportUsage, func(operands []string) error {
		if len(operands) != 1 || *handout == *gradescope {
			return errUsage
		}
		if *originals != "" {
			t.private = append(t.private, *originals)
		}
		x, err := t.vetted(operands[0], t.readToHandOut)
		if err != nil {
			return err
		}
		if *handout {
			files, err := t.commonHandout(x)
			if err != nil {
				return err
			}
			return t.export(x, cmp.Or(*output, x.ID+"-handout.zip"), "handout "+x.ID, files)
		}
		files, err := t.autograder(x, *program, *originals)
		if err != nil {
			return err
		}
		// The secret is part of the subject, so that an autograder with another secret is not replaced: it may
		// hold the last copy of that secret.
		return t.export(x, cmp.Or(*output, x.ID+"-autograder.zip"), "autograder "+x.ID+" "+x.Secret, files)
	})
}

func (t *teacher) export(x *homework.Exercise, name, subject string, files []workspace.File) error {
	zipped, err := sealedZip(name, subject, files)
	if err == nil {
		err = t.outputs().Write(zipped)
	}
	if err != nil {
		return err
	}
	t.rememberPrivate()
	t.listContents(x.ID, files)
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() { // say nothing if the zip went to standard output
		fmt.Println(lang.Say(t.lang, msgExported, name))
	}
	return nil
}

func (t *teacher) commonHandout(x *homework.Exercise) ([]workspace.File, error) {
	if x.Personal() && x.Secret != "" {
		return nil, homework.Say(lang.M("this exercise has a secret, so each student's files differ: use “glasslink assign”", "本练习有密钥，每个学生的文件各不相同：请使用“glasslink assign”"))
	}
	files, err := t.handoutFor(t.grader(), x, homework.Student{})
	return zipEntries(x.ID+"/", files), err
}

func (t *teacher) autograder(x *homework.Exercise, program, originalsName string) ([]workspace.File, error) {
	binary, err := linuxProgram(program)
	if err != nil {
		return nil, err
	}
	self, _ := os.Executable() // linuxProgram has already reported a failure that matters
	t.inputs = append(t.inputs, cmp.Or(program, self))
	exercise := x.Source() // marking needs the teacher's own keys
	if x.Secret != "" {
		exercise[homework.SecretName] = []byte(x.Secret + "\n")
	}
	originals, err := t.readOriginals(x, &originalsName, class.Options{})
	if err != nil {
		return nil, err
	}
	warnings := t.grader().ToolchainWarnings(x)
	if originals == nil {
		warnings = append(warnings, x.SecretWarnings()...)
	}
	for _, warning := range warnings {
		t.say(warning)
	}
	maps.Copy(exercise, originals.Folder())
	files := append(zipEntries("exercise/", exercise),
		workspace.File{Name: "glasslink", Data: binary, Executable: true},
		workspace.File{Name: "setup.sh", Data: []byte("#!/bin/sh\n# glasslink needs nothing installed.\n"), Executable: true},
		workspace.File{Name: "run_autograder", Data: fmt.Appendf(nil, runAutograder, t.lang.Tag()), Executable: true})
	if x.Toolchain == "" {
		return files, nil
	}
	pack, err := packFiles(t.lang, os.DirFS(t.pack), t.pack)
	t.inputs = append(t.inputs, namesIn(t.pack, pack)...)
	return append(files, zipEntries("pack/", pack)...), err
}

// linuxProgram reads the glasslink that Gradescope will run: the one named, or else this one.
func linuxProgram(name string) (data []byte, err error) {
	if name == "" {
		name, err = os.Executable()
	}
	if err == nil {
		data, err = os.ReadFile(name)
	}
	if err != nil {
		return nil, err
	}
	if file := objfile.Read(data); !file.HasSoundHeaders() || file.Machine != elf.EM_X86_64 {
		return nil, homework.Say(lang.M("%s does not run on x86-64 Linux, as Gradescope needs: give --program with a glasslink that does",
			"%s 不能在 Gradescope 所用的 x86-64 Linux 上运行：请用 --program 指定一个可以运行的 glasslink"), name)
	}
	return data, nil
}
