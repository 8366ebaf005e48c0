package linker

import (
	"glasslink/linker/internal/arch/supported"
	"glasslink/linker/internal/image"
	"glasslink/linker/internal/layout"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
	"glasslink/linker/internal/tables"
)

// runPasses is the whole of linking. Each pass reads what the earlier ones made.
//
// An undefined or doubly defined symbol does not stop the passes at once: the later ones find more
// to report, and give the record its addresses. Only the output is withheld.
func (l *link) runPasses() {
	// 1. Scan the inputs from left to right, and give each name one definition.
	l.Program = resolve.Scan(l.options, supported.Machines[l.options.Machine], l.host, l.keepsRecord, &l.log)
	if !l.Program.Complete {
		return
	}
	p := l.Program

	// 2. Decide which input sections are kept, and which output section each joins.
	l.Selection = sections.Select(p, &l.log)

	// 3. Read the relocations, to learn which GOT slots, PLT entries and copies are needed.
	l.Tables = tables.Plan(p, l.Selection, &l.log)

	// 4. Share equal strings and constants, and drop the unwinding records of dropped code.
	l.Fragments = l.Selection.MakeCuts(p, l.Tables.NumSections(), l.Tables.StubFrames())

	// 5. Now that every size is known, give each section its address, and so each symbol.
	l.Layout = layout.Assign(p, l.Selection, l.Tables, l.Fragments, &l.log)
	l.Image = image.New(p, l.Selection, l.Tables, l.Fragments, l.Layout, &l.log)
	if l.failed() {
		return
	}

	// 6. Copy the sections into the output, and patch each reference with its address.
	output, err := l.request.Buffer(l.options.Output, int(l.Layout.Size))
	if err != nil {
		l.log.Add(report.Unwritable(l.options.Output, err))
		return
	}
	l.Image.Write(output, &l.log)
	l.Written = !l.failed()
	if l.Written {
		l.result.Output = output
	}
}
