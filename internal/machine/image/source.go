package image

import (
	"path"
	"slices"
	"strings"

	"glasslink/internal/machine/memory"
	"glasslink/internal/objfile"
	"glasslink/linker/diag"
)

// Sources gives the file and function that hold the code at addr, with its source line if the file has debug
// information. Inlined code has a place for each function that it is part of, the innermost first, less those in
// the system's headers. There is always at least one place. Sources are named from the folder dir.
func (x *Index) Sources(mem *memory.Space, addr uint64, dir string) (places []diag.Place) {
	objects := x.Objects(mem)
	i := slices.IndexFunc(objects, func(o Object) bool { return o.Holds(addr) })
	if i < 0 {
		return []diag.Place{{}}
	}
	o, at := objects[i], addr-objects[i].Bias
	line, hasLines := o.LineAt(at)
	add := func(symbol string) {
		name, _, _ := strings.Cut(symbol, ".") // gcc calls the parts of a function f.cold and the like
		places = append(places, diag.Place{File: path.Base(o.Path), Function: objfile.SourceSpelling(name),
			Source: strings.TrimPrefix(line.File, dir+"/"), Line: line.Number})
	}
	if hasLines {
		for _, call := range o.file().InlinedAt(at) {
			if !strings.HasPrefix(line.File, "/usr/") {
				add(call.Function)
			}
			line = objfile.Line{File: call.File, Number: call.Line}
		}
	}
	symbol, named := o.SymbolAt(at)
	if !named {
		symbol.Name = ""
	}
	add(symbol.Name)
	return places
}

// LineAt gives the source line of the code at addr, if the file has one for it.
func (im *Image) LineAt(addr uint64) (objfile.Line, bool) {
	section, _ := im.SectionAt(addr)
	return im.file().LineAt(section.Index, addr-section.Address)
}

// file reads the ELF file again. Few images are asked for source lines, so Parse does not keep what it read.
func (im *Image) file() *objfile.File {
	if im.reread == nil {
		im.reread = objfile.Read(im.data)
	}
	return im.reread
}
