package engine

import (
	"net/url"
	"strconv"
	"strings"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
)

var msgPlaceGone = lang.M("What was open here has been taken off the list.", "这里原来打开的内容已从列表中移除。")

// A place is what Back and Forward move between: the course, or a desk with its step and view. It is written
// as an address's fragment. One that begins "desk=" is only in this browser, so the address bar does not show it.

func (x *exchange) place() string {
	if x.screen.pane() == frame.CoursePane {
		return "page=" + string(frame.CoursePane)
	}
	id, key := x.desk.Item.ID, "desk="
	if _, number := examples.UnitOf(id); number > 0 || strings.HasPrefix(id, frame.BuiltInExercise) || strings.HasPrefix(id, frame.Practice) {
		key = "lesson="
	}
	place := key + url.QueryEscape(id)
	if step := x.desk.Lesson().Step; step > 0 {
		place += "&step=" + strconv.Itoa(step)
	}
	if open := x.openView().ID; x.screen.hasEditor() && open != x.shownViews()[0].ID {
		place += "&view=" + open
	}
	return place
}

// returnTo goes to a place. Unlike a visit to an address, it leaves alone whatever is already as the place says.
func (x *exchange) returnTo(place view.Typed) {
	keys := parseFragment(place.Value)
	if keys.Has("page") {
		x.turnTo(frame.CoursePane)
		return
	}
	id := keys.Get("lesson") + keys.Get("desk")
	item, found := x.catalogue.Find(id)
	if !found {
		x.screen.notify(msgPlaceGone)
		return
	}
	if x.postpones(item, func(x *exchange) { x.returnTo(place) }) {
		return
	}
	if id != x.desk.Item.ID {
		x.awaited = nil
		x.open(item)
	}
	step, _ := strconv.Atoi(keys.Get("step"))
	if step != x.desk.Lesson().Step {
		x.openStep(step)
	}
	x.showDesk()
	x.screen.View = ""
	if keys.Has("view") {
		x.screen.showView(keys.Get("view"))
	}
}
