package figure

import (
	"debug/elf"
	"fmt"
	"slices"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
)

var (
	msgNoSegments   = lang.M("%s has no segments.", "%s 没有段。")
	msgEntry        = lang.M("entry point", "入口点")
	msgOtherHeaders = lang.M("Other program headers", "其他程序头部")
	msgSizes        = lang.M("%d bytes in the file, %d in memory", "文件中 %d 字节，内存中 %d 字节")
	msgZeros        = lang.M("the last %d are zeros", "最后 %d 字节填零")
	permissionWords = map[elf.ProgFlag]lang.Message{
		elf.PF_R:                       lang.M("read only", "只读"),
		elf.PF_R | elf.PF_W:            lang.M("read and write", "可读可写"),
		elf.PF_R | elf.PF_X:            lang.M("read and execute", "可读可执行"),
		elf.PF_R | elf.PF_W | elf.PF_X: lang.M("read, write and execute", "可读可写可执行"),
	}
)

// segments draws the parts of a linked file that are mapped into memory.
func (p *painter) segments() (g.Node, error) {
	f, err := p.open(p.keys.Get("file"))
	if err != nil {
		return nil, err
	}
	isLoad := func(segment objfile.Segment) bool { return segment.Type == elf.PT_LOAD }
	others := slices.DeleteFunc(slices.Clone(f.Segments), isLoad)
	loads := slices.DeleteFunc(slices.Clone(f.Segments), func(segment objfile.Segment) bool { return !isLoad(segment) })
	if len(loads) == 0 {
		return nil, p.fail(msgNoSegments, f.Name)
	}
	return g.Group{
		line(p.Chip(f.Name), g.If(f.Entry != 0, trailing(p.T(msgEntry), g.Text(" "), hex(f.Entry)))),
		some(p, loads, mostNames, func(segment objfile.Segment) g.Node { return p.segment(f, segment) }),
		g.If(len(others) > 0, g.Group{p.subhead(msgOtherHeaders), h.Div(h.Class("tiles"), some(p, others, mostNames, func(segment objfile.Segment) g.Node {
			return h.Span(h.Class("tile"), view.Name(objfile.SegmentTypeName(segment.Type)))
		}))}),
		g.If(f.Type == elf.ET_DYN, aside(p.T(story.Relative))),
	}, nil
}

func (p *painter) segment(f listing.File, segment objfile.Segment) g.Node {
	sections := slices.DeleteFunc(slices.Clone(f.Sections), func(s objfile.Section) bool { return !segment.Holds(&s) })
	words, isUsual := permissionWords[segment.Flags]
	loadAddress := segment.Get("p_paddr")
	filled := 100 * float64(min(segment.FileSize, segment.MemorySize)) / float64(max(segment.MemorySize, 1))
	return block("segment",
		g.Group{view.Name("LOAD"), view.Name(objfile.Permissions(segment.Flags)),
			trailing(hex(segment.Address), g.Text("–"), hex(segment.Address+segment.MemorySize))},
		h.Div(h.Class("tiles"),
			g.If(segment.Offset == 0 && segment.FileSize > 0, h.Span(h.Class("tile"), aside(p.T(listing.ELFHeader)))),
			some(p, sections, mostNames, func(s objfile.Section) g.Node { return h.Span(h.Class("tile"), label(s.Name)) }),
			g.If(isUsual, trailing(p.T(words)))),
		h.Div(h.Class("gauge"), h.Span(h.Style(fmt.Sprintf("width: %.1f%%", filled)))),
		line(aside(p.T(msgSizes, segment.FileSize, segment.MemorySize)),
			g.If(segment.MemorySize > segment.FileSize, trailing(p.T(msgZeros, segment.MemorySize-segment.FileSize))),
			g.If(loadAddress != segment.Address, badge("warn", g.Group{p.T(msgLoadAddress), g.Text(" "), hex(loadAddress)}))))
}
