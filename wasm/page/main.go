//go:build js

// Command page is the page's controller. It knows no view: it turns events into the actions
// that elements carry, sends them to the engine one at a time, and shows the replies.
package main

import (
	"maps"
	"slices"
	"strconv"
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
	// early holds what the student did before the engine came, and has yet to be sent.
	early        []job
	keepsLine    bool // the Command box holds a line that was typed early, which no reply may replace
	editingPause *time.Timer
	typing       bool // the last thing done was to type in the Command box
}

func main() {
	p := &page{wake: make(chan struct{}, 1), fetching: map[string]bool{}, fetched: map[string]bool{}}
	p.load()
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

// send passes on what the student does.
func (p *page) send(action string) {
	p.hurryEarly()
	if strings.HasPrefix(action, "stop?") && p.overdue == nil {
		p.overdue = time.AfterFunc(stopTimeout, func() { dom.EndEngine("Stop") })
	}
	p.report(action)
}

// report passes on what happens by itself.
func (p *page) report(action string) { p.enqueue(plainJob(action)) }

func plainJob(action string) job { return func() wire.Request { return wire.Request{Action: action} } }

// run is the page's main loop. It returns only if a new engine fails on its "start" request.
func (p *page) run() {
	fragment, isDrawn := "", dom.IsDrawn()
	if !isDrawn {
		fragment = dom.TakeFragment()
	}
	for failure, isFirst := "", true; ; isFirst = false {
		reply, err := p.start(arg("fragment", fragment) + arg("failure", failure) + arg("drawn", strconv.FormatBool(isDrawn)))
		if err != nil {
			println("glasslink:", err.Error())
			return
		}
		if isFirst {
			p.takeOver(fragment)
		}
		if isDrawn {
			reply.Command, isDrawn = nil, false // the box holds that line already, or what was typed over it
		}
		p.take(reply, true)
		dom.Root().Set("data-state", "working")
		dom.Root().Toggle("data-drawn", false)
		if p.mirror.Failure != "" {
			p.reportStore()
		}
		for err == nil {
			request := p.next(reply)
			reply, err = p.ask(request)
			if err == nil {
				p.take(reply, !strings.HasPrefix(request.Action, "return?"))
			}
		}
		failure = err.Error()
	}
}

// start brings a new engine to its first drawing, and fetches whatever that needs.
func (p *page) start(args string) (wire.Reply, error) {
	clear(p.fetched) // a new engine asks for the same files, and not because they were damaged
	action := "start?" + arg("language", dom.Language()) + arg("site", dom.Site()) + args + "&" + dom.StartArgs()
	reply, err := p.ask(wire.Request{Action: action, Files: append(p.mirror.Files(), startFiles()...)})
	for err == nil && reply.Starting {
		reply, err = p.ask(p.download(reply.Fetch[0])())
	}
	return reply, err
}

// next waits for the next request to send. The user's actions go before the next slice of long work.
func (p *page) next(last wire.Reply) wire.Request {
	if last.Settled && len(p.queue) == 0 && len(p.early) > 0 {
		return p.nextEarly()
	}
	if last.Pause > 0 && len(p.queue) == 0 {
		select {
		case <-p.wake:
		case <-time.After(min(last.Pause, time.Hour)): // a browser's timer overflows after 24 days
		}
	}
	for len(p.queue) == 0 {
		if last.Working {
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

func (p *page) ask(request wire.Request) (reply wire.Reply, err error) {
	parts, err := dom.AskEngine(wire.Encode(&request))
	if p.overdue != nil {
		p.overdue.Stop()
		p.overdue = nil
	}
	if err == nil {
		err = wire.Decode(parts, &reply)
	}
	return reply, err
}

// take does all that a reply asks. A new place joins the browser's history, unless Back or Forward led there.
func (p *page) take(reply wire.Reply, remembers bool) {
	if reply.Place != p.place && remembers {
		dom.Remember(reply.Place, p.place == "")
	}
	p.place = reply.Place
	p.show(reply)
	p.keep(&reply)
	p.fetch(reply.Fetch)
}

func (p *page) show(reply wire.Reply) {
	dom.Root().Set("lang", reply.Language)
	dom.Root().Set("data-theme", reply.Theme)
	dom.Root().Toggle("data-settled", reply.Settled)
	if len(p.early) == 0 || !dom.Root().Is("[data-pane]") { // the student may have turned to a pane early, and be typing in it
		dom.Root().Set("data-pane", reply.Pane)
	}
	dom.Root().Toggle("data-lecture", reply.Lecture)
	dom.SetTitle(reply.Title)
	// Where two panels each scroll the page, the same one must win every time.
	for _, id := range slices.Sorted(maps.Keys(reply.Panels)) {
		dom.ByID(id).Patch(reply.Panels[id])
	}
	if reply.Printed != "" {
		dom.Print(reply.Printed)
	}
	if reply.Command != nil && !p.keepsLine {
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
