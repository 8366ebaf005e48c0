//go:build js

package main

import (
	"time"

	"glasslink/internal/engine/wire"
	"glasslink/wasm/page/dom"
)

// load reads what earlier visits left, and passes other tabs' changes on to the engine.
func (p *page) load() {
	stored, err := dom.Load(nil)
	p.mirror = wire.Mirror{Kept: stored, Write: dom.Save, Pause: 2 * time.Second}
	if err != nil {
		p.mirror.Failure = err.Error()
	}
	// The values are read only when this job runs, so two tabs that write at once end with the same values.
	dom.OnSaveElsewhere(func(keys []string) {
		p.enqueue(func() wire.Request {
			change, _ := dom.Load(keys) // if they cannot be read, this tab goes on with its own
			files, forgotten := p.mirror.Adopt(change)
			request := wire.Request{Action: "sync?", Files: files}
			for _, key := range forgotten {
				request.Action += arg("forget", key)
			}
			return request
		})
	})
}

// keep stores what a reply changed.
func (p *page) keep(reply *wire.Reply) {
	if p.mirror.Save(reply) {
		p.reportStore()
	}
	if reply.Persist {
		go func() {
			if !dom.Persist() {
				p.report("store-kept?value=false")
			}
		}()
	}
}

// reportStore tells the engine that the store is full or forbidden, or that it works again.
func (p *page) reportStore() { p.report("store-failed?" + arg("reason", p.mirror.Failure)) }

func startFiles() (files []wire.File) {
	names, data := dom.StartFiles()
	for _, name := range names {
		files = append(files, wire.File{Name: name, Data: data[name]})
	}
	return files
}
