package frame

import (
	"html"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/view"
)

var (
	msgShare      = lang.M("Share", "分享")
	msgShareIntro = lang.M("The link itself holds your files, your last result, and the view and selection. Nothing is uploaded.",
		"链接本身就包含你的文件、上一次的结果、视图和选中项，不会上传任何内容。")
	msgTooLong = lang.M("These files are too large for a link. Send a workspace file, which opens with “Add files”.",
		"这些文件太大，无法放进链接。请发送工作区文件，对方用“添加文件”即可打开。")
	msgFromDisk = lang.M("This page is a file on your computer, so a link to it opens nowhere else. Send a workspace file, which opens with “Add files”.",
		"本页面是你电脑上的一个文件，指向它的链接在别处打不开。请发送工作区文件，对方用“添加文件”即可打开。")
	msgLink       = lang.M("Link", "链接")
	msgCopyLink   = lang.M("Copy link", "复制链接")
	msgEmbedCode  = lang.M("Embed code", "嵌入代码")
	msgCopyEmbed  = lang.M("Copy embed code", "复制嵌入代码")
	msgCopied     = lang.M("Copied", "已复制")
	msgSaveToFile = lang.M("Save a workspace file", "保存工作区文件")
	msgForget     = lang.M("Take this off the list", "从列表中移除")
)

// Sharing is what the Share panel offers.
type Sharing struct {
	Site   string // the page's address
	Link   string // "" if the files are too large for one
	Copied string // the ID of the box that is on the clipboard
}

func shareButton(c *view.Context, p *Page) g.Node {
	return h.Button(h.Type("button"), h.ID("share-button"), h.Class("button"), h.Aria("controls", "share"),
		h.Aria("expanded", map[bool]string{true: "true", false: "false"}[p.Sharing != nil]), view.OnClick(ShareVerb.Plain()), c.T(msgShare))
}

func sharePanel(c *view.Context, p *Page) g.Node {
	s := p.Sharing
	if s == nil {
		return g.Group{}
	}
	box := func(id string, label, copyLabel lang.Message, text string) g.Node {
		return h.Div(h.Class("copy"),
			h.Label(h.For(id), c.T(label)),
			h.Input(h.ID(id), h.Type("text"), h.ReadOnly(), h.Value(text)),
			h.Span(h.Role("status"), g.If(s.Copied == id, h.Span(h.Class("badge good"), c.T(msgCopied)))),
			h.Button(h.Type("button"), h.Class("button"), h.Data("copy", id), c.T(copyLabel)))
	}
	intro, boxes := msgShareIntro, g.Group{}
	switch {
	case strings.HasPrefix(s.Site, "file:"):
		intro = msgFromDisk
	case s.Link == "":
		intro = msgTooLong
	default:
		boxes = g.Group{box("share-link", msgLink, msgCopyLink, s.Link), box("share-embed", msgEmbedCode, msgCopyEmbed, s.embedCode())}
	}
	return h.Section(h.Aria("label", c.S(msgShare)), view.OnKey("Escape", ShareVerb.Plain()),
		h.Div(h.Class("row"), h.P(c.T(intro)),
			c.Button(ShareFileVerb.Plain(), true, c.T(msgSaveToFile)), c.Button(ShareVerb.Plain(), true, c.T(msgDismiss))),
		boxes)
}

func (s *Sharing) embedCode() string {
	script := s.Site[:strings.LastIndexByte(s.Site, '/')+1] + "embed.js"
	return `<script defer src="` + html.EscapeString(script) + `"></script><glass-link share="` + html.EscapeString(s.Link) + `"></glass-link>`
}
