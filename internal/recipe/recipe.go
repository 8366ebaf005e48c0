// Package recipe remembers how a workspace's program is built, from the commands that the
// student types, and writes the line that builds and runs it again.
//
// It works as make does, with the rules learnt and not written: for each file, the latest
// command that made it.
package recipe

import (
	"path"
	"slices"
	"strings"
)

const maxSteps = 200

// Recipe is what was learnt in one workspace. Its JSON is part of the stored workspace.
type Recipe struct {
	Steps []step `json:"steps,omitempty"` // oldest first, one for each output
	// Run is the latest command that ran a program.
	Run *Command `json:"run,omitempty"`
	// Script is set if a script did the latest building. It then stands for the steps.
	Script *Command `json:"script,omitempty"`
	// ByHand lists the files that the student changed after a step made them.
	ByHand []string `json:"byHand,omitempty"`
}

// Note learns from a command. If a script runs it, script is the command that the student typed.
func (r *Recipe) Note(c Command, script *Command) {
	steps := c.steps()
	if len(steps) == 0 {
		if script == nil && (strings.Contains(c.Args[0], "/") || c.Args[0] == "setarch") {
			r.Run = &c
		}
		return
	}
	if r.Script = script; script != nil {
		r.Run = nil
	}
	for _, s := range steps {
		r.add(s)
		r.ByHand = slices.DeleteFunc(r.ByHand, func(file string) bool { return file == s.Output })
	}
}

func (r *Recipe) add(s step) {
	r.Steps = append(slices.DeleteFunc(r.Steps, func(old step) bool { return old.Output == s.Output }), s)
	r.Steps = r.Steps[max(len(r.Steps)-maxSteps, 0):]
}

// After gives the recipe as if some lines of plain words had been run in dir before it began.
func (r Recipe) After(dir string, lines []string) Recipe {
	var whole Recipe
	for _, line := range lines {
		if args := strings.Fields(line); len(args) > 0 && Quote(args...) == strings.Join(args, " ") {
			whole.Note(Command{dir, args, line}, nil)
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

// Place is where a line will run. Paths are absolute.
type Place struct {
	Dir   string
	Files []string
}

// plan gives the steps to take, each after those that make its inputs, and the program that they make.
// Of all that was ever typed, it takes the latest program, the libraries that the program may load
// while it runs, and the very latest step.
func (r Recipe) plan(at Place) (plan []step, program *step) {
	steps := slices.DeleteFunc(slices.Clone(r.Steps), func(s step) bool { return slices.Contains(r.ByHand, s.Output) })
	if len(r.Steps) == 0 {
		steps = guess(at)
	}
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
		if &steps[i] == program || i == len(steps)-1 || (program == nil || s.makesLibrary()) && slices.Contains(at.Files, s.Output) {
			take(s)
		}
	}
	return plan, program
}

// guess is for a folder where nothing has been built: all its sources, objects and archives make one program.
func guess(at Place) []step {
	var sources, objects, archives []string
	driver, stems := "gcc", map[string]bool{}
	for _, kinds := range []string{".c .cc .cpp", ".s .S", ".o", ".a"} {
		for _, file := range at.Files {
			name, suffix := path.Base(file), path.Ext(file)
			stem := strings.TrimSuffix(name, suffix)
			if strings.HasPrefix(name, "-") {
				name = "./" + name
			}
			switch {
			case path.Dir(file) != at.Dir || !slices.Contains(strings.Fields(kinds), suffix):
			case suffix == ".a":
				archives = append(archives, name)
			case stems[stem]: // made from a source that is taken already
			case suffix == ".o":
				objects = append(objects, name)
			default:
				sources, stems[stem] = append(sources, name), true
				if suffix == ".cc" || suffix == ".cpp" {
					driver = "g++"
				}
			}
		}
	}
	if len(sources)+len(objects) == 0 {
		return nil
	}
	args := slices.Concat([]string{driver, "-g", "-Og", "-o", "prog"}, sources, objects, archives)
	return Command{at.Dir, args, Quote(args...)}.steps()
}

// Line builds the program and runs it. It is "" if there is nothing to build.
func (r Recipe) Line(at Place) string {
	plan, program := r.plan(at)
	run := r.Run
	switch {
	case r.Script != nil:
		plan = []step{{Command: *r.Script}}
	case program == nil:
		run = nil
	case run == nil || !run.mentions(program.Output):
		run = &Command{Dir: at.Dir, Text: Quote(relative(at.Dir, program.Output))}
	}
	if run != nil {
		plan = append(plan, step{Command: *run})
	}
	return join(plan, at.Dir)
}

// StagesLine builds the program, and has gcc keep the files that it makes on the way.
func (r Recipe) StagesLine(at Place) string {
	plan, _ := r.plan(at)
	compiles := false
	for i, s := range plan {
		if tool := path.Base(s.Args[0]); tool != "ar" && slices.ContainsFunc(s.operands(), func(i int) bool { return isSource(s.Args[i]) }) {
			if compiles = true; s.isDriver() {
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
			text, plan = text+" "+Quote(plan[0].Source), plan[1:]
		}
		if first.Dir != dir {
			text = "(cd " + Quote(relative(dir, first.Dir)) + " && " + text + ")"
		}
		commands = append(commands, text)
	}
	return strings.Join(commands, " && ")
}

// relative is the way from a folder to a file, beginning with "./" or "../".
func relative(dir, file string) string {
	up := ""
	for ; !strings.HasPrefix(file+"/", strings.TrimSuffix(dir, "/")+"/"); dir = path.Dir(dir) {
		up += "../"
	}
	if up == "" {
		up = "./"
	}
	return up + strings.TrimPrefix(file[len(dir):], "/")
}
