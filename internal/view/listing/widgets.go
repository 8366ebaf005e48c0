package listing

import (
	"debug/elf"
	"slices"
	"strconv"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
)

// Words that several views use, most of them as the heads of columns.
var (
	Address     = lang.M("Address", "地址")
	Alignment   = lang.M("Align", "对齐")
	FileOffset  = lang.M("File offset", "文件偏移")
	FileSize    = lang.M("File size", "文件大小")
	LoadAddress = lang.M("Load address", "加载地址")
	MemorySize  = lang.M("Memory size", "内存大小")
	Meaning     = lang.M("Meaning", "含义")
	Name        = lang.M("Name", "名字")
	Number      = lang.M("No.", "编号")
	Offset      = lang.M("Offset", "偏移")
	Section     = lang.M("Section", "节")
	Sections    = lang.M("Sections", "节")
	Size        = lang.M("Size", "大小")
	Symbol      = lang.M("Symbol", "符号")
	Symbols     = lang.M("Symbols", "符号")
	Type        = lang.M("Type", "类型")
	Value       = lang.M("Value", "值")
	InFile      = lang.M("File", "文件")
	Search      = lang.M("Search", "搜索")
	NoMatch     = lang.M("Nothing matches.", "没有匹配项。")

	ELFHeader    = lang.M("ELF header", "ELF 头")
	SegmentTable = lang.M("Program header table", "程序头部表")
	SectionTable = lang.M("Section header table", "节头部表")
	Padding      = lang.M("padding", "填充")

	msgDetails     = lang.M("Details of the selection", "所选内容的详情")
	msgOutline     = lang.M("The parts of the file, in order", "文件的各个部分（按顺序）")
	msgSegments    = lang.M("Segments", "段")
	msgPermissions = lang.M("Access", "权限")
	msgHolds       = lang.M("Holds", "包含")
)

// Scroll lets wide content scroll sideways, by keyboard too.
func Scroll(c *view.Context, label lang.Message, children ...g.Node) g.Node {
	return h.Div(h.Class("scroll"), h.Role("group"), h.TabIndex("0"), h.Aria("label", c.S(label)), g.Group(children))
}

// Split puts a card of details beside the main content, or below it on a narrow screen.
func Split(c *view.Context, main, details g.Node) g.Node {
	selected := c.Selection.Kind
	if c.Tie != nil && c.Tie.IsCode {
		selected = c.Tie.Line.Kind
	}
	return h.Div(h.Class("split-room"), h.Div(h.Class("split"),
		h.Div(h.Class("stack"), main),
		g.If(details != nil, h.Div(h.Class("card details stack"), h.Data("selected", string(selected)),
			h.Role("group"), h.TabIndex("0"), h.Aria("label", c.S(msgDetails)), details))))
}

// Row is a table row. A selected one is marked, and scrolled into sight.
func Row(c *view.Context, selected bool, cells ...g.Node) g.Node {
	return h.Tr(g.If(selected, g.Group{h.Class("selected"), view.Reveal(view.Select(c.Selection).String())}), g.Group(cells))
}

// HexCell is a table cell that holds a number in hex.
func HexCell(n uint64) g.Node { return h.Td(h.Class("num"), g.Text(display.Hex(n))) }

// CountCell is a table cell that holds a number in decimal.
func CountCell[N int | uint64](n N) g.Node {
	return h.Td(h.Class("num"), g.Text(strconv.FormatUint(uint64(n), 10)))
}

// NameCell is a table cell that holds a name.
func NameCell(name string) g.Node { return h.Td(view.Name(name)) }

// ProseCell is a table cell whose text may wrap.
func ProseCell(children ...g.Node) g.Node { return h.Td(h.Class("prose"), g.Group(children)) }

// Hue is the colour class of a kind of section, the same in every file.
func Hue(s *objfile.Section) string {
	switch {
	case s.IsCode():
		return "file-0"
	case s.IsRelocations():
		return "file-4"
	case s.Type == elf.SHT_SYMTAB || s.Type == elf.SHT_DYNSYM:
		return "file-6"
	case s.Type == elf.SHT_STRTAB:
		return "file-5"
	case s.Flags&elf.SHF_WRITE != 0:
		return "file-1"
	case s.Flags&elf.SHF_ALLOC != 0:
		return "file-2"
	}
	return "file-7"
}

// HeaderHue is the colour class of the ELF header and its two tables.
const HeaderHue = "file-3"

// PartName names the part of the file that holds a place.
func (f File) PartName(c *view.Context, p objfile.Place) string {
	switch p.Region {
	case objfile.InHeader:
		return c.S(ELFHeader)
	case objfile.InSegmentTable:
		return c.S(SegmentTable)
	case objfile.InSectionTable:
		return c.S(SectionTable)
	case objfile.InSection:
		return objfile.Demangle(f.Section(p.Section).Name)
	case objfile.InSegment:
		return "LOAD"
	}
	return c.S(Padding)
}

// Segment is what a row of the table of segments shows.
type Segment struct {
	objfile.Segment
	LoadAddress uint64
	// Select, if it has a Kind, is what the row's type selects.
	Select   view.Selection
	Selected bool
	Sections []g.Node
}

// Segments draws a table of program headers.
func Segments(c *view.Context, segments []Segment) g.Node {
	columns := []lang.Message{Type, msgPermissions, Address, FileOffset, FileSize, MemorySize, msgHolds}
	hasTwo := slices.ContainsFunc(segments, func(p Segment) bool { return p.Type == elf.PT_LOAD && p.LoadAddress != p.Address })
	if hasTwo {
		columns = slices.Insert(columns, 3, LoadAddress)
	}
	return c.Table(msgSegments, columns, g.Map(segments, func(p Segment) g.Node {
		name := view.Name(objfile.SegmentTypeName(p.Type))
		if p.Select.Kind != selection.Nothing {
			name = c.Pick(p.Select, name)
		}
		return h.Tr(g.If(p.Selected, h.Class("selected")), h.Td(name), NameCell(objfile.Permissions(p.Flags)),
			HexCell(p.Address), g.If(hasTwo, HexCell(p.LoadAddress)), HexCell(p.Offset), HexCell(p.FileSize), HexCell(p.MemorySize),
			ProseCell(h.Div(h.Class("names"), g.Group(p.Sections)), h.Span(h.Class("muted"), c.T(objfile.SegmentPurpose(p.Type)))))
	}))
}

// Shorten cuts a printable name to about limit characters, keeping both of its ends.
func Shorten(name string, limit int) string {
	letters := []rune(display.Printable(name))
	if len(letters) <= limit {
		return string(letters)
	}
	return strings.Join([]string{string(letters[:limit/2]), string(letters[len(letters)-(limit-1)/2:])}, "…")
}
