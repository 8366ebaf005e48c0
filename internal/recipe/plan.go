package recipe

import (
	"path"
	"slices"
	"strings"
)

// current gives the recipe for the files that there are now: one step for each output, and none
// that would fail for want of a file. If that leaves no program, one is suggested or guessed.
func (r Recipe) current(at Place) Recipe {
	typed := r.possible(at)
	if slices.ContainsFunc(typed, step.makesProgram) {
		r.Steps = typed
		return r
	}
	var suggested Recipe
	for _, line := range at.Suggested {
		for _, c := range commandsIn(at.Home, line) {
			suggested.Note(c, nil)
		}
		both := Recipe{Steps: slices.Concat(suggested.Steps, typed), ByHand: r.ByHand}
		if steps := both.possible(at); slices.ContainsFunc(steps, step.makesProgram) {
			r.Steps = steps
			if r.Run == nil {
				r.Run = suggested.Run
			}
			return r
		}
	}
	if lostProgram := slices.ContainsFunc(r.Steps, step.makesProgram); len(typed) == 0 || lostProgram {
		typed = guess(at)
	}
	r.Steps = typed
	return r
}

// possible drops the steps that were mistyped, have been replaced or have lost their files. It takes
// removed files out of the remaining steps.
func (r Recipe) possible(at Place) []step {
	steps := slices.DeleteFunc(slices.Clone(r.Steps), func(s step) bool {
		return len(s.Args) == 0 || at.lacks(s.Dir) || slices.Contains(r.ByHand, s.Output) && at.has(s.Output)
	})
	missing := func(file string) bool {
		return at.lacks(file) && !slices.ContainsFunc(steps, func(s step) bool { return s.Output == file })
	}
	// Dropping a step can make its output missing, so the search repeats until no step is dropped.
	for {
		i := slices.IndexFunc(steps, func(s step) bool { return s.isUnusable(at, missing) })
		if i < 0 {
			break
		}
		steps = slices.Delete(steps, i, i+1)
	}
	var latest Recipe
	for _, s := range steps {
		s.Absent = nil
		latest.add(s.without(missing))
	}
	return latest.Steps
}

// isUnusable reports whether a step was mistyped, or has lost too many of its inputs to be repaired.
func (s step) isUnusable(at Place, missing func(file string) bool) bool {
	if slices.ContainsFunc(s.Absent, missing) {
		return true
	}
	before, left := s.inputs(), s.without(missing).inputs()
	if len(left) == len(before) {
		return false
	}
	mayHaveMain := func(name string) bool {
		file := s.resolve(name)
		return !at.has(file) || path.Ext(file) == ".a" || at.definesMain(file)
	}
	return len(left) == 0 || s.isDriver() && s.makesProgram() && !slices.ContainsFunc(left, mayHaveMain)
}

// without takes some inputs out of a step. It leaves a glob as it is, since the shell expands it again.
func (s step) without(missing func(file string) bool) step {
	gone := slices.DeleteFunc(s.inputs(), func(name string) bool { return strings.ContainsAny(name, "*?[") || !missing(s.resolve(name)) })
	if len(gone) == 0 {
		return s
	}
	s.Args = slices.DeleteFunc(slices.Clone(s.Args), func(arg string) bool { return slices.Contains(gone, arg) })
	s.Text = rewrite(s.Text, func(word string, _ bool) string {
		if slices.Contains(gone, word) {
			return ""
		}
		return word
	})
	return s
}

// lacksScript reports whether a command such as "sh build.sh" has lost the script that it runs.
func (c Command) lacksScript(at Place) bool {
	byName := slices.Contains([]string{"sh", "bash", "source", "."}, c.Args[0]) && len(c.Args) > 1 && c.Args[1] != "-c"
	return at.lacks(c.Dir) || c.lacksProgram(at) || byName && at.lacks(c.resolve(c.Args[1]))
}

func (c Command) lacksStandardInput(at Place) bool {
	for _, statement := range parse(c.Text) {
		for _, r := range statement.Redirs {
			if slices.ContainsFunc(fields(r.Word), func(name string) bool { return at.lacks(c.resolve(name)) }) {
				return true
			}
		}
	}
	return at.lacks(c.Dir)
}

// plan gives the steps to take, each after those that make its inputs, and the program that they make.
// Of all that was ever typed, it takes the latest program, the libraries that the program may load
// while it runs, and the very latest step.
func (r Recipe) plan(at Place) (plan []step, program *step) {
	steps := r.Steps
	for i := range steps {
		if steps[i].makesProgram() {
			program = &steps[i]
		}
	}
	taken := map[string]bool{}
	var take func(step)
	take = func(s step) {
		if taken[s.Output] {
			return
		}
		taken[s.Output] = true
		needed := slices.DeleteFunc(slices.Clone(steps), func(earlier step) bool { return !s.mentions(earlier.Output) })
		for _, earlier := range needed {
			take(earlier)
		}
		plan = append(plan, s)
	}
	for i, s := range steps {
		if &steps[i] == program || i == len(steps)-1 || (program == nil || s.makesLibrary()) && at.has(s.Output) {
			take(s)
		}
	}
	// An image that objcopy made would otherwise be left as it was before the program was linked again.
	for _, s := range steps {
		if program != nil && s.copyPlace() > 0 && s.mentions(program.Output) {
			take(s)
		}
	}
	return plan, program
}
