package engine

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"glasslink/examples"
	"glasslink/internal/display"
	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/lang"
	"glasslink/internal/selection"
	"glasslink/internal/share"
	"glasslink/internal/shellword"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
)

var (
	msgSharedTitle = lang.M("Shared %s: %s", "分享 %s：%s")
	msgSharedIntro = lang.M("These files came from a link or a workspace file. They are kept apart from your own work.",
		"这些文件来自一个分享链接或工作区文件，与你自己的文件分开保存。")
	msgEditedSince = lang.M("You opened this before and changed it, so it is as you left it. Reset it to see what was shared.",
		"你之前打开并修改过这份内容，所以显示的是你离开时的状态。重置后可以看到分享时的样子。")
	msgThisLink = lang.M("This link", "这个分享链接")
	unopened    = map[error]lang.Message{
		share.ErrDamaged:   lang.M("%s cannot be opened: it is damaged or cut short.", "无法打开（%s）：内容已损坏或不完整。"),
		share.ErrNewer:     lang.M("%s cannot be opened: a newer glasslink made it.", "无法打开（%s）：它是由更新版本的 glasslink 生成的。"),
		handout.ErrTooMuch: lang.M("%s cannot be opened: it holds too many files, or too large.", "无法打开（%s）：其中的文件太多或太大。"),
	}
)

// A snapshot that was opened is a desk of its own, on an example made from it. Its workspace
// file is kept under the desk's key "snapshot".
const (
	sharedPrefix = "shared-"
	snapshotKey  = "/snapshot"
)

// A typed line is a command line and the folder that it began in.
type typed struct {
	Line   string `json:"line"`
	Folder string `json:"folder"` // as Workspace.Dir gives it
}

// replay gives shell lines that fill the views as they are now: the last command, after the
// one that made the link if that was another.
func (d *desk) replay() string {
	var lines []string
	moved := false
	for _, t := range slices.Compact([]typed{d.linkedBy, d.typed}) {
		if t.Line == "" {
			continue
		}
		if moved = moved || t.Folder != "~"; moved {
			lines = append(lines, "cd "+quoteFolder(t.Folder))
		}
		lines = append(lines, t.Line)
	}
	return strings.Join(lines, "\n")
}

// quoteFolder quotes all of a path but the ~, which the shell must see.
func quoteFolder(folder string) string {
	if first, rest, _ := strings.Cut(folder, "/"); first == "~" {
		return "~/" + shellword.Line([]string{cmp.Or(rest, ".")})
	}
	return shellword.Line([]string{folder})
}

func (e *Engine) snapshot() share.Snapshot {
	d, at := e.desk, e.desk.selection
	s := share.Snapshot{
		Files: map[string][]byte{}, Build: d.example.Build, Command: d.replay(), View: e.openView().ID, State: d.states[e.openView().ID].Values(),
		Selection: share.Selection{Kind: string(at.Kind), File: at.File, Section: at.Section, Index: at.Index},
	}
	s.Lesson, s.Step = d.example.ID, d.step
	if d.isShared() {
		origin, _ := share.ReadFile(e.kept[formatPrefix+d.example.ID+snapshotKey]) // it was read when it was listed
		s.Lesson = origin.Lesson
	}
	for _, f := range e.files() {
		if !d.isOutput(f) { // the command makes it again
			s.Files[f.Name] = f.Data
		}
	}
	return s
}

func (d *desk) isShared() bool { return strings.HasPrefix(d.example.ID, sharedPrefix) }

func (d *desk) isOutput(f view.File) bool {
	return d.link != nil && d.link.Output.Data != nil && d.linkedBy.Line != "" &&
		path.Base(f.Name) == path.Base(d.link.Output.Name) && bytes.Equal(f.Data, d.link.Output.Data)
}

// sharing is what the Share panel offers now, or nil if it is closed.
func (e *Engine) sharing() *frame.Sharing {
	if !e.shareOpen {
		return nil
	}
	offer := &frame.Sharing{Site: e.site}
	if text, fits := e.snapshot().Link(); fits {
		offer.Link = e.site + "#share=" + text
	}
	if offer.Link == e.copied.link {
		offer.Copied = e.copied.box
	}
	return offer
}

func (e *Engine) actOnShare(a view.Action) {
	switch a.Verb {
	case "share":
		e.shareOpen, e.copied.link = !e.shareOpen, ""
	case "share-copied":
		if offer := e.sharing(); offer != nil {
			e.copied.box, e.copied.link = a.Value(), offer.Link
		}
	case "share-visit":
		if text, fits := e.snapshot().Link(); fits {
			e.reply.Visit = e.site + "#share=" + text
			break
		}
		fallthrough
	case "share-file":
		e.download(view.File{Name: cmp.Or(e.desk.example.ID, "files") + share.Suffix, Data: e.snapshot().File()})
	case "share-forget":
		e.forgetShared()
	}
}

