package engine

import (
	"errors"
	"html"
	"io/fs"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"glasslink/examples"
	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/view"
)

var (
	msgNoSteps     = lang.M("it has no lesson.en.md or lesson.zh.md", "没有 lesson.en.md 或 lesson.zh.md")
	msgUnbacked    = lang.M("the figure %s is in no command, expected output or link title of this step", "数字 %s 没有出现在这一步的命令、预期输出或链接标题中")
	msgWrongStatus = lang.M("“%s” ends with status %d, and the lesson says %d. It prints:", "“%s”的退出状态是 %d，而课程写的是 %d。它的输出是：")
	msgNotPrinted  = lang.M("“%s” does not print “%s”. It prints:", "“%s”没有输出“%s”。它的输出是：")
	msgEndless     = lang.M("“%s” does not end", "“%s”没有结束")
	msgNoTarget    = lang.M("view:%s leads nowhere.", "view:%s 没有指向任何内容。")
	msgNotShown    = lang.M("view:%s does not show “%s”. It shows:", "view:%s 没有显示“%s”。它显示的是：")
)

// longestCommand bounds one command of a rehearsal.
const longestCommand = 3 * time.Minute

// A Rehearsal goes through lessons as a student would, and holds what they say to what happens.
type Rehearsal struct {
	engine *Engine
	pack   fs.FS
	lang   lang.Lang
	view   string // the open view, as HTML
}

// A Mistake is a claim of a lesson that does not hold.
type Mistake struct {
	File, Step string
	What       string
	Seen       string // the output or the view, if it helps
}

// Rehearse begins a rehearsal that reports in l. pack is the folder of a toolchain pack, or nil.
func Rehearse(l lang.Lang, pack fs.FS) *Rehearsal {
	r := &Rehearsal{engine: New(), pack: pack, lang: l}
	r.send(view.Do("start"))
	return r
}

// Check runs each step of an example's lesson from the example's own files, so that a student may begin at any.
func (r *Rehearsal) Check(example examples.Example) []Mistake {
	if example.Lesson == (examples.Text{}) {
		return []Mistake{{File: examples.ManifestName, What: msgNoSteps.In(r.lang)}}
	}
	var mistakes []Mistake
	var rehearsed []lesson.Step
	for _, text := range [][2]string{{examples.EnglishLesson, example.Lesson.English}, {examples.ChineseLesson, example.Lesson.Chinese}} {
		for i, step := range lesson.Parse(text[1]) {
			report := func(seen string, m lang.Message, args ...any) {
				mistakes = append(mistakes, Mistake{text[0], step.Name(i), lang.Say(r.lang, m, args...), seen})
			}
			for _, figure := range step.UnbackedFigures(example.Files) {
				report("", msgUnbacked, figure)
			}
			if !slices.ContainsFunc(rehearsed, func(done lesson.Step) bool {
				return reflect.DeepEqual(done.Commands, step.Commands) && reflect.DeepEqual(done.Pointers, step.Pointers)
			}) {
				rehearsed = append(rehearsed, step)
				r.step(example, step, report)
			}
		}
	}
	return mistakes
}

type reporter func(seen string, m lang.Message, args ...any)

// step runs a step's commands, and follows each pointer where it stands among them.
func (r *Rehearsal) step(example examples.Example, step lesson.Step, report reporter) {
	r.engine.openFresh(example)
	for done := 0; done <= len(step.Commands); done++ {
		for _, pointer := range step.Pointers {
			if pointer.After == done {
				r.follow(pointer, report)
			}
		}
		if done < len(step.Commands) {
			r.run(step.Commands[done], report)
		}
	}
}

func (r *Rehearsal) run(command lesson.Command, report reporter) {
	r.send(view.Run(command.Line))
	outcome := r.engine.Outcome()
	printed := outcome.Printed
	if outcome.Stopped {
		report("", msgEndless, command.Line)
	} else if outcome.Status != command.Status {
		report(printed, msgWrongStatus, command.Line, outcome.Status, command.Status)
	}
	for _, text := range command.Prints {
		if !lesson.Quotes(printed, text) {
			report(printed, msgNotPrinted, command.Line, text)
		}
	}
}

func (r *Rehearsal) follow(pointer lesson.Pointer, report reporter) {
	r.send(view.Do("lesson-point", "value", pointer.Address))
	if r.engine.Outcome().Notices > 0 {
		report("", msgNoTarget, pointer.Address)
		return
	}
	shown := map[lang.Lang]string{}
	tag := regexp.MustCompile(`<[^>]*>`)
	for _, l := range []lang.Lang{lang.Chinese, lang.English} {
		r.send(view.Do("language", "value", l.Tag()))
		shown[l] = strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(r.view, " "))), " ")
	}
	for _, text := range pointer.Shows {
		if !lesson.Quotes(shown[lang.English], text) && !lesson.Quotes(shown[lang.Chinese], text) {
			report(shown[r.lang], msgNotShown, pointer.Address, text)
		}
	}
}

// send does an action to its end, as the page would: it fetches from the pack, and gives no input.
func (r *Rehearsal) send(a view.Action) {
	request := wire.Request{Action: a.String()}
	for start := time.Now(); ; {
		reply := r.engine.Handle(request)
		if html, changed := reply.Panels["view"]; changed {
			r.view = html
		}
		switch {
		case !r.engine.Outcome().Busy:
			return
		case time.Since(start) > longestCommand:
			request = wire.Request{Action: "stop"}
		case len(reply.Fetch) > 0:
			request = r.fetch(reply.Fetch[0].Address)
		case reply.Working:
			request = wire.Request{Action: "step"}
		default:
			request = wire.Request{Action: "end-input"}
		}
	}
}

func (r *Rehearsal) fetch(address string) wire.Request {
	data, err := []byte(nil), error(fs.ErrNotExist)
	if r.pack != nil {
		data, err = fs.ReadFile(r.pack, strings.TrimPrefix(address, packFolder))
	}
	answer := view.Do("fetched")
	if err != nil {
		answer = view.Do("fetched", "failure", err.Error(), "missing", strconv.FormatBool(errors.Is(err, fs.ErrNotExist)))
	}
	return wire.Request{Action: answer.String(), Files: []wire.File{{Name: address, Data: data}}}
}
