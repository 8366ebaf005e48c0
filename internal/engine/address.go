package engine

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/lang"
	"glasslink/internal/share"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
)

// The fragment of the page's address says what to open. docs/embedding.md lists its keys.

var (
	msgNoLesson   = lang.M("There is no lesson called “%s” here.", "这里没有名为“%s”的课程。")
	msgNotFetched = lang.M("%s could not be fetched (%s).", "无法下载 %s（%s）。")
)

// inlineFile begins the key of a file that is written in the address: file.main.c=TEXT.
const inlineFile = "file."

func parseFragment(fragment string) url.Values {
	// Browsers take a semicolon as it stands, and so do people who write commands.
	keys, err := url.ParseQuery(strings.ReplaceAll(fragment, ";", "%3B"))
	if err != nil {
		keys.Set("share", "") // which is then reported as damaged
		keys.Del("open")
	}
	return keys
}

// visit opens what an address names, and tells whether that is a desk.
func (e *Engine) visit(keys url.Values) (opened bool) {
	if keys.Has("lang") {
		e.lang = lang.Parse(keys.Get("lang"))
		e.settings.Language = e.lang.Tag()
	}
	switch {
	case keys.Get("open") != "":
		e.awaited = keys
		e.reply.Fetch = append(e.reply.Fetch, wire.Wanted{Address: keys.Get("open")})
		return false
	case keys.Has("share"):
		s, err := share.ReadLink(keys.Get("share"))
		if err != nil {
			e.notify(unopened[err], msgThisLink.In(e.lang))
			return false
		}
		return e.visitSnapshot(s, keys)
	}
	lesson, known := e.findExample(keys.Get("lesson"))
	if !known && keys.Get("lesson") != "" {
		e.notify(msgNoLesson, keys.Get("lesson"))
		return false
	}
	hasFiles := slices.ContainsFunc(slices.Collect(maps.Keys(keys)), func(key string) bool { return strings.HasPrefix(key, inlineFile) })
	if hasFiles || keys.Get("command") != "" {
		s := share.Snapshot{Lesson: lesson.ID, Files: lesson.Files, Build: lesson.Build}
		s.Step, _ = strconv.Atoi(keys.Get("step"))
		if len(lesson.Commands) > 0 {
			s.Command = lesson.Commands[0].Line
		}
		return e.visitSnapshot(s, keys)
	}
	if !known {
		return false
	}
	e.openDesk(lesson.ID, !e.concealed)
	if step, err := strconv.Atoi(keys.Get("step")); err == nil {
		e.openLesson(lesson.ID, step)
	} else if e.concealed && len(lesson.Commands) > 0 {
		e.begin(lesson.Commands[0].Line)
	}
	if keys.Has("view") {
		e.settings.View = keys.Get("view")
	}
	return true
}

// visitSnapshot opens a snapshot, with what the address adds to it.
func (e *Engine) visitSnapshot(s share.Snapshot, keys url.Values) (opened bool) {
	files := map[string][]byte{}
	maps.Copy(files, s.Files)
	for key := range keys {
		if name, ok := strings.CutPrefix(key, inlineFile); ok && userfile.IsInside(name) {
			files[name] = []byte(keys.Get(key))
		} else if ok {
			e.notify(msgBadName, name)
			return false
		}
	}
	s.Files = files
	if keys.Has("command") {
		s.Command = keys.Get("command")
	}
	if keys.Has("view") && keys.Get("view") != s.View {
		s.View, s.State = keys.Get("view"), nil
	}
	return e.openSnapshot(s)
}

// arrive goes on with an address once the file that it names has been fetched.
func (e *Engine) arrive(a view.Action, f wire.File) {
	keys := e.awaited
	e.awaited = nil
	keys.Del("open")
	if a.Args.Has("failure") {
		e.notify(msgNotFetched, f.Name, a.Args.Get("failure"))
		return
	}
	if strings.HasSuffix(f.Name, share.Suffix) {
		if s, err := share.ReadFile(f.Data); err != nil {
			e.notify(unopened[err], f.Name)
		} else {
			e.visitSnapshot(s, keys)
		}
		return
	}
	files, err := handout.Unpack(f)
	if err != nil {
		e.notify(msgDamaged, f.Name, err.Error())
		return
	}
	if _, lesson := e.addLessons(files); lesson != "" {
		keys.Set("lesson", lesson)
		e.keepingNotices(func() {
			if e.visit(keys); !keys.Has("step") && !keys.Has("view") && len(e.steps()) > 0 {
				e.openLesson(e.desk.example.ID, max(e.desk.step, 1))
			}
		})
		return
	}
	s := share.Snapshot{Files: map[string][]byte{}}
	for _, f := range files {
		s.Files[f.Name] = f.Data
	}
	e.visitSnapshot(s, keys)
}
