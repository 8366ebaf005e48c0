package figure

import (
	"debug/elf"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

var (
	msgNotDynamic  = lang.M("%s has no dynamic section.", "%s 没有动态节。")
	msgInterpreter = lang.M("Interpreter", "解释器")
	msgSoname      = lang.M("Its own name", "自己的名字")
	msgLibraries   = lang.M("Needed libraries", "依赖的库")
	msgRunPath     = lang.M("Run path", "运行时搜索路径")
	msgImports     = lang.M("Imports", "导入")
	msgExports     = lang.M("Exports", "导出")
	msgSlot        = lang.M("GOT slot", "GOT 条目")
	msgCopiedTo    = lang.M("copied to", "复制到")
	msgStartUp     = lang.M("%d wanted by start-up code", "启动代码需要的 %d 个")
)

// needs draws what a dynamic file asks of the dynamic loader, and what it offers to other files.
func (p *painter) needs() (g.Node, error) {
	f, err := p.open(p.keys.Get("file"))
	if err != nil {
		return nil, err
	}
	if f.SectionOfType(elf.SHT_DYNSYM) == nil {
		return nil, p.fail(msgNotDynamic, f.Name)
	}
	slots := gotSlots(f)
	all, exports := f.ImportsAndExports()
	imports := slices.DeleteFunc(slices.Clone(all), func(s *objfile.Symbol) bool { return isStartUpImport(*s) })
	list := func(title lang.Message, class string, symbols []*objfile.Symbol, folded int) g.Node {
		return block(class, h.Span(p.T(title)), some(p, symbols, mostNames, func(s *objfile.Symbol) g.Node {
			return line(h.Span(label(s.Name), aside(view.Name(version(f, *s)))), p.marks(*s),
				g.If(slots[s.Index] != 0, trailing(p.T(msgSlot), g.Text(" "), hex(slots[s.Index]))),
				g.If(s.IsDefined() && slices.Contains(imports, s), trailing(p.T(msgCopiedTo), g.Text(" "), hex(s.Value))))
		}), g.If(len(symbols)+folded == 0, aside(p.T(msgNothing))),
			g.If(folded > 0, aside(p.T(msgStartUp, folded))))
	}
	return g.Group{
		line(p.Chip(f.Name)), p.dynamicFacts(f),
		h.Div(h.Class("cards wide"), list(msgImports, "file-other hollow", imports, len(all)-len(imports)), list(msgExports, p.Colour(f.Name), exports, 0)),
	}, nil
}

// dynamicFacts lists the loader, the libraries and the folders that a file names.
func (p *painter) dynamicFacts(f listing.File) g.Node {
	texts := map[elf.DynTag][]string{}
	for _, entry := range f.Dynamic() {
		texts[entry.Tag] = append(texts[entry.Tag], entry.Text)
	}
	fact := func(title lang.Message, tag string, values []string, draw func(string) g.Node) g.Node {
		return h.Div(h.Dt(p.T(title), g.Text(" "), view.Name(tag)), h.Dd(h.Class("line"), some(p, values, mostNames, draw), g.If(values == nil, aside(p.T(msgNothing)))))
	}
	// A library's name is shown whole: a folder in it changes where the loader looks.
	library := func(name string) g.Node { return h.Span(h.Class("chip "+p.Colour(name)), label(name)) }
	isProgram := f.Interpreter() != ""
	return h.Dl(
		g.If(isProgram, fact(msgInterpreter, "INTERP", []string{f.Interpreter()}, label)),
		g.If(f.Soname() != "", fact(msgSoname, "SONAME", texts[elf.DT_SONAME], label)),
		fact(msgLibraries, "NEEDED", texts[elf.DT_NEEDED], library),
		g.If(texts[elf.DT_RPATH] != nil, fact(msgRunPath, "RPATH", texts[elf.DT_RPATH], label)),
		g.If(texts[elf.DT_RUNPATH] != nil || isProgram && texts[elf.DT_RPATH] == nil, fact(msgRunPath, "RUNPATH", texts[elf.DT_RUNPATH], label)))
}

// gotSlots gives, by a dynamic symbol's index, the GOT slot that the loader fills for it.
func gotSlots(f listing.File) map[int]uint64 {
	slots := map[int]uint64{}
	for _, table := range f.RelocationTables() {
		if !table.IsLoaded() {
			continue
		}
		for _, r := range f.Relocations(table.Index) {
			if slices.Contains([]string{".got", ".got.plt"}, f.Section(r.Target).Name) && slots[r.SymbolIndex] == 0 {
				slots[r.SymbolIndex] = r.Offset
			}
		}
	}
	return slots
}

// version writes a dynamic symbol's version as readelf does: "@@V" for the default definition, and "@V" otherwise.
func version(f listing.File, s objfile.Symbol) string {
	switch needed, defined := f.NeededVersionOf(&s), f.VersionOf(&s); {
	case needed != "":
		return "@" + needed
	case defined == "":
		return ""
	case f.HasHiddenVersion(&s):
		return "@" + defined
	default:
		return "@@" + defined
	}
}
