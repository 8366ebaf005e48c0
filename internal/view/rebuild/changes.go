package rebuild

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/linkdiff"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
)

var (
	msgIdentical = lang.M("Nothing changed: %s has the same bytes as when glasslink last linked it in this tab.", "没有变化：%s 与 glasslink 上一次在本标签页中链接的结果逐字节相同。")
	msgBytesOnly = lang.M("Some bytes of %s changed, but its members, symbols and sections have the same names, addresses and sizes.",
		"%s 中有些字节变了，但成员、符号和节的名字、地址和大小都没有变。")
	msgChanged   = lang.M("Changes in %s: %s.", "%s 的变化：%s。")
	msgSemicolon = lang.M("; ", "；")
	msgComma     = lang.M(", ", "、")
	msgAndMore   = lang.M("%s and %d more", "%s 及另外 %d 个")

	msgPulled   = lang.M("pulled %s", "取出了 %s")
	msgDropped  = lang.M("no longer pulled %s", "不再取出 %s")
	msgAdded    = lang.M("added %s", "新增了 %s")
	msgRemoved  = lang.M("removed %s", "去掉了 %s")
	msgImports  = lang.M("now imports %s", "现在导入 %s")
	msgNoImport = lang.M("no longer imports %s", "不再导入 %s")
	msgResized  = lang.M("resized %s", "%s 的大小变了")
	msgMoved    = lang.M("moved %s", "移动了 %s")
	msgSections = lang.M("changed %s", "改变了 %s")

	msgDetails     = lang.M("What changed since the previous link", "与上一次链接相比的变化")
	msgCauses      = lang.M("What caused this?", "是什么引起了这些变化？")
	msgWhat        = lang.M("What", "对象")
	msgChange      = lang.M("Change", "变化")
	msgIsPulled    = lang.M("member pulled", "取出了这个成员")
	msgIsPulledFor = lang.M("member pulled, for %s", "为 %s 取出了这个成员")
	msgIsDropped   = lang.M("member no longer pulled", "不再取出这个成员")
	msgIsAdded     = lang.M("added at %s, with size %d", "新增，地址 %s，大小 %d")
	msgIsImported  = lang.M("now left for the dynamic loader to find", "现在要由动态链接器查找")
	msgIsRemoved   = lang.M("removed from %s, where it had size %d", "已去掉，原地址 %s，大小 %d")
	msgNotImported = lang.M("no longer left for the dynamic loader to find", "不再需要动态链接器查找")
	msgIsResized   = lang.M("size %d → %d (%+d)", "大小 %d → %d（%+d）")
	msgIsMoved     = lang.M("address %s → %s (%s)", "地址 %s → %s（%s）")
	msgLoadMoved   = lang.M("load address %s → %s (%s)", "加载地址 %s → %s（%s）")
	msgAllMoved    = lang.M("all moved by %s", "都移动了 %s")
	msgNewSection  = lang.M("new section, with size %d", "新的节，大小 %d")
	msgOldSection  = lang.M("section removed", "这个节已去掉")
)

const (
	namesInLine = 2
	namesInRow  = 6
	rowsAtOnce  = 12
)

// Changes says how each output of the last command differs from its previous link. It is nil if there was none.
func Changes(c *view.Context) g.Node {
	if c.Link == nil || len(c.Link.Relinked) == 0 {
		return nil
	}
	var lines g.Group
	for i, r := range c.Link.Relinked {
		switch key := "changes-" + strconv.Itoa(i); {
		case r.Identical && r.IsEmpty():
			lines = append(lines, h.P(h.Class("muted"), c.T(msgIdentical, r.Output)))
		case r.IsEmpty():
			lines = append(lines, h.P(h.Class("muted"), c.T(msgBytesOnly, r.Output)))
		default:
			lines = append(lines, c.LastingFold(key, false, c.T(msgChanged, r.Output, oneLine(c, r.Changes)), func() g.Node {
				hasPrevious := c.Link.Previous != nil && r.Output == c.Link.Output.Name
				return g.Group{details(c, key, r.Changes), g.If(hasPrevious, c.Button(story.ShowSize("", true), true, c.T(msgCauses)))}
			}))
		}
	}
	return h.Section(h.ID("changes"), lines)
}

func label(name string) string { return listing.Shorten(objfile.Demangle(name), 40) }

// fullLabel puts its object before a local symbol's name.
func fullLabel(i linkdiff.Item) string {
	if i.File == "" {
		return label(i.Name)
	}
	return i.File + ":" + label(i.Name)
}

// some names the first few items of a list, and counts the rest.
func some[T any](c *view.Context, items []T, few int, name func(T) string) string {
	var names []string
	for _, item := range items[:min(len(items), few)] {
		names = append(names, name(item))
	}
	text := strings.Join(names, c.S(msgComma))
	if len(items) > few {
		return c.S(msgAndMore, text, len(items)-few)
	}
	return text
}

func pairName(p linkdiff.Pair) string { return label(p.Either().Name) }

// splitImports sets the imports apart, since a name that -static stops importing has not been removed.
func splitImports(items []linkdiff.Item) (defined, imported []linkdiff.Item) {
	for _, i := range items {
		if i.Imported {
			imported = append(imported, i)
		} else {
			defined = append(defined, i)
		}
	}
	return defined, imported
}

