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
	p.editingPause = time.AfterFunc(time.Hour, func() {
		if owner := dom.Find("[data-pause]"); owner.Exists() {
			_, action := owner.Nearest("data-pause")
			p.report(action)
		}
	})
	p.editingPause.Stop()
	dom.On("input", func(e dom.Event) {
		_, action := e.Target().Nearest("data-input")
		p.noteEditing(action)
	})
}

func (p *page) noteEditing(action string) {
	if strings.HasPrefix(action, "edit?") {
		p.editingPause.Reset(typingPause)
	}
}
