// Package recipe remembers how a workspace's program is built, from the commands that the
// student types, and writes the line that builds and runs it again.
//
// It works as make does, with the rules learnt and not written: for each file, the latest
// command that made it.
package recipe

import (
	"slices"
	"strings"

	"glasslink/internal/shellword"
)

const maxSteps = 200

// Recipe is what was learnt in one workspace. Its JSON is part of the stored workspace.
type Recipe struct {
	Steps []step `json:"steps,omitempty"` // oldest first: one for each output, and one that may be mistyped
	// Run is the latest command that ran a program.
	Run *Command `json:"run,omitempty"`
	// Script is set if a script did the latest building. It then stands for the steps.
	Script *Command `json:"script,omitempty"`
	// Make is the latest make command, unless something else has built since.
	Make *Command `json:"make,omitempty"`
	// Moved holds where mv was asked to take each file.
	Moved map[string]string `json:"moved,omitempty"`
	// ByHand lists the files that the student changed after a step made them.
	ByHand []string `json:"byHand,omitempty"`
}

// Note learns from a command. If a script runs it, script is the command that the student typed.
func (r *Recipe) Note(c Command, script *Command) {
	steps := c.steps()
	builds := len(steps) > 0 || c.tool() == "make" && !slices.ContainsFunc(c.Args, isCleaning)
	if !builds {
		if script == nil && c.tool() == "mv" {
			r.noteMove(c)
		} else if script == nil && c.isRun() && c.Absent == nil {
			r.Run = &c
		}
		return
	}
	r.Script, r.Make = script, nil
	if script != nil {
		r.Run = nil
	} else if len(steps) == 0 {
		r.Make = &c
	}
	for _, s := range steps {
		r.add(s)
		r.ByHand = slices.DeleteFunc(r.ByHand, func(file string) bool { return file == s.Output })
	}
}

// isCleaning recognises the goals by which a makefile removes what it has made.
func isCleaning(goal string) bool { return strings.HasSuffix(goal, "clean") }

// add replaces the step that made the same file. A step with absent inputs may be mistyped, so it does not
// replace one whose inputs were all there.
func (r *Recipe) add(s step) {
	replaced := func(old step) bool { return old.Output == s.Output && (s.Absent == nil || old.Absent != nil) }
	r.Steps = append(slices.DeleteFunc(slices.Clone(r.Steps), replaced), s)
	r.Steps = r.Steps[max(len(r.Steps)-maxSteps, 0):]
}

// After gives the recipe as if some lines of plain words had been run in dir before it began.
func (r Recipe) After(dir string, lines []string) Recipe {
	var whole Recipe
	for _, line := range lines {
		if args := strings.Fields(line); len(args) > 0 && shellword.Line(args) == strings.Join(args, " ") {
			whole.Note(Command{Dir: dir, Args: args, Text: line}, nil)
		}
	}
	for _, s := range r.Steps {
		whole.add(s)
	}
	r.Steps = whole.Steps
	return r
}

// Makes tells whether a step makes a file.
func (r Recipe) Makes(file string) bool {
	return slices.ContainsFunc(r.Steps, func(s step) bool { return s.Output == file })
}

// Spare keeps a file that the student has changed from being made again, until they make it themselves.
func (r *Recipe) Spare(file string) {
	if !slices.Contains(r.ByHand, file) {
		r.ByHand = append(r.ByHand, file)
	}
}

// Line builds the program and runs it. It is "" if there is nothing to build.
func (r Recipe) Line(at Place) string {
	r = r.afterMoves(at)
	if r.Run != nil && r.Run.lacksStandardInput(at) {
		r.Run = nil
	}
	if r.Script != nil && !r.Script.lacksScript(at) {
		plan := []step{{Command: *r.Script}}
		if r.Run != nil && (!r.Run.lacksProgram(at) || r.Makes(r.Run.resolve(r.Run.Args[0]))) {
			plan = append(plan, step{Command: *r.Run})
		}
		return join(plan, at.Dir)
	}
	if plan := r.makePlan(at); plan != nil {
		return join(plan, at.Dir)
	}
	r = r.current(at)
	plan, program := r.plan(at)
	switch {
	case program == nil:
	case r.Run != nil && r.Run.mentions(program.Output):
		plan = append(plan, step{Command: *r.Run})
	case at.isForBareMachine(program.Output) || slices.ContainsFunc(plan, step.makesFlatBinary):
	default:
		plan = append(plan, step{Command: Command{Dir: at.Dir, Text: RunLine(at.Dir, program.Output)}})
	}
	return join(plan, at.Dir)
}

// StagesLine builds the program, and has gcc keep the files that it makes on the way.
func (r Recipe) StagesLine(at Place) string {
	plan, _ := r.afterMoves(at).current(at).plan(at)
	compiles := false
	for i, s := range plan {
		if s.tool() != "ar" && slices.ContainsFunc(s.inputs(), isSource) {
			compiles = true
			if s.isDriver() {
				plan[i].Text += " -save-temps"
			}
		}
	}
	if !compiles {
		return ""
	}
	return join(plan, at.Dir)
}

// join writes steps as one line that stops at the first failure. Sources with the same options share a command.
func join(plan []step, dir string) string {
	var commands []string
	for len(plan) > 0 {
		first, text := plan[0], plan[0].Text
		if first.Source == "" {
			plan = plan[1:]
		}
		for first.Source != "" && len(plan) > 0 && plan[0].Source != "" && plan[0].Text == first.Text && plan[0].Dir == first.Dir {
			text, plan = text+" "+shellword.Line([]string{plan[0].Source}), plan[1:]
		}
		commands = append(commands, shellword.In(first.Dir, dir, text))
	}
	return strings.Join(commands, " && ")
}
