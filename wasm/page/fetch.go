//go:build js

package main

import (
	"strconv"
	"strings"

	"glasslink/internal/engine/wire"
	"glasslink/wasm/page/dom"
)

// blobSuffix marks the files of a toolchain pack that are gzipped.
const blobSuffix = ".blob"

// These are how site/src/download.ts says that the site has no such file, and that it could not be reached.
const notFound, unreached = "HTTP 404", "no connection"

// fetch gets the files that the engine waits for, while the page stays in use.
func (p *page) fetch(wanted []wire.Wanted) {
	for _, w := range wanted {
		if !p.fetching[w.Address] {
			p.fetching[w.Address] = true
			go p.deliver(w)
		}
	}
}

func (p *page) deliver(w wire.Wanted) {
	delivery := p.download(w)
	p.enqueue(func() wire.Request {
		delete(p.fetching, w.Address)
		return delivery()
	})
}

// download waits for a file, and gives the job that hands it, or its failure, to the engine.
func (p *page) download(w wire.Wanted) job {
	bar := dom.ByID("progress")
	progress := func(received int) {
		bar.Set("max", strconv.FormatInt(w.Size, 10))
		bar.Set("value", strconv.Itoa(received))
		if received == 0 {
			bar.Toggle("value", false) // a bar with no value moves, which shows that the click was heard
		}
		bar.Toggle("hidden", w.Size == 0)
	}
	progress(0)
	// A file that is asked for again was damaged, perhaps in the cache.
	body, err := dom.Fetch(w.Address, p.fetched[w.Address], strings.HasSuffix(w.Address, blobSuffix), int(w.Unpacked), progress)
	bar.Toggle("hidden", true)
	if err == nil || err.Error() != unreached { // otherwise no copy is suspect, and the offline one may serve next time
		p.fetched[w.Address] = true
	}
	action := "fetched?"
	if err != nil {
		action += arg("failure", err.Error())
		if err.Error() == notFound {
			action += "&missing=true"
		}
	} else if strings.HasSuffix(w.Address, blobSuffix) {
		action += arg("hash", body.Hash())
	}
	return func() wire.Request {
		body.Attach() // the body becomes the file's data
		return wire.Request{Action: action, Files: []wire.File{{Name: w.Address}}}
	}
}
