package advice

import (
	"debug/elf"
	"path"
	"slices"

	"glasslink/linker/diag"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// nonPIEStartFiles gives, for each start-up file of a PIE, the one that gcc -no-pie uses instead.
var nonPIEStartFiles = map[string]string{"Scrt1.o": "crt1.o", "crtbeginS.o": "crtbegin.o", "crtendS.o": "crtend.o"}

// needsPIC explains code that assumes an address which only the loader will know.
func (q *inquiry) needsPIC() {
	id, file := q.referringFile()
	switch {
	case id != record.None && !q.IsUserFile(id) && q.Kind == record.Library:
		q.note("system-not-pic", "file", file).sharing(file)
	case q.tool(id) != evidence.Compiler:
		delete(q.d.Facts, "flag") // no compiler's flag changes assembly
		q.fixedAddressInAssembly(id)
	case q.isInlineAssembly(id):
		delete(q.d.Facts, "flag")
		q.note("inline-assembly", "file", file, "symbol", q.d.Facts["symbol"])
	case q.Kind == record.Library:
		q.note("not-pic", "file", file).sharing(file)
	default:
		q.note("not-pie", "file", file).sharing(file)
	}
	q.withoutPIE(&q.plain.repair)
}

// withoutPIE asks for the link that gcc -no-pie would make.
func (a *advisor) withoutPIE(r *repair) {
	pie := slices.Index(a.Args, "-pie")
	if pie < 0 || slices.Contains(a.Args, "-static") {
		return
	}
	r.replace(pie)
	for _, item := range a.line.items {
		if fixed, ok := nonPIEStartFiles[path.Base(item.Name)]; ok {
			folder, _ := path.Split(item.Name)
			r.replace(item.Arg, folder+fixed)
		}
	}
}

func (q *inquiry) textRelocation() {
	id, file := q.referringFile()
	if name := q.d.Facts["section"]; q.isWritableInFile(id, name) {
		q.note("made-read-only", "file", file, "section", name)
		return
	}
	if q.tool(id) != evidence.Compiler {
		q.fixedAddressInAssembly(id)
		q.withoutPIE(&q.plain.repair)
		return
	}
	flag := "-fPIE"
	if q.Kind == record.Library {
		flag = "-fPIC"
	}
	q.note("loader-patches-code", "file", file, "flag", flag)
}

// isWritableInFile tells whether a file's section of some name asks to be writable.
func (q *inquiry) isWritableInFile(file record.FileID, name string) bool {
	return file != record.None && slices.ContainsFunc(q.Files[file].Sections, func(id record.SectionID) bool {
		return id != record.None && q.Sections[id].Name == name && q.Sections[id].Flags&elf.SHF_WRITE != 0
	})
}

// referringFile gives the file that holds the relocation that the diagnostic is about, or None, and its name.
func (q *inquiry) referringFile() (record.FileID, string) {
	name := q.d.Facts["file"]
	if len(q.d.Places) > 0 {
		name = q.d.Places[0].File
	}
	if id, known := q.FileNamed[name]; known {
		return id, q.DisplayName(id)
	}
	return record.None, name
}

// overflow says what pushed a relocation's target out of reach.
func (q *inquiry) overflow() {
	r, found := q.overflowed(q.d)
	if !found {
		return
	}
	// The field must hold the distance to the target. An absolute relocation measures it from address 0,
	// and a PC-relative one from the place being relocated.
	var from, to uint64
	for _, term := range r.Terms {
		switch {
		case term.Subtract:
			from = term.Value
		case term.Name != "A":
			to += term.Value
		}
	}
	from, to = min(from, to), max(from, to)
	q.note("field-too-small", "bits", 8*r.Width, "value", report.Hex(to-from))

	var largest *record.Symbol
	for _, s := range q.variablesBetween(from, to) {
		if largest == nil || s.Size > largest.Size {
			largest = s
		}
	}
	isHuge := r.Width >= 4 && largest != nil && largest.Size >= (to-from)/8 && evidence.Definer(largest) != record.None
	fixed := q.farthestMoved(from, to)
	switch {
	case r.Width == 1 && from == 0:
		q.guess(likely, "perhaps-address-for-value")
	case !isHuge && q.placedOutOfReach(r):
	case r.Width == 2 && from == 0:
		q.guess(likely, "perhaps-short-address")
	case r.Width < 4 || q.Machine != elf.EM_X86_64:
	case isHuge:
		q.note("huge-variable", "symbol", largest.Name, "file", q.DisplayName(evidence.Definer(largest)), "size", largest.Size)
	case fixed != nil:
		q.note("placed-far-away", "section", fixed.Name, "address", report.Hex(fixed.Address))
	}
}

// farthestMoved gives, of the output sections with a fixed address between two others, the one that has the
// widest gap below it, or nil.
func (q *inquiry) farthestMoved(from, to uint64) (farthest *record.Output) {
	var widest uint64
	for i, o := range q.Outputs {
		if !o.Fixed || o.Address <= from || o.Address > to {
			continue
		}
		below := from
		for _, other := range q.Outputs {
			if other.Address < o.Address {
				below = max(below, other.Address)
			}
		}
		if o.Address-below > widest {
			farthest, widest = &q.Outputs[i], o.Address-below
		}
	}
	return farthest
}

// A sectionOffset is a relocation's place in its file, in the form that a diagnostic gives it.
type sectionOffset struct {
	section string
	offset  uint64
}

// overflowed finds the relocation that d is about.
func (a *advisor) overflowed(d *diag.Diagnostic) (record.Relocation, bool) {
	if len(d.Places) == 0 || a.Relocations == nil {
		return record.Relocation{}, false
	}
	place := d.Places[0]
	if id, known := a.FileNamed[place.File]; known && a.overflows[place.File] == nil {
		found := map[sectionOffset]record.Relocation{}
		for _, section := range a.Files[id].Sections {
			if section == record.None {
				continue
			}
			for _, r := range a.Relocations(section) {
				// The link reports only the first overflows, so later ones are never looked up.
				const reported = 200
				if r.Outcome == record.Overflowed && len(found) < reported {
					found[sectionOffset{a.Sections[section].Name, r.Offset}] = r
				}
			}
		}
		a.overflows[place.File] = found
	}
	r, found := a.overflows[place.File][sectionOffset{place.Section, place.Offset}]
	return r, found
}
