//go:build js

package dom

import (
	"errors"
	"strconv"
	"syscall/js"
	"time"
)

// File is a file that the user picked or dropped, not yet read.
type File struct{ value js.Value }

// Name is the file's name, without its folder.
func (f File) Name() string { return f.value.Get("name").String() }

// Size is the file's length in bytes.
func (f File) Size() int64 { return int64(f.value.Get("size").Float()) }

// Read waits for the file's bytes.
func (f File) Read() ([]byte, error) {
	buffer, err := await(f.value.Call("arrayBuffer"))
	if err != nil {
		return nil, err
	}
	return fromJS(window.Get("Uint8Array").New(buffer)), nil
}

func files(list js.Value) []File {
	all := make([]File, list.Length())
	for i := range all {
		all[i] = File{list.Index(i)}
	}
	return all
}

// TakeFiles gives what a file input holds and empties it, so the same files can be picked again.
func (e Element) TakeFiles() []File {
	defer e.SetValue("")
	return files(e.value.Get("files"))
}

// CarriesFiles tells whether a drag holds files, and not text.
func (e Event) CarriesFiles() bool {
	return e.value.Get("dataTransfer").Get("types").Call("includes", "Files").Bool()
}

// Dropped gives the files of a drop.
func (e Event) Dropped() []File { return files(e.value.Get("dataTransfer").Get("files")) }

// Download saves bytes on the user's disk.
func Download(name string, data []byte) {
	// With any other type, browsers add an extension to a name such as "prog".
	blob := window.Get("Blob").New([]any{toJS(data)}, map[string]any{"type": "application/octet-stream"})
	address := window.Get("URL").Call("createObjectURL", blob)
	link := document.Call("createElement", "a")
	link.Set("href", address)
	link.Set("download", name)
	link.Call("click")
	time.AfterFunc(time.Minute, func() { window.Get("URL").Call("revokeObjectURL", address) })
}

// Fetch waits for a file of the site, and reports how many bytes have come as they do.
// With fresh, it passes over the browser's cached copy.
func Fetch(address string, fresh bool, progress func(received int)) ([]byte, error) {
	cache := "default"
	if fresh {
		cache = "reload"
	}
	response, err := await(window.Call("fetch", address, map[string]any{"cache": cache}))
	if err != nil {
		return nil, err
	}
	if !response.Get("ok").Bool() {
		return nil, errors.New("HTTP " + strconv.Itoa(response.Get("status").Int()))
	}
	var data []byte
	for reader := response.Get("body").Call("getReader"); ; {
		chunk, err := await(reader.Call("read"))
		if err != nil || chunk.Get("done").Bool() {
			return data, err
		}
		data = append(data, fromJS(chunk.Get("value"))...)
		progress(len(data))
	}
}
