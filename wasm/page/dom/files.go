//go:build js

package dom

import (
	"encoding/hex"
	"errors"
	"strings"
	"syscall/js"
	"time"
)

// File is a file that the user picked or dropped, not yet read.
type File struct {
	Name  string
	Size  int64
	value js.Value
}

func newFile(name, value js.Value) File {
	f := File{Name: name.String(), value: value}
	if value.Truthy() {
		f.Size = int64(value.Get("size").Float())
	}
	return f
}

// Read waits for the file's bytes.
func (f File) Read() ([]byte, error) {
	if !f.value.Truthy() {
		return nil, errors.New("not readable")
	}
	buffer, err := await(f.value.Call("arrayBuffer"))
	if err != nil {
		return nil, err
	}
	return fromJS(window.Get("Uint8Array").New(buffer)), nil
}

// TakeFiles gives what a file input holds and empties it, so the same files can be picked again.
func (e Element) TakeFiles() []File {
	defer e.SetValue("")
	return picked(e.value.Get("files"))
}

func picked(list js.Value) (files []File) {
	for i := range list.Length() {
		// As in a drop, a folder's hidden entries, such as .git, stay behind.
		file := list.Index(i)
		if inFolder := file.Get("webkitRelativePath"); !inFolder.Truthy() {
			files = append(files, newFile(file.Get("name"), file))
		} else if !strings.Contains(inFolder.String(), "/.") {
			files = append(files, newFile(inFolder, file))
		}
	}
	return files
}

// CarriesFiles tells whether a drag holds files, and not text.
func (e Event) CarriesFiles() bool {
	return e.value.Get("dataTransfer").Get("types").Call("includes", "Files").Bool()
}

// Dropped starts listing the files of a drop, including those in its folders, and stops a few files past
// limit. The function that it returns waits for the list.
func (e Event) Dropped(limit int) func() []File {
	listing := host.Call("dropped", e.value.Get("dataTransfer"), limit)
	return func() []File { return awaitDropped(listing) }
}

func awaitDropped(listing js.Value) (files []File) {
	list, err := await(listing)
	for i := 0; err == nil && i < list.Length(); i++ {
		files = append(files, newFile(list.Index(i).Index(0), list.Index(i).Index(1)))
	}
	return files
}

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

// Body is a fetched file. Its bytes stay with the browser: wasm never gives memory back.
type Body struct{ value js.Value }

// Fetch waits for a file of the site, and reports how many bytes have come as they do.
// With fresh, it passes over the browser's cached copy. expected is the size of the content, or 0.
func Fetch(address string, fresh, gzipped bool, expected int, progress func(received int)) (Body, error) {
	report := js.FuncOf(func(_ js.Value, args []js.Value) any {
		progress(args[0].Int())
		return nil
	})
	defer report.Release()
	body, err := await(host.Call("download", map[string]any{"address": address, "fresh": fresh, "gzipped": gzipped, "expected": expected, "progress": report}))
	return Body{body}, err
}

// Attach makes the body the last part of the next message to the engine.
func (b Body) Attach() { host.Get("engine").Set("attachment", b.value) }

// Hash gives the body's SHA-256, which the browser computes twenty times as fast as wasm. It gives "" over plain
// HTTP, where the browser does not offer that.
func (b Body) Hash() string {
	subtle := js.Global().Get("crypto").Get("subtle")
	if subtle.IsUndefined() {
		return ""
	}
	digest, err := await(subtle.Call("digest", "SHA-256", b.value))
	if err != nil {
		return ""
	}
	var sum [32]byte
	js.CopyBytesToGo(sum[:], js.Global().Get("Uint8Array").New(digest))
	return hex.EncodeToString(sum[:])
}
