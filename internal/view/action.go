package view

import (
	"net/url"
	"strings"

	g "maragu.dev/gomponents"
)

// An Action is what an element asks of the engine. It is written like a URL,
// "verb?key=value", so any bytes of a name survive the trip.
type Action struct {
	Verb string
	Args url.Values
}

// ParseAction reads what String wrote. Damaged arguments are left out.
func ParseAction(s string) Action {
	verb, query, _ := strings.Cut(s, "?")
	args, _ := url.ParseQuery(query)
	return Action{verb, args}
}

func (a Action) String() string { return a.Verb + "?" + a.Args.Encode() }

// Do makes an action from a verb's name and pairs of key and value. Views use a typed Verb instead.
func Do(verb string, pairs ...string) Action {
	args := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		args.Set(pairs[i], pairs[i+1])
	}
	return Action{verb, args}
}

// OnClick sends a on a click. Put it on a <button>, so that the keyboard reaches it. Any
// other element with a tabindex also answers to Enter and Space.
func OnClick(a Action) g.Node { return g.Attr("data-click", a.String()) }

// Once keeps the second click of a double click from sending the element's action. It is for a button that
// disappears when it is pressed, and leaves another button under the pointer.
func Once() g.Node { return g.Attr("data-once") }

// OnInput sends a, with the control's value, whenever an <input> or <select> changes.
func OnInput(a Action) g.Node { return g.Attr("data-input", a.String()) }

// OnEnter sends a, with the text box's value, when Enter is pressed in it.
func OnEnter(a Action) g.Node { return g.Attr("data-enter", a.String()) }

// OnEnterOrLeave is OnEnter for a field of a form: what has been typed is also sent when the focus leaves the box.
func OnEnterOrLeave(a Action) g.Node { return g.Group{OnEnter(a), g.Attr("data-leave")} }

// OnKey sends a when key, as KeyboardEvent.key names it ("ArrowLeft"), is pressed in the element or in one
// inside it. A grid with one tab stop moves its selection this way. "Undo" and "Redo" stand for shortcuts
// such as Ctrl+Z, pressed anywhere but in a box that has text to undo.
func OnKey(key string, a Action) g.Node { return g.Attr("data-key-"+strings.ToLower(key), a.String()) }

// OnPause sends a after each pause in the typing in an editor. Only one element of the page may carry it.
func OnPause(a Action) g.Node { return g.Attr("data-pause", a.String()) }

// Reveal scrolls the element into sight when it first carries this token: pass something
// that changes with the selection, or with the length of a log.
func Reveal(token string) g.Node { return g.Attr("data-reveal", token) }

// ThenFocus moves the focus, once the element's action has drawn something that matches a CSS selector.
func ThenFocus(selector string) g.Node { return g.Attr("data-then-focus", selector) }
