package main

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/view/answer"
	"glasslink/linker/graph"
)

// This file holds what why, size and diff share.

var (
	msgMustBeOneOf   = lang.M("it must be one of: %s", "必须是以下之一：%s")
	msgTooMany       = lang.M("%s is one argument too many. Put quotes around a glob, or a name with spaces.", "多出了参数 %s。通配模式或含空格的名字要加引号。")
	msgCannotRead    = lang.M("%s cannot be read: %s", "无法读取 %s：%s")
	msgEmptyFolder   = lang.M("%s is a folder, and holds no file whose name ends in .record.", "%s 是文件夹，其中没有名字以 .record 结尾的文件。")
	msgChooseARecord = lang.M("%s is a folder with %d records. Name one of them: %s", "%s 是文件夹，其中有 %d 份记录。请指定其中一份：%s")
)

// A question holds the state of one run of those commands.
type question struct {
	*flag.FlagSet
	lang   lang.Lang
	format string
	all    bool
}

func newQuestion(command string) *question {
	q := &question{FlagSet: newFlagSet(command), lang: locale(), format: "text"}
	q.Func("lang", oneOf(lang.English.Code(), lang.Chinese.Code()), func(tag string) error { q.lang = lang.Parse(tag); return nil })
	choice(q, &q.format, "format", []string{"text", "json"})
	q.BoolVar(&q.all, "all", false, "")
	return q
}

// choice defines a flag whose value is one of some words.
func choice[W ~string](q *question, value *W, name string, allowed []W) {
	words := make([]string, len(allowed))
	for i, word := range allowed {
		words[i] = string(word)
	}
	q.Func(name, oneOf(words...), func(word string) error {
		if !slices.Contains(words, word) {
			return errors.New(msgMustBeOneOf.In(q.lang, strings.Join(words, ", ")))
		}
		*value = W(word)
		return nil
	})
}

// answer reads the arguments, and has work answer if there are from least to most operands.
// work gives the exit status, or an error, for which that is 2.
func (q *question) answer(args []string, usage lang.Message, least, most int, work func(operands []string) (int, error)) int {
	// A library's name, such as -lm, looks like a flag.
	const mask = "\x00"
	args = slices.Clone(args)
	for i, arg := range args {
		if name, _, _ := strings.Cut(arg, "="); strings.HasPrefix(arg, "-l") && name != "-lang" {
			args[i] = mask + arg
		}
	}
	operands, err := parseAnywhere(q.FlagSet, args)
	for i := range operands {
		operands[i] = strings.TrimPrefix(operands[i], mask)
	}
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Println(usage.In(q.lang))
		return 0
	case err == nil && len(operands) > most:
		err = errors.New(msgTooMany.In(q.lang, operands[most]))
	case err == nil && len(operands) < least:
		fmt.Fprintln(os.Stderr, usage.In(q.lang))
		return 2
	}
	status := 2
	if err == nil {
		debug.SetGCPercent(200) // nearly all that is allocated stays in use
		status, err = work(operands)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "glasslink %s: %s\n", q.Name(), display.Printable(err.Error()))
		return 2
	}
	return status
}

// open reads a record. A folder stands for the one record in it.
func (q *question) open(path string) (answer.Teller, error) {
	if entries, err := os.ReadDir(path); err == nil {
		var records []string
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), graph.Suffix) {
				records = append(records, entry.Name())
			}
		}
		if len(records) == 0 {
			return answer.Teller{}, errors.New(msgEmptyFolder.In(q.lang, path))
		} else if len(records) > 1 {
			return answer.Teller{}, errors.New(msgChooseARecord.In(q.lang, path, len(records), display.Some(records)))
		}
		path = filepath.Join(path, records[0])
	}
	data, err := readRecord(path)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return answer.Teller{}, errors.New(msgCannotRead.In(q.lang, path, cause.Err))
	}
	link, problem := ask.Open(path, data)
	if problem != nil {
		return answer.Teller{}, errors.New(problem.In(q.lang))
	}
	return answer.Teller{Link: link, All: q.all}, nil
}

// readRecord reads only the start of a file that is no record, which may be huge or have no end.
func readRecord(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	const enough = 4096
	start, err := io.ReadAll(io.LimitReader(f, enough))
	if err != nil || !ask.MayBeRecord(start) {
		return start, err
	}
	data := bytes.NewBuffer(start)
	if info, err := f.Stat(); err == nil {
		data.Grow(int(info.Size()))
	}
	_, err = data.ReadFrom(f)
	return data.Bytes(), err
}

// print writes one of two forms of an answer, and makes only that one.
func (q *question) print(asText func() []answer.Block, asJSON func() any) error {
	if q.format == "json" {
		return answer.WriteJSON(os.Stdout, asJSON())
	}
	_, err := fmt.Print(q.text(asText()))
	return err
}

// text draws an answer as wide as the terminal.
func (q *question) text(blocks []answer.Block) string {
	const usualWidth, leastWidth = 120, 40
	asked, _ := strconv.Atoi(os.Getenv("COLUMNS"))
	terminal, _, _ := term.GetSize(int(os.Stdout.Fd()))
	width := max(cmp.Or(asked, terminal, usualWidth), leastWidth)
	if q.all {
		width = 0
	}
	return answer.Text(q.lang, width, blocks)
}
