package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"glasslink/internal/diagnosis"
	"glasslink/internal/lang"
	"glasslink/internal/view/explain"
	"glasslink/linker"
	"glasslink/linker/diag"
	"glasslink/tools/glasslink/collector"
)

var msgLD = lang.M("link objects and libraries, as GNU ld does", "像 GNU ld 一样链接目标文件和库")

func ldCommand(args []string) int {
	// Nearly all that a link allocates is in use until it ends, so collecting early only wastes time.
	collector.Postpone(400 << 20)
	files := &inputFiles{}
	l := locale()
	result := linker.Link(linker.Request{Args: args, Files: files, Nearby: files, Buffer: outputBuffer, SameFile: files.same, Getenv: os.Getenv, Language: l.Tag()})
	if result.Language != "" {
		l = lang.Parse(result.Language)
	}
	fmt.Print(result.Stdout)
	store := func(path string, data []byte, mode fs.FileMode) {
		if err := writeWhole(path, data, mode); err != nil {
			result.Failed, result.Diagnostics = true, append(result.Diagnostics, cannotWrite(path, err))
		}
	}
	if result.MapPath != "" {
		store(result.MapPath, result.Map, 0o666)
	}
	for _, f := range result.SideFiles {
		store(f.Path, f.Data, 0o666)
	}
	if result.Explain && result.Record != nil {
		if story := explain.Render(l, result); result.ExplainPath == "" {
			os.Stdout.Write(story)
		} else {
			store(result.ExplainPath, story, 0o666)
		}
	}
	if mode := fs.FileMode(0o666); result.Output != nil && !result.Failed {
		if result.Executable {
			mode = 0o777
		}
		store(result.Path, result.Output, mode)
	}
	fmt.Fprint(os.Stderr, diagnosis.Text(l, args, result.Diagnostics))
	if result.Failed {
		return 1
	}
	return 0
}

func cannotWrite(path string, err error) diag.Diagnostic {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err) // the wrappers name the temporary file
	}
	return diag.Diagnostic{Severity: diag.Error, Message: diag.Message{Code: "cannot-write", Facts: diag.Facts{"file": path, "cause": err.Error()}}}
}
