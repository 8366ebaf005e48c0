package engine

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"

	"glasslink/examples"
	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/lang"
	"glasslink/internal/recipe"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
	"glasslink/internal/workspace"
)

// The front end keeps the engine's state as named byte strings, in this format, version 1.
// DESK is an example's ID, or empty. Of an example, only what differs from it is kept.
//
//	1/settings          JSON: settings
//	1/DESK/last         JSON: lastCommand
//	1/DESK/file/NAME    a file's bytes; NAME is escaped as in a URL
//	1/DESK/gone/NAME    nothing: the example's file was removed
//	1/DESK/snapshot     a workspace file, where DESK came from one or from a link
//	1//compiled/HASH    a result of the compile cache, which all desks share
//	1/DESK/lesson       a zip: the folder of a lesson that was added to the page
//	1/DESK/exercise     the same, for an exercise
//	1/DESK/seed         in decimal, the seed of a practice problem
const (
	formatPrefix = "1/"
	settingsKey  = formatPrefix + "settings"
)

type settings struct {
	Language string        `json:"language"` // "" follows the browser
	Theme    string        `json:"theme"`
	Example  string        `json:"example"`
	View     string        `json:"view"`
	Lecture  frame.Lecture `json:"lecture,omitempty"`
}

type lastCommand struct {
	Line   string        `json:"line"`
	Linked bool          `json:"linked"`          // Line made the last link
	Args   []string      `json:"args"`            // of the last link
	Digest string        `json:"digest"`          // of its outcome
	Recipe recipe.Recipe `json:"recipe,omitzero"` // for Build and run

	Folder   string `json:"folder"`   // where Line began
	LinkedBy typed  `json:"linkedBy"` // the line that made the last link

	Step int `json:"step,omitempty"` // of the lesson
}

// key names a thing of the open desk.
func (e *Engine) key(thing string) string { return formatPrefix + e.desk.example.ID + "/" + thing }

func (e *Engine) fileKeys(name string) (file, gone string) {
	return e.key("file/" + url.PathEscape(name)), e.key("gone/" + url.PathEscape(name))
}

// fileNamed gives the file of the open desk that a key is about.
func (e *Engine) fileNamed(key string) (name string, ok bool) {
	if !strings.HasPrefix(key, e.key("file/")) && !strings.HasPrefix(key, e.key("gone/")) {
		return "", false
	}
	name, err := url.PathUnescape(key[len(e.key("file/")):])
	return name, err == nil
}

// start brings a new engine to the kept state. What cannot be read of it is passed over.
func (e *Engine) start(a view.Action, kept []wire.File) {
	var bundled []wire.File
	for _, f := range kept {
		if strings.HasPrefix(f.Name, wire.Handouts) {
			bundled = append(bundled, f)
		} else {
			e.kept[f.Name] = f.Data
		}
	}
	e.restoreLessons()
	e.listExercises()
	e.settings = settings{Example: examples.First}
	address := parseFragment(a.Args.Get("fragment"))
	e.embed(address)
	_ = json.Unmarshal(e.kept[settingsKey], &e.settings)
	if e.lang = lang.Parse(e.settings.Language); e.settings.Language == "" {
		e.lang = lang.Parse(a.Args.Get("language"))
	}
	e.site = a.Args.Get("site")
	e.listShared()
	// What ended the last engine may have been a link, or a view of one: neither is tried again.
	failure := a.Args.Get("failure")
	if failure != "" {
		e.settings.View = ""
		e.concealed = false
		e.notify(msgRestarted, failure)
	}
	fresh := e.listBundled(bundled)
	opened := false
	e.keepingNotices(func() { opened = failure == "" && e.visit(address) })
	e.keepingNotices(func() {
		if !opened && fresh != "" {
			e.openAdded(fresh)
		} else if !opened {
			e.openDesk(e.settings.Example, failure == "")
		}
	})
}

// listBundled lists the lessons that are inside a one-file playground, and gives the ID of
// the first that this browser has not seen before, or "".
func (e *Engine) listBundled(zips []wire.File) (fresh string) {
	for _, zipped := range zips {
		files, err := handout.Unpack(zipped)
		if err != nil {
			e.notify(msgDamaged, zipped.Name, err.Error())
			continue
		}
		before := len(e.examples)
		if e.addLessons(files); len(e.examples) > before && fresh == "" {
			fresh = e.examples[before].ID
		}
	}
	return fresh
}

func (e *Engine) lastCommand() (last lastCommand, found bool) {
	err := json.Unmarshal(e.kept[e.key("last")], &last)
	return last, err == nil
}

func (e *Engine) restoreFiles() {
	for name := range e.desk.example.Files {
		e.restore(name)
	}
	for key := range e.kept {
		if name, ok := e.fileNamed(key); ok {
			e.restore(name)
		}
	}
	for _, f := range e.files() {
		_ = e.workspace.Put(workspace.Plain(f.Name, f.Data)) // it has just been written
	}
}

// restore makes one file of the workspace what the kept state says it is.
func (e *Engine) restore(name string) {
	file, gone := e.fileKeys(name)
	data, exists := e.kept[file]
	if _, removed := e.kept[gone]; !exists && !removed {
		data, exists = e.desk.example.Files[name]
	}
	if exists {
		e.write(name, data)
	} else {
		_ = e.workspace.Remove(name) // it need not be there
	}
}

// sync takes in what another tab changed. Each tab has its own settings and last command.
func (e *Engine) sync(changed []wire.File, forgotten []string) {
	keys := slices.Clone(forgotten)
	for _, key := range forgotten {
		delete(e.kept, key)
	}
	for _, f := range changed {
		if f.Name != settingsKey && f.Name != e.key("last") {
			e.kept[f.Name], keys = f.Data, append(keys, f.Name)
		}
	}
	for _, key := range keys {
		if name, ok := e.fileNamed(key); ok {
			e.restore(name)
		}
	}
}

// keep puts in the reply how the state differs from what the front end has.
func (e *Engine) keep() {
	now := e.state()
	for _, key := range slices.Sorted(maps.Keys(e.kept)) {
		_, isFile := e.fileNamed(key)
		if _, present := now[key]; isFile && !present {
			delete(e.kept, key)
			e.reply.Forget = append(e.reply.Forget, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(now)) {
		if old, ok := e.kept[key]; !ok || !bytes.Equal(old, now[key]) {
			e.kept[key] = now[key]
			e.reply.Keep = append(e.reply.Keep, wire.File{Name: key, Data: now[key]})
		}
	}
}

// state is the settings and the open desk, by key.
func (e *Engine) state() map[string][]byte {
	d, state := e.desk, map[string][]byte{}
	last := lastCommand{Line: d.command.Line, Linked: d.command.Linked, Digest: d.digest, Recipe: d.recipe, Folder: d.typed.Folder, LinkedBy: d.linkedBy, Step: d.step}
	if d.link != nil {
		last.Args = d.link.Args
	}
	state[settingsKey], _ = json.Marshal(e.settings) // strings cannot fail
	state[e.key("last")], _ = json.Marshal(last)

	for name := range d.example.Files {
		_, gone := e.fileKeys(name)
		state[gone] = nil
	}
	for _, f := range e.files() {
		file, gone := e.fileKeys(f.Name)
		delete(state, gone)
		if original, ok := d.example.Files[f.Name]; !ok || !bytes.Equal(original, f.Data) {
			state[file] = f.Data
		}
	}
	return state
}
