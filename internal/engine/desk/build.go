package desk

import (
	"path"
	"slices"

	"glasslink/internal/recipe"
	"glasslink/internal/view/exercise"
	"glasslink/internal/workspace"
)

// The recipe is read from the store each time, so that all tabs add to the same one.
const (
	recipeSubkey      = "recipe"
	beforeResetSubkey = "recipe-before-reset"
)

func (d *Desk) recipe() (r recipe.Recipe) {
	if d.store.Read(d.key(recipeSubkey), &r) {
		return r
	}
	if older, found := d.readLegacyScene(); found {
		return older.Recipe
	}
	return d.givenRecipe()
}

func (d *Desk) givenRecipe() recipe.Recipe {
	if shared := d.Item.Snapshot; shared != nil && shared.Desk != nil {
		return shared.Desk.Recipe
	}
	return recipe.Recipe{}
}

func (d *Desk) updateRecipe(change func(*recipe.Recipe)) {
	r := d.recipe()
	change(&r)
	d.store.Write(d.key(recipeSubkey), r)
}

// fullRecipe returns the recipe with the commands that made the example's objects in front of it.
func (d *Desk) fullRecipe() recipe.Recipe {
	return d.recipe().After(workspace.DefaultHome, d.Item.Build)
}

func (d *Desk) place() recipe.Place {
	at := d.workspace.Place()
	for _, c := range d.Item.Commands {
		if !c.Fails {
			at.Suggested = append(at.Suggested, c.Line)
		}
	}
	at.Suggested = append(at.Suggested, exercise.SessionOf(&d.Memory).Lines(d.Files())...)
	return at
}

// Build runs the line that builds and runs the program. It says whether there is one.
func (d *Desk) Build() bool {
	d.protectCommandTexts()
	r := d.recipe()
	// While an example's files are unchanged, its prebuilt objects serve, and no compiler is needed.
	if slices.ContainsFunc(d.Folder.Differing(), func(name string) bool { return !slices.Contains(r.ByHand, inHome(name)) }) {
		r = d.fullRecipe()
	}
	line := r.Line(d.place())
	if line != "" {
		d.start(line, building)
	}
	return line != ""
}

// protectCommandTexts spares each text that a command such as sed wrote, and no compiler did.
func (d *Desk) protectCommandTexts() {
	d.Folder.Settle()
	for _, text := range d.Folder.CommandTexts() {
		if d.origins.Of(text.Data) == nil {
			d.protectFromBuild(text.Name)
		}
	}
}

func inHome(name string) string { return path.Join(workspace.DefaultHome, name) }

// protectFromBuild keeps Build from overwriting a file that the student wrote or added.
func (d *Desk) protectFromBuild(name string) {
	if d.fullRecipe().Makes(inHome(name)) {
		d.updateRecipe(func(r *recipe.Recipe) { r.Spare(inHome(name)) })
	}
}
