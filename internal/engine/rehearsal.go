package engine

import (
	"errors"
	"html"
	"io/fs"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	g "maragu.dev/gomponents"

	"glasslink/examples"
	"glasslink/internal/engine/wire"
	"glasslink/internal/glossary"
	"glasslink/internal/lang"
	"glasslink/internal/lesson"
	"glasslink/internal/view"
	"glasslink/internal/view/figure"
	"glasslink/internal/view/source"
)

var (
	msgNoSteps     = lang.M("it has no lesson.en.md or lesson.zh.md", "没有 lesson.en.md 或 lesson.zh.md")
	msgUnbacked    = lang.M("the number %s is in no command, expected output, or title of a link or figure in this step", "数字 %s 没有出现在这一步的命令、预期输出、链接标题或插图标题中")
	msgWrongStatus = lang.M("“%s” ends with status %d, and the lesson says %d. It prints:", "“%s”的退出状态是 %d，而课程写的是 %d。它的输出是：")
	msgNotPrinted  = lang.M("“%s” does not print “%s”. It prints:", "“%s”没有输出“%s”。它的输出是：")
	msgEndless     = lang.M("“%s” does not end", "“%s”没有结束")
	msgNoTarget    = lang.M("view:%s leads nowhere.", "view:%s 没有指向任何内容。")
	msgNotShown    = lang.M("%s does not show “%s”. It shows:", "%s 没有显示“%s”。它显示的是：")

	msgNoTerm       = lang.M("term:%s is not in the glossary", "术语表中没有 term:%s")
	msgNoFigure     = lang.M("figure:%s cannot be drawn. %s", "无法绘制 figure:%s。%s")
	msgFigureInText = lang.M("figure:%s must be alone in its paragraph", "figure:%s 必须单独成段")

	msgLackedPack   = lang.M("“%s” cannot run without a toolchain pack. It prints:", "没有工具链包，“%s”无法运行。它的输出是：")
	msgUnchecked    = lang.M("this step needs a toolchain pack, so it was not checked: give one with --pack", "这一步需要工具链包，所以没有检查：请用 --pack 指定一个")
	msgNeedlessMark = lang.M("this step works without a toolchain pack: take “pack” out of “```console pack”", "这一步不需要工具链包：请去掉“```console pack”中的“pack”")
	msgUnmarked     = lang.M("advice: this step needs a toolchain pack. Begin the block with “```console pack”, so that a page with none says so. Without one:",
		"建议：这一步需要工具链包。请用“```console pack”开始该代码块，这样没有工具链包的页面会加以说明。没有工具链包时：")
)

// longestCommand bounds one command of a rehearsal.
const longestCommand = 3 * time.Minute

// A Rehearsal goes through lessons as a student would, and checks their claims against what happens.
type Rehearsal struct {
	engine *Engine
	pack   fs.FS
	lang   lang.Lang
	panels map[string]string // as HTML
	// packless is a second rehearsal, on a page with no toolchain pack. If r has no pack, packless is r itself.
	packless *Rehearsal
}

// A Mistake is a claim of a lesson that does not hold.
type Mistake struct {
	File, Step string
	What       string
	Seen       string // the output or the view, if it helps
	// Advice is set if the lesson is right, but should mark a step as needing a toolchain pack.
	Advice bool
}

// Rehearse begins a rehearsal that reports in l. pack is the folder of a toolchain pack, or nil.
func Rehearse(l lang.Lang, pack fs.FS) *Rehearsal {
	r := &Rehearsal{engine: New(), pack: pack, lang: l, panels: map[string]string{}}
	r.send(view.Do("start"))
	r.engine.workspace.RealTime = false
	r.packless = r
	if pack != nil {
		r.packless = Rehearse(l, nil)
	}
	return r
}

// Check runs each step of an example's lesson from the example's original files, because a student may
// begin at any step.
func (r *Rehearsal) Check(example examples.Example) []Mistake {
	if example.Lesson == (examples.Text{}) {
		return []Mistake{{File: examples.ManifestName, What: msgNoSteps.In(r.lang)}}
	}
	var mistakes []Mistake
	var rehearsed []lesson.Step
	for _, text := range [][2]string{{examples.EnglishLesson, example.Lesson.English}, {examples.ChineseLesson, example.Lesson.Chinese}} {
		for i, step := range lesson.Parse(text[1]) {
			var found []Mistake
			for _, number := range step.UnbackedNumbers(example.Files) {
				found = append(found, r.mistake("", msgUnbacked, number))
			}
			for _, id := range step.Terms {
				if _, known := glossary.Find(id); !known {
					found = append(found, r.mistake("", msgNoTerm, id))
				}
			}
			if !slices.ContainsFunc(rehearsed, func(done lesson.Step) bool {
				return reflect.DeepEqual(done.Commands, step.Commands) && reflect.DeepEqual(done.Pointers, step.Pointers) &&
					reflect.DeepEqual(done.Figures, step.Figures)
			}) {
				rehearsed = append(rehearsed, step)
				found = append(found, r.checkStep(example, step)...)
			}
			for _, m := range found {
				m.File, m.Step = text[0], step.Name(i)
				mistakes = append(mistakes, m)
			}
		}
	}
	return mistakes
}

func (r *Rehearsal) mistake(seen string, m lang.Message, args ...any) Mistake {
	return Mistake{What: lang.Say(r.lang, m, args...), Seen: seen}
}

