package hazards

import (
	"debug/elf"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"glasslink/linker/debuginfo"
	"glasslink/linker/diag"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// C++ lets many files define one class or inline function, provided that the definitions are the same. They
// are when they come from one header. So the sign of a broken One Definition Rule is one name at two places
// in the source, or one class with two layouts. Machine code is a poor sign, since options change it.

const (
	mostDebugBytes = 32 << 20 // of .debug_info, which takes about a second to read
	mostConflicts  = 10
)

// A definition is a class or function as one object's debug information has it.
type definition struct {
	debuginfo.Entity
	object record.FileID
}

// A conflict is two definitions of one name that may differ.
type conflict struct{ first, second definition }

// definedTwice tells of each class and inline function that has two definitions.
func (f *finder) definedTwice() {
	classes, functions := f.conflicts()
	// One mistake is told once: a method with its class, and other functions by their pair of files.
	methods, byFiles := map[string][]conflict{}, map[string][]conflict{}
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		c := functions[name]
		if class := classOf(name, classes); class != "" {
			methods[class] = append(methods[class], c)
		} else {
			files := c.first.File + "\x00" + c.second.File
			byFiles[files] = append(byFiles[files], c)
		}
	}
	count := 0
	hasRoom := func() bool { count++; return count <= mostConflicts }
	for _, name := range slices.Sorted(maps.Keys(classes)) {
		// A class that was copied to two files unchanged is legal.
		if c := classes[name]; (len(methods[name]) > 0 || c.first.Layout != c.second.Layout) && hasRoom() {
			f.add(f.classConflict(c, methods[name]))
		}
	}
	for _, files := range slices.Sorted(maps.Keys(byFiles)) {
		if hasRoom() {
			f.add(f.functionConflict(byFiles[files]))
		}
	}
	if count > mostConflicts {
		f.add(report.New(diag.Info, "more-defined-twice", "count", count-mostConflicts))
	}
}

// classOf gives the innermost of some classes that holds a function, or "".
func classOf(function string, classes map[string]conflict) string {
	scope, _, _ := strings.Cut(function, "(")
	for end := strings.LastIndex(scope, "::"); end > 0; end = strings.LastIndex(scope[:end], "::") {
		if _, known := classes[scope[:end]]; known {
			return scope[:end]
		}
	}
	return ""
}

// conflicts compares each definition with the first of its name. It gives one conflict for each name as the
// source spells it, so the several symbols of a constructor count once.
func (f *finder) conflicts() (classes, functions map[string]conflict) {
	classes, functions = map[string]conflict{}, map[string]conflict{}
	first := map[string]definition{}
	for _, id := range f.objectsToCompare() {
		for _, entity := range debuginfo.ReadEntities(f.DebugSections(id)) {
			earlier, seen := first[entity.Name]
			c := conflict{earlier, definition{entity, id}}
			switch {
			case !seen:
				first[entity.Name] = c.second
			case earlier.object == id || earlier.IsClass != entity.IsClass || !f.mayDiffer(c):
			case entity.IsClass: // another layout is news even after a mere copy
				if old, told := classes[entity.Name]; !told || old.first.Layout == old.second.Layout && earlier.Layout != entity.Layout {
					classes[entity.Name] = c
				}
			default: // the symbol that the linker had to choose for tells more than one that was always inlined
				name := report.Display(entity.Name)
				if old, told := functions[name]; !told || len(f.Global(old.first.Name).Mentions) == 0 {
					functions[name] = c
				}
			}
		}
	}
	return classes, functions
}

// objectsToCompare gives the programmer's C++ objects that have debug information, as far as the bound allows.
func (f *finder) objectsToCompare() (objects []record.FileID) {
	total, skipped := uint64(0), 0
	for _, step := range f.Steps {
		id := step.File
		if id == record.None || f.Files[id].Sections == nil || !f.IsUserFile(id) {
			continue
		}
		size := uint64(0)
		for _, section := range f.Files[id].Sections {
			if section != record.None && f.Sections[section].Name == ".debug_info" {
				size += f.Sections[section].InputSize
			}
		}
		switch {
		case size == 0 || strings.HasSuffix(f.Source(id), ".c"):
		case total+size > mostDebugBytes:
			skipped++
		default:
			total, objects = total+size, append(objects, id)
		}
	}
	if skipped > 0 {
		f.add(report.New(diag.Info, "definitions-not-compared", "count", skipped, "limit", mostDebugBytes>>20))
	}
	if len(objects) < 2 {
		return nil
	}
	return objects
}

func (f *finder) mayDiffer(c conflict) bool {
	a, b := c.first, c.second
	samePlace := c.isOnePlace()
	if a.IsClass {
		return !samePlace || a.Layout != b.Layout || fullPath(a) != fullPath(b)
	}
	if samePlace && (fullPath(a) == fullPath(b) || !f.plainCodeDiffers(c)) || f.codeIsSame(c) {
		return false
	}
	// A weak function is made to be replaced, and a name with no linkage is each file's own.
	mentions := f.Global(a.Name).Mentions
	isWeak := func(m record.Mention) bool { return m.State == record.Weak && !f.isCopy(m) }
	return !slices.ContainsFunc(mentions, isWeak) && (a.Inlined || b.Inlined || slices.ContainsFunc(mentions, f.isCopy))
}

