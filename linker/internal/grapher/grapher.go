// Package grapher turns the results of the passes into the graph, from which "glasslink why", "size" and "diff" answer.
//
// Like the recorder it decides nothing. It does not start from the record, which takes too long to make for every
// link of a large build.
package grapher

import (
	"glasslink/linker/graph"
	"glasslink/linker/internal/parallel"
	"glasslink/linker/internal/recorder"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/record"
)

// grapher is a Graph under construction. A global symbol has the same ID there as in the Program.
type grapher struct {
	recorder.Link
	*graph.Graph
	edges      *sections.Edges
	sectionIDs []graph.SectionID // by resolve.SectionID
	symbolIDs  []graph.SymbolID  // by resolve.SymbolID
}

// Graph makes the graph of a link that kept its journal. output is the file that was written, if one was.
func Graph(link recorder.Link, output []byte) *graph.Graph {
	p := link.Program
	g := &grapher{Link: link, Graph: &graph.Graph{
		Output: p.Options.Output, Args: p.Options.Args, Kind: p.Options.Kind, Flat: p.Options.Flat, Reached: link.Stage(), Collected: p.Options.CollectGarbage,
		AddressSize: uint8(p.Arch.Class.Word()),
	}}
	if g.Reached == record.Scanning {
		g.Symbols = make([]graph.Symbol, len(p.Globals))
		g.addFiles()
		g.addGlobals()
		return g.Graph
	}
	g.edges = link.Selection.Edges()
	parallel.Do(g.addFiles, func() {
		g.numberSections()
		g.numberSymbols()
	})
	g.addGlobals()
	parallel.For(len(p.Objects), func(n int) {
		g.addLocals(p.Objects[n])
		g.addSections(p.Objects[n])
	})
	g.addSynthetic()
	g.addRootsAndTies()
	g.addOutputs()
	if link.Written {
		g.addLines(output)
	}
	parallel.Do(g.chargeSymbols, g.chargeSections, g.addShares)
	return g.Graph
}

// target gives an edge's end, unless that is something that the graph leaves out.
func (g *grapher) target(t sections.Target) (_ graph.Target, ok bool) {
	if t.Symbol != resolve.None && g.symbolIDs[t.Symbol] != graph.None {
		return graph.Target{Symbol: g.symbolIDs[t.Symbol], Section: graph.None}, true
	}
	return graph.Target{Symbol: graph.None, Section: g.sectionIDs[t.Section]}, g.sectionIDs[t.Section] != graph.None
}

func (g *grapher) addRootsAndTies() {
	// These outputs copy .eh_frame whole. It refers to every function, and is not why any is there.
	skipsFrames := !g.Collected && (g.Flat || g.Kind == record.Relocatable)
	for _, root := range g.edges.Roots {
		target, ok := g.target(root.Target)
		if ok && !(skipsFrames && target.Section != graph.None && g.Sections[target.Section].Name == ".eh_frame") {
			g.Roots = append(g.Roots, graph.Root{Target: target, Reason: root.Reason})
		}
	}
	for i := range g.Program.LinkerSymbols {
		if d := &g.Program.LinkerSymbols[i]; g.Program.LinkerSymbol(d.Symbol) == d {
			g.edges.FromLinkerSymbol(d, func(edge sections.Edge) {
				if target, ok := g.target(edge.Target); ok {
					g.Ties = append(g.Ties, graph.Tie{From: graph.SymbolID(d.Symbol), Target: target, Kind: edge.Kind})
				}
			})
		}
	}
}
