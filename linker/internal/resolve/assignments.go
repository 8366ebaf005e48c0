package resolve

import (
	"slices"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input/script"
	"glasslink/linker/record"
)

// A script's assignment defines a symbol, as an object does, and its expression refers to others.
// That much belongs to this pass. The value has to wait for the layout.

type assignment struct {
	*script.Assignment
	within *script.Section // nil outside any
}

func (s *scanner) readStatement(statement script.Statement, within *script.Section) {
	switch a, ok := statement.(*script.Assignment); {
	case !ok || a.MovesCounter():
		script.Expressions(statement, s.referToSymbolsIn)
	case a.Provide:
		s.provides = append(s.provides, assignment{a, within})
	case a.IsUsers():
		s.step(record.LinkerDefines, nil, s.intern(a.Name), None, 0)
		s.assign(assignment{a, within}, record.Assigned)
		s.setFlag(a.Name, Assigned)
	default:
		s.assign(assignment{a, within}, record.Provided)
	}
}

func (s *scanner) assign(a assignment, rule record.Rule) {
	id := s.intern(a.Name)
	d := LinkerSymbol{Symbol: id, Assignment: a.Assignment, Hidden: a.Hidden, Within: []*script.Section{a.within}}
	for _, name := range a.Value.Symbols() {
		d.Reads = append(d.Reads, s.intern(name))
	}
	s.defineByLinker(d, rule)
	s.Assignments[a.Assignment], s.assigned = id, append(s.assigned, a)
	s.referTo(a.Value, Undefined, 0) // --gc-sections must leave these only if something uses the symbol
}

// provide carries out each PROVIDE whose name is wanted. One's expression may want another's name.
func (s *scanner) provide() {
	waiting := map[string]assignment{}
	for _, a := range slices.Backward(s.provides) { // the first of a name wins
		waiting[a.Name] = a
	}
	for queue := slices.Clone(s.provides); len(queue) > 0; queue = queue[1:] {
		a, isWaiting := waiting[queue[0].Name]
		if id := s.Lookup(a.Name); !isWaiting || id == None || !s.isWanted(id) {
			continue
		}
		s.assign(a, record.Provided)
		for _, name := range a.Value.Symbols() {
			if next, ok := waiting[name]; ok {
				queue = append(queue, next)
			}
		}
	}
}

// referToSymbolsIn puts an expression's symbols in U. Those in a branch of ?: may never be read, as in
// DEFINED(size) ? size : 4K, so they count as weak references.
func (s *scanner) referToSymbolsIn(e *script.Expr) { s.referTo(e, Undefined, Required) }

func (s *scanner) referTo(e *script.Expr, strength State, flags Flags) {
	if e == nil {
		return
	}
	if e.Op == script.OpSymbol {
		if s.Journal != nil && !s.Journal.isInLinkerStep() {
			s.step(record.LinkerDefines, nil, None, None, 0)
		}
		s.refer(s.setFlag(e.Name, flags), &mention{state: strength})
	}
	for i, arg := range e.Args {
		if e.Op == script.OpChoice && i > 0 {
			strength = WeakUndefined
		}
		s.referTo(arg, strength, flags)
	}
}

func (j *Journal) isInLinkerStep() bool {
	return len(j.Steps) > 0 && j.Steps[len(j.Steps)-1].Action == record.LinkerDefines
}

// findWhatMoves works out which assigned symbols are addresses and which are plain numbers. In a
// position-independent output the loader must adjust a pointer to the first kind, and not to the second.
// A symbol that is an offset from one other also takes that one's type.
func (s *scanner) findWhatMoves() {
	const mostRounds = 100 // each follows one more forward reference
	for round, hasChanged := 0, true; hasChanged && round < mostRounds; round++ {
		hasChanged = false
		for _, a := range s.assigned {
			id := s.Assignments[a.Assignment]
			d, sym := s.LinkerSymbol(id), &s.Globals[id]
			moved, kind := d.moves, sym.Type
			isOffset := a.within != nil // inside an output section even a number counts from its start
			a.Value.Walk(func(e *script.Expr) { isOffset = isOffset && e.Op != "ABSOLUTE" })
			d.moves = isOffset || s.moves(a.Value)
			if names := a.Value.Symbols(); len(names) == 1 && s.defines(names[0]) {
				sym.Type = s.Globals[s.Lookup(names[0])].Type
			}
			hasChanged = hasChanged || d.moves != moved || sym.Type != kind
		}
	}
}

func (s *scanner) moves(e *script.Expr) bool {
	switch e.Op {
	case script.OpSymbol:
		id := s.Lookup(e.Name)
		if d := s.LinkerSymbol(id); d != nil {
			return !d.IsConstant() || d.Replaced != nil && d.Replaced.Object.Symbol(d.ReplacedIndex).InSection() && slices.Contains(d.Assignment.Value.Symbols(), e.Name)
		}
		return s.Globals[id].DefinedHere() && s.InputSymbol(id).Section != elfio.Absolute
	case script.OpCounter, "ADDR", "LOADADDR", "ORIGIN", "NEXT", "BLOCK", "SEGMENT_START", "DATA_SEGMENT_ALIGN":
		return true
	case "-": // the distance between two addresses does not move
		return len(e.Args) == 2 && s.moves(e.Args[0]) && !s.moves(e.Args[1])
	case "ALIGN":
		return len(e.Args) == 1 || s.moves(e.Args[0])
	case script.OpChoice:
		return slices.ContainsFunc(s.branchesOf(e), s.moves)
	case "&": // x & ~0xfff is an address, and x & 0xfff is an offset in a page
		isLowMask := func(e *script.Expr) bool { return e.Op == script.OpNumber && e.Number&1 == 1 }
		return slices.ContainsFunc(e.Args, s.moves) && !slices.ContainsFunc(e.Args, isLowMask)
	case "+", "|", "MAX", "MIN", "ABSOLUTE", "DATA_SEGMENT_RELRO_END", "DATA_SEGMENT_END":
		return slices.ContainsFunc(e.Args, s.moves)
	}
	return false
}

// branchesOf gives the branches of a choice that may be taken. Whether an input defines a name is known by now.
func (s *scanner) branchesOf(choice *script.Expr) []*script.Expr {
	switch condition := choice.Args[0]; {
	case condition.Op != "DEFINED":
	case !s.defines(condition.Name):
		return choice.Args[2:]
	case s.LinkerSymbol(s.Lookup(condition.Name)) == nil:
		return choice.Args[1:2]
	}
	return choice.Args[1:]
}
