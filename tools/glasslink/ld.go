package main

import (
	"fmt"
	"os"

	"glasslink/internal/diagnosis"
	"glasslink/internal/earlylink"
	"glasslink/internal/lang"
	"glasslink/internal/view/explain"
)

var msgLD = lang.M("link objects and libraries, as GNU ld does", "像 GNU ld 一样链接目标文件和库")

// ldCommand tells what came of the link, which package earlylink has already run.
func ldCommand(args []string) int {
	result, l := earlylink.Result, locale()
	if result.Language != "" {
		l = lang.Parse(result.Language)
	}
	if result.Explain && result.Graph != nil {
		if story := explain.Render(l, result); result.ExplainPath == "" {
			os.Stdout.Write(story)
		} else {
			earlylink.Store(result.ExplainPath, story)
		}
	}
	if result.Explain {
		earlylink.StoreOutput()
	}
	fmt.Fprint(os.Stderr, diagnosis.Text(l, args, result.Diagnostics))
	if result.Failed {
		return 1
	}
	return 0
}
