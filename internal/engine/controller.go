package engine

import (
	"errors"
	"io/fs"
	"strings"

	"glasslink/internal/engine/folder"
	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
)

// This file handles the requests that the page's controller sends on the browser's behalf, such as a
// finished download or a change in another tab.

var msgNotKept = lang.M("The offline copy is not complete (%s). Reload the page and try again: what has been fetched is kept.",
	"离线副本尚不完整（%s）。请刷新页面后重试，已下载的部分会保留。")

type (
	starting struct {
		Language, Site, Fragment string
		Tab, FormerTab           string // the IDs of this load of the page and of the previous load in the same tab
		Zone                     int    // minutes east of UTC
		NoPack                   bool   // the page is known to have no toolchain pack
		SaveData                 bool   // the student has asked the browser to download little
		Pages                    bool   // the site has the static pages, under learn/
		Drawn                    bool   // the page shows the first example already, as it was drawn when the site was built
		Failure                  string // why the previous engine ended, if it failed
	}
	fetching struct {
		Failure string
		Missing bool   // the site has no such file
		Hash    string // the file's SHA-256, if the browser has computed it
	}
	syncing struct{ Forget []string }
	failing struct{ Reason string } // "" once the store works again
	answer  struct{ Value bool }
	keeping struct {
		frame.Offline
		Failure string
	}
)

var (
	startVerb       = view.NewVerb[starting]("start", view.Runs)
	asDrawnVerb     = view.NewVerb[view.None]("as-drawn", view.Shows)
	stepVerb        = view.NewVerb[view.None]("step", view.Shows)
	fetchedVerb     = view.NewVerb[fetching]("fetched", view.Shows)
	syncVerb        = view.NewVerb[syncing]("sync", view.Shows)
	visitVerb       = view.NewVerb[view.Typed]("visit", view.Runs)
	returnVerb      = view.NewVerb[view.Typed]("return", view.Runs)
	storeFailedVerb = view.NewVerb[failing]("store-failed", view.Shows)
	storeKeptVerb   = view.NewVerb[answer]("store-kept", view.Shows)
	offlineVerb     = view.NewVerb[keeping]("offline", view.Shows)
)

// fetched passes a downloaded file, or the reason that the download failed, to whatever waits for it.
func (x *exchange) fetched(f fetching) {
	var failure error
	if f.Missing {
		failure = notFoundError(f.Failure)
	} else if f.Failure != "" {
		failure = errors.New(f.Failure)
	}
	for _, file := range x.files {
		if awaited := x.awaited; awaited != nil && awaited.file == file.Name {
			x.awaited = nil
			x.finishVisit(file, failure, awaited.keys)
		} else if strings.HasPrefix(file.Name, wire.CourseFolder) {
			x.itemFetched(file, failure)
		} else {
			name := strings.TrimPrefix(file.Name, packFolder)
			x.workspace.Keep(name, file.Data, f.Hash)
			x.busyRunner().Deliver(name, file.Data, failure)
		}
	}
}

// notFoundError is an fs.ErrNotExist that carries the front end's own message.
type notFoundError string

func (m notFoundError) Error() string        { return string(m) }
func (m notFoundError) Is(target error) bool { return target == fs.ErrNotExist }

// sync takes in what another tab has saved. Each tab keeps its own settings and scene.
func (x *exchange) sync(s syncing) {
	x.desk.Folder.Settle()
	folder.Sync(x.store, x.files, s.Forget)
	if item, _ := x.catalogue.Find(x.desk.Item.ID); item == x.desk.Item {
		x.desk.Sync()
	} else {
		x.reopen()
	}
}

func (x *exchange) noteOffline(k keeping) {
	x.screen.offline = k.Offline
	if k.Failure != "" {
		x.screen.notify(msgNotKept, k.Failure)
	}
}
