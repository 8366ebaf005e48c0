package frame

import (
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
)

var (
	msgKeep    = lang.M("Keep for offline use (%s)", "保存以供离线使用（%s）")
	msgUpdate  = lang.M("Update the offline copy (%s)", "更新离线副本（%s）")
	msgKeeping = lang.M("Keeping: %s of %s", "正在保存：%s / %s")
	msgKept    = lang.M("Works offline", "可离线使用")
)

// Offline is how much of the site the browser has stored, as site/src/offline.ts reports it.
type Offline struct {
	State       string // "absent", "stale", "working" or "kept"; "" where nothing can be stored
	Done, Total int    // bytes
}

// offline stays one button through all its states, so that the keyboard keeps its place.
func offline(c *view.Context, o Offline) g.Node {
	var label g.Node
	switch o.State {
	case "absent":
		label = c.T(msgKeep, size(o.Total-o.Done))
	case "stale":
		label = c.T(msgUpdate, size(o.Total-o.Done))
	case "working":
		label = g.Group{c.T(msgKeeping, size(o.Done), size(o.Total)),
			h.Progress(h.Aria("hidden", "true"), g.Attr("value", strconv.Itoa(o.Done)), g.Attr("max", strconv.Itoa(o.Total)))}
	case "kept":
		label = g.Group{tickIcon, c.T(msgKept)}
	default:
		return nil
	}
	return c.Button(KeepOfflineVerb.Plain(), o.State == "absent" || o.State == "stale", h.ID("offline"), label)
}
