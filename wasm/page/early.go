//go:build js

package main

import (
	"glasslink/internal/engine/wire"
	"glasslink/wasm/page/dom"
)

// What the student did before the engine came is sent in its order. Each action waits until the work of the
// one before has ended, since a command would otherwise stop the one that was typed before it.

// takeOver begins to listen, where site/src/early.ts leaves off. The engine has been given the fragment opened.
func (p *page) takeOver(opened string) {
	actions, isTyping := dom.TakeEarly()
	for _, a := range actions {
		if a.Files != nil {
			p.early = append(p.early, adding(a.Files))
		} else {
			p.early = append(p.early, plainJob(a.Action))
		}
	}
	if fragment := dom.TakeFragment(); fragment != "" && fragment != opened {
		p.early = append(p.early, plainJob("visit?"+arg("value", fragment)))
	}
	p.keepsLine, p.typing = isTyping, isTyping
	p.listen()
}

func (p *page) nextEarly() wire.Request {
	first := p.early[0]
	p.early = p.early[1:]
	request := first()
	p.noteEditing(request.Action)
	return request
}

// hurryEarly ends the waiting when the student acts again, so that nothing is done out of order.
func (p *page) hurryEarly() {
	p.queue, p.early, p.keepsLine = append(p.queue, p.early...), nil, false
}
