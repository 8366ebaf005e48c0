package overview

import (
	"cmp"
	"debug/elf"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/toolchain"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgMembers  = lang.M("Archive members taken", "从静态库中取出的成员")
	msgTaken    = lang.M("%d of %d", "%d 个，共 %d 个")
	msgFor      = lang.M("for %s, which %s needs", "因为 %[2]s 需要 %[1]s")
	msgAskedFor = lang.M("asked for on the command line", "命令行要求加入")
	msgLeft     = lang.M("left out", "未取出")

	msgSymbols    = lang.M("Symbols", "符号")
	msgYours      = lang.M("Your files", "你的文件")
	msgAll        = lang.M("All", "全部")
	msgFind       = lang.M("Find a symbol", "查找符号")
	msgNoSymbol   = lang.M("No symbol matches.", "没有匹配的符号。")
	msgUndefined  = lang.M("undefined", "未定义")
	msgByLinker   = lang.M("the linker", "链接器")
	msgAtRunTime  = lang.M("at run time", "运行时确定")
	msgLocal      = lang.M("local", "局部")
	symbolColumns = []lang.Message{
		lang.M("Address", "地址"), lang.M("Symbol", "符号"), lang.M("Size", "大小"), lang.M("Section", "节"), lang.M("Defined in", "定义于"),
	}
)

const (
	rowsAtOnce  = 25
	longestName = 40
)

func archives(c *view.Context, r *record.Record) g.Node {
	members := map[record.FileID][]record.File{}
	for _, f := range r.Files {
		if f.Kind == record.MemberFile {
			members[f.Parent] = append(members[f.Parent], f)
		}
	}
	var folds g.Group
	for id, archive := range r.Files {
		if archive.Kind != record.ArchiveFile {
			continue
		}
		all, key := members[record.FileID(id)], "archive-"+strconv.Itoa(id)
		taken := slices.DeleteFunc(slices.Clone(all), func(f record.File) bool { return !f.Included })
		summary := g.Group{c.Chip(archive.Name), g.Text(" "), c.T(msgTaken, len(taken), len(all))}
		listed, own := taken, !toolchain.IsRuntime(archive.Path)
		if !own && len(taken) == 0 { // gcc adds archives that most programs never need
			continue
		}
		if own && len(all) <= rowsAtOnce {
			listed = all
		}
		folds = append(folds, c.Fold(key, own, summary, func() g.Node {
			from, to, pager := c.Window(key+"-page", len(listed), rowsAtOnce, -1)
			return g.Group{h.Ul(h.Class("members"), g.Map(listed[from:to], func(f record.File) g.Node { return member(c, r, f) })), pager}
		}))
	}
	return g.If(len(folds) > 0, h.Section(h.H2(c.T(msgMembers)), folds))
}

func member(c *view.Context, r *record.Record, f record.File) g.Node {
	name := c.Pick(view.Selection{Kind: selection.WholeFile, File: f.Name}, view.Name(f.Member))
	if !f.Included {
		return h.Li(h.Class("left"), name, g.Text(" "), c.T(msgLeft))
	}
	why := c.T(msgAskedFor)
	if step := r.Steps[f.Step]; step.Symbol != record.None && step.By != record.None {
		wanted := r.Symbols[step.Symbol].Name
		why = h.Span(listing.BothForms(wanted), c.T(msgFor, objfile.Demangle(wanted), r.Files[step.By].Name))
	}
	return h.Li(h.Class("taken"), name, g.Text(" "), why)
}

