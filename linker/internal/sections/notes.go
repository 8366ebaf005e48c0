package sections

import (
	"debug/elf"
	"maps"
	"slices"
	"strings"

	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/record"
)

// The sections by which an object tells the linker about itself.
const (
	PropertyNote = ".note.gnu.property" // what its code needs of the processor, and is fit for
	StackNote    = ".note.GNU-stack"    // whether its code runs anything on the stack
)

// Notes is what the objects' notes add up to.
type Notes struct {
	Properties map[uint32]uint32 // by property number
	Features   uint32            // the features that all the code is fit for, such as branch tracking
	Stack      elf.ProgFlag      // the stack's permissions, or 0 if the output is not to state them
	// FirstFile is the first object with properties, or else the first object. GNU ld treats the
	// synthetic sections as that file's, which decides their order among others of their names.
	FirstFile *resolve.File
}

func (s *Selection) readNotes(p *resolve.Program, log *report.Log) {
	n := &s.Notes
	var stack stackRequests
	for _, f := range p.Objects {
		properties, hasStackNote := map[uint32]uint32{}, false
		for i, fate := range s.FatesOf(f) {
			if fate != Consumed {
				continue
			}
			switch f.Object.SectionName(i) {
			case PropertyNote:
				readProperties(f.Object.Contents(i), p.Arch.Class.Word(), properties)
			case StackNote:
				hasStackNote = true
				if f.Object.Section(i).Flags&elf.SHF_EXECINSTR != 0 {
					stack.executable = f
				}
			}
		}
		if hasStackNote {
			stack.anyNote = true
		} else if f.Conversion != record.FromSymbols {
			stack.withoutNote = f
		}
		if len(properties) > 0 && n.FirstFile == nil {
			n.FirstFile = f
		}
		reportMissingCET(f, properties[propertyFeatures], p.Options, log)
		n.Properties = mergeProperties(n.Properties, properties)
	}
	if n.FirstFile == nil && len(p.Objects) > 0 {
		n.FirstFile = p.Objects[max(0, slices.IndexFunc(p.Objects, func(f *resolve.File) bool { return f.Conversion == "" }))]
	}
	n.Features = n.Properties[propertyFeatures] | p.Options.ForcedCET
	if n.Features != 0 && n.Properties != nil {
		n.Properties[propertyFeatures] = n.Features
	}
	if n.Properties != nil {
		n.Properties[propertyISANeeded] |= p.Options.ISALevel
	}
	maps.DeleteFunc(n.Properties, func(kind, bits uint32) bool { return bits == 0 && rangeOf(kind) != x86OrIfAll })
	if !p.Options.Flat {
		n.Stack = stack.permissions(p.Options, log)
	}
}

// reportMissingCET serves -z cet-report. One object without a feature turns it off for the whole output.
func reportMissingCET(f *resolve.File, features uint32, o *options.Options, log *report.Log) {
	if o.CETReport == "" || f.Conversion != "" {
		return
	}
	var missing []string
	for bit, name := range []string{"IBT", "SHSTK"} {
		if (features|o.ForcedCET)&(1<<bit) == 0 {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		log.Add(report.New(o.CETReport, "missing-property", "file", f.Name, "features", strings.Join(missing, ", ")))
	}
}

// stackRequests is what the objects say of the stack. An object without the note may be older than
// the note, so it counts as asking for an executable stack.
type stackRequests struct {
	anyNote                 bool
	withoutNote, executable *resolve.File // the last object to ask in each way
}

func (r stackRequests) permissions(o *options.Options, log *report.Log) elf.ProgFlag {
	const plain = elf.PF_R | elf.PF_W
	switch {
	case o.Stack == options.StackNotExecutable:
		return plain
	case o.Stack == options.StackExecutable:
		return plain | elf.PF_X
	case !r.anyNote && o.StackSize == 0:
		return 0
	case r.executable == nil && r.withoutNote == nil:
		return plain
	}
	switch {
	case o.QuietStack:
	case r.executable != nil:
		log.Add(report.Warning("executable-stack", "file", r.executable.Name))
	case r.withoutNote.Conversion == record.FromBinary:
		log.Add(report.Warning("binary-stack-note", "file", r.withoutNote.Name))
	default:
		log.Add(report.Warning("missing-stack-note", "file", r.withoutNote.Name))
	}
	return plain | elf.PF_X
}
