//go:build js

package main

import (
	"glasslink/internal/engine/wire"
	"glasslink/wasm/page/dom"
)

// load reads what earlier visits left, and passes other tabs' changes on to the engine.
func (p *page) load() {
	var err error
	p.kept, err = dom.Load()
	p.reportStore(err)
	dom.OnSaveElsewhere(func(change dom.Entries) {
		action := "sync?"
		for name, data := range change {
			if data == nil {
				action += arg("forget", name)
			}
		}
		p.remember(change)
		p.send(action, present(change)...)
	})
}

// keep stores what a reply changed.
func (p *page) keep(reply wire.Reply) {
	change := dom.Entries{}
	for _, name := range reply.Forget {
		change[name] = nil
	}
	for _, f := range reply.Keep {
		change[f.Name] = f.Data
	}
	if len(change) > 0 {
		p.remember(change)
		p.reportStore(dom.Save(change))
	}
}

func (p *page) remember(change dom.Entries) {
	for name, data := range change {
		p.kept[name] = data
	}
}

// reportStore tells the engine, once, that the store is full or forbidden.
func (p *page) reportStore(err error) {
	if err != nil && !p.storeFailed {
		p.storeFailed = true
		p.send("store-failed?" + arg("reason", err.Error()))
	}
}

func present(entries dom.Entries) []wire.File {
	var files []wire.File
	for name, data := range entries {
		if data != nil {
			files = append(files, wire.File{Name: name, Data: data})
		}
	}
	return files
}

func handouts() (files []wire.File) {
	names, zips := dom.Handouts()
	for _, name := range names {
		files = append(files, wire.File{Name: name, Data: zips[name]})
	}
	return files
}
