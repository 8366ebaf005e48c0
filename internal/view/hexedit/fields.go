package hexedit

import (
	"debug/elf"
	"fmt"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

var (
	msgBinding  = lang.M("Binding", "绑定")
	msgEntries  = lang.M("Entry", "条目")
	msgZeroed   = lang.M("zeroed", "已清零")
	msgEnter    = lang.M("Type a number in hexadecimal, or as #28 in decimal.", "请输入十六进制数；十进制请写成 #28。")
	msgItsHole  = lang.M("A relocation patches this byte: edit its entry", "这个字节会被重定位改写：编辑该条目")
	msgItsEntry = lang.M("Edit the symbol %s", "编辑符号 %s")
)

// mostOptions bounds a list to choose from. Past it, the number is typed.
const mostOptions = 500

type option struct {
	value uint64
	label string
}

// options lists those of the first n numbers that have a name.
func options(n int, name func(i int) string) (all []option) {
	for i := range min(n, mostOptions+1) {
		if label := name(i); label != "" {
			all = append(all, option{uint64(i), label})
		}
	}
	return all
}

// details is the card beside the grid: the structure under the cursor, as a form.
func (e editor) details() g.Node {
	if !e.f.HasELFParts() {
		return nil
	}
	place := e.f.Locate(e.cursor)
	head := h.H3(view.Name(display.Hex(e.cursor)), g.Text(" "), view.Name(describe(e.Context, e.f, place, e.cursor)))
	if place.Record.Len() == 0 {
		return g.Group{head, e.instructions(place), e.owners(place)}
	}
	var rows g.Group
	for field := range place.Record.All {
		if field.Size <= 8 && field.End() <= uint64(len(e.f.Data)) {
			like := place
			like.Field = field
			rows = append(rows, e.field(like)...)
		}
	}
	return g.Group{head, e.entries(place), h.Div(h.Class("form"), rows), h.P(h.Class("muted"), e.T(place.Meaning()), g.Text(" "), e.T(msgEnter))}
}

// owners links the byte under the cursor to the entries of the relocation and the symbol that cover it.
func (e editor) owners(place objfile.Place) g.Node {
	if place.Region != objfile.InSection {
		return nil
	}
	at := e.cursor - e.f.Section(place.Section).Offset
	var links g.Group
	if r := e.f.RelocationAt(place.Section, at); r != nil {
		links = append(links, h.P(e.Jump(view.Select(listing.SelectByte(e.f.Name, r.At)), e.T(msgItsHole))))
	}
	if s := e.f.SymbolAt(place.Section, at); s != nil {
		links = append(links, h.P(e.Jump(view.Select(listing.SelectByte(e.f.Name, s.At)), e.T(msgItsEntry, objfile.Demangle(s.Name)))))
	}
	return links
}

// entries lets the student step through a table of symbols or relocations by name.
func (e editor) entries(place objfile.Place) g.Node {
	var list g.Group
	add := func(index int, at uint64, label string) {
		if len(list) < mostOptions || index == place.Index {
			list = append(list, h.Option(h.Value(display.Hex(at)), g.If(index == place.Index, h.Selected()), g.Textf("%d  %s", index, display.Printable(label))))
		}
	}
	switch section := e.f.Section(place.Section); {
	case place.Region != objfile.InSection:
	case section.IsRelocations():
		for _, r := range e.f.Relocations(section.Index) {
			if r.Type == 0 && r.SymbolIndex == 0 && r.Offset == 0 {
				add(r.Index, r.At, e.S(msgZeroed))
			} else {
				add(r.Index, r.At, display.Hex(r.Offset)+" "+e.f.Reference(&r))
			}
		}
	case section.Type == elf.SHT_SYMTAB:
		for _, s := range e.f.Symbols(section.Index) {
			add(s.Index, s.At, objfile.Demangle(s.Name))
		}
	}
	return g.If(len(list) > 0, h.Label(h.Class("form"), h.Span(e.T(msgEntries)), h.Select(h.ID("hex-entry"), h.Class("mono"), view.OnInput(goVerb.Plain()), list)))
}

// field gives a field's controls. The packed ones, r_info and st_info, have one for each part.
func (e editor) field(p objfile.Place) g.Group {
	f := e.f
	switch p.Name {
	case "r_info":
		typeBits := 8
		if f.Is64 {
			typeBits = 32
		}
		const relocationTypes = 44
		symbols := f.Symbols(int(f.Section(p.Section).Link))
		return g.Group{
			e.control(p, "type", e.T(listing.Type), 0, typeBits, options(relocationTypes, func(i int) string {
				if name := f.RelocationName(uint32(i)); strings.HasPrefix(name, "R_") {
					return name
				}
				return ""
			})),
			e.control(p, "symbol", e.T(listing.Symbol), typeBits, 8*int(p.Size)-typeBits, options(len(symbols), func(i int) string { return fmt.Sprint(i, " ", objfile.Demangle(symbols[i].Name)) })),
		}
	case "st_info":
		return g.Group{
			e.control(p, "binding", e.T(msgBinding), 4, 4, options(int(elf.STB_WEAK)+1, func(i int) string { return objfile.BindName(elf.SymBind(i)) })),
			e.control(p, "type", e.T(listing.Type), 0, 4, options(int(elf.STT_TLS)+1, func(i int) string { return objfile.SymbolTypeName(elf.SymType(i)) })),
		}
	case "st_shndx":
		sections := options(len(f.Sections), func(i int) string { return fmt.Sprint(i, " ", objfile.Demangle(f.Sections[i].Name)) })
		sections[0].label = "UND"
		return g.Group{e.control(p, p.Name, view.Name(p.Name), 0, 16, append(sections, option{uint64(elf.SHN_ABS), "ABS"}, option{uint64(elf.SHN_COMMON), "COMMON"}))}
	}
	return g.Group{e.control(p, p.Name, view.Name(p.Name), 0, 8*int(p.Size), nil)}
}

// control edits some bits of a field, by a list if there is one.
func (e editor) control(p objfile.Place, name string, label g.Node, shift, bits int, choices []option) g.Node {
	value, elementID := p.Value>>shift&(^uint64(0)>>(64-bits)), "field-"+name
	part := fieldBits{At: int(p.Offset), Shift: shift, Bits: bits}
	common := g.Group{h.ID(elementID), h.Class("mono"), g.If(e.ReadOnly, h.Disabled())}
	head := h.Label(h.For(elementID), h.Title(e.S(p.Meaning())), label)
	if choices == nil || len(choices) > mostOptions {
		// Enter empties a box, so the current value is shown as its placeholder.
		shown := strings.TrimSpace(display.Hex(value) + " " + display.Printable(e.f.Decode(p)))
		if p.Name == "r_addend" {
			shown = display.Hex(objfile.SignExtend(value, p.Size))
		}
		return g.Group{head, h.Input(common, h.Type("text"), h.AutoComplete("off"), view.OnEnterOrLeave(fieldVerb.With(part)), h.Placeholder(shown))}
	}
	if !slices.ContainsFunc(choices, func(o option) bool { return o.value == value }) {
		choices = append(choices, option{value, display.Hex(value)})
	}
	part.Listed = true
	return g.Group{head, h.Select(common, view.OnInput(fieldVerb.With(part)), g.Map(choices, func(o option) g.Node {
		return h.Option(h.Value(strconv.FormatUint(o.value, 10)), g.If(o.value == value, h.Selected()), g.Text(display.Printable(o.label)))
	}))}
}
