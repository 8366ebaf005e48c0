//go:build js

// Command page is the page's controller. It knows no view: it turns events into the actions
// that elements carry, sends them to the engine one at a time, and shows the replies.
package main

import (
	"maps"
	"slices"
	"strings"
	"time"

	"glasslink/internal/engine/wire"
	"glasslink/wasm/page/dom"
)

// stopTimeout is how long Stop waits for the engine to answer before it replaces the engine with a new one.
const stopTimeout = 3 * time.Second

// A job makes a request when its turn comes. It may block, to read files.
type job func() wire.Request

type page struct {
	queue  []job
	wake   chan struct{}
	mirror wire.Mirror
	// overdue runs from a click on Stop until the engine next answers.
	overdue *time.Timer
	// fetching holds the downloads under way, and fetched those that were tried before.
	fetching, fetched map[string]bool
	place             string // the engine's, as of its last reply
	typing            bool   // the last thing done was to type in the Command box
}

func main() {
	p := &page{wake: make(chan struct{}, 1), fetching: map[string]bool{}, fetched: map[string]bool{}}
	p.load()
	p.listen()
	p.run()
}

func (p *page) enqueue(j job) {
	p.queue = append(p.queue, j)
	if dom.Root().Is("[data-state=ready]") {
		dom.Root().Set("data-state", "working")
	}
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *page) send(action string, files ...wire.File) {
	if strings.HasPrefix(action, "stop?") && p.overdue == nil {
		p.overdue = time.AfterFunc(stopTimeout, func() { dom.EndEngine("Stop") })
	}
	p.enqueue(func() wire.Request { return wire.Request{Action: action, Files: files} })
}

// run is the page's main loop. It returns only if a new engine fails on its "start" request.
func (p *page) run() {
	site, fragment := dom.Address()
	for failure := ""; ; {
		start := "start?" + arg("language", dom.Language()) + arg("site", site) + arg("fragment", fragment) + arg("failure", failure)
		start += "&" + dom.StartArgs()
		reply, err := p.exchange(wire.Request{Action: start, Files: append(p.mirror.Files(), handouts()...)})
		if err != nil {
			println("glasslink:", err.Error())
			return
		}
		dom.Root().Set("data-state", "working")
		if p.mirror.Failure != "" {
			p.reportStore()
		}
		for err == nil {
			reply, err = p.exchange(p.next(reply.Working, reply.Pause))
		}
		failure = err.Error()
	}
}

// next waits for the next request to send. The user's actions go before the next slice of long work.
func (p *page) next(working bool, pause time.Duration) wire.Request {
	if pause > 0 && len(p.queue) == 0 {
		select {
		case <-p.wake:
		case <-time.After(min(pause, time.Hour)): // a browser's timer overflows after 24 days
		}
	}
	for len(p.queue) == 0 {
		if working {
			return wire.Request{Action: "step"}
		}
		if len(p.fetching) == 0 {
			dom.Root().Set("data-state", "ready")
		}
		<-p.wake
	}
	first := p.queue[0]
	p.queue = p.queue[1:]
	return first()
}

func (p *page) exchange(request wire.Request) (reply wire.Reply, err error) {
	parts, err := dom.AskEngine(wire.Encode(&request))
	if p.overdue != nil {
		p.overdue.Stop()
		p.overdue = nil
	}
	if err == nil {
		err = wire.Decode(parts, &reply)
	}
	if err == nil {
		p.remember(request, reply.Place)
		show(reply)
		p.keep(&reply)
		p.fetch(reply.Fetch)
	}
	return reply, err
}

// remember adds a new place to the browser's history, unless Back or Forward led there.
func (p *page) remember(request wire.Request, place string) {
	if place != p.place && !strings.HasPrefix(request.Action, "return?") {
		dom.Remember(place, p.place == "")
	}
	p.place = place
}

func show(reply wire.Reply) {
	dom.Root().Set("lang", reply.Language)
	dom.Root().Set("data-theme", reply.Theme)
	dom.Root().Set("data-pane", reply.Pane)
	dom.Root().Toggle("data-lecture", reply.Lecture)
	dom.SetTitle(reply.Title)
	// Where two panels each scroll the page, the same one must win every time.
	for _, id := range slices.Sorted(maps.Keys(reply.Panels)) {
		dom.ByID(id).Patch(reply.Panels[id])
	}
	if reply.Printed != "" {
		dom.Print(reply.Printed)
	}
	if reply.Command != nil {
		dom.ByID("command").SetValue(*reply.Command)
	}
	for _, f := range reply.Download {
		dom.Download(f.Name, f.Data)
	}
	if reply.Visit != "" {
		dom.Visit(reply.Visit)
	}
	if reply.KeepOffline {
		dom.KeepOffline()
	}
}
