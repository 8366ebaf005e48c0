package engine

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"glasslink/internal/engine/store"
	"glasslink/internal/scene"
)

// Tabs share their files, as two terminals share a home folder, but each has its own settings and
// scene. A new tab begins with those that were stored last, and a reloaded one with its own.

const (
	settingsKey = store.Format + "settings"
	mostTabs    = 8
)

// tab is what this tab last stored. A tab writes only what it has itself changed since then. Otherwise two
// tabs would overwrite each other's settings without end.
type tab struct {
	id              string // "" if the front end has no tabs
	opened          int64
	settings, scene []byte
	sceneKey        string
	askedToPersist  bool
}

type storedTab struct {
	Opened   int64        `json:"opened"`
	Settings settings     `json:"settings"`
	Scene    *scene.Scene `json:"scene"`
}

// loadTab reads the settings, and returns the scene that this tab left, or nil. Each load of the page has a
// new ID, because a duplicated tab cannot tell itself from a reloaded one. The entry of the former ID is
// deleted: if that tab is still open, it stores its entry again.
func (x *exchange) loadTab(id, former string) *scene.Scene {
	x.tab.id, x.tab.opened = id, time.Now().UnixMilli()
	own := storedTab{}
	if x.store.Read(store.TabPrefix+id, &own) || x.store.Read(store.TabPrefix+former, &own) {
		x.store.Delete(store.TabPrefix + former)
		x.screen.settings = own.Settings
	} else {
		x.store.Read(settingsKey, &x.screen.settings)
		x.screen.Sharing = false
	}
	for _, line := range x.screen.Lines {
		x.screen.recall.Add(line)
	}
	x.forgetOldTabs()
	return own.Scene
}

func (x *exchange) forgetOldTabs() {
	opened := func(key string) int64 {
		var t struct{ Opened int64 }
		x.store.Read(key, &t)
		return t.Opened
	}
	keys := x.store.Keys(store.TabPrefix)
	slices.SortFunc(keys, func(a, b string) int { return cmp.Compare(opened(b), opened(a)) })
	for _, key := range keys[min(len(keys), mostTabs):] {
		x.store.Delete(key)
	}
}

// save stores the open desk and the settings.
func (x *exchange) save() {
	x.desk.Folder.Settle()
	x.desk.NoteProgress()
	x.screen.Lines = x.screen.recall.Lines()
	now, t := x.desk.Scene(), &x.tab
	settings, text, key := store.JSON(x.screen.settings), store.JSON(now), store.Key(x.desk.Item.ID, store.Scene)
	newSettings, newScene := !bytes.Equal(settings, t.settings), !bytes.Equal(text, t.scene) || key != t.sceneKey
	t.settings, t.scene, t.sceneKey = settings, text, key
	if newSettings {
		x.store.Put(settingsKey, settings)
	}
	if newScene {
		x.store.Put(key, text)
	}
	if t.id != "" && (newSettings || newScene || !x.store.Has(store.TabPrefix+t.id)) {
		x.store.Write(store.TabPrefix+t.id, storedTab{t.opened, x.screen.settings, &now})
	}
	if newScene || x.store.LacksAny(now.Blobs) {
		x.store.PutBlobs(now.Blobs)
	}
	// Some browsers ask the student before they make storage persistent, so the request waits until there
	// is work to keep.
	if !t.askedToPersist && x.desk.Folder.Work() != nil {
		t.askedToPersist, x.reply.Persist = true, true
	}
}
