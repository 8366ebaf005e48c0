package view

import (
	"bytes"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"glasslink/internal/objfile"
	"glasslink/linker/record"
)

// A selection identifies a file by its name, so no two files may have, or be shown with, the same name.

// Namesakes numbers the things that share a name. The first keeps it, and the second is "util.o#2".
type Namesakes map[string]int

// Next gives the name for one more thing that is called name.
func (n Namesakes) Next(name string) string {
	n[name]++
	if n[name] == 1 {
		return name
	}
	return fmt.Sprintf("%s#%d", name, n[name])
}

const converted = "[object]"

// Distinguish gives each input of a record a name of its own. An archive may hold two members of
// one name, and a command line may give an object twice. An object that the linker made of some other
// file is not that file, so it is called "logo.png[object]".
func Distinguish(r *record.Record) {
	seen := Namesakes{}
	members := map[record.FileID]map[string][]*record.File{} // by archive, and then by name
	for i := range r.Files {
		f := &r.Files[i]
		if f.Conversion != "" && !strings.Contains(f.Name, converted) {
			f.Name += converted
		}
		if f.Kind != record.MemberFile {
			f.Name = seen.Next(f.Name)
			continue
		}
		if members[f.Parent] == nil {
			members[f.Parent] = map[string][]*record.File{}
		}
		members[f.Parent][f.Member] = append(members[f.Parent][f.Member], f)
	}
	for archive, byName := range members {
		maps.DeleteFunc(byName, func(_ string, namesakes []*record.File) bool { return len(namesakes) == 1 })
		if len(byName) > 0 {
			numberMembers(r.Files[archive].Data, byName)
		}
	}
}

// numberMembers numbers the members that share a name, in the archive's order. The record lists them in the
// order in which the linker read them.
func numberMembers(archive []byte, byName map[string][]*record.File) {
	seen := Namesakes{}
	for _, m := range objfile.ReadArchive(archive).Members {
		name, left := seen.Next(m.Name), byName[m.Name]
		if i := slices.IndexFunc(left, func(f *record.File) bool { return bytes.Equal(f.Data, m.Data) }); i >= 0 {
			left[i].Name, left[i].Member = left[i].Path+"("+name+")", name
			byName[m.Name] = slices.Delete(left, i, i+1)
		}
	}
}

// ShortNames maps each path to its base name, unless another path has the same base name.
func ShortNames(paths []string) map[string]string {
	first, shared := map[string]string{}, map[string]bool{}
	for _, p := range paths {
		base, whole := path.Base(p), path.Clean(p)
		if earlier, seen := first[base]; !seen {
			first[base] = whole
		} else if earlier != whole {
			shared[base] = true
		}
	}
	short := map[string]string{}
	for _, p := range paths {
		short[p] = path.Base(p)
		if shared[short[p]] {
			short[p] = path.Clean(p)
		}
	}
	return short
}

// Short gives a file's name with no more folders than it takes to tell it from the link's other inputs.
func (c *Context) Short(file string) string {
	if c.short == nil {
		c.short = shortInputs(c.Link)
	}
	if short, isInput := c.short[file]; isInput {
		return short
	}
	if archive, member, isMember := strings.Cut(file, "("); isMember && c.short[archive] != "" {
		return c.short[archive] + "(" + path.Base(member)
	}
	return path.Base(file)
}

// shortInputs gives the short name of each input. It omits the members whose names have no folder, because
// Short works those out by itself.
func shortInputs(link *Link) map[string]string {
	if link == nil || link.Record == nil {
		return map[string]string{}
	}
	var paths []string
	inFolders := map[string][]string{} // members, by their archive
	for _, f := range link.Record.Files {
		if f.Kind != record.MemberFile {
			paths = append(paths, f.Path, f.Name)
		} else if strings.Contains(f.Member, "/") {
			inFolders[f.Path] = append(inFolders[f.Path], f.Member)
		}
	}
	short := ShortNames(paths)
	for archive, members := range inFolders {
		for member, name := range ShortNames(members) {
			short[archive+"("+member+")"] = short[archive] + "(" + name + ")"
		}
	}
	return short
}
