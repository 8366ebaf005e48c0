package linker

import (
	"glasslink/linker/internal/arch/supported"
	"glasslink/linker/internal/fragments"
	"glasslink/linker/internal/hazards"
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/synthetic"
	"glasslink/linker/internal/writer"
)

// runPasses is the whole of linking. Each pass reads what the earlier ones made, and changes none of it.
// Each is a package under internal, whose doc.go is a lesson on it. Read them in this order.
//
// An undefined or doubly defined symbol does not stop the passes at once: the later ones find more
// to report, and find the addresses for the Record that --explain prints. Only the output is withheld.
func (l *link) runPasses() {
	log := &l.log

	// 1. Scan the inputs from left to right, and give each name one definition.
	p := resolve.Scan(l.options, supported.Machines[l.options.Machine], l.host, l.wantsRecord || l.result.Explain, log)
	l.Program = p
	l.timer.lap("resolve")
	if !p.Complete {
		return
	}
	// The set of files and the meaning of every name are now final.

	// 2. Decide which input sections are live, and which output section each joins.
	l.Selection = sections.Select(p, log)
	l.timer.lap("sections")

	// 3. Read the relocations, to learn which need help from the linker to reach a shared library.
	l.Needs = relocs.Scan(p, l.Selection, log)
	l.timer.lap("relocs")

	// 4. Make the sections that no input has: that help (the GOT and the PLT), the symbol tables and the rest.
	l.Synthetic = synthetic.Create(p, l.Selection, l.Needs, log)
	l.timer.lap("synthetic")

	// 5. Share equal strings and constants, and drop the unwinding records of dropped code.
	l.Fragments = fragments.Merge(p, l.Selection, l.Synthetic.NumSectionIDs(), l.Synthetic.EHFrames())
	l.timer.lap("fragments")
	// The size of everything that is loaded is now final.

	// 6. Give each section its address, and so each symbol.
	l.Layout = layout.Assign(p, l.Selection, l.Synthetic, l.Fragments, log)
	l.Placed = l.Synthetic.Place(l.Layout, l.Fragments)
	l.timer.lap("layout")
	// Every address is now final.

	// 7. Copy the sections into the output, and patch each reference with its address.
	l.Writer = writer.New(p, l.Selection, l.Needs, l.Placed, l.Fragments, l.Layout)
	if !l.failed() {
		l.writeOutput()
		l.timer.lap("writer")
	}

	// 8. Warn of what the rules allow, but is nearly always a mistake.
	if l.Written && !l.request.isTrial {
		hazards.Warn(p, l.request.Files.ReadFile, l.recordWith, log)
		l.timer.lap("warnings")
	}
}
