//go:build js

package main

import (
	"strings"
	"time"

	"glasslink/wasm/page/dom"
)

// typingPause is how long the student must have stopped typing in an editor.
const typingPause = 700 * time.Millisecond

// listenForPauses sends the action of the element with data-pause, if there is one, after each pause in editing.
func (p *page) listenForPauses() {
	timer := time.AfterFunc(time.Hour, func() {
		if owner := dom.Find("[data-pause]"); owner.Exists() {
			_, action := owner.Nearest("data-pause")
			p.send(action)
		}
	})
	timer.Stop()
	dom.On("input", func(e dom.Event) {
		if _, action := e.Target().Nearest("data-input"); strings.HasPrefix(action, "edit?") {
			timer.Reset(typingPause)
		}
	})
}
