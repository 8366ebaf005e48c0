package layoutview

import (
	"cmp"
	"debug/elf"
	"path"
	"slices"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/linker/record"
)

// How many files the picture draws one by one. The others share a box.
const (
	mostFiles    = 6
	mostOwnFiles = 10
)

// A plan is what the picture shows, before anything has coordinates.
type plan struct {
	sources []*source
	bands   []band
}

// A source is a box on the left: one input file, or all those that are folded together.
type source struct {
	label, hue string
	file       record.FileID // None for the folded ones
	flows      []*flow
}

// A flow is a row of a source: its sections that go to one output section.
type flow struct {
	source   *source
	output   record.OutputID
	sections []record.SectionID
	size     uint64
	y        int
}

// A run is a row of an output section: neighbouring input sections from one source.
type run struct {
	flow     *flow // nil for synthetic sections, and for the script's own bytes
	sections []record.SectionID
	written  listing.Span // of a run with no sections, the addresses that the script filled
	y        int
}

// A block is an output section.
type block struct {
	output record.OutputID
	runs   []*run
}

// A band is the output sections of one LOAD segment, or those in none.
type band struct {
	segment *record.Segment
	label   lang.Message // if there is no segment
	blocks  []block
}

// makePlan lays out the loaded sections or, with all, every section.
func makePlan(s *story.Story, all bool) plan {
	var p plan
	sourceOf := p.chooseSources(s)
	drawn := map[record.OutputID]bool{}
	add := func(b *band, id record.OutputID) {
		if output := &s.Outputs[id]; !drawn[id] && output.Size > 0 {
			drawn[id] = true
			b.blocks = append(b.blocks, block{id, runs(s, id, sourceOf)})
		}
	}
	for i := range s.Segments {
		if b := (band{segment: &s.Segments[i]}); b.segment.Type == elf.PT_LOAD {
			for _, id := range b.segment.Outputs {
				add(&b, id)
			}
			p.bands = append(p.bands, b)
		}
	}
	outside := band{label: story.NoSegment}
	if s.Flat {
		outside.label = msgFlat
	}
	if s.Kind != record.Relocatable {
		for _, id := range s.OutsideSegments() {
			add(&outside, id)
		}
	}
	if len(outside.blocks) > 0 {
		p.bands = append(p.bands, outside)
	}
	rest := band{label: msgNotLoaded}
	for i := range s.Outputs {
		if all || len(p.bands) == 0 {
			add(&rest, record.OutputID(i))
		}
	}
	if len(rest.blocks) > 0 {
		p.bands = append(p.bands, rest)
	}
	p.sources = slices.DeleteFunc(p.sources, func(from *source) bool { return len(from.flows) == 0 })
	return p
}

func (p *plan) chooseSources(s *story.Story) map[record.FileID]*source {
	files := s.Included()
	sourceOf := map[record.FileID]*source{}
	folded := &source{hue: "file-other", file: record.None}
	var foldedNames []string
	for i, id := range files {
		if len(files) <= mostFiles || s.RankOf(id) == story.Own && i < mostOwnFiles {
			sourceOf[id] = &source{label: s.ShortName(id), hue: s.Hue(id), file: id}
			p.sources = append(p.sources, sourceOf[id])
			continue
		}
		sourceOf[id] = folded
		if name := path.Base(s.File(id).Path); !slices.Contains(foldedNames, name) && len(foldedNames) <= 2 {
			foldedNames = append(foldedNames, name)
		}
	}
	if len(foldedNames) > 2 {
		folded.label = s.S(msgOtherFiles, len(files)-len(p.sources))
	} else {
		folded.label = strings.Join(foldedNames, ", ")
	}
	slices.SortStableFunc(p.sources, func(a, b *source) int { return cmp.Compare(s.File(a.file).Step, s.File(b.file).Step) })
	p.sources = append(p.sources, folded)
	return sourceOf
}

// runs divides an output section wherever the source changes, and adds each input section to its source's flow.
func runs(s *story.Story, output record.OutputID, sourceOf map[record.FileID]*source) []*run {
	var list []*run
	o := &s.Outputs[output]
	next := o.Address
	addWritten := func(until uint64) {
		if until > next && story.IsLoaded(o.Flags) {
			list = append(list, &run{written: listing.Span{Start: next, End: until}})
		}
	}
	for _, id := range o.Sections {
		section := &s.Sections[id]
		addWritten(section.Address - section.Padding)
		next = section.Address + section.Size
		if section.Size == 0 {
			continue
		}
		var f *flow
		if from := sourceOf[section.File]; from != nil {
			if n := len(from.flows); n == 0 || from.flows[n-1].output != output {
				from.flows = append(from.flows, &flow{source: from, output: output})
			}
			f = from.flows[len(from.flows)-1]
			f.sections, f.size = append(f.sections, id), f.size+section.InputSize
			if section.Fate == record.Made { // a COMMON has no size in its input
				f.size += section.Size - section.InputSize
			}
		}
		if n := len(list); n == 0 || list[n-1].flow != f || len(list[n-1].sections) == 0 {
			list = append(list, &run{flow: f})
		}
		list[len(list)-1].sections = append(list[len(list)-1].sections, id)
	}
	addWritten(o.Address + o.Size)
	if len(list) == 0 {
		list = []*run{{written: listing.Span{Start: o.Address, End: o.Address + o.Size}}}
	}
	return list
}
