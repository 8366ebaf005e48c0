package advice

import (
	"cmp"
	"debug/elf"
	"path"
	"slices"
	"strings"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/nearby"
	"glasslink/linker/outline"
	"glasslink/linker/record"
)

// linkedSources says which of the sources around the link went into it. An object gives only its source's
// name, without the folder, and one from the GNU assembler not even that. So the two are also compared.
type linkedSources struct {
	object   map[*nearby.Source]record.FileID // what each was compiled to
	source   map[record.FileID]*nearby.Source // the reverse
	unsure   map[*nearby.Source]bool          // it may be an input's source, and so may another
	includer map[*nearby.Source]*nearby.Source
	included map[*nearby.Source][]*nearby.Source
}

func (a *advisor) linked() *linkedSources {
	if a.sources != nil {
		return a.sources
	}
	l := &linkedSources{
		map[*nearby.Source]record.FileID{}, map[record.FileID]*nearby.Source{}, map[*nearby.Source]bool{},
		map[*nearby.Source]*nearby.Source{}, map[*nearby.Source][]*nearby.Source{},
	}
	a.sources = l
	byStem := map[string][]*nearby.Source{}
	for _, s := range a.survey.Sources() {
		byStem[stem(s.Name)] = append(byStem[stem(s.Name)], s)
	}
	var queue []*nearby.Source
	for i := range a.Files {
		id := record.FileID(i)
		if len(byStem) == 0 || !a.IsUserFile(id) || a.Object(id) == nil {
			continue
		}
		best := a.bestSources(id, a.possibleSources(id, byStem))
		for _, s := range best {
			if len(best) > 1 {
				l.unsure[s] = true
				continue
			}
			l.object[s], l.source[id], queue = id, s, append(queue, s)
			if a.isFresh(id) {
				a.SetTypedName(id, s.Path)
			}
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, name := range queue[i].Outline().Includes {
			if s := includedAs(name, queue[i], byStem[stem(path.Base(name))]); s != nil {
				l.included[queue[i]] = append(l.included[queue[i]], s)
				if l.includer[s] == nil {
					l.includer[s], queue = queue[i], append(queue, s)
				}
			}
		}
	}
	return l
}

// isFresh tells whether an object was compiled by the command that is linking it, and so cannot be out of date.
func (a *advisor) isFresh(id record.FileID) bool { return evidence.IsTemporary(a.Files[id].Name) }

// possibleSources gives the sources whose names suit an object. Assembly may have any .file line, or none.
func (a *advisor) possibleSources(id record.FileID, byStem map[string][]*nearby.Source) []*nearby.Source {
	f := &a.Files[id]
	name := path.Base(cmp.Or(a.Source(id), f.Member, f.Path))
	candidates := byStem[stem(name)]
	if a.Source(id) == "" && a.isFresh(id) {
		candidates = a.survey.Sources()
	}
	// An old object agrees better with what gcc -S left than with its source, if that has been edited since.
	onlyByName := !a.isFresh(id) && slices.ContainsFunc(candidates, func(s *nearby.Source) bool { return s.Name == name })
	return slices.DeleteFunc(slices.Clone(candidates), func(s *nearby.Source) bool {
		return s.Name != name && (onlyByName || !outline.IsAssembly(s.Name))
	})
}

// bestSources gives those of some sources that agree best with an object.
func (a *advisor) bestSources(id record.FileID, candidates []*nearby.Source) (best []*nearby.Source) {
	if len(candidates) == 1 && !a.isFresh(id) {
		return candidates // it need not agree, since it may have been edited
	}
	var top []int
	for _, s := range candidates {
		score := []int{a.agreement(id, s), 0, 0}
		if path.Dir(s.Path) == path.Dir(a.Files[id].Path) {
			score[1] = 1
		}
		if s.Name == a.Source(id) {
			score[2] = 1
		}
		switch order := slices.Compare(score, top); {
		case score[0] < 0 && a.isFresh(id):
		case order > 0:
			best, top = []*nearby.Source{s}, score
		case order == 0:
			best = append(best, s)
		}
	}
	return best
}

// agreement counts the names that an object and a source share, less those that only one of them has.
func (a *advisor) agreement(id record.FileID, source *nearby.Source) (score int) {
	const enough = 200
	inSource, inObject := map[string]bool{}, map[string]bool{}
	for _, d := range source.Outline().Declarations {
		if d.Is(outline.Defined) && d.Kind != outline.Class {
			inSource[lastPart(d.Name)] = inSource[lastPart(d.Name)] || isPlainDefinition(d)
		}
	}
	for symbol, s := range evidence.Symbols(a.Files[id].Data, elf.SHT_SYMTAB) {
		if s.Type() == elf.STT_FILE || symbol == "" || s.Bind() == elf.STB_WEAK || s.Bind() == elf.STB_LOCAL && s.Type() != elf.STT_NOTYPE {
			continue
		}
		word := parseName(symbol).word
		if len(inObject) == enough {
			return score
		}
		_, isDefined := inSource[word]
		switch isUse := s.Section == elfio.Undefined; {
		case inObject[word] || strings.HasPrefix(word, "_") && word != "_start" || strings.HasPrefix(word, "."):
		case isDefined && !isUse, isUse && !isDefined && source.Mentions(word):
			score++
		case !isUse && s.Bind() == elf.STB_GLOBAL && !source.Mentions(word) && len(source.Outline().Includes) == 0:
			score--
		}
		inObject[word] = true
	}
	for word, isPlain := range inSource {
		if isPlain && !inObject[word] {
			score--
		}
	}
	if score == 0 && source.Name != a.Source(id) {
		return -1 // nothing speaks for it
	}
	return score
}

// isPlainDefinition tells whether a declaration surely makes a global symbol.
func isPlainDefinition(d outline.Declaration) bool {
	return d.Is(outline.Defined) && d.Condition == "" && (d.Kind == outline.Function || d.Kind == outline.Label) &&
		!d.Is(outline.Static|outline.Inline|outline.Template|outline.InClass|outline.InFunction)
}

// includedAs finds the file that an #include names: the one beside the includer, or else the only nearest one.
func includedAs(name string, includer *nearby.Source, candidates []*nearby.Source) *nearby.Source {
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(s *nearby.Source) bool { return s.Name != path.Base(name) })
	if i := slices.IndexFunc(candidates, func(s *nearby.Source) bool { return s.Path == path.Join(path.Dir(includer.Path), name) }); i >= 0 {
		return candidates[i]
	}
	if len(candidates) == 0 || len(candidates) > 1 && candidates[0].Depth == candidates[1].Depth {
		return nil
	}
	return candidates[0]
}

