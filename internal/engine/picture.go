package engine

import (
	"strings"

	"glasslink/internal/view"
	"glasslink/site"
)

// downloadPicture saves the open view's picture as a file that carries its own styles.
func (e *Engine) downloadPicture() {
	open, c := e.openView(), e.context()
	if open.Picture == nil {
		return
	}
	c.Static = true
	var drawn strings.Builder
	_ = open.Picture(c).Render(&drawn) // a Builder gives no error
	if tag, shapes, _ := strings.Cut(drawn.String(), ">"); strings.HasPrefix(tag, "<svg") {
		svg := tag + ` xmlns="http://www.w3.org/2000/svg"><style>` + site.PictureStyles() + "</style>" + shapes
		e.download(view.File{Name: open.ID + ".svg", Data: []byte(svg)})
	}
}
