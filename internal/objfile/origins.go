package objfile

import (
	"debug/elf"
	"path"

	"glasslink/internal/origin"
	"glasslink/internal/userfile"
)

// GivenOrigins works out which sources made which objects, for files that are known to have been built
// together, as an example's are. It uses the names that the compiler left in each object and archive
// member: its FILE symbols, and the headers in which its debugging information has code or a definition.
func GivenOrigins(files map[string][]byte) origin.Ledger {
	var texts []userfile.File
	candidates := origin.Sources{}
	for name, data := range files {
		if !IsELF(data) && !IsArchive(data) {
			texts, candidates[name] = append(texts, userfile.File{Name: name, Data: data}), origin.HashOf(data)
		}
	}
	ledger := origin.Ledger{}
	note := func(product []byte, folder string) {
		sources := origin.Sources{}
		for name := range Read(product).sourceNames() {
			if source, standing := candidates.Find(path.Join(folder, name), texts); standing == origin.Current {
				sources[source.Name] = candidates[source.Name]
			}
		}
		ledger.Note(product, sources)
	}
	for name, data := range files {
		if IsELF(data) {
			note(data, path.Dir(name))
		} else if IsArchive(data) {
			for _, member := range ReadArchive(data).Members {
				note(member.Data, path.Dir(name))
			}
		}
	}
	return ledger
}

// sourceNames gives the relative paths that the file says it was made from. Absolute paths are taken to be
// the system's.
func (f *File) sourceNames() map[string]bool {
	names := map[string]bool{}
	for _, s := range f.Symbols(f.SymbolTable()) {
		if s.Type == elf.STT_FILE && s.Name != "" {
			names[s.Name] = true
		}
	}
	note := func(name string) {
		if name != "" && !path.IsAbs(name) {
			names[name] = true
		}
	}
	for _, row := range f.lineTable().rows {
		note(row.line.File)
	}
	for _, name := range f.lineTable().defining {
		note(name)
	}
	return names
}
