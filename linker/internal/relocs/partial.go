package relocs

import (
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
)

// scanPartial is the scan for ld -r, which applies no relocation but copies each into its output.
// So all that a relocation needs is an entry for its symbol in the output's symbol table.
func (n *Needs) scanPartial(log *report.Log) {
	for _, f := range n.p.Objects {
		for _, g := range n.selection.LiveGroups(f) { // a group is known by its signature symbol
			signature := f.SymbolID(g.Signature)
			n.request(signature, NeedsSymbolEntry)
			n.Traits[signature] &^= Discarded
		}
	}
	for _, f := range n.p.Objects {
		for i, fate := range n.selection.FatesOf(f) {
			if fate.Live() {
				n.scanCarried(n.Read(f, i), log)
			}
		}
	}
}

func (n *Needs) scanCarried(r *Reader, log *report.Log) {
	for r.Next() {
		if problem := n.RelocError(r); problem != nil {
			log.Add(problem)
		} else if r.Symbol != resolve.None {
			n.request(r.Symbol, NeedsSymbolEntry)
		}
	}
}
