package hazards

import (
	"debug/elf"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// A linker script is obeyed whatever it says, and the machine that then fails to boot gives no message at all.
// An inspection looks over the layout that a script made. What is nearly certainly a mistake is a caution on
// every link. What may be meant is kept for an explanation.
type inspection struct {
	*evidence.Link
	image          []*record.Output
	hasMultiboot   bool
	told           map[string]bool // the names of the input sections that a finding is about
	cautions, rest []*diag.Diagnostic
}

// mostInspected is the size of the objects above which a link is not made again, with a record, to be inspected.
const mostInspected = 16 << 20

// isInspected tells whether a link is of the kind that no operating system loads. Any other pays nothing.
func isInspected(p *resolve.Program) bool {
	return (p.Options.OwnScript || p.Options.Flat) && p.Options.Kind != record.Relocatable && p.InputSize <= mostInspected
}

func inspect(l *evidence.Link) *inspection {
	n := &inspection{Link: l, image: l.Image(), told: map[string]bool{}}
	if l.Script == nil || l.Kind == record.Relocatable || len(n.image) == 0 {
		return n
	}
	isChosen := l.HasOwnScript() || l.Flat
	if isChosen {
		n.multiboot() // boot.go
		n.entryNotFirst()
		n.bootSignature()
		n.swappedSignature()
	}
	if isChosen || slices.ContainsFunc(l.Outputs, func(o record.Output) bool { return o.Fixed }) {
		n.sparseImage()
	}
	if l.HasOwnScript() {
		n.addressesForOffsets()
		n.collected() // keep.go
		n.orphans()   // orphans.go
	}
	return n
}

// add records a finding at a line of the script. Only the first few of a kind are told.
func (n *inspection) add(isCertain bool, span record.Span, d *diag.Diagnostic) *diag.Diagnostic {
	list, count := &n.rest, 0
	if isCertain {
		list = &n.cautions
	}
	for _, other := range *list {
		if other.Code == d.Code {
			count++
		}
	}
	if count < report.Few {
		*list = append(*list, n.Blame(d, span))
	}
	return d
}

// isUsed tells whether an object refers to the symbol that a statement assigns.
func (n *inspection) isUsed(s *record.Statement) bool {
	return s.Kind == record.AssignSymbol && s.Skipped == "" && s.Symbol != record.None && slices.ContainsFunc(n.Symbols[s.Symbol].Mentions, func(m record.Mention) bool {
		return m.File != record.None && (m.State == record.Undefined || m.State == record.WeakUndefined)
	})
}

// sparseImage finds a gap that a flat binary would have to store.
func (n *inspection) sparseImage() {
	const wide = 64 << 20
	for i := 1; i < len(n.image); i++ {
		low, high := n.image[i-1], n.image[i]
		end := low.LoadAddress + low.Size
		if high.LoadAddress < end || high.LoadAddress-end < wide {
			continue
		}
		d := report.New(diag.Caution, "image-has-gap", "size", (high.LoadAddress-end)>>20, "other", low.Name, "end", report.Hex(end), "section", high.Name, "address", report.Hex(high.LoadAddress))
		d.Notes = n.WhyFar(low, high)
		variables := high
		if n.isStoredInRAM(low, high) {
			variables = low
		}
		n.add(n.isStoredInRAM(low, high) || n.isStoredInRAM(high, low), n.Statement(variables.Statement).Span, d)
		return
	}
}

// isStoredInRAM tells whether variables have their first values in their own region, although another section is stored in ROM.
func (n *inspection) isStoredInRAM(variables, other *record.Output) bool {
	ram, rom := n.Statement(variables.Statement).Placing, evidence.StoredIn(n.Statement(other.Statement).Placing)
	if variables.Flags&elf.SHF_WRITE == 0 || ram.LoadBy != record.AsAddress || ram.Region == record.None || rom == record.None || ram.Region == rom {
		return false
	}
	attributes := n.Script.Regions[rom].Attributes
	allowed, _, _ := strings.Cut(attributes, "!")
	return attributes != "" && !strings.Contains(allowed, "w")
}

func (n *inspection) addressesForOffsets() {
	for _, s := range n.Statements(record.MoveCounter) {
		if n.IsAddressForOffset(s) {
			open := n.Statement(s.Open)
			d := report.New(diag.Caution, "counter-is-offset", "statement", n.Quote(s.Span), "size", s.After-s.Before, "section", open.Name)
			d.Notes = []diag.Message{n.AddressForOffset(s)}
			n.add(open.Placing.Loaded && s.Working.Value >= s.Before, s.Span, d)
		}
	}
}