func oneLine(c *view.Context, changes linkdiff.Changes) string {
	var parts []string
	tell := func(m lang.Message, names string) {
		if names != "" {
			parts = append(parts, c.S(m, names))
		}
	}
	member := func(m linkdiff.Member) string { return listing.Shorten(m.Name, 40) }
	// A name that has become static, or has stopped being so, is both added and removed.
	besides := func(others []linkdiff.Item) func(linkdiff.Item) string {
		return func(i linkdiff.Item) string {
			if slices.ContainsFunc(others, func(other linkdiff.Item) bool { return other.Name == i.Name }) {
				return fullLabel(i)
			}
			return label(i.Name)
		}
	}
	var moved []linkdiff.Pair
	for _, shift := range changes.Moved {
		moved = append(moved, shift.Symbols...)
	}
	tell(msgPulled, some(c, changes.Pulled, 1, member))
	tell(msgDropped, some(c, changes.Dropped, 1, member))
	added, imported := splitImports(changes.Added)
	removed, notImported := splitImports(changes.Removed)
	tell(msgAdded, some(c, added, namesInLine, besides(removed)))
	tell(msgRemoved, some(c, removed, namesInLine, besides(added)))
	tell(msgImports, some(c, imported, namesInLine, fullLabel))
	tell(msgNoImport, some(c, notImported, namesInLine, fullLabel))
	tell(msgResized, some(c, changes.Resized, namesInLine, func(p linkdiff.Pair) string { return fmt.Sprintf("%s (%+d)", pairName(p), p.Growth()) }))
	tell(msgMoved, some(c, moved, 1, pairName))
	if parts == nil {
		tell(msgSections, some(c, changes.Sections, namesInLine, pairName))
	}
	return strings.Join(parts, c.S(msgSemicolon))
}

// A row is one line of the details.
type row struct {
	what, change string
	isOwn        bool
}

func details(c *view.Context, key string, changes linkdiff.Changes) g.Node {
	rows := slices.Concat(memberRows(c, changes), symbolRows(c, changes), sectionRows(c, changes))
	var own, others []row
	for _, r := range rows {
		if r.isOwn {
			own = append(own, r)
		} else {
			others = append(others, r)
		}
	}
	rows = append(own, others...)
	from, to, pager := c.Window(key, len(rows), rowsAtOnce, -1)
	return g.Group{c.Table(msgDetails, []lang.Message{msgWhat, msgChange}, g.Map(rows[from:to], func(r row) g.Node {
		return h.Tr(listing.ProseCell(view.Name(r.what)), listing.ProseCell(g.Text(r.change)))
	})), pager}
}

func memberRows(c *view.Context, changes linkdiff.Changes) (rows []row) {
	for _, m := range changes.Pulled {
		change := c.S(msgIsPulled)
		if m.For != "" {
			change = c.S(msgIsPulledFor, label(m.For))
		}
		rows = append(rows, row{m.Name, change, m.Own})
	}
	for _, m := range changes.Dropped {
		rows = append(rows, row{m.Name, c.S(msgIsDropped), m.Own})
	}
	return rows
}

func symbolRows(c *view.Context, changes linkdiff.Changes) (rows []row) {
	add := func(i linkdiff.Item, change string) { rows = append(rows, row{fullLabel(i), change, i.Own}) }
	addAll := func(items []linkdiff.Item, defined, imported lang.Message) {
		for _, i := range items {
			if i.Imported {
				add(i, c.S(imported))
			} else {
				add(i, c.S(defined, display.Hex(i.Address), i.Size))
			}
		}
	}
	addAll(changes.Added, msgIsAdded, msgIsImported)
	addAll(changes.Removed, msgIsRemoved, msgNotImported)
	for _, p := range changes.Resized {
		add(p.After, resizing(c, p))
	}
	for _, shift := range changes.Moved {
		if first := shift.Symbols[0]; len(shift.Symbols) == 1 {
			add(first.After, moving(c, msgIsMoved, first.Before.Address, first.After.Address))
		} else {
			rows = append(rows, row{some(c, shift.Symbols, namesInRow, pairName), c.S(msgAllMoved, signed(shift.By)), first.After.Own})
		}
	}
	return rows
}

func sectionRows(c *view.Context, changes linkdiff.Changes) (rows []row) {
	for _, p := range changes.Sections {
		var parts []string
		switch {
		case p.Before.Name == "":
			parts = append(parts, c.S(msgNewSection, p.After.Size))
		case p.After.Name == "":
			parts = append(parts, c.S(msgOldSection))
		default:
			if p.Growth() != 0 {
				parts = append(parts, resizing(c, p))
			}
			if p.Before.Address != p.After.Address {
				parts = append(parts, moving(c, msgIsMoved, p.Before.Address, p.After.Address))
			}
			loadsElsewhere := p.Before.LoadAddress != p.Before.Address || p.After.LoadAddress != p.After.Address
			if loadsElsewhere && p.Before.LoadAddress != p.After.LoadAddress {
				parts = append(parts, moving(c, msgLoadMoved, p.Before.LoadAddress, p.After.LoadAddress))
			}
		}
		rows = append(rows, row{pairName(p), strings.Join(parts, c.S(msgSemicolon)), p.Either().Own})
	}
	return rows
}

func resizing(c *view.Context, p linkdiff.Pair) string {
	return c.S(msgIsResized, p.Before.Size, p.After.Size, p.Growth())
}

func moving(c *view.Context, m lang.Message, from, to uint64) string {
	return c.S(m, display.Hex(from), display.Hex(to), signed(int64(to-from)))
}

func signed(n int64) string { return fmt.Sprintf("%+#x", n) }