func symbols(c *view.Context, r *record.Record) g.Node {
	scope, chosen := c.Switch("scope", "yours", view.Choice{Value: "yours", Label: c.T(msgYours)}, view.Choice{Value: "all", Label: c.T(msgAll)})
	box, matches := c.Filter("symbol", msgFind)
	students := make([]bool, len(r.Files))
	for id, f := range r.Files {
		students[id] = !toolchain.IsRuntime(f.Path) && f.Kind != record.SharedFile
	}
	told := story.Of(c)
	var listed []record.SymbolID
	for i := range r.Symbols {
		s := &r.Symbols[i]
		if s.Name == "" || len(s.Mentions) == 0 || s.Type == elf.STT_FILE || s.Type == elf.STT_SECTION || !matches(s.Name) {
			continue
		}
		if chosen == "all" || told.IsAssignedByUser(record.SymbolID(i)) || slices.ContainsFunc(s.Mentions, func(m record.Mention) bool { return m.File != record.None && students[m.File] }) {
			listed = append(listed, record.SymbolID(i))
		}
	}
	slices.SortStableFunc(listed, func(i, j record.SymbolID) int {
		a, b := &r.Symbols[i], &r.Symbols[j]
		return cmp.Or(cmp.Compare(a.Address, b.Address), cmp.Compare(min(a.Winner, 0), min(b.Winner, 0)))
	})
	from, to, pager := c.Window("symbols", len(listed), rowsAtOnce, slices.Index(listed, selectedSymbol(told)))
	table := c.Table(msgSymbols, symbolColumns, g.Map(listed[from:to], func(id record.SymbolID) g.Node { return symbolRow(told, id) }))
	if len(listed) == 0 {
		table = view.Empty(c.T(msgNoSymbol))
	}
	return h.Section(h.Div(h.Class("row heading"), h.H2(c.T(msgSymbols)), scope, box), table, pager)
}

// selectedSymbol is None unless the selection is a symbol itself.
func selectedSymbol(told *story.Story) record.SymbolID {
	if told.Selection.Kind != selection.Symbol {
		return record.None
	}
	return told.Focus().Symbol
}

func symbolRow(told *story.Story, id record.SymbolID) g.Node {
	c, r, s := told.Context, told.Record, &told.Symbols[id]
	var address, size, section, selected g.Node
	name := listing.ShortLabel(s.Name, longestName)
	// A symbol is selected by its definition, or else by its first reference.
	for i, m := range s.Mentions {
		if m.File == record.None {
			continue
		}
		here := view.Selection{Kind: selection.Symbol, File: r.Files[m.File].Name, Index: m.Index}
		if i == max(s.Winner, 0) {
			name = c.Pick(here, name)
		}
		if here == c.Selection {
			selected = g.Group{h.Class("selected"), view.Reveal(view.Select(here).String())}
		}
	}
	origin := h.Span(h.Class("badge bad"), c.T(msgUndefined))
	if s.State == record.WeakUndefined || told.IsNeverNeeded(id) {
		origin = h.Span(h.Class("badge"), c.T(msgUndefined))
	}
	if s.Winner != record.None {
		size, origin = g.Textf("%d", s.Size), c.T(msgByLinker)
		if file := s.Mentions[s.Winner].File; file != record.None {
			origin = c.Chip(r.Files[file].Name)
		} else if told.IsAssignedByUser(id) {
			origin = told.HTML(s.Statement)
		} else if s.Statement != record.None {
			origin = c.Jump(story.ShowStatement(s.Statement), origin)
		}
	}
	if s.HasAddress {
		address = g.Text(display.Hex(s.Address))
	} else if word, isAbsent := told.Absence(id); isAbsent {
		address = c.T(word)
	} else if s.State == record.Shared {
		address = c.T(msgAtRunTime)
	}
	if s.Section != record.None {
		in := r.Sections[s.Section]
		if in.Output != record.None {
			section = view.Name(r.Outputs[in.Output].Name)
		} else {
			section = listing.ShortLabel(in.Name, longestName)
		}
	}
	return h.Tr(selected, h.Td(h.Class("num"), address),
		h.Td(name, g.If(s.Local, g.Group{g.Text(" "), h.Span(h.Class("badge"), c.T(msgLocal))})),
		h.Td(h.Class("num"), size), h.Td(section), h.Td(origin))
}
