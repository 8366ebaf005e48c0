package layoutview

import (
	"debug/elf"
	"fmt"
	"math"
	"slices"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// The picture's columns and rows, in the units of its view box. Blocks have a row each
// whatever their size: drawn to scale, a student's code would be too thin to see.
const (
	sourceRight  = 160
	runLeft      = 222
	nameLeft     = 470
	nameRight    = 596
	segmentLeft  = 608
	pictureWidth = 770

	top           = 22
	rowHeight     = 19
	paddingHeight = 12
	gap           = 4
	bandGap       = 14
	segmentHeight = 81
	inset         = 6
	letterWidth   = 7
)

var (
	msgPicture    = lang.M("Input sections flowing into output sections and segments", "输入节汇入输出节和段的示意图")
	msgInputs     = lang.M("Input sections", "输入节")
	msgOutputs    = lang.M("Output sections, by address", "输出节（按地址排列）")
	msgSegments   = lang.M("Segments", "段")
	msgOtherFiles = lang.M("%d other files", "其他 %d 个文件")
	msgFiles      = lang.M("%d files", "%d 个文件")
	msgByLinker   = lang.M("made by the linker", "由链接器生成")
	msgByScript   = lang.M("made by the script", "由脚本生成")
	msgLinker     = lang.M("linker", "链接器")
	msgScript     = lang.M("script", "脚本")
	msgFlat       = lang.M("flat binary: no segments", "平坦二进制文件：没有段")
	msgLoadedAt   = lang.M("loaded at %#x", "加载到 %#x")
	msgPadding    = lang.M("padding: %d", "填充：%d")
	msgInFile     = lang.M("file", "文件")
	msgInMemory   = lang.M("memory", "内存")
	msgNotLoaded  = lang.M("not loaded", "不加载")
	msgAtOffset   = lang.M("offset %#x", "偏移 %#x")
	msgFromOffset = lang.M("from offset %#x", "始于文件偏移 %#x")
	msgZeros      = lang.M("not in the file", "不占文件空间")
)

func number(name string, n int) g.Node { return g.Attr(name, strconv.Itoa(n)) }

func rect(class string, x, y, right, height int) g.Node {
	return g.El("rect", h.Class(class), number("x", x), number("y", y), number("width", right-x), number("height", height))
}

// label is text in the row that begins at y.
func label(class string, x, y int, text string) g.Node {
	return g.El("text", g.If(class != "", h.Class(class)), number("x", x), number("y", y+13), g.Text(text))
}

// shape is a group that selects something.
func (p page) shape(class string, chosen view.Selection, selected bool, title string, children ...g.Node) g.Node {
	if selected {
		class += " selected"
	}
	return g.El("g", h.Class(class),
		g.If(chosen.Kind != selection.Nothing && !p.Static, g.Group{h.Role("button"), h.TabIndex("0"), view.OnClick(view.Select(chosen))}),
		g.El("title", g.Text(title)), g.Group(children))
}

func (p page) picture(all bool) g.Node {
	plan := makePlan(p.Story, all)
	var right g.Group
	bottom := top
	for _, b := range plan.bands {
		right = append(right, p.band(b, &bottom))
		bottom += bandGap
	}
	left, leftBottom := p.sources(plan)
	var ribbons g.Group
	for _, b := range plan.bands {
		for _, block := range b.blocks {
			ribbons = append(ribbons, g.Map(block.runs, p.ribbon))
		}
	}
	heads := g.Group{label("head", 0, 0, p.S(msgInputs)), label("head", runLeft, 0, p.S(msgOutputs)), label("head", segmentLeft, 0, p.S(msgSegments))}
	return g.El("svg", h.Class("picture"),
		g.Attr("viewBox", fmt.Sprintf("-2 0 %d %d", pictureWidth+4, max(bottom, leftBottom))), heads, ribbons, left, right)
}

// sources draws the left column.
func (p page) sources(plan plan) (g.Node, int) {
	var boxes g.Group
	y := top
	for _, from := range plan.sources {
		var file view.Selection
		if from.file != record.None {
			file = p.SelectFile(from.file)
		}
		boxes = append(boxes, p.shape("source "+from.hue, file, file.Kind != selection.Nothing && file == p.Selection, display.Printable(from.label),
			rect("name", 0, y, sourceRight, rowHeight), label("", inset, y, listing.Shorten(from.label, 22))))
		for _, f := range from.flows {
			y += rowHeight
			f.y = y
			name := p.sectionsLabel(f.sections, f.output)
			boxes = append(boxes, p.shape("piece "+from.hue, p.selectSections(f.sections, f.output), slices.Contains(f.sections, p.focus.Section),
				display.Printable(from.label+" "+name),
				rect("", 0, y, sourceRight, rowHeight), label("", inset, y, listing.Shorten(name, 15)), label("end faint", sourceRight-inset, y, display.Hex(f.size))))
		}
		y += rowHeight + 2*gap
	}
	return boxes, y
}

// sectionsLabel names one input section by its own name, or several by their output section.
func (p page) sectionsLabel(sections []record.SectionID, output record.OutputID) string {
	if len(sections) == 1 {
		return objfile.Demangle(p.Sections[sections[0]].Name)
	}
	return fmt.Sprintf("%s ×%d", p.Outputs[output].Name, len(sections))
}

func (p page) selectSections(sections []record.SectionID, output record.OutputID) view.Selection {
	if len(sections) == 0 {
		return p.SelectOutput(output)
	}
	return p.SelectSection(sections[0])
}

func (p page) ribbon(r *run) g.Node {
	if r.flow == nil {
		return nil
	}
	class := "ribbon " + r.flow.source.hue
	if slices.Contains(r.sections, p.focus.Section) || p.Selection.Kind == selection.WholeFile && p.focus.File != record.None && p.focus.File == r.flow.source.file {
		class += " selected"
	}
	const middle = (sourceRight + runLeft) / 2
	from, to := r.flow.y+rowHeight/2, r.y+rowHeight/2
	return g.El("path", h.Class(class), g.Attr("d", fmt.Sprintf("M%d %dC%d %d %d %d %d %d", sourceRight, from, middle, from, middle, to, runLeft, to)))
}

// band draws a segment's sections and the segment beside them, from y on, and moves y past them.
func (p page) band(b band, y *int) g.Node {
	start := *y
	var nodes g.Group
	if b.segment != nil && p.HoldsHeaders(b.segment) {
		nodes = append(nodes, p.shape("piece made file-other", listing.SelectByte(p.Link.Output.Name, 0), false, p.S(listing.ELFHeader),
			rect("", runLeft, *y, nameRight, rowHeight), label("", runLeft+inset, *y, display.Hex(b.segment.Address)),
			label("words faint", runLeft+nameIndent(b.segment.Address), *y, p.S(listing.ELFHeader)+", "+p.S(listing.SegmentTable))))
		*y += rowHeight + gap
	}
	for _, block := range b.blocks {
		nodes = append(nodes, p.block(block, y))
		*y += gap
	}
	*y -= gap
	if b.segment == nil {
		return append(nodes, rect("unloaded", segmentLeft, start, pictureWidth, *y-start), label("words faint", segmentLeft+inset, start, p.S(b.label)))
	}
	*y = max(*y, start+segmentHeight+loadHeight(b.segment))
	return append(nodes, p.segment(b.segment, start, *y-start))
}

func (p page) block(b block, y *int) g.Node {
	output, start := &p.Outputs[b.output], *y
	var rows g.Group
	for i, r := range b.runs {
		if len(r.sections) > 0 && i > 0 && p.Sections[r.sections[0]].Padding > 0 {
			rows = append(rows, rect("gap", runLeft, *y, nameLeft, paddingHeight),
				label("small faint", runLeft+76, *y-4, p.S(msgPadding, p.Sections[r.sections[0]].Padding)))
			*y += paddingHeight
		}
		r.y = *y
		rows = append(rows, p.run(r, b.output))
		*y += rowHeight
	}
	where := p.S(msgAtOffset, output.Offset)
	if output.FileSize == 0 {
		where = p.S(msgZeros)
	} else if story.HasTwoAddresses(output) {
		where, *y = p.S(msgLoadedAt, output.LoadAddress), max(*y, start+2*rowHeight)
	}
	return append(rows, p.shape("output", p.SelectOutput(b.output), p.focus.Output == b.output && p.focus.Section == record.None,
		display.Printable(output.Name)+", "+where,
		rect("", nameLeft, start, nameRight, *y-start), label("strong", nameLeft+inset, start, listing.Shorten(output.Name, 17)),
		g.If(*y-start >= 2*rowHeight, label("words faint", nameLeft+inset, start+rowHeight-3, where))))
}

func (p page) run(r *run, id record.OutputID) g.Node {
	output := &p.Outputs[id]
	address, size := r.written.Start, r.written.End-r.written.Start
	if len(r.sections) > 0 {
		first, last := &p.Sections[r.sections[0]], &p.Sections[r.sections[len(r.sections)-1]]
		address, size = first.Address, last.Address+last.Size-first.Address
	}
	class, from, brief := "piece made file-other", p.S(msgByLinker), msgLinker
	if len(r.sections) == 0 && output.Statement != record.None {
		from, brief = p.S(msgByScript), msgScript
	}
	x := runLeft + nameIndent(address)
	name := label("words faint", x, r.y, from)
	if address > math.MaxUint32 {
		name = label("words faint", x, r.y, p.S(brief))
	}
	if r.flow != nil {
		class, from = "piece "+r.flow.source.hue, p.sourceNames(r.sections)
		name = label("", x, r.y, listing.Shorten(from, 17-(x-runLeft-76)/letterWidth))
	}
	if output.Type == elf.SHT_NOBITS {
		class += " zeros"
	}
	selected := slices.Contains(r.sections, p.focus.Section)
	return p.shape(class, p.selectSections(r.sections, id), selected, display.Printable(from+" → "+output.Name),
		g.If(selected && !p.Static, view.Reveal(view.Select(p.Selection).String())),
		rect("", runLeft, r.y, nameLeft, rowHeight), g.If(story.IsLoaded(output.Flags), label("", runLeft+inset, r.y, display.Hex(address))),
		name, label("end faint", nameLeft-inset, r.y, display.Hex(size)))
}

// nameIndent is the room for an address at the start of a row. A kernel's addresses are long.
func nameIndent(address uint64) int {
	return max(76, 2*inset+letterWidth*(len(display.Hex(address))-1))
}

// loadHeight is the room for a segment's load address, which is given only if it differs from its address.
func loadHeight(s *record.Segment) int {
	if s.LoadAddress == s.Address {
		return 0
	}
	return 15
}

// sourceNames names the files that some sections came from: one file, one archive, or their number.
func (p page) sourceNames(sections []record.SectionID) string {
	files, paths := map[record.FileID]bool{}, map[string]bool{}
	for _, id := range sections {
		files[p.Sections[id].File], paths[p.File(p.Sections[id].File).Path] = true, true
	}
	switch first := p.File(p.Sections[sections[0]].File); {
	case len(files) == 1:
		name := p.ShortName(p.Sections[sections[0]].File)
		if first.Member != "" {
			name = name[len(p.Short(first.Path)+"(") : len(name)-len(")")]
		}
		return name
	case len(paths) == 1:
		return fmt.Sprintf("%s ×%d", p.Short(first.Path), len(files))
	}
	return p.S(msgFiles, len(files))
}

// segment draws a LOAD segment, with a bar for its size in the file and one for its size in memory.
func (p page) segment(s *record.Segment, y, height int) g.Node {
	const x, barLeft, barWidth = segmentLeft + inset, segmentLeft + 58, 42
	bar := func(row int, name lang.Message, size uint64) g.Node {
		width := int(float64(barWidth) * float64(size) / float64(max(s.MemorySize, s.FileSize, 1)))
		return g.Group{label("words faint", x, y+row, p.S(name)), rect("bar", barLeft, y+row+6, barLeft+width, 7),
			label("end", pictureWidth-inset, y+row, display.Hex(size))}
	}
	extent := display.Hex(s.Address) + "–" + display.Hex(s.Address+s.MemorySize)
	if len(extent)*letterWidth > pictureWidth-segmentLeft+2*letterWidth {
		extent = display.Hex(s.Address)
	}
	return g.El("g", h.Class("segment"), rect("", segmentLeft, y, pictureWidth, height),
		label("strong", x, y, "LOAD "+objfile.Permissions(s.Flags)),
		label("", x, y+16, extent),
		label("words faint", x, y+31, p.S(msgFromOffset, s.Offset)),
		bar(46, msgInFile, s.FileSize), bar(61, msgInMemory, s.MemorySize),
		g.If(loadHeight(s) > 0, label("words", x, y+76, p.S(msgLoadedAt, s.LoadAddress))))
}
