package engine

import (
	"cmp"
	"path"
	"strings"

	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
	"glasslink/site"
)

// Save puts a file on the user's disk.
func (x *exchange) Save(f view.File) {
	x.reply.Download = append(x.reply.Download, wire.File{Name: path.Base(f.Name), Data: f.Data})
}

// deskFileName names a file that holds the whole desk.
func (x *exchange) deskFileName(suffix string) string {
	return cmp.Or(x.desk.Item.ID, "files") + suffix
}

func (x *exchange) downloadFile(f view.OfFile) {
	if data, err := x.workspace.ReadFile(f.File); err == nil { // a command or another tab may just have removed it
		x.Save(view.File{Name: f.File, Data: data})
	}
}

func (x *exchange) downloadVersion(chosen frame.OfVersion) {
	if v, found := x.desk.Folder.Version(chosen.Version); found {
		x.Save(view.File{Name: v.Name, Data: v.Data})
	}
}

func (x *exchange) downloadOutput() {
	if link := x.context().Link; link != nil && link.Output.Data != nil && !link.OutputChanged {
		x.Save(link.Output)
	}
}

func (x *exchange) downloadAll() {
	name := x.deskFileName(".zip")
	data, err := handout.ZipEntries(x.workspace.Entries())
	x.report(name, err)
	if err == nil {
		x.Save(view.File{Name: name, Data: data})
	}
}

// downloadPicture saves the open view's picture as a file that carries its own styles.
func (x *exchange) downloadPicture() {
	open, c := x.openView(), x.context()
	if open.Picture == nil {
		return
	}
	c.Static = true
	var drawn strings.Builder
	_ = open.Picture(c).Render(&drawn) // a Builder gives no error
	if tag, shapes, _ := strings.Cut(drawn.String(), ">"); strings.HasPrefix(tag, "<svg") {
		svg := tag + ` xmlns="http://www.w3.org/2000/svg"><style>` + site.PictureStyles() + "</style>" + shapes
		x.Save(view.File{Name: open.ID + ".svg", Data: []byte(svg)})
	}
}
