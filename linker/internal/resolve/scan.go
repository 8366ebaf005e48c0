package resolve

import (
	"glasslink/linker/internal/arch"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// Scan reads the inputs from left to right. If one cannot be read, the Program is not Complete.
func Scan(o *options.Options, a *arch.Arch, host Host, wantsJournal bool, log *report.Log) *Program {
	s := newScanner(o, a, host, wantsJournal, log)
	defer s.ahead.readers.Wait() // readahead.go
	s.applyFlags()
	s.addItems(o.Items, nil, 0)
	s.arg = None
	if s.Complete {
		s.addIndirectLibraries()
		s.checkLostDefinitions()
		s.Dynamic = o.PIC() || len(s.Libraries) > 0
		s.defineLinkerSymbols()
		s.decideExports()
		s.checkRequirements()
	}
	s.numberLocals()
	return s.Program
}

// addItems goes through a command line, a group, or the script from. It returns the archives and the
// dropped libraries among them, which an enclosing group will come back to.
func (s *scanner) addItems(items []options.Item, from *File, depth int) (again []revisit) {
	for _, item := range items {
		if s.abandoned {
			return nil
		}
		s.arg = item.Arg
		switch item.Kind {
		case script.File, script.Library:
			if s.wasNamedByPattern(item) {
				continue
			}
			if f := s.find(item, from); f != nil {
				again = append(again, s.addFile(f, item, depth)...)
			}
		case script.Group:
			again = append(again, s.addGroup(item, from, depth)...)
		case script.Target:
			s.setFormat(item) // formats.go
		case script.Nested:
			again = append(again, s.addFlagScript(item, depth)...) // scripts.go
		default:
			s.obey(item, from, depth)
		}
	}
	return again
}

// addFile treats a file as its kind demands. An object always joins the link. An archive gives only
// the members that are needed now. A shared library gives only its names.
func (s *scanner) addFile(f *File, item options.Item, depth int) []revisit {
	s.Trace = append(s.Trace, f.Name)
	if item.Kind == script.File {
		f.Typed = item.Name
	}
	s.filesNamed++
	here := revisit{f, item.Arg, s.filesNamed}
	if s.isRepeatedTooOften(f, item) {
		return nil
	}
	switch f.Kind {
	case record.ObjectFile:
		if s.parseObject(f) {
			s.step(record.AddObject, f, None, None, 0)
			s.addObject(f) // objects.go
		}
	case record.ArchiveFile:
		if item.WholeArchive {
			s.addWholeArchive(f)
		} else if s.checkIndex(f) {
			s.searchArchive(f) // archives.go
			return []revisit{here}
		}
	case record.SharedFile:
		f.copyNeeded = f.copyNeeded || item.CopyNeeded
		if item.Static || s.Options.Kind == record.Relocatable || s.Options.Flat {
			s.fail(report.Error("static-link-of-shared", "file", f.Name))
		} else if !s.addLibrary(f, item.AsNeeded, here.position) { // libraries.go
			return []revisit{here}
		}
	case record.ScriptFile:
		return s.addScript(f, item, depth)
	}
	return nil
}

// revisit is a file that a group may look at again.
type revisit struct {
	file     *File
	arg      int // the word that named it
	position int // among all the files named, including those that scripts name
}

// addGroup serves --start-group, the cure for archives that need each other. It goes round the
// group's archives until a whole round adds nothing to U.
func (s *scanner) addGroup(group options.Item, from *File, depth int) []revisit {
	before := s.undefinedAdded
	again := s.addItems(group.Members, from, depth)
	for round := 2; s.undefinedAdded != before && len(again) > 0; round++ {
		before, s.arg = s.undefinedAdded, group.Arg
		s.step(record.RepeatGroup, from, None, None, round)
		for _, v := range again {
			s.arg = v.arg
			if v.file.Included {
				continue
			}
			s.Trace = append(s.Trace, v.file.Name)
			if v.file.Archive != nil {
				s.searchArchive(v.file)
			} else {
				s.addLibrary(v.file, true, v.position)
			}
		}
	}
	return again
}
