package tables

import (
	"debug/elf"
	"encoding/binary"
	"maps"
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/internal/resolve"
	"glasslink/linker/internal/sections"
)

var le = binary.LittleEndian

// Types of note, and the size of one's header with the owner's name "GNU".
const (
	noteBuildID    = 3
	noteProperties = 5
	NoteHeaderSize = 16
)

// The starts of ranges of property numbers, and the one property that changes what the linker does.
const (
	genericAnd       = 0xb0000000
	x86And           = 0xc0000000
	x86OrIfAll       = 0xc0010000
	propertyFeatures = x86And + 2
)

func note(kind uint32, body []byte) []byte {
	b := le.AppendUint32(le.AppendUint32(le.AppendUint32(nil, 4), uint32(len(body))), kind)
	b = append(append(b, "GNU\x00"...), body...)
	return append(b, make([]byte, -len(b)&3)...)
}

// Notes is what the inputs' notes add up to.
type Notes struct {
	Properties []byte // the output's .note.gnu.property
	Features   uint32
	Host       *resolve.File // the first object with properties, or else the first
	Stack      elf.ProgFlag

	unmarked, executable *resolve.File // the last object that asked for an executable stack, in each way
}

// ReadNotes merges what each object says of itself.
func ReadNotes(p *resolve.Program, kept *sections.Selection) Notes {
	var n Notes
	var merged map[uint32]uint32
	anyMarked := false
	for _, f := range p.Objects {
		own, marked := map[uint32]uint32{}, false
		for i, fate := range kept.Fates[f.FirstSection:][:f.Object.NumSections] {
			if fate != sections.Consumed {
				continue
			}
			switch f.Object.SectionName(i) {
			case sections.PropertyNote:
				readProperties(f.Object.Contents(i), p.Arch.Class.Word(), own)
			case sections.StackNote:
				marked = true
				if f.Object.Section(i).Flags&elf.SHF_EXECINSTR != 0 {
					n.executable = f
				}
			}
		}
		anyMarked = anyMarked || marked
		if !marked {
			n.unmarked = f
		}
		if len(own) > 0 && n.Host == nil {
			n.Host = f
		}
		merged = mergeProperties(merged, own)
	}
	if n.Host == nil && len(p.Objects) > 0 {
		n.Host = p.Objects[0]
	}
	n.Features = merged[propertyFeatures] | p.Options.ForcedCET
	if n.Features != 0 && merged != nil {
		merged[propertyFeatures] = n.Features
	}
	n.Properties = propertyNote(merged, p.Arch.Class.Word())

	switch o := p.Options; {
	case o.Stack == options.StackNotExecutable:
		n.Stack = elf.PF_R | elf.PF_W
	case o.Stack == options.StackFromInputs && !anyMarked && o.StackSize == 0:
	case o.Stack == options.StackExecutable || n.unmarked != nil || n.executable != nil:
		n.Stack = elf.PF_R | elf.PF_W | elf.PF_X
	default:
		n.Stack = elf.PF_R | elf.PF_W
	}
	return n
}

// readProperties reads the 32-bit properties, which are all that x86 has.
func readProperties(notes []byte, align uint64, into map[uint32]uint32) {
	for len(notes) >= NoteHeaderSize {
		size := min(uint64(le.Uint32(notes[4:])), uint64(len(notes)-NoteHeaderSize))
		body := notes[NoteHeaderSize:][:size]
		for le.Uint32(notes[8:]) == noteProperties && len(body) >= 12 {
			length := uint64(le.Uint32(body[4:]))
			if length == 4 {
				into[le.Uint32(body)] |= le.Uint32(body[8:])
			}
			body = body[min(8+elfio.AlignUp(length, align), uint64(len(body))):]
		}
		notes = notes[min(NoteHeaderSize+elfio.AlignUp(size, align), uint64(len(notes))):]
	}
}

// mergeProperties goes by a property's number. Some hold only if every object has them (the code
// is fit for branch tracking), and others if any has (the code needs some instruction set).
func mergeProperties(merged, own map[uint32]uint32) map[uint32]uint32 {
	if merged == nil {
		return own
	}
	everyBit := func(kind uint32) bool { return kind&^0x7fff == genericAnd || kind&^0x7fff == x86And }
	everyFile := func(kind uint32) bool { return everyBit(kind) || kind&^0x7fff == x86OrIfAll }
	for kind := range merged {
		if _, has := own[kind]; !has && everyFile(kind) {
			delete(merged, kind)
		}
	}
	for kind, bits := range own {
		if _, has := merged[kind]; has && everyBit(kind) {
			merged[kind] &= bits
		} else if has || !everyFile(kind) {
			merged[kind] |= bits
		}
	}
	return merged
}

func propertyNote(properties map[uint32]uint32, align uint64) []byte {
	var body []byte
	for _, kind := range slices.Sorted(maps.Keys(properties)) {
		if properties[kind] != 0 || kind&^0x7fff == x86OrIfAll {
			body = le.AppendUint32(le.AppendUint32(le.AppendUint32(body, kind), 4), properties[kind])
			body = append(body, make([]byte, align-4)...)
		}
	}
	if body == nil {
		return nil
	}
	return note(noteProperties, body)
}

// WarnOfStack tells the user which object made the stack executable.
func (n Notes) WarnOfStack(o *options.Options, log *report.Log) {
	switch {
	case n.Stack&elf.PF_X == 0 || o.QuietStack || o.Stack != options.StackFromInputs:
	case n.executable != nil:
		log.Add(report.Warning("executable-stack", "file", n.executable.Name))
	default:
		log.Add(report.Warning("missing-stack-note", "file", n.unmarked.Name))
	}
}

func (t *Tables) planNotes() {
	o, notes := t.p.Options, ReadNotes(t.p, t.kept)
	notes.WarnOfStack(o, t.log)
	t.Host, t.Stack = notes.Host, notes.Stack
	t.BranchTracking = o.BranchPLT || notes.Features&options.FeatureIBT != 0
	t.fill(PropertyNote, notes.Properties)
	if o.BuildID.Size > 0 {
		id := make([]byte, o.BuildID.Size)
		copy(id, o.BuildID.Fixed)
		t.fill(BuildID, note(noteBuildID, id))
	}
}
