package engine

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/engine/catalogue"
	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/lang"
	"glasslink/internal/scene"
	"glasslink/internal/share"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
)

// The fragment of the page's address says what to open. docs/embedding.md lists its keys.

var (
	msgNoLesson   = lang.M("There is no lesson called “%s” here.", "这里没有名为“%s”的课程。")
	msgStoredCopy = lang.M("%s could not be fetched (%s), so this is the copy that was opened before.", "无法下载 %s（%s），所以打开的是之前保存的副本。")
	msgNotFetched = lang.M("%s could not be fetched (%s).", "无法下载 %s（%s）。")
)

// inlineFile begins the key of a file that is written in the address: file.main.c=TEXT.
const inlineFile = "file."

// A pendingVisit is an address whose "open" file is still being fetched. The open desk stays in use meanwhile.
type pendingVisit struct {
	file string
	keys url.Values
}

func parseFragment(fragment string) url.Values {
	// url.ParseQuery rejects a bare semicolon, but browsers allow it and shell commands contain it.
	keys, err := url.ParseQuery(strings.ReplaceAll(fragment, ";", "%3B"))
	if err != nil {
		keys.Set("share", "") // visit reports an empty share link as damaged
		keys.Del("open")
	}
	return keys
}

func (x *exchange) visitFragment(fragment view.Typed) { x.visit(parseFragment(fragment.Value)) }

// visit opens what an address names, if it names anything.
func (x *exchange) visit(keys url.Values) {
	if keys.Has("lang") {
		x.setLanguage(lang.Parse(keys.Get("lang")).Tag())
	}
	switch {
	case keys.Get("open") != "":
		x.dropPostponedOpening()
		x.awaited = &pendingVisit{keys.Get("open"), keys}
		keys.Del("open")
	case keys.Has("share"):
		if s, err := share.ReadLink(keys.Get("share")); err != nil {
			x.screen.notify(openErrors[err], msgThisLink.In(x.screen.lang))
		} else {
			x.visitSnapshot(s, keys)
		}
	default:
		x.visitLesson(keys)
	}
	if keys.Get("page") == string(frame.CoursePane) && x.screen.embedding == nil {
		x.screen.showPane(frame.CoursePane)
	}
}

func (x *exchange) visitLesson(keys url.Values) {
	id := keys.Get("lesson")
	item, known := x.catalogue.Find(id)
	if id != "" && (!known || item.Own) {
		x.screen.notify(msgNoLesson, id)
		return
	}
	if x.postpones(item, func(x *exchange) { x.visit(keys) }) {
		return
	}
	step, err := strconv.Atoi(keys.Get("step"))
	hasFiles := slices.ContainsFunc(slices.Collect(maps.Keys(keys)), func(key string) bool { return strings.HasPrefix(key, inlineFile) })
	switch {
	case hasFiles || keys.Get("command") != "":
		s := catalogue.SnapshotOf(item)
		s.Step = step
		x.visitSnapshot(s, keys)
		return
	case id == "":
		return
	case err == nil:
		x.openLesson(id, step)
	default:
		x.open(item)
		x.showDesk()
	}
	if keys.Has("view") {
		x.screen.showView(keys.Get("view"))
	}
}

// visitSnapshot opens a snapshot, with what the address adds to it. It gives the ID of its desk, or "" if it has none.
func (x *exchange) visitSnapshot(s share.Snapshot, keys url.Values) (id string) {
	files := map[string][]byte{}
	maps.Copy(files, s.Files)
	for key := range keys {
		if name, ok := strings.CutPrefix(key, inlineFile); ok && userfile.IsInside(name) {
			files[name] = []byte(keys.Get(key))
		} else if ok {
			x.screen.notify(msgBadName, name)
			return ""
		}
	}
	s.Files = files
	if keys.Has("command") {
		s.Command = keys.Get("command")
	}
	if keys.Has("view") && keys.Get("view") != s.View {
		s.View, s.State = keys.Get("view"), nil
	}
	if s.Desk != nil && keys.Has("command") {
		s.Desk = new(*s.Desk)
		s.Desk.Scene.Command = scene.Command{Line: s.Command}
	}
	id = x.listSnapshot(s)
	x.openShared(id)
	return id
}

// finishVisit opens a fetched file. If the fetch failed, it opens the copy stored from the last visit to
// that address.
func (x *exchange) finishVisit(f wire.File, failure error, keys url.Values) {
	if failure == nil {
		if id := x.openFetched(f, keys); id != "" {
			x.catalogue.NoteAddress(f.Name, id)
		}
		return
	}
	switch item, found := x.catalogue.AtAddress(f.Name); {
	case !found:
		x.screen.notify(msgNotFetched, f.Name, failure.Error())
		return
	case item.Snapshot != nil:
		x.visitSnapshot(*item.Snapshot, keys)
	default:
		x.visitAdded(item.ID, keys)
	}
	x.screen.notify(msgStoredCopy, f.Name, failure.Error())
}

// openFetched gives the ID of the desk that a file has become, or "".
func (x *exchange) openFetched(f wire.File, keys url.Values) string {
	if strings.HasSuffix(f.Name, share.Suffix) {
		s, err := share.ReadFile(f.Data)
		if err != nil {
			x.screen.notify(openErrors[err], f.Name)
			return ""
		}
		return x.visitSnapshot(s, keys)
	}
	files, err := handout.Unpack(f)
	if err != nil {
		x.screen.notify(msgDamaged, f.Name, err.Error())
		return ""
	}
	if _, id := x.addLessons(files); id != "" {
		x.visitAdded(id, keys)
		return x.desk.Item.ID
	}
	return x.visitSnapshot(catalogue.SnapshotOfFiles(files), keys)
}

// visitAdded opens a teacher's lesson. Unless the address names a step or a view, the lesson opens at its
// current step, or else at the first.
func (x *exchange) visitAdded(id string, keys url.Values) {
	keys.Set("lesson", id)
	x.visitLesson(keys)
	if at := x.desk.Lesson(); !keys.Has("step") && !keys.Has("view") && len(at.Steps) > 0 {
		x.openStep(max(at.Step, 1))
	}
}
