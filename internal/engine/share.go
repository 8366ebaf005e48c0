package engine

import (
	"strings"

	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/lang"
	"glasslink/internal/share"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
)

var (
	msgEditedSince = lang.M("You have opened this before, so it is as you left it. Reset it to see what was shared.",
		"你之前打开过这份内容，所以显示的是你离开时的状态。重置后可以看到分享时的样子。")
	msgThisLink = lang.M("This link", "这个分享链接")
	openErrors  = map[error]lang.Message{
		share.ErrDamaged:   lang.M("%s cannot be opened: it is damaged or cut short.", "无法打开（%s）：内容已损坏或不完整。"),
		share.ErrNewer:     lang.M("%s cannot be opened: a newer glasslink made it.", "无法打开（%s）：它是由更新版本的 glasslink 生成的。"),
		handout.ErrTooMuch: lang.M("%s cannot be opened: it holds too many files, or too large.", "无法打开（%s）：其中的文件太多或太大。"),
	}
)

// shareLink gives the address that opens the desk as it is now, or "" if that would be too long.
func (x *exchange) shareLink() string {
	if text, fits := x.desk.Snapshot(x.openView().ID, true).Link(); fits {
		return x.screen.site + "#share=" + text
	}
	return ""
}

// sharing is what the Share panel offers now, or nil if it is closed.
func (x *exchange) sharing() *frame.Sharing {
	if !x.screen.Sharing {
		return nil
	}
	offer := &frame.Sharing{Site: x.screen.site, Link: x.shareLink()}
	if offer.Link == x.screen.copied.link {
		offer.Copied = x.screen.copied.box
	}
	return offer
}

func (x *exchange) toggleShare() { x.screen.Sharing, x.screen.copied.link = !x.screen.Sharing, "" }

func (x *exchange) noteCopied(box view.Typed) {
	x.screen.copied.box, x.screen.copied.link = box.Value, x.shareLink()
}

func (x *exchange) saveWorkspaceFile() {
	x.Save(view.File{Name: x.deskFileName(share.Suffix), Data: x.desk.Snapshot(x.openView().ID, false).File()})
}

// visitShared opens an embedded desk in the playground.
func (x *exchange) visitShared() {
	x.reply.Visit = x.shareLink()
	if x.reply.Visit == "" {
		x.saveWorkspaceFile()
	}
}

// isWorkspaceFile goes by a name. Some browsers and mail programs add ".gz", because they see that the file is gzipped.
func isWorkspaceFile(f wire.File) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(f.Name), ".gz"), share.Suffix)
}

// listWorkspaceFiles lists the workspace files among some that were added, and gives their items and the other files.
func (x *exchange) listWorkspaceFiles(files []wire.File) (ids []string, rest []wire.File) {
	for _, f := range files {
		if !isWorkspaceFile(f) {
			rest = append(rest, f)
		} else if s, err := share.ReadFile(f.Data); err != nil {
			x.screen.notify(openErrors[err], f.Name)
		} else if id := x.listSnapshot(s); id != "" {
			ids = append(ids, id)
		}
	}
	return ids, rest
}

// listSnapshot gives a snapshot a desk of its own, so that it can overwrite nothing. It gives the desk's ID, or "" if it cannot.
func (x *exchange) listSnapshot(s share.Snapshot) (id string) {
	item, err := x.catalogue.AddSnapshot(s)
	if err != nil {
		x.screen.notify(openErrors[err], msgThisLink.In(x.screen.lang))
		return ""
	}
	return item.ID
}

// openShared opens the desk of a listed snapshot.
func (x *exchange) openShared(id string) {
	item := x.itemOrFirst(id)
	s := item.Snapshot
	if s == nil || x.postpones(item, func(x *exchange) { x.openShared(id) }) { // another tab may have taken it off the list
		return
	}
	ranAnother := x.openAsLeft(item, nil) && x.desk.Command().Line() != strings.TrimSpace(s.Command)
	x.screen.showView(s.View)
	if ranAnother || x.desk.Folder.Changed() || x.desk.Folder.Work() != nil {
		x.screen.notify(msgEditedSince)
	} else {
		x.begin()
	}
}
