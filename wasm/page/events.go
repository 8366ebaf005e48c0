//go:build js

package main

import (
	"strings"
	"time"

	"glasslink/internal/engine/wire"
	"glasslink/internal/userfile"
	"glasslink/wasm/page/dom"
)

// listen gives the data attributes of internal/view/action.go their meaning. Until it is called, site/src/early.ts does.
func (p *page) listen() {
	// The first click of a double click may put another button under the pointer, such as the one that
	// removes the next file. The second click is not meant for that button.
	wasOnce := false
	dom.On("click", func(e dom.Event) {
		once, _ := e.Target().Nearest("data-once")
		if e.Clicks() <= 1 {
			wasOnce = once.Exists()
		} else if wasOnce || once.Exists() {
			return
		}
		p.click(e.Target())
	})
	dom.On("keydown", p.keydown)
	dom.On("input", func(e dom.Event) {
		p.typing = e.Target().Is("#command")
		if control, action := e.Target().Nearest("data-input"); control.Exists() {
			p.send(withValue(action, control))
		}
	})
	dom.On("change", func(e dom.Event) {
		if e.Target().Is("input[type=file]") {
			picked := e.Target().TakeFiles()
			p.add(func() []dom.File { return picked })
		}
	})
	p.listenForLeaving()
	p.listenForPauses()
	p.listenForDrops()
	dom.OnFragment(func(fragment string) { p.send("visit?" + arg("value", fragment)) })
	dom.OnReturn(func(place string) { p.send("return?" + arg("value", place)) })
	dom.OnOffline(func(query string) { p.report("offline?" + query) })
}

// arg writes one argument of an action. Package net/url would make this program a fifth larger.
func arg(key, value string) string { return "&" + key + "=" + dom.Escape(value) }

func withValue(action string, control dom.Element) string {
	return inView(action, control) + arg("value", control.Value())
}

// inView names the view whose state an action changes, where that is not the open one.
func inView(action string, control dom.Element) string {
	if pane, id := control.Nearest("data-view"); pane.Exists() && (strings.HasPrefix(action, "set?") || strings.HasPrefix(action, "store?") || strings.HasPrefix(action, "turn?")) {
		return action + arg("view", id)
	}
	return action
}

func (p *page) click(target dom.Element) {
	if button, action := target.Nearest("data-click"); button.Exists() {
		p.send(inView(action, button))
	} else if button, id := target.Nearest("data-submit"); button.Exists() {
		p.enter(dom.ByID(id))
	} else if button, id := target.Nearest("data-copy"); button.Exists() && dom.ByID(id).Copy() {
		p.send("share-copied?" + arg("value", id))
	}
}

// enter sends a text box's value. The Command box keeps its line, to be edited and run
// again; other boxes are emptied for the next.
func (p *page) enter(target dom.Element) bool {
	box, action := target.Nearest("data-enter")
	if !box.Exists() {
		return false
	}
	p.typing = false
	p.send(withValue(action, box))
	if !box.Is("#command") {
		box.SetValue("")
	}
	return true
}

// listenForLeaving sends what was typed in a field when the field loses the focus. If a click takes the
// focus, sending waits until the click ends. Otherwise the redrawing could move the button from under the
// pointer.
func (p *page) listenForLeaving() {
	clicking, typed := false, ""
	sendTyped := func() {
		if typed != "" {
			p.send(typed)
		}
		clicking, typed = false, ""
	}
	dom.On("mousedown", func(e dom.Event) { clicking = !e.Target().Is("select, select *") }) // an open list swallows mouseup
	for _, ending := range []string{"mouseup", "dragend", "contextmenu", "keyup"} {
		dom.On(ending, func(dom.Event) { sendTyped() })
	}
	dom.On("focusout", func(e dom.Event) {
		box := e.Target()
		if !box.Is("[data-leave]") || box.Value() == "" {
			return
		}
		_, action := box.Nearest("data-enter")
		typed = withValue(action, box)
		box.SetValue("")
		if !clicking {
			sendTyped()
		}
	})
}

func (p *page) keydown(e dom.Event) {
	key, target := e.Key(), e.Target()
	if key == "" {
		return
	}
	attribute := "data-key-" + strings.ToLower(key)
	if key == "Undo" || key == "Redo" {
		// Undo and Redo reach the open view wherever the focus is, unless there is typing for the browser to undo.
		view := dom.Find("[" + attribute + "]")
		if !view.Exists() || target.Is("textarea") || target.Is("input") && target.Value() != "" {
			return
		}
		target = view
	}
	owner, action := target.Nearest(attribute)
	switch {
	case key == "Enter" && p.enter(target):
	case owner.Exists() && owner.Is("#command"):
		if !p.editCommand(key, action, owner) {
			return
		}
	case owner.Exists():
		p.send(action)
	case (key == "Enter" || key == " ") && target.Is("[data-click]:not(button)"):
		p.click(target)
	default:
		return
	}
	e.Consume()
}

// editCommand sends a key of the Command box, unless the browser has a better use for it: the
// arrows move through a text of several lines, and Tab leaves the box unless it follows typing.
func (p *page) editCommand(key, action string, box dom.Element) bool {
	typing := p.typing
	p.typing = false
	if key == "Tab" && !typing || key != "Tab" && strings.Contains(box.Value(), "\n") {
		return false
	}
	p.send(withValue(action, box))
	return true
}

func (p *page) listenForDrops() {
	// No event reliably marks the end of a drag that leaves, but dragover repeats while it stays.
	left := time.AfterFunc(0, func() { dom.Root().Toggle("data-dragging", false) })
	dom.On("dragover", func(e dom.Event) {
		if e.CarriesFiles() {
			e.Consume()
			dom.Root().Toggle("data-dragging", true)
			left.Reset(400 * time.Millisecond)
		}
	})
	dom.On("drop", func(e dom.Event) {
		if e.CarriesFiles() {
			e.Consume()
			p.add(e.Dropped(userfile.MaxFiles))
		}
	})
}

func (p *page) add(files func() []dom.File) {
	p.hurryEarly()
	p.enqueue(adding(files))
}

// adding sends the files that can be read, and the names of the others.
func adding(files func() []dom.File) job {
	return func() wire.Request {
		request, room := wire.Request{Action: "add?"}, int64(userfile.MaxAdded)
		for _, f := range files() {
			if f.Size > room || len(request.Files) == userfile.MaxFiles {
				request.Action += arg("large", f.Name)
			} else if data, err := f.Read(); err != nil {
				request.Action += arg("unreadable", f.Name)
			} else {
				room -= f.Size
				request.Files = append(request.Files, wire.File{Name: f.Name, Data: data})
			}
		}
		return request
	}
}
