package engine

import (
	"cmp"
	"strings"
	"time"

	"glasslink/examples"
	"glasslink/internal/engine/catalogue"
	"glasslink/internal/engine/runner"
	"glasslink/internal/engine/store"
	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/scene"
	"glasslink/internal/workspace"
	"glasslink/linker"
)

// This file brings a new engine to its first desk.

var msgRestarted = lang.M("The engine had to be started again (%s). Your files are as they were before the last action.", "引擎已重新启动（%s）。你的文件保持上一次操作之前的状态。")

// start restores a new engine from the browser's stored state, and skips whatever cannot be read.
func (x *exchange) start(page starting) {
	var stored, bundled []wire.File
	var index []byte
	for _, f := range x.files {
		switch {
		case strings.HasPrefix(f.Name, wire.Handouts):
			bundled = append(bundled, f)
		case f.Name == wire.CourseIndex:
			index = f.Data
		default:
			stored = append(stored, f)
		}
	}
	x.store = store.New(stored)
	x.catalogue = catalogue.New(x.store, x.course(index))
	screen := &x.screen
	x.workspace = workspace.New(workspace.Config{
		Link:    func(l workspace.Linking) *linker.Result { return runner.Link(screen.lang, l) },
		Runtime: examples.Runtime, FetchPack: !page.NoPack, Compiled: store.Compiles{Store: x.store}, Now: time.Now,
		Accelerator: x.accelerator,
	})
	x.workspace.RealTime, x.savesData = true, page.SaveData
	screen.site, screen.zone = page.Site, time.FixedZone("", page.Zone*60)
	screen.hasPages = page.Pages
	screen.Example = x.firstExample()
	address := parseFragment(page.Fragment)
	screen.embed(address)
	left := x.loadTab(page.Tab, page.FormerTab)
	if page.Drawn { // another tab may have stored its settings since, but this one goes on with what it shows
		screen.settings = settings{Example: examples.First}
		x.openings = append(x.openings, (*exchange).openDrawn)
	}
	x.useLanguage(lang.Parse(cmp.Or(screen.Language, page.Language)))
	fresh := x.addBundled(bundled)

	if page.Failure != "" {
		screen.concealed = false
		screen.notify(msgRestarted, page.Failure)
	} else {
		x.openings = append(x.openings, func(x *exchange) { x.visit(address) })
		if fresh != "" {
			x.openings = append(x.openings, func(x *exchange) { x.openAdded(fresh) })
		}
	}
	last := screen.Example
	x.openings = append(x.openings,
		func(x *exchange) { x.resumeDesk(last, left, page.Failure != "") },
		(*exchange).openFirstExample)
}

// openFirstDesk tries the openings in turn until a desk is open, or one has to wait for a file. It tells whether a desk is open.
func (x *exchange) openFirstDesk() bool {
	for x.desk == nil && len(x.postponed) == 0 {
		open := x.openings[0]
		x.openings = x.openings[1:]
		open(x)
	}
	return x.desk != nil
}

// openDrawn opens the first example and ends its link at once, so that the page that was drawn in advance does not flicker.
func (x *exchange) openDrawn() {
	item := x.itemOrFirst(examples.First)
	if x.openAsLeft(item, nil) {
		return
	}
	x.begin()
	for x.isWorking() {
		x.work()
	}
}

// returnToDrawn comes before an early action that names something on the page that was drawn in advance.
// An earlier one may have opened another desk, which the student could not see.
func (x *exchange) returnToDrawn() {
	if x.desk.Item.ID != examples.First {
		x.openByID(examples.First)
	}
}

// openFirstExample cannot fail, since that example is inside the engine.
func (x *exchange) openFirstExample() {
	x.open(x.itemOrFirst(x.firstExample()))
	x.showDesk()
}

// resumeDesk opens the desk that was open before, on the scene that this tab left if that is not nil.
func (x *exchange) resumeDesk(id string, left *scene.Scene, afterFailure bool) {
	item, known := x.catalogue.Find(id)
	if !known {
		item, left = x.itemOrFirst(id), nil
	}
	if x.postpones(item, func(x *exchange) { x.resumeDesk(id, left, afterFailure) }) {
		return
	}
	switch visited := x.openAsLeft(item, left); {
	case afterFailure:
		// The last link, or a view of it, may be what ended the previous engine, so neither is restored.
		x.desk.GiveUpRemaking()
		x.screen.View = ""
	case !visited:
		x.begin()
	}
}
