//go:build js

// Package dom is all of the page's use of syscall/js: the document, files, and the host
// object that site/src/start.ts lends.
package dom

import "syscall/js"

var (
	window   = js.Global()
	document = window.Get("document")
	host     = window.Get("glasslinkHost")
)

// Element is an element of the document, or none.
type Element struct{ value js.Value }

// Root is the <html> element.
func Root() Element { return Element{document.Get("documentElement")} }

// ByID finds an element.
func ByID(id string) Element { return Element{document.Call("getElementById", id)} }

// Find gives the first element that matches a CSS selector, or none.
func Find(selector string) Element { return Element{document.Call("querySelector", selector)} }

// Exists tells whether an element was found.
func (e Element) Exists() bool { return e.value.Truthy() }

// Is tells whether the element matches a CSS selector.
func (e Element) Is(selector string) bool { return e.value.Call("matches", selector).Bool() }

// Set sets an attribute.
func (e Element) Set(name, value string) { e.value.Call("setAttribute", name, value) }

// Toggle adds or removes an attribute that has no value.
func (e Element) Toggle(name string, on bool) { e.value.Call("toggleAttribute", name, on) }

// Nearest finds the element, or its nearest ancestor, that has an attribute, and its value.
func (e Element) Nearest(name string) (found Element, value string) {
	found = Element{e.value.Call("closest", "["+window.Get("CSS").Call("escape", name).String()+"]")}
	if found.Exists() {
		value = found.value.Call("getAttribute", name).String()
	}
	return found, value
}

// Value is a control's text.
func (e Element) Value() string { return e.value.Get("value").String() }

// SetValue replaces a control's text, if there is such a control.
func (e Element) SetValue(text string) {
	if e.Exists() {
		e.value.Set("value", text)
	}
}

// Copy selects a text box's text and puts it on the clipboard. It uses execCommand, because
// navigator.clipboard is not available over plain HTTP.
func (e Element) Copy() (copied bool) {
	focused := document.Get("activeElement")
	e.value.Call("select")
	copied = document.Call("execCommand", "copy").Bool()
	if copied {
		focused.Call("focus")
	}
	return copied
}

// Patch makes the element's contents the given HTML, keeping what is the same.
func (e Element) Patch(html string) { host.Call("patch", e.value, html) }

// Print writes to the terminal's screen.
func Print(text string) { host.Call("print", text) }

// SetTitle names the browser's tab.
func SetTitle(title string) { document.Set("title", title) }

// Language is the browser's preferred language tag.
func Language() string { return window.Get("navigator").Get("language").String() }

// Escape makes a text fit to be an argument of an action.
func Escape(text string) string { return window.Call("encodeURIComponent", text).String() }

// Event is something that the user did.
type Event struct{ value js.Value }

// On listens for one type of event anywhere in the document. The handler must not block.
func On(eventType string, handle func(Event)) {
	document.Call("addEventListener", eventType, js.FuncOf(func(_ js.Value, args []js.Value) any {
		if args[0].Get("target").InstanceOf(window.Get("Element")) {
			handle(Event{args[0]})
		}
		return nil
	}))
}

// Target is where the event happened.
func (e Event) Target() Element { return Element{e.value.Get("target")} }

// Clicks counts the clicks in quick succession at one place. It is 0 if a key did the clicking.
func (e Event) Clicks() int { return e.value.Get("detail").Int() }

// Consume keeps the browser from acting on the event itself.
func (e Event) Consume() { e.value.Call("preventDefault") }

// Key is the key that was pressed, or "" if it was part of a chord or went to an input method.
// Shift with a character is no chord, and the chords that undo and redo are "Undo" and "Redo".
// Safari ends a composition before it reports Enter, but gives it code 229.
func (e Event) Key() string {
	has := func(flag string) bool { return e.value.Get(flag).Truthy() }
	if !has("key") || has("isComposing") || has("altKey") || e.value.Get("keyCode").Equal(js.ValueOf(229)) {
		return ""
	}
	key, command := e.value.Get("key").String(), has("ctrlKey") || has("metaKey")
	switch isZ := key == "z" || key == "Z"; {
	case command && isZ && !has("shiftKey"):
		return "Undo"
	case command && isZ, has("ctrlKey") && (key == "y" || key == "Y"):
		return "Redo"
	case command, has("shiftKey") && len(key) > 1:
		return ""
	}
	return key
}
