//go:build js

package dom

import "syscall/js"

// Site is the page's address, without its fragment.
func Site() string { return host.Get("address").Get("site").String() }

// TakeFragment gives the fragment of the page's address. Unless the page is embedded, the fragment is
// then removed from the address bar, so that a reload does not open it again.
func TakeFragment() string { return host.Get("address").Call("take").String() }

// OnFragment listens for a new fragment. The handler must not block.
func OnFragment(handle func(fragment string)) { watch(host.Get("address"), handle) }

// Remember puts a place in the browser's history. The first of a load takes the entry that the page was loaded with.
func Remember(place string, isFirst bool) { host.Get("places").Call("remember", place, isFirst) }

// OnReturn listens for the places that Back and Forward lead to. The handler must not block.
func OnReturn(handle func(place string)) { watch(host.Get("places"), handle) }

// Visit opens an address in a new tab.
func Visit(address string) { window.Call("open", address, "_blank", "noopener") }

// OnOffline listens for news of the offline copy, if this page can have one. The handler must not block.
func OnOffline(handle func(query string)) {
	if offline := host.Get("offline"); offline.Truthy() {
		watch(offline, handle)
	}
}

// KeepOffline begins to store the site.
func KeepOffline() { host.Get("offline").Call("keep") }

func watch(object js.Value, handle func(string)) {
	object.Call("watch", js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0].String())
		return nil
	}))
}

// StartFiles gives the index of the course, and the zips that are inside the page, in their order.
func StartFiles() (names []string, data Entries) {
	list := host.Get("startFiles")
	for i := range list.Length() {
		names = append(names, list.Index(i).Index(0).String())
	}
	return names, entriesFromJS(list)
}
