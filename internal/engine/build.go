package engine

import (
	"bytes"
	"path"
	"slices"

	"glasslink/internal/lang"
	"glasslink/internal/recipe"
	"glasslink/internal/workspace"
)

var msgNothingToBuild = lang.M("There is nothing to build in this folder. Add or write a source, or type a gcc command: Build and run then repeats it.",
	"这个目录里没有可构建的内容。请添加或编写源文件，或者输入一条 gcc 命令，“构建并运行”随后会重复它。")

// fullRecipe begins with the commands that made the example's objects.
func (e *Engine) fullRecipe() recipe.Recipe {
	return e.desk.recipe.After(workspace.DefaultHome, e.desk.example.Build)
}

// buildAndRun puts the recipe's line in the Command box, where the student can read and change it, and runs it.
func (e *Engine) buildAndRun() {
	r := e.desk.recipe
	if e.objectsMayBeStale() {
		r = e.fullRecipe()
	}
	line := r.Line(e.workspace.Place())
	if line == "" {
		e.notices = e.lastingNotices()
		e.notify(msgNothingToBuild)
		return
	}
	e.run(line)
	// The recipe has nothing to learn from its own line, and would lose its order if that failed half way.
	e.desk.replaying = true
	e.reply.Command = &line
}

// objectsMayBeStale is false while an example is as it came, so that it needs no compiler.
func (e *Engine) objectsMayBeStale() bool {
	for name, original := range e.desk.example.Files {
		data, err := e.workspace.ReadFile(name)
		if (err != nil || !bytes.Equal(data, original)) && !slices.Contains(e.desk.recipe.ByHand, path.Join(workspace.DefaultHome, name)) {
			return true
		}
	}
	return false
}

func (e *Engine) noteCommand(c recipe.Command, script *recipe.Command) {
	if e.desk.commandDir = c.Dir; !e.desk.replaying {
		e.desk.recipe.Note(c, script)
	}
}

// changedByHand keeps Build and run from overwriting what the student wrote or brought.
func (e *Engine) changedByHand(name string) {
	if file := path.Join(workspace.DefaultHome, name); e.fullRecipe().Makes(file) {
		e.desk.recipe.Spare(file)
	}
}
