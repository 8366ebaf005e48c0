package engine

import (
	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/exercise"
	"glasslink/internal/view/frame"
)

var (
	msgRestarted   = lang.M("The engine had to be started again (%s). Your files are as they were before the last action.", "引擎已重新启动（%s）。你的文件保持上一次操作之前的状态。")
	msgStoreFailed = lang.M("This browser would not store your files (%s). They will be gone when the page is closed or reloaded: download what you want to keep.",
		"浏览器无法保存你的文件（%s）。关闭或刷新页面后它们就会丢失，请下载需要保留的文件。")
	msgNotKept = lang.M("The offline copy is not complete (%s). Reload the page and try again: what has been fetched is kept.",
		"离线副本尚不完整（%s）。请刷新页面后重试，已下载的部分会保留。")
)

// act does one action. A verb that is not listed here is the open view's.
func (e *Engine) act(a view.Action, files []wire.File) {
	if e.refuses(a) {
		return
	}
	switch a.Verb {
	// From the page's controller.
	case "step":
	case "sync":
		e.sync(files, a.Args["forget"])
	case "store-failed":
		e.notify(msgStoreFailed, a.Args.Get("reason"))
	case "visit":
		e.notices = e.lastingNotices()
		e.visit(parseFragment(a.Value()))
	case "offline":
		e.offline = frame.Offline{State: a.Args.Get("state"), Done: a.Int("done"), Total: a.Int("total")}
		if a.Args.Has("failure") {
			e.notify(msgNotKept, a.Args.Get("failure"))
		}

	// For the running command.
	case "fetched":
		if e.awaited.Get("open") == files[0].Name {
			e.arrive(a, files[0])
		} else {
			e.fetched(a, files[0])
		}
	case "type", "end-input":
		if c, ok := e.task.(*command); ok {
			c.answer(a)
		}

	// From the frame.
	case "language":
		e.settings.Language, e.lang = a.Value(), lang.Parse(a.Value())
	case "theme":
		e.settings.Theme = a.Value()
	case "example":
		e.notices = e.lastingNotices()
		e.openDesk(a.Value(), true)
	case "run":
		e.run(a.Value())
		if a.Args.Has("show") {
			e.reply.Command = new(a.Value())
		}
	case "recall", "complete":
		e.editLine(a)
	case "build":
		e.buildAndRun()
	case "trace":
		e.startTrace()
	case "stop":
		e.stop()
	case "dismiss":
		e.notices = nil
	case "share", "share-copied", "share-file", "share-visit", "share-forget":
		e.actOnShare(a)
	case "keep-offline":
		e.notices, e.reply.KeepOffline = e.lastingNotices(), true

	// Files.
	case "add":
		e.add(files, a.Args["large"], a.Args["unreadable"])
	case "create":
		e.writeNew(a.Value(), nil)
	case "download", "edit", "convert", "rename", "remove":
		e.changeFile(a)
	case "download-output":
		e.download(e.desk.link.Output)
	case "download-all":
		e.downloadAll()
	case "reset":
		e.reset()
	case "undo":
		e.takeBack()

	case exercise.PracticeVerb.Name():
		e.practise(a.Value())
	case exercise.RemoveVerb.Name():
		e.removeExercise()

	case "download-picture":
		e.downloadPicture()

	default:
		if !e.actInLesson(a) {
			e.actInView(a)
		}
	}
}

func (e *Engine) actInView(a view.Action) {
	if a.Args.Has("view") {
		e.settings.View = a.Args.Get("view")
	}
	open := e.openView()
	e.actAs(open, func(c *view.Acting) {
		switch a.Verb {
		case "select":
			e.showPane(frame.ViewsPane)
			c.Selection = view.SelectVerb.Read(a).Selection
		case "store":
			c.State, c.Lasting = view.StoreVerb.Read(a).Apply(c.State, c.Lasting)
		case "set":
			c.State, c.Lasting = view.SetVerb.Read(a).Apply(c.State, c.Lasting)
		}
		for _, handler := range open.Handlers {
			if handler.Verb == a.Verb {
				handler.Do(c, a)
			}
		}
	})
}

// actAs lets a view act, and takes over what it changes.
func (e *Engine) actAs(v view.View, do func(*view.Acting)) {
	d, a := e.desk, &view.Acting{Context: e.context(), Desk: viewsDesk{e}, Idle: e.task == nil}
	a.State = d.states[v.ID]
	do(a)
	d.states[v.ID], d.lasting, d.selection = a.State, a.Lasting, a.Selection
}

func (e *Engine) prepare() {
	if open := e.openView(); open.Prepare != nil {
		if fault := attempt(func() { e.actAs(open, open.Prepare) }); fault != "" {
			e.notify(msgFault, fault)
		}
	}
}