func stem(file string) string { return strings.TrimSuffix(file, path.Ext(file)) }

// isRead tells whether the compiler read a source for this link, by itself or through an #include.
func (l *linkedSources) isRead(s *nearby.Source) bool {
	_, compiled := l.object[s]
	return compiled || l.includer[s] != nil
}

// isC tells whether a source was compiled as C. A header takes the language of the file that includes it.
func (l *linkedSources) isC(source *nearby.Source) bool {
	for range len(l.includer) {
		if _, isCompiled := l.object[source]; !isCompiled {
			source = l.includer[source]
		}
	}
	return path.Ext(source.Name) == ".c"
}

// isProjectFolder tells whether a file lies in a folder that the link uses. One that lies in any other may
// belong to another program.
func (a *advisor) isProjectFolder(f nearby.File) bool {
	return f.Depth == 0 || slices.ContainsFunc(a.survey.Sources(), func(s *nearby.Source) bool {
		return path.Dir(s.Path) == path.Dir(f.Path) && a.linked().isRead(s)
	})
}

// tool tells what made an object. What gcc -S wrote is signed by the compiler, but is edited as assembly.
func (a *advisor) tool(id record.FileID) evidence.Tool {
	if source := a.linked().source[id]; source != nil && outline.IsAssembly(source.Name) {
		return max(a.Tool(id), evidence.GNUAssembler)
	}
	return a.Tool(id)
}

// isBuildOf tells whether a file has the name of a source in the link, and so is some earlier build of it.
func (a *advisor) isBuildOf(file string) (source string, ok bool) {
	for _, s := range a.survey.Sources() {
		if _, isCompiled := a.linked().object[s]; isCompiled && s.Path != file && stem(s.Path) == stem(file) {
			return s.Path, true
		}
	}
	return "", false
}

// libraryMadeOf finds a shared library in the link that was probably made of a source, or gives None.
func (a *advisor) libraryMadeOf(source *nearby.Source) record.FileID {
	for i, f := range a.Files {
		id := record.FileID(i)
		if f.Kind != record.SharedFile || !a.IsUserFile(id) {
			continue
		}
		if asLibraryFlag(f.Path) == "-l"+stem(source.Name) || a.mayCompareNames() && sharesDefinition(f, source) {
			return id
		}
	}
	return record.None
}

func sharesDefinition(library record.File, source *nearby.Source) bool {
	defined := map[string]bool{}
	for _, d := range source.Outline().Declarations {
		defined[d.Name] = defined[d.Name] || isPlainDefinition(d)
	}
	for symbol := range evidence.DefinedNames(library) {
		if defined[parseName(symbol).bare] {
			return true
		}
	}
	return false
}
