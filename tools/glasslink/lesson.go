package main

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glasslink/examples"
	"glasslink/internal/display"
	"glasslink/internal/engine"
	"glasslink/internal/lang"
	"glasslink/internal/parts"
	"glasslink/internal/toolchain/host"
)

var (
	msgLessonSummary = lang.M("Run a lesson's commands, and check its links and figures", "运行课程中的命令，并检查其中的链接和数字")
	msgLessonUsage   = lang.M("Usage: glasslink lesson [--pack DIR] FOLDER...\n\nGoes through each lesson as a student would, and prints every claim that does not hold.",
		"用法：glasslink lesson [--pack 目录] 文件夹...\n\n像学生一样走一遍每一课，并列出所有不成立的说法。")
	msgLessonHolds = lang.M("%s: every command, link and figure holds", "%s：所有命令、链接和数字都成立")
)

func lessonCommand(args []string) int {
	flags := newFlagSet("lesson")
	packDir := flags.String("pack", os.Getenv("GLASSLINK_PACK"), "")
	if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
		return showUsage(msgLessonUsage, err == flag.ErrHelp)
	}
	var pack fs.FS
	if *packDir != "" {
		if _, err := host.OpenPack(*packDir); err != nil {
			fmt.Fprintln(os.Stderr, "glasslink lesson:", display.Printable(err.Error()))
			return 2
		}
		pack = parts.Joined(os.DirFS(*packDir))
	}
	rehearsal, status := engine.Rehearse(locale(), pack), 0
	for _, folder := range flags.Args() {
		example, err := examples.Load(os.DirFS(folder), ".")
		if err != nil {
			fmt.Fprintln(os.Stderr, "glasslink lesson:", display.Printable(folder+": "+err.Error()))
			status = 2
			continue
		}
		mistakes := rehearsal.Check(example)
		for _, m := range mistakes {
			fmt.Println(display.Printable(strings.TrimSuffix(filepath.Join(folder, m.File)+": "+m.Step, ": ")) + ": " + m.What)
			for line := range strings.Lines(display.PrintableText(m.Seen)) {
				fmt.Println("    " + strings.TrimSuffix(line, "\n"))
			}
		}
		if slices.ContainsFunc(mistakes, func(m engine.Mistake) bool { return !m.Advice }) {
			status = max(status, 1)
		} else {
			fmt.Println(lang.Say(locale(), msgLessonHolds, folder))
		}
	}
	return status
}
