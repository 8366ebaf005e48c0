//go:build js

package dom

// IsDrawn tells whether the page has shown the first example, as it was drawn when the site was built.
func IsDrawn() bool { return host.Get("early").Get("isDrawn").Bool() }

// An EarlyAction is something that the student did before the engine came.
type EarlyAction struct {
	Action string
	// Files, if it is not nil, waits for the files that were picked or dropped.
	Files func() []File
}

// TakeEarly ends the recording of early actions, and gives them. isTyping says that the Command box holds
// a line that has not been entered.
func TakeEarly() (actions []EarlyAction, isTyping bool) {
	early := host.Get("early")
	list := early.Call("take")
	for i := range list.Length() {
		switch kept := list.Index(i); {
		case kept.Get("picked").Truthy():
			actions = append(actions, EarlyAction{Files: func() []File { return picked(kept.Get("picked")) }})
		case kept.Get("dropped").Truthy():
			actions = append(actions, EarlyAction{Files: func() []File { return awaitDropped(kept.Get("dropped")) }})
		default:
			actions = append(actions, EarlyAction{Action: kept.Get("action").String()})
		}
	}
	return actions, early.Get("isTyping").Bool()
}
