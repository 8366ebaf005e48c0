//go:build js

package dom

import (
	"errors"
	"syscall/js"
)

// await blocks the calling goroutine until a promise settles.
func await(promise js.Value) (result js.Value, err error) {
	settled := make(chan struct{})
	resolved := js.FuncOf(func(_ js.Value, args []js.Value) any {
		result = args[0]
		close(settled)
		return nil
	})
	rejected := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(window.Call("String", args[0]).String())
		close(settled)
		return nil
	})
	defer resolved.Release()
	defer rejected.Release()
	promise.Call("then", resolved, rejected)
	<-settled
	return result, err
}

func toJS(data []byte) js.Value {
	array := window.Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

func fromJS(array js.Value) []byte {
	data := make([]byte, array.Length())
	js.CopyBytesToGo(data, array)
	return data
}

// AskEngine sends a message to the engine's worker and waits for the answer. After an
// error that engine is gone, and the next message goes to a new one.
func AskEngine(parts [][]byte) ([][]byte, error) {
	request := make([]any, len(parts))
	for i, part := range parts {
		request[i] = toJS(part)
	}
	answer, err := await(host.Get("engine").Call("ask", request))
	if err != nil {
		return nil, err
	}
	reply := make([][]byte, answer.Length())
	for i := range reply {
		reply[i] = fromJS(answer.Index(i))
	}
	return reply, nil
}

// EndEngine ends the engine's worker. A waiting AskEngine fails with the reason.
func EndEngine(reason string) { host.Get("engine").Call("end", reason) }

// Entries are bytes by name in the browser's store. In a change, nil removes the name.
type Entries = map[string][]byte

func entriesFromJS(list js.Value) Entries {
	entries := Entries{}
	for i := range list.Length() {
		name, data := list.Index(i).Index(0).String(), list.Index(i).Index(1)
		entries[name] = nil
		if !data.IsNull() {
			entries[name] = fromJS(data)
		}
	}
	return entries
}

// Load waits for what the store holds under some names, or with nil for all of it.
func Load(names []string) (Entries, error) {
	var wanted []any
	for _, name := range names {
		wanted = append(wanted, name)
	}
	list, err := await(host.Get("store").Call("load", wanted))
	if err != nil {
		return Entries{}, err
	}
	return entriesFromJS(list), nil
}

// Save waits until a change is in the store.
func Save(change Entries) error {
	var list []any
	for name, data := range change {
		entry := []any{name, nil}
		if data != nil {
			entry[1] = toJS(data)
		}
		list = append(list, entry)
	}
	_, err := await(host.Get("store").Call("save", list))
	return err
}

// OnSaveElsewhere listens for the names that other tabs have saved. The handler must not block.
func OnSaveElsewhere(handle func(names []string)) {
	host.Get("store").Call("watch", js.FuncOf(func(_ js.Value, args []js.Value) any {
		var names []string
		for i := range args[0].Length() {
			names = append(names, args[0].Index(i).String())
		}
		handle(names)
		return nil
	}))
}

// Persist asks the browser to keep the store until the user clears it, and waits for the answer.
func Persist() bool {
	promised, err := await(host.Get("store").Call("persist"))
	return err == nil && promised.Truthy()
}

// StartArgs gives the further arguments of a "start" request.
func StartArgs() string { return host.Get("circumstances").String() }
