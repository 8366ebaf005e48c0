package figure

import (
	"bytes"
	"debug/elf"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

var (
	msgNoRoom     = lang.M("no bytes in the file", "不占文件空间")
	msgNoSection  = lang.M("in no section yet", "尚不属于任何节")
	msgNotLoaded  = lang.M("Not loaded into memory", "不加载到内存")
	msgDebugging  = lang.M("%d sections of debugging information", "%d 个调试信息节")
	msgNoSections = lang.M("%s has no section header table.", "%s 没有节头部表。")
)

// sections draws a file's sections as blocks, each with the symbols that it holds.
func (p *painter) sections() (g.Node, error) {
	f, err := p.open(p.keys.Get("file"))
	if err != nil {
		return nil, err
	}
	if len(f.Sections) < 2 {
		return nil, p.fail(msgNoSections, f.Name)
	}
	var loaded, others []*objfile.Section
	debugging, foreign := 0, p.foreignNames(f)
	for i := 1; i < len(f.Sections); i++ {
		switch s := &f.Sections[i]; {
		case story.IsLoaded(s.Flags):
			loaded = append(loaded, s)
		case strings.Contains(s.Name, ".debug_"):
			debugging++
		default:
			others = append(others, s)
		}
	}
	return g.Group{
		line(p.Chip(f.Name), trailing(p.size(uint64(len(f.Data))))),
		some(p, loaded, 2*mostBlocks, func(s *objfile.Section) g.Node { return p.section(f, s, foreign) }),
		p.commons(f),
		g.If(len(others)+debugging > 0, g.Group{p.subhead(msgNotLoaded), h.Div(h.Class("tiles"),
			some(p, others, mostBlocks, func(s *objfile.Section) g.Node { return h.Span(h.Class("tile"), label(s.Name), aside(p.size(s.Size))) }),
			g.If(debugging > 0, h.Span(h.Class("tile"), aside(p.T(msgDebugging, debugging)))))}),
	}, nil
}

// foreignNames gives the names that start-up code, libraries and the linker put in a file, if it is the link's output.
func (p *painter) foreignNames(f listing.File) map[string]bool {
	foreign := map[string]bool{}
	if p.story == nil || !bytes.Equal(f.Data, p.Link.Output.Data) {
		return foreign
	}
	for i, symbol := range p.story.Symbols {
		wasForeign, seen := foreign[symbol.Name]
		foreign[symbol.Name] = (wasForeign || !seen) && p.story.SymbolRank(record.SymbolID(i)) != story.Own
	}
	return foreign
}

// isAssemblersLabel tells the labels that gcc makes up, such as .LC0, from the program's own names.
func isAssemblersLabel(name string) bool { return strings.HasPrefix(name, ".L") }

func (p *painter) section(f listing.File, s *objfile.Section, foreign map[string]bool) g.Node {
	all := slices.DeleteFunc(slices.Clone(f.Labels(s.Index)), func(x objfile.Symbol) bool { return isAssemblersLabel(x.Name) })
	own := slices.DeleteFunc(slices.Clone(all), func(x objfile.Symbol) bool { return foreign[x.Name] })
	class, isZeros := p.Colour(f.Name), s.Type == elf.SHT_NOBITS
	if isZeros || s.Size == 0 {
		class += " hollow"
	}
	return block(class, g.Group{label(s.Name), g.If(isZeros && s.Size > 0, aside(p.T(msgNoRoom))), trailing(p.size(s.Size))},
		some(p, own, mostNames, func(x objfile.Symbol) g.Node {
			return line(h.Span(h.Class("at"), hex(x.Value)), label(x.Name), g.If(x.Size > 0, trailing(p.size(x.Size))))
		}),
		g.If(len(all) > len(own), aside(p.T(story.Folded, len(all)-len(own)))))
}

func (p *painter) commons(f listing.File) g.Node {
	commons := slices.DeleteFunc(slices.Clone(f.Symbols(f.SymbolTable())), func(x objfile.Symbol) bool { return !x.IsCommon() })
	return g.If(len(commons) > 0, block(p.Colour(f.Name)+" hollow", g.Group{view.Name("COMMON"), aside(p.T(msgNoSection))},
		some(p, commons, mostNames, func(x objfile.Symbol) g.Node { return line(label(x.Name), trailing(p.size(x.Size))) })))
}
