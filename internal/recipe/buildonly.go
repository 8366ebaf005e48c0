package recipe

import "slices"

// A Build is the part of a recipe's line that makes the program.
type Build struct {
	Line string // "" if there is nothing to build
	// Compiles says that it may need a compiler or an assembler.
	Compiles bool
	// MayRun says that it cannot be kept from running a program, since a script or a makefile does the work.
	MayRun bool
}

// BuildOnly is Line without the command that runs the program.
func (r Recipe) BuildOnly(at Place) Build {
	r = r.afterMoves(at)
	if r.Script != nil && !r.Script.lacksScript(at) {
		return Build{join([]step{{Command: *r.Script}}, at.Dir), true, true}
	}
	if plan := r.makePlan(at); plan != nil {
		m, _ := readMakefile(plan[0].Command, at)
		_, runs := m.programs()
		return Build{join(plan[:1], at.Dir), true, runs}
	}
	plan, _ := r.current(at).plan(at)
	compiles := slices.ContainsFunc(plan, func(s step) bool {
		return s.tool() == "cpp" || s.tool() != "ar" && slices.ContainsFunc(s.inputs(), isSource)
	})
	return Build{Line: join(plan, at.Dir), Compiles: compiles}
}
