package resolve

import (
	"debug/elf"
	"path"
	"slices"
	"strings"

	"glasslink/linker/diag"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/input/archive"
	"glasslink/linker/internal/input/library"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// find opens the file that an item names. from is the script that holds the item, if any.
func (s *scanner) find(item options.Item, from *File) *File {
	var f *File
	var found bool
	how := s.conversionFor(item)
	switch name := s.Options.UnderSysroot(item.Name); {
	case item.Kind == script.Library:
		f, found = s.search("-l"+item.Name, s.libraryPaths(item), from, how)
		if !found {
			s.fail(report.Error("library-not-found", "library", item.Name))
		} else if f != nil && f.Library != nil && f.Library.Soname == "" {
			f.Soname = path.Base(f.Path) // the output names only the file, so that the loader searches for it too
		}
	case from != nil && !path.IsAbs(name):
		paths := []string{name}
		if !s.isFlagScript(from) { // only a script among the inputs looks beside itself
			paths = []string{path.Dir(from.Path) + "/" + name, name}
		}
		for _, dir := range s.searchDirs {
			paths = append(paths, dir+"/"+name)
		}
		f, found = s.search(name, paths, from, how)
		if !found {
			s.fail(report.At(report.Error("file-not-found", "file", name), diag.Place{File: from.Name}))
		}
	default:
		if from != nil && name == item.Name && s.isInSysroot(from.Path) {
			name = s.sysroot() + name // an absolute path in a script inside the sysroot is inside it too
		}
		if data, err := s.host.ReadFile(name); err != nil {
			s.fail(report.Unreadable(name, err))
		} else {
			f = s.open(name, data, from, how)
		}
	}
	return f
}

// isFlagScript tells whether -T named a script.
func (s *scanner) isFlagScript(f *File) bool {
	return f.Typed == "" && f.Parent == nil && slices.ContainsFunc(s.Options.Items, func(item options.Item) bool {
		return item.Script != nil && item.Name == f.Path
	})
}

// libraryPaths lists where -l looks. Within each directory a shared library comes first.
func (s *scanner) libraryPaths(item options.Item) (paths []string) {
	names := []string{"lib" + item.Name + ".so", "lib" + item.Name + ".a"}
	if exact, ok := strings.CutPrefix(item.Name, ":"); ok {
		names = []string{exact}
	} else if item.Static || s.Options.Kind == record.Relocatable {
		names = names[1:]
	}
	for _, dir := range s.searchDirs {
		for _, name := range names {
			paths = append(paths, dir+"/"+name)
		}
	}
	return paths
}

// search opens the first of some paths that exists and suits the output's processor.
func (s *scanner) search(wanted string, paths []string, from *File, how record.Conversion) (_ *File, found bool) {
	for _, candidate := range paths {
		data, err := s.host.ReadFile(candidate)
		if err != nil {
			continue
		}
		if s.opened[candidate] != nil || how == record.FromBinary || s.suitsMachine(data) {
			return s.open(candidate, data, from, how), true
		}
		s.log.Add(report.New(diag.Caution, "skipping-incompatible", "file", candidate, "wanted", wanted))
	}
	return nil, false
}

// suitsMachine is false only for a file that is plainly for another processor.
func (s *scanner) suitsMachine(data []byte) bool {
	kind, machine, _ := input.Identify("", data)
	switch kind {
	case record.ArchiveFile:
		_, machine, _ = input.Identify("", archive.FirstMember(data))
	case record.ScriptFile:
		parsed, _ := script.Parse(script.NewSource("", string(data)), nil)
		commands := parsed.Commands
		format := slices.IndexFunc(commands, func(c script.Command) bool { return c.Kind == script.Format })
		return format < 0 || commands[format].Name == s.Arch.Format
	}
	return machine == elf.EM_NONE || machine == s.Arch.Machine
}

// open makes a File of some bytes, or reports why it cannot.
func (s *scanner) open(name string, data []byte, parent *File, how record.Conversion) *File {
	if f := s.opened[name]; f != nil && how == "" {
		return f
	}
	if s.host.SameFile(name, s.Options.Output) {
		s.fail(report.Error("output-is-input", "file", name))
		return nil
	}
	f := &File{Name: name, Path: name, Parent: parent, Data: data}
	problem := s.convert(f, how)
	if problem == nil {
		f.Kind, problem = s.identify(name, f.Data)
	}
	switch {
	case problem != nil:
	case f.Kind == record.ArchiveFile:
		f.Archive, problem = archive.Parse(name, data)
		if problem == nil {
			f.members, s.opened[name] = make([]*File, len(f.Archive.Members)), f
		}
	case f.Kind == record.SharedFile:
		f.Library, problem = library.Parse(name, data)
		if problem == nil {
			f.Soname, s.opened[name] = f.Library.Soname, f
			if f.Soname == "" {
				f.Soname = name
			}
		}
	}
	if problem != nil {
		s.fail(problem)
		return nil
	}
	return s.register(f)
}

func (s *scanner) identify(name string, data []byte) (record.FileKind, *diag.Diagnostic) {
	kind, machine, problem := input.Identify(name, data)
	if problem == nil && machine != elf.EM_NONE && machine != s.Arch.Machine {
		theirs := "x86-64"
		if machine == elf.EM_386 {
			theirs = "i386"
		}
		problem = report.Error("wrong-architecture", "file", name, "machine", theirs, "output", s.Arch.Name, "emulation", options.Emulations[machine])
	}
	return kind, problem
}

func (s *scanner) register(f *File) *File {
	f.ID, f.Arg, f.WantedSymbol, f.WantedBy = FileID(len(s.Files)), s.arg, None, None
	s.Files = append(s.Files, f)
	return f
}

func (s *scanner) sysroot() string { return strings.TrimRight(s.Options.Sysroot, "/") }

// isInSysroot climbs from a file's folder, since the two paths may be spelt differently: one relative, or through a link.
func (s *scanner) isInSysroot(file string) bool {
	const maxDepth = 32
	root, dir := s.sysroot(), path.Dir(file)
	for depth := 0; depth < maxDepth && root != ""; depth++ {
		if s.host.SameFile(dir, root) {
			return true
		}
		dir += "/.."
	}
	return false
}

// defaultDirs gives the system's folders of libraries. It is the default script that names them, so -T does without.
func (s *scanner) defaultDirs() (dirs []string) {
	for _, c := range s.defaultScript.Commands {
		if c.Kind == script.SearchDir && !s.Options.NoDefaultDirs {
			dirs = append(dirs, s.Options.UnderSysroot(c.Name))
		}
	}
	return dirs
}