// isOnePlace tells whether two definitions may be one piece of text. One header may be reached by many paths,
// through links and copies too, so only its own name counts.
func (c conflict) isOnePlace() bool {
	a, b := c.first, c.second
	slack := 0
	if isGCC(a) != isGCC(b) {
		slack = 3 // where a heading spans lines, gcc and clang choose different ones
	}
	return path.Base(a.File) == path.Base(b.File) && max(a.Line-b.Line, b.Line-a.Line) <= slack
}

func isGCC(d definition) bool { return strings.HasPrefix(d.Producer, "GNU") }

// isCopy tells whether a mention is a definition in a COMDAT group.
func (f *finder) isCopy(m record.Mention) bool {
	return m.Rule == record.DuplicateGroup || m.Section != record.None && f.Sections[m.Section].Flags&elf.SHF_GROUP != 0
}

func (f *finder) classConflict(c conflict, functions []conflict) *diag.Diagnostic {
	a, b := c.first, c.second
	first, second := c.places()
	d := report.New(diag.Info, "class-defined-twice", "class", a.Name, "first", first, "second", second)
	if c.isOnePlace() && fullPath(a) == fullPath(b) && (first == second || a.Layout != b.Layout) {
		d = report.New(diag.Info, "class-compiled-twice", "class", a.Name, "place", first)
	}
	one, other := f.DisplayName(a.object), f.DisplayName(b.object)
	switch {
	case a.Size != b.Size:
		d.Severity = diag.Caution
		note(d, "odr-sizes-differ", "file", one, "size", a.Size, "other", other, "otherSize", b.Size)
	case a.Layout != b.Layout:
		d.Severity = diag.Caution
		note(d, "odr-members-differ", "file", one, "other", other)
	default:
		note(d, "odr-unless-same")
	}
	return f.explainConflict(d, c, functions)
}

func (f *finder) functionConflict(functions []conflict) *diag.Diagnostic {
	c := functions[0]
	first, second := c.places()
	d := report.New(diag.Info, "inline-defined-twice", "symbol", c.first.Name, "first", first, "second", second)
	note(d, "odr-unless-same")
	return f.explainConflict(d, c, functions)
}

// explainConflict adds what the linker did with the functions involved, and the cure.
func (f *finder) explainConflict(d *diag.Diagnostic, c conflict, functions []conflict) *diag.Diagnostic {
	var more []string
	toldKept := false
	for i, function := range functions {
		if kept, lost, ok := f.keptAndLost(function); ok && !toldKept {
			note(d, "odr-one-copy-kept", "symbol", function.first.Name, "kept", f.DisplayName(kept), "lost", f.DisplayName(lost))
			toldKept = true
		} else if i > 0 || c.first.IsClass {
			more = append(more, function.first.Name)
		}
	}
	if len(more) > 0 {
		note(d, "more-functions", "list", report.QuoteSome(more))
	}
	if fullPath(c.first) == fullPath(c.second) {
		note(d, "odr-one-file", "source", sourceName(c.first))
	} else {
		note(d, "odr-rename")
	}
	for _, each := range []definition{c.first, c.second} {
		report.At(d, diag.Place{File: f.DisplayName(each.object), Source: sourceName(each), Line: each.Line})
	}
	return d
}

// keptAndLost tells which of the two objects' copies of a function the linker chose, if it had both.
// Neither was kept if the chosen one was then dropped, as by --gc-sections.
func (f *finder) keptAndLost(c conflict) (kept, lost record.FileID, ok bool) {
	s := f.Global(c.first.Name)
	kept, lost = c.first.object, c.second.object
	if evidence.Definer(s) == lost {
		kept, lost = lost, kept
	}
	hadCopy := slices.ContainsFunc(s.Mentions, func(m record.Mention) bool { return m.File == lost && m.Rule != record.Reference })
	return kept, lost, hadCopy && evidence.Definer(s) == kept && s.HasAddress
}

// places gives the two definitions as FILE:LINE, with whole paths if it takes that to tell two files apart.
func (c conflict) places() (first, second string) {
	a, b := sourceName(c.first), sourceName(c.second)
	if a == b && fullPath(c.first) != fullPath(c.second) {
		a, b = fullPath(c.first), fullPath(c.second)
	}
	return fmt.Sprintf("%s:%d", a, c.first.Line), fmt.Sprintf("%s:%d", b, c.second.Line)
}

func fullPath(d definition) string {
	if path.IsAbs(d.File) {
		return path.Clean(d.File)
	}
	return path.Join(d.Folder, d.File)
}

// sourceName is a definition's file, relative to the folder that the compiler ran in if it lies there.
func sourceName(d definition) string {
	return strings.TrimPrefix(fullPath(d), path.Clean(d.Folder)+"/")
}
