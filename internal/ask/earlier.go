package ask

import (
	"cmp"
	"debug/elf"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"glasslink/internal/objfile"
	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// The JSON of an earlier glasslink has no saved record inside, so a graph is pieced together from its story. That has
// every file, pull, relocation and size in the output. It lacks the source lines, the groups, the edges through
// .eh_frame, a few kinds of root, and the layout of what is not in the output. docs/explain.md describes the fields.

// An index points into one of the story's lists. It is nil for none.
type index = *int32

type address uint64

func (a *address) UnmarshalText(text []byte) error {
	n, err := strconv.ParseUint(string(text), 0, 64)
	*a = address(n)
	return err
}

type story struct {
	Arguments       []string
	Output, Reached string
	Kind            record.Kind
	Entry           address
	Size            uint64
	Files           []struct {
		Name       string
		Kind       record.FileKind
		Conversion record.Conversion
		Parent     index
		Included   bool
		Offers     []string
	}
	Steps []struct {
		Action           record.Action
		File, Symbol, By index
	}
	Symbols []struct {
		Name, Type      string
		Local           bool
		State           record.State
		Size            uint64
		Section, Winner index
		Address         *address
		Mentions        []struct {
			File  index
			State record.State
			Rule  record.Rule
		}
	}
	Sections []struct {
		Name         string
		File, Output index
		Index        index
		Fate         record.Fate
		Address      address
		Size         uint64
	}
	Outputs []struct {
		Name, Type, Flags string
		Size              uint64
		FileSize          *uint64 // the first release left it out
	}
	Segments []struct {
		Type                   string
		Offset, Size, FileSize uint64
		Outputs                []int32
	}
	Script struct {
		Statements []struct {
			Keep bool
			Took []int32
		}
	}
	Relocations []struct {
		Section, Symbol index
		Offset          uint32
	}
	Provenance []struct {
		Start, End     uint64
		Source         string
		Output, Symbol index
	}
}

// An inference makes a graph of a story. Files and outputs keep their indexes.
type inference struct {
	story
	g         *graph.Graph
	sections  []graph.SectionID // by the story's index
	targets   []graph.Target    // by the story's index of a symbol
	globals   map[string]graph.SymbolID
	isDamaged bool
}

// infer gives nil if the story is damaged.
func infer(data []byte) *Link {
	in := &inference{globals: map[string]graph.SymbolID{}}
	err := json.Unmarshal(data, &in.story)
	stage, isStage := map[string]record.Stage{"scanning": record.Scanning, "resolved": record.Resolved, "placed": record.Placed, "completed": record.Completed}[in.Reached]
	if err != nil || !isStage || in.Files == nil || in.Steps == nil || in.Symbols == nil || in.Sections == nil || in.Relocations == nil || in.Provenance == nil {
		return nil
	}
	in.g = &graph.Graph{Output: in.Output, Args: in.Arguments, Kind: in.Kind, Reached: stage}
	for _, step := range []func(){in.addOutputs, in.addFiles, in.addSections, in.addSymbols, in.addScan, in.addReferences, in.addRoots} {
		step()
		if in.isDamaged {
			return nil
		}
	}
	l := New(in.g)
	l.Inferred = true
	return l
}

// id checks an index into a list of some length. It gives None for nil, and for one that is out of range.
func (in *inference) id(i index, length int) int32 {
	if i == nil {
		return none
	}
	if *i < 0 || int(*i) >= length {
		in.isDamaged = true
		return none
	}
	return *i
}

func (in *inference) file(i index) graph.FileID { return graph.FileID(in.id(i, len(in.Files))) }

func (in *inference) section(i index) graph.SectionID {
	if id := in.id(i, len(in.sections)); id != none {
		return in.sections[id]
	}
	return none
}

var noTarget = graph.Target{Symbol: none, Section: none}

func (in *inference) target(i index) graph.Target {
	if id := in.id(i, len(in.targets)); id != none {
		return in.targets[id]
	}
	return noTarget
}

// addOutputs measures the output as linker/internal/grapher does.
func (in *inference) addOutputs() {
	g := in.g
	g.Outputs = make([]graph.Output, len(in.Outputs))
	for i, o := range in.Outputs {
		g.Outputs[i] = graph.Output{Name: o.Name, Compressed: strings.Contains(o.Flags, "C")}
	}
	if g.Reached != record.Completed {
		return
	}
	front := uint64(0)
	for _, run := range in.Provenance {
		if run.Source == "elf-header" || run.Source == "program-header" {
			front += run.End - run.Start
		}
		if strings.HasSuffix(run.Source, "-header") {
			g.Headers.File += run.End - run.Start
		}
	}
	isMapped, hasSegments := map[int32]bool{}, false
	for _, s := range in.Segments {
		if s.Type != "LOAD" {
			continue
		}
		hasSegments, g.Size.Memory = true, g.Size.Memory+s.Size
		if s.Offset == 0 && s.FileSize >= front {
			g.Headers.Memory = front
		}
		for _, output := range s.Outputs {
			isMapped[in.id(&output, len(in.Outputs))] = true
		}
	}
	sum := g.Headers
	for i, o := range in.Outputs {
		var size graph.Bytes
		if o.FileSize != nil {
			size.File = *o.FileSize
		} else if o.Type != "NOBITS" {
			size.File = o.Size
		}
		isPerThread := o.Type == "NOBITS" && strings.Contains(o.Flags, "T")
		if strings.Contains(o.Flags, "A") && !isPerThread && (isMapped[int32(i)] || !hasSegments) {
			size.Memory = o.Size
		}
		g.Outputs[i].Size, sum = size, Sum(sum, size)
	}
	g.Size.File = in.Size
	if !hasSegments {
		g.Size.Memory = sum.Memory
	}
	in.isDamaged = in.isDamaged || sum.File > in.Size
}

func (in *inference) addFiles() {
	for _, f := range in.Files {
		file := graph.File{Kind: f.Kind, Name: f.Name, Path: f.Name, Parent: in.file(f.Parent), Included: f.Included, For: none, By: none, Step: none}
		if f.Kind == record.MemberFile && file.Parent == none {
			in.isDamaged = true
		} else if f.Kind == record.MemberFile {
			file.Path = in.Files[file.Parent].Name
			file.Member = strings.TrimSuffix(strings.TrimPrefix(f.Name, file.Path+"("), ")")
		}
		in.g.Files = append(in.g.Files, file)
	}
}

func (in *inference) addSections() {
	g := in.g
	for _, s := range in.Sections {
		section := graph.Section{Name: s.Name, File: in.file(s.File), Index: in.id(s.Index, 1<<31-1), Fate: s.Fate, Group: none,
			Output: graph.OutputID(in.id(s.Output, len(in.Outputs))), Address: uint64(s.Address), Size: s.Size}
		if s.Fate == record.Duplicate || section.File == none && section.Output == none {
			in.sections = append(in.sections, none)
			continue
		}
		isDescription := func(prefix string) bool { return strings.HasPrefix(s.Name, prefix) }
		if section.Output != none && strings.Contains(in.Outputs[section.Output].Flags, "A") ||
			section.Output == none && s.Fate != record.Consumed && s.Fate != record.Stripped && !slices.ContainsFunc([]string{".debug", ".zdebug", ".stab", ".comment"}, isDescription) {
			section.Flags = elf.SHF_ALLOC
		}
		g.Collected = g.Collected || s.Fate == record.Unused
		in.sections, g.Sections = append(in.sections, graph.SectionID(len(g.Sections))), append(g.Sections, section)
	}
}

var rolesByState = map[record.State]graph.Role{record.Undefined: graph.Uses, record.WeakUndefined: graph.UsesWeakly, record.Shared: graph.Defines,
	record.Strong: graph.Defines, record.Weak: graph.DefinesWeakly, record.Common: graph.DefinesCommon}

func (in *inference) addSymbols() {
	g, types := in.g, map[string]elf.SymType{}
	for t := range elf.STT_HIPROC {
		types[objfile.SymbolTypeName(t)] = t
	}
	for _, s := range in.Symbols {
		id := graph.SymbolID(len(g.Symbols))
		symbol := graph.Symbol{Name: s.Name, Local: s.Local, State: s.State, Type: types[s.Type], File: none, Section: in.section(s.Section), Size: s.Size}
		if winner := in.id(s.Winner, len(s.Mentions)); winner != none {
			symbol.File = in.file(s.Mentions[winner].File)
		}
		if symbol.Type == elf.STT_FILE && symbol.File != none {
			g.Files[symbol.File].Source = cmp.Or(g.Files[symbol.File].Source, s.Name)
		}
		if s.Local && (symbol.Section == none || s.Name == "" || symbol.Type == elf.STT_SECTION || strings.HasPrefix(s.Name, ".L") && s.Size == 0) {
			in.targets = append(in.targets, graph.Target{Symbol: none, Section: symbol.Section})
			continue
		}
		if symbol.Section != none {
			in.place(&symbol, id, s.Address)
		}
		in.targets, g.Symbols = append(in.targets, graph.Target{Symbol: id, Section: none}), append(g.Symbols, symbol)
		if s.Local {
			continue
		}
		in.globals[s.Name] = id
		for _, m := range s.Mentions {
			mention := graph.Mention{Symbol: id, Role: rolesByState[m.State]}
			if m.Rule == record.DuplicateGroup {
				mention.Role = graph.Repeats
			}
			if file := in.file(m.File); file != none {
				g.Files[file].Mentions = append(g.Files[file].Mentions, mention)
			} else if mention.Role == graph.Uses {
				g.Required = append(g.Required, id)
			}
			// Compilers name a COMDAT group's section after its weak symbol. The group's other sections are not known.
			if symbol.Section != none && (mention.Role == graph.Repeats || s.State == record.Weak && strings.HasSuffix(g.Sections[symbol.Section].Name, "."+s.Name)) {
				g.Sections[symbol.Section].Group = symbol.Section
			}
		}
	}
}

// place finds a symbol's offset in its section.
func (in *inference) place(symbol *graph.Symbol, id graph.SymbolID, at *address) {
	section := &in.g.Sections[symbol.Section]
	switch {
	case at != nil && section.Output != none && section.Fate != record.Merged && uint64(*at)-section.Address <= section.Size:
		symbol.Offset = uint64(*at) - section.Address
	case section.Output == none && strings.HasSuffix(section.Name, "."+symbol.Name):
		section.Size = max(section.Size, symbol.Size)
	default:
		// It goes past every relocation and apart from every other symbol, so that it is taken to hold none, and to be no alias.
		symbol.Offset = uint64(id+1) << 32
		if section.Output == none && symbol.Size > 0 {
			section.Size = max(section.Size, symbol.Size+1) // which only says that the section has more than this symbol
		}
	}
}

func (in *inference) addScan() {
	g := in.g
	for i, step := range in.Steps {
		id := in.file(step.File)
		if id == none {
			continue
		}
		if f := &g.Files[id]; f.Action == record.DropShared && step.Action == record.AddIndirect {
			f.By = in.file(step.By)
		} else if !f.Included || !f.Action.Includes() {
			f.Action, f.Step, f.For, f.By = step.Action, int32(i), in.target(step.Symbol).Symbol, in.file(step.By)
		}
	}
	for i, f := range in.Files {
		for _, name := range f.Offers {
			if _, isKnown := in.globals[name]; !isKnown {
				in.globals[name], g.Symbols = graph.SymbolID(len(g.Symbols)), append(g.Symbols, graph.Symbol{Name: name, File: none, Section: none})
			}
			if !f.Included {
				g.Files[i].Mentions = append(g.Files[i].Mentions, graph.Mention{Symbol: in.globals[name], Role: graph.Offers})
			}
		}
	}
}

func (in *inference) addReferences() {
	g := in.g
	for _, r := range in.Relocations {
		from, to := in.section(r.Section), in.target(r.Symbol)
		// What only describes the program keeps nothing alive.
		if from != none && to != noTarget && to.Section != from && g.Sections[from].Flags&elf.SHF_ALLOC != 0 && g.Sections[from].Name != ".eh_frame" {
			g.Sections[from].References = append(g.Sections[from].References, graph.Reference{Target: to, Offset: r.Offset})
		}
	}
	for id, section := range g.Sections {
		for _, prefix := range []string{"__start_", "__stop_"} {
			if bound, ok := in.globals[prefix+section.Name]; ok && section.File != none && g.Symbols[bound].File == none && g.Symbols[bound].State == record.Strong {
				g.Ties = append(g.Ties, graph.Tie{From: bound, Target: graph.Target{Symbol: none, Section: graph.SectionID(id)}, Kind: graph.Bounds})
			}
		}
	}
}

func (in *inference) addRoots() {
	g := in.g
	isRoot := map[graph.Target]bool{noTarget: true}
	add := func(symbol graph.SymbolID, section graph.SectionID, reason graph.Reason) {
		if target := (graph.Target{Symbol: symbol, Section: section}); !isRoot[target] {
			isRoot[target], g.Roots = true, append(g.Roots, graph.Root{Target: target, Reason: reason})
		}
	}
	named := map[string]string{"init": "_init", "fini": "_fini"}
	for _, f := range flagsOf(in.Arguments) {
		named[f.name] = f.value
		if strings.HasSuffix(f.name, "gc-sections") && !strings.Contains(f.name, "print") {
			g.Collected = f.name == "gc-sections"
		}
	}
	add(in.entry(cmp.Or(named["e"], named["entry"], "_start")), none, graph.Entry)
	for _, symbol := range g.Required {
		add(symbol, none, graph.Asked)
	}
	for _, name := range []string{named["init"], named["fini"]} {
		if symbol, ok := in.globals[name]; ok {
			add(symbol, none, graph.InitOrFini)
		}
	}
	for _, run := range in.Provenance {
		output, symbol := in.id(run.Output, len(in.Outputs)), in.target(run.Symbol).Symbol
		if output != none && symbol != none && in.Outputs[output].Type == "DYNSYM" && g.Symbols[symbol].Section != none && g.Symbols[symbol].State != record.Shared {
			add(symbol, none, graph.Exported)
		}
	}
	for _, statement := range in.Script.Statements {
		for _, took := range statement.Took {
			if section := in.section(&took); statement.Keep && section != none && g.Sections[section].File != none {
				add(none, section, graph.Kept)
			}
		}
	}
	for id, s := range g.Sections {
		if s.File != none && s.Output != none && in.Outputs[s.Output].Type == "NOTE" {
			add(none, graph.SectionID(id), graph.Note)
		} else if s.File != none && in.Files[s.File].Conversion == record.FromBinary {
			add(none, graph.SectionID(id), graph.Binary)
		}
	}
}

// entry finds a global symbol at the entry point, and prefers the one that is likely to have been asked for.
func (in *inference) entry(likely string) (found graph.SymbolID) {
	found = none
	for i, s := range in.Symbols {
		isThere := in.Entry != 0 && s.Address != nil && *s.Address == in.Entry && s.Section != nil
		if !s.Local && (isThere && (found == none || s.Name == likely) || in.Entry == 0 && s.Name == likely && in.Kind != record.Library && in.Kind != record.Relocatable) {
			found = in.targets[i].Symbol
		}
	}
	return found
}
