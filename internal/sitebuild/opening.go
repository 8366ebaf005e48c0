package sitebuild

import (
	"errors"
	"html/template"
	"strconv"

	"glasslink/internal/engine"
	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

// An opening is the page that a newcomer first sees, in one language. index.html holds it, and
// site/src/opening.ts shows it while the engine is on its way.
type opening struct {
	Language, Title, Pane, Command string
	Panels                         map[string]template.HTML
}

// openings has the engine link the first example and draw the page, as it will again in the browser.
func (b *builder) openings() (all []opening) {
	for _, l := range []lang.Lang{lang.English, lang.Chinese} {
		start := view.Do("start", "language", l.Tag(), "pages", strconv.FormatBool(b.contents.Pages), "drawn", "true")
		reply := engine.New().Handle(wire.Request{Action: start.String()})
		if reply.Working || reply.Fetch != nil || reply.Command == nil {
			b.fail(errors.New("the engine does not finish the opening example by itself"))
			return nil
		}
		o := opening{reply.Language, reply.Title, reply.Pane, *reply.Command, map[string]template.HTML{}}
		delete(reply.Panels, "terms") // the whole glossary, which is four times the size of the rest
		for id, html := range reply.Panels {
			o.Panels[id] = template.HTML(html)
		}
		all = append(all, o)
	}
	return all
}
