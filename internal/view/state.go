package view

import (
	"fmt"
	"maps"
	"net/url"
	"strconv"
)

// State is what the reader has chosen: pages, filters, folds. It is immutable, and is read through a Key.
// Share links and lessons store its keys and values, so those must not be renamed.
type State struct{ values map[string]string }

// StateOf makes a State of what Values gave.
func StateOf(values map[string]string) State {
	own := maps.Clone(values)
	maps.DeleteFunc(own, func(_, text string) bool { return text == "" })
	if len(own) == 0 {
		return State{}
	}
	return State{own}
}

// Values gives a copy of the state, for storing. It is nil if the state is empty.
func (s State) Values() map[string]string { return maps.Clone(s.values) }

// With gives the state with some pairs of key and value changed. An empty value removes the key.
func (s State) With(pairs ...string) State {
	values := map[string]string{}
	maps.Copy(values, s.values)
	for i := 0; i+1 < len(pairs); i += 2 {
		values[pairs[i]] = pairs[i+1]
	}
	return StateOf(values)
}

// A Key names one value in the open view's State, or in the desk's Lasting state.
type Key[T string | int | bool] struct {
	name    string
	lasting bool
}

// NewKey names a value of the view's own State.
func NewKey[T string | int | bool](name string) Key[T] { return Key[T]{name: name} }

// LastingKey names a value that outlives a link. All views share these names.
func LastingKey[T string | int | bool](name string) Key[T] { return Key[T]{name, true} }

// Or gives the key's value, or otherwise if it has none that can be read.
func (k Key[T]) Or(c *Context, otherwise T) (value T) {
	state := c.State
	if k.lasting {
		state = c.Lasting
	}
	text, found := state.values[k.name]
	var err error
	switch value := any(&value).(type) {
	case *string:
		*value = text
	case *int:
		*value, err = strconv.Atoi(text)
	case *bool:
		*value, err = strconv.ParseBool(text)
	}
	if !found || err != nil {
		return otherwise
	}
	return value
}

// Get gives the key's value, or zero.
func (k Key[T]) Get(c *Context) T {
	var zero T
	return k.Or(c, zero)
}

// A Change is a new value for a key.
type Change struct {
	name, text string
	lasting    bool
}

// To is the change that gives the key a value.
func (k Key[T]) To(value T) Change { return Change{k.name, fmt.Sprint(value), k.lasting} }

// Unset is the change that removes the key.
func (k Key[T]) Unset() Change { return Change{k.name, "", k.lasting} }

// Store, sent by OnInput or OnEnter, gives the key the control's value.
func (k Key[T]) Store() Action { return StoreVerb.With(Storing{Key: k.name, Lasting: k.lasting}) }

// Set is the action that makes some changes.
func Set(changes ...Change) Action { return SetVerb.With(settingOf(changes)) }

// Setting is pairs of key and value, for a view's state and for the lasting one.
type Setting struct {
	Pairs, Lasting []string
	View           string // "" for the open view. The page names any other, such as the editor's.
}

func settingOf(changes []Change) (s Setting) {
	for _, change := range changes {
		if change.lasting {
			s.Lasting = append(s.Lasting, change.name, change.text)
		} else {
			s.Pairs = append(s.Pairs, change.name, change.text)
		}
	}
	return s
}

// Apply gives the two states as the setting leaves them.
func (s Setting) Apply(state, lasting State) (State, State) {
	return state.With(s.Pairs...), lasting.With(s.Lasting...)
}

// Storing is a control's value, for a key.
type Storing struct {
	Key, Value string
	Lasting    bool
	View       string // as in Setting
}

// Apply gives the two states with the value stored.
func (s Storing) Apply(state, lasting State) (State, State) {
	return settingOf([]Change{{s.Key, s.Value, s.Lasting}}).Apply(state, lasting)
}

// Stamp is the selection as text. A view keeps it beside a choice that holds only while the selection stays.
func (c *Context) Stamp() string {
	s := c.Chosen()
	return "select?" + url.Values{
		"kind": {string(s.Kind)}, "file": {s.File}, "section": {strconv.Itoa(s.Section)}, "index": {strconv.Itoa(s.Index)},
	}.Encode()
}