// checkStep checks a step's claims. It also runs the step without a pack, to check that the step is marked
// "console pack" exactly when it needs one.
func (r *Rehearsal) checkStep(example examples.Example, step lesson.Step) []Mistake {
	if r.pack != nil {
		r.engine.openFresh(example)
		if unmarked, marked := r.play(step); len(unmarked)+len(marked) > 0 {
			return append(unmarked, marked...)
		}
	}
	r.packless.engine.openFresh(example)
	unmarked, marked := r.packless.play(step)
	switch {
	case r.pack != nil && len(unmarked) > 0:
		advice := r.mistake(strings.TrimSpace(unmarked[0].What+"\n"+unmarked[0].Seen), msgUnmarked)
		advice.Advice = true
		return []Mistake{advice}
	case len(marked) == 0 && slices.ContainsFunc(step.Commands, func(c lesson.Command) bool { return c.NeedsPack }):
		return append(unmarked, r.mistake("", msgNeedlessMark))
	case len(marked) > 0 && r.pack == nil:
		return append(unmarked, r.mistake("", msgUnchecked))
	}
	return unmarked
}

// play runs a step's commands, draws its figures and follows its pointers, in the order of the text. It returns the mistakes
// in two lists: those before the "console pack" mark, and those from the mark on.
func (r *Rehearsal) play(step lesson.Step) (unmarked, marked []Mistake) {
	byNeed := map[bool][]Mistake{}
	for done := 0; done <= len(step.Commands); done++ {
		for _, f := range step.Figures {
			if f.After == done {
				byNeed[f.NeedsPack] = append(byNeed[f.NeedsPack], r.checkFigure(f)...)
			}
		}
		for _, pointer := range step.Pointers {
			if pointer.After == done {
				byNeed[pointer.NeedsPack] = append(byNeed[pointer.NeedsPack], r.follow(pointer)...)
			}
		}
		if done < len(step.Commands) {
			command := step.Commands[done]
			byNeed[command.NeedsPack] = append(byNeed[command.NeedsPack], r.run(command)...)
		}
	}
	return byNeed[false], byNeed[true]
}

func (r *Rehearsal) run(command lesson.Command) (mistakes []Mistake) {
	r.send(view.Run(command.Line))
	outcome := r.engine.Outcome()
	printed := outcome.Printed
	if outcome.Stopped {
		mistakes = append(mistakes, r.mistake("", msgEndless, command.Line))
	} else if outcome.Status != command.Status {
		mistakes = append(mistakes, r.mistake(printed, msgWrongStatus, command.Line, outcome.Status, command.Status))
	}
	for _, text := range command.Prints {
		if !lesson.Quotes(printed, text) {
			mistakes = append(mistakes, r.mistake(printed, msgNotPrinted, command.Line, text))
		}
	}
	// A command that could not run may happen to end with the failing status that the lesson expects.
	if outcome.LackedPack && len(mistakes) == 0 {
		return []Mistake{r.mistake(printed, msgLackedPack, command.Line)}
	}
	return mistakes
}

func (r *Rehearsal) follow(pointer lesson.Pointer) (mistakes []Mistake) {
	r.send(view.Do("lesson-point", "value", pointer.Address))
	if r.engine.Outcome().Notices > 0 {
		return []Mistake{r.mistake("", msgNoTarget, pointer.Address)}
	}
	shown, panel := map[lang.Lang]string{}, "view"
	if pointer.View() == source.View.ID {
		panel = "editor"
	}
	for _, l := range []lang.Lang{lang.Chinese, lang.English} {
		r.send(view.Do("language", "value", l.Tag()))
		shown[l] = wordsOf(withoutTerms(r.panels[panel]))
	}
	return r.unshown("view:"+pointer.Address, pointer.Shows, shown)
}

// checkFigure draws a figure from what the commands so far have left.
func (r *Rehearsal) checkFigure(f lesson.Figure) []Mistake {
	if f.InText {
		return []Mistake{r.mistake("", msgFigureInText, f.Address)}
	}
	shown := map[lang.Lang]string{}
	for _, l := range []lang.Lang{r.lang, lang.Chinese, lang.English} {
		drawing, err := figure.Draw(r.engine.desk.Context(l, ""), r.engine.desk.Result(), f.Address)
		if err != nil {
			return []Mistake{r.mistake("", msgNoFigure, f.Address, err.Error())}
		}
		shown[l] = wordsOf(markupOf(drawing))
	}
	return r.unshown("figure:"+f.Address, f.Shows, shown)
}

// unshown finds the texts that a view or a figure shows in neither language.
func (r *Rehearsal) unshown(address string, texts []string, shown map[lang.Lang]string) (mistakes []Mistake) {
	for _, text := range texts {
		if !lesson.Quotes(shown[lang.English], text) && !lesson.Quotes(shown[lang.Chinese], text) {
			mistakes = append(mistakes, r.mistake(shown[r.lang], msgNotShown, address, text))
		}
	}
	return mistakes
}

func markupOf(node g.Node) string {
	var markup strings.Builder
	_ = node.Render(&markup) // a Builder gives no error
	return markup.String()
}

func wordsOf(markup string) string {
	return strings.Join(strings.Fields(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(markup, " "))), " ")
}

// send does an action to its end, as the page would: it fetches from the pack, and gives no input.
func (r *Rehearsal) send(a view.Action) {
	request := wire.Request{Action: a.String()}
	for start := time.Now(); ; {
		reply := r.engine.Handle(request)
		maps.Copy(r.panels, reply.Panels)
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
