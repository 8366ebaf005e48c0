package view

import (
	"maps"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Effect is how far an action reaches.
type Effect uint8

// The effects are in order, the mildest first.
const (
	Shows Effect = iota // it changes only the screen
	Runs                // it runs a command, which a read-only embedding allows
	Edits               // it changes the student's files, which a read-only embedding refuses
)

// effects is filled while packages are initialised, and only read after that.
var effects = map[string]Effect{}

// A Verb is one kind of action. A is a struct of its arguments, whose fields are strings, ints,
// bools, lists of strings, or embedded structs of those. A field's key is its name in lower case.
type Verb[A any] struct{ name string }

// NewVerb registers a verb. It panics if the name is taken, or if A cannot be written as arguments.
func NewVerb[A any](name string, effect Effect) Verb[A] {
	if _, taken := effects[name]; taken {
		panic("two verbs are called " + name)
	}
	v := Verb[A]{name}
	v.Plain()
	effects[name] = effect
	return v
}

// EffectOf gives the effect of the verb with a name, if there is one.
func EffectOf(name string) (Effect, bool) {
	effect, known := effects[name]
	return effect, known
}

// Verbs lists the names of all verbs.
func Verbs() []string { return slices.Sorted(maps.Keys(effects)) }

// Name is the verb as an Action has it.
func (v Verb[A]) Name() string { return v.name }

// With makes an action. Arguments that are zero are left out.
func (v Verb[A]) With(args A) Action {
	a := Action{v.name, url.Values{}}
	writeArgs(a.Args, reflect.ValueOf(args))
	return a
}

// Plain makes an action with no arguments.
func (v Verb[A]) Plain() Action {
	var zero A
	return v.With(zero)
}

// Read gives an action's arguments. One that is missing or damaged is zero.
func (v Verb[A]) Read(a Action) (args A) {
	readArgs(a.Args, reflect.ValueOf(&args).Elem())
	return args
}

// A Handler answers one verb. C is what it works on.
type Handler[C any] struct {
	Verb string
	Do   func(C, Action)
}

// On makes the handler of a verb.
func On[C, A any](v Verb[A], do func(C, A)) Handler[C] {
	return Handler[C]{v.name, func(c C, a Action) { do(c, v.Read(a)) }}
}

func writeArgs(to url.Values, args reflect.Value) {
	for i := range args.NumField() {
		field, key := args.Field(i), strings.ToLower(args.Type().Field(i).Name)
		var texts []string
		switch field.Kind() {
		case reflect.Struct:
			writeArgs(to, field)
		case reflect.String:
			texts = []string{field.String()}
		case reflect.Int:
			texts = []string{strconv.FormatInt(field.Int(), 10)}
		case reflect.Bool:
			texts = []string{"true"}
		case reflect.Slice:
			texts = slices.Clone(field.Interface().([]string))
		default:
			panic("an action cannot carry a " + field.Kind().String())
		}
		if len(texts) > 0 && !field.IsZero() {
			to[key] = texts
		}
	}
}

func readArgs(from url.Values, args reflect.Value) {
	for i := range args.NumField() {
		switch field, key := args.Field(i), strings.ToLower(args.Type().Field(i).Name); field.Kind() {
		case reflect.Struct:
			readArgs(from, field)
		case reflect.String:
			field.SetString(from.Get(key))
		case reflect.Int:
			n, _ := strconv.Atoi(from.Get(key))
			field.SetInt(int64(n))
		case reflect.Bool:
			field.SetBool(from.Has(key) && from.Get(key) != "false")
		case reflect.Slice:
			field.Set(reflect.ValueOf(from[key]))
		}
	}
	// Views check a selection's numbers only against their upper bounds.
	if s, ok := args.Addr().Interface().(*Selection); ok {
		s.Section, s.Index = max(s.Section, 0), max(s.Index, 0)
	}
}