// openWorkspaceFiles opens the workspace files among some that were added, and gives the rest.
func (e *Engine) openWorkspaceFiles(files []wire.File) []wire.File {
	return slices.DeleteFunc(files, func(f wire.File) bool {
		// Some browsers and mail programs add the suffix of what they find inside.
		if name := strings.ToLower(f.Name); !strings.HasSuffix(strings.TrimSuffix(name, ".gz"), share.Suffix) {
			return false
		}
		if s, err := share.ReadFile(f.Data); err != nil {
			e.notify(unopened[err], f.Name)
		} else {
			e.openSnapshot(s)
		}
		return true
	})
}

// openSnapshot opens a snapshot on its own desk, so that it can overwrite nothing.
func (e *Engine) openSnapshot(s share.Snapshot) (opened bool) {
	file := s.File()
	if _, err := share.ReadFile(file); err != nil { // as it must be after a reload
		e.notify(unopened[err], msgThisLink.In(e.lang))
		return false
	}
	id := fmt.Sprintf("%s%.8x", sharedPrefix, sha256.Sum256(file))
	if key := formatPrefix + id + snapshotKey; e.kept[key] == nil {
		e.kept[key] = file
		e.reply.Keep = append(e.reply.Keep, wire.File{Name: key, Data: file})
	}
	e.listShared()
	e.openDesk(id, false)
	e.settings.View, e.desk.step = s.View, min(max(s.Step, 0), len(e.steps()))
	if e.changed() {
		e.notify(msgEditedSince)
		last, _ := e.lastCommand()
		e.relink(last)
		return true
	}
	at := s.Selection
	e.desk.selection = view.Selection{Kind: selection.Kind(at.Kind), File: at.File, Section: max(at.Section, 0), Index: max(at.Index, 0)}
	e.desk.promised = map[string]view.State{s.View: view.StateOf(s.State)}
	e.begin(s.Command)
	return true
}

// listShared puts the kept snapshots among the examples.
func (e *Engine) listShared() {
	for _, key := range slices.Sorted(maps.Keys(e.kept)) {
		id, ok := strings.CutSuffix(strings.TrimPrefix(key, formatPrefix), snapshotKey)
		if _, listed := e.findExample(id); listed || !ok || !strings.HasPrefix(id, sharedPrefix) || strings.Contains(id, "/") {
			continue
		}
		if s, err := share.ReadFile(e.kept[key]); err == nil {
			e.examples = append(e.examples, e.exampleOf(id, s))
		}
	}
}

func (e *Engine) exampleOf(id string, s share.Snapshot) examples.Example {
	const titleLength = 40
	subject := display.Printable(fmt.Sprintf("%.*s", titleLength, strings.Join(strings.Fields(s.Command), " ")))
	about := examples.Text{English: subject, Chinese: subject}
	x := examples.Example{ID: id, Files: s.Files, Build: s.Build, Commands: []examples.Command{{Line: s.Command}}}
	x.Intro = examples.Text{English: msgSharedIntro.In(lang.English), Chinese: msgSharedIntro.In(lang.Chinese)}
	if lesson, known := e.findExample(s.Lesson); known {
		if about = lesson.Title; s.Step > 0 {
			x.Lesson = lesson.Lesson
		}
		// The lesson's notes are true of its own files only.
		if i := slices.IndexFunc(lesson.Commands, func(c examples.Command) bool { return c.Line == s.Command }); i >= 0 && s.Holds(lesson.Files) {
			x.Commands[0] = lesson.Commands[i]
		}
	}
	mark := fmt.Sprintf("%.4s", id[len(sharedPrefix):])
	x.Title = examples.Text{English: msgSharedTitle.In(lang.English, mark, about.English), Chinese: msgSharedTitle.In(lang.Chinese, mark, about.Chinese)}
	return x
}

// mayForget tells whether the open desk is a shared one that holds none of the student's work.
func (e *Engine) mayForget() bool {
	return e.desk.isShared() && e.embedding == nil && !e.changed() && !slices.ContainsFunc(e.files(), func(f view.File) bool {
		_, came := e.desk.example.Files[f.Name]
		return !came && !e.desk.isOutput(f)
	})
}

func (e *Engine) forgetShared() {
	if !e.mayForget() {
		return
	}
	id, prefix := e.desk.example.ID, e.key("")
	e.openDesk(examples.First, true)
	e.examples = slices.DeleteFunc(e.examples, func(x examples.Example) bool { return x.ID == id })
	for key := range e.kept {
		if strings.HasPrefix(key, prefix) {
			delete(e.kept, key)
			e.reply.Forget = append(e.reply.Forget, key)
		}
	}
	e.reply.Keep = slices.DeleteFunc(e.reply.Keep, func(f wire.File) bool { return strings.HasPrefix(f.Name, prefix) })
}
