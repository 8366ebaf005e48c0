package engine

import (
	"errors"
	"html"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"glasslink/internal/engine/catalogue"
	"glasslink/internal/engine/wire"
	"glasslink/internal/toolchain"
	"glasslink/internal/toolchain/host"
	"glasslink/internal/view"
	"glasslink/internal/view/frame"
	"glasslink/internal/workspace"
)

// A browser is what tabs share: a store, and a site.
type browser struct {
	*testing.T
	kept wire.Entries
	pack fs.FS             // nil if the site has none
	site map[string][]byte // its other files
	// accelerator, if set, is given to each engine that starts.
	accelerator workspace.Accelerator
	// While these are set, nothing can be fetched, and nothing stored.
	offline, full bool
	tabs          []*visit
	loads         int
}

// A visit is one tab: an engine, and what the page's controller would hold of its replies.
type visit struct {
	*browser
	id      string
	loadID  string // names the latest load of the page
	engine  *Engine
	mirror  wire.Mirror
	panels  map[string]string
	printed string      // all that the terminal's screen has been sent
	line    string      // in the Command box
	saved   []wire.File // downloads
	news    []string    // keys that other tabs have saved, and this one has not yet heard of
}

func newBrowser(t *testing.T, kept wire.Entries) *browser {
	b := &browser{T: t, kept: wire.Entries{}, site: map[string][]byte{}}
	maps.Copy(b.kept, kept)
	for _, f := range courseFiles() {
		b.site[f.Name] = f.Data
	}
	return b
}

var courseFiles = sync.OnceValue(func() []wire.File {
	files, err := catalogue.SiteFiles()
	if err != nil {
		panic(err)
	}
	return files
})

// begin opens the page in a new browser, whose store is a copy of another's.
func begin(t *testing.T, kept wire.Entries) *visit { return newBrowser(t, kept).open("") }

func arriveAt(t *testing.T, fragment string) *visit { return newBrowser(t, nil).open(fragment) }

const packDir = "../../build/pack"

var makePack = sync.OnceValues(func() (toolchain.Manifest, error) { return host.MakePack(packDir) })

func hostPack(t *testing.T) fs.FS {
	if _, err := makePack(); err != nil {
		t.Fatal(err)
	}
	return os.DirFS(packDir)
}

// withPack opens the page, at an address, from a site that has the host's toolchain.
func withPack(t *testing.T, fragment string) *visit {
	b := newBrowser(t, nil)
	b.pack = hostPack(t)
	return b.open(fragment)
}

// openLab is withPack on the student's own files, which are given as pairs of name and text.
func openLab(t *testing.T, pairs ...string) *visit {
	v := withPack(t, "")
	v.perform("example")
	for ; len(pairs) > 0; pairs = pairs[2:] {
		v.give(pairs[0], []byte(pairs[1]))
	}
	return v
}

// open opens a new tab at an address's fragment.
func (b *browser) open(fragment string) *visit {
	v := &visit{browser: b, id: strconv.Itoa(len(b.tabs))}
	b.tabs = append(b.tabs, v)
	v.load("fragment", fragment)
	return v
}

// load loads the page in the tab, or reloads it, with some arguments of "start".
func (v *visit) load(pairs ...string) { v.finish(v.startEngine(pairs...)) }

func (v *visit) startEngine(pairs ...string) *wire.Reply {
	v.engine, v.panels, v.news = NewFetching().WithAccelerator(v.accelerator), map[string]string{}, nil
	v.mirror = wire.Mirror{Kept: maps.Clone(v.kept), Write: v.write}
	former := v.loadID
	v.loads++
	v.loadID = strconv.Itoa(v.loads)
	return v.send(view.Do("start", append(pairs, "tab", v.loadID, "formertab", former)...), append(v.mirror.Files(), courseFiles()[0])...)
}

func (v *visit) write(change wire.Entries) error {
	if v.full {
		return errors.New("QuotaExceededError")
	}
	for key, data := range change {
		v.kept[key] = slices.Clone(data)
		if data == nil {
			delete(v.kept, key)
		}
		for _, other := range v.tabs {
			if other != v {
				other.news = append(other.news, key)
			}
		}
	}
	return nil
}

// hear takes in what other tabs have saved.
func (v *visit) hear() {
	change := wire.Entries{}
	for _, key := range v.news {
		change[key] = v.kept[key]
	}
	v.news = nil
	files, forgotten := v.mirror.Adopt(change)
	v.finish(v.send(syncVerb.With(syncing{forgotten}), files...))
}

// send makes one request.
func (v *visit) send(a view.Action, files ...wire.File) *wire.Reply {
	reply := v.engine.Handle(wire.Request{Action: a.String(), Files: files})
	maps.Copy(v.panels, reply.Panels)
	v.saved, v.printed = append(v.saved, reply.Download...), v.printed+reply.Printed
	if reply.Command != nil {
		v.line = *reply.Command
	}
	if v.mirror.Save(reply) {
		return v.send(storeFailedVerb.With(failing{v.mirror.Failure}))
	}
	return reply
}

// finish makes the requests that a reply asks for, until the engine is idle or waits for input.
func (v *visit) finish(reply *wire.Reply) {
	for reply.Working || len(reply.Fetch) > 0 {
		if reply.Working {
			reply = v.send(stepVerb.Plain())
		} else {
			reply = v.fetch(reply.Fetch[0].Address)
		}
	}
}

func (v *visit) fetch(address string) *wire.Reply {
	data, found := v.site[address]
	if name, inPack := strings.CutPrefix(address, packFolder); inPack && v.pack != nil {
		data, _ = fs.ReadFile(v.pack, name)
		found = data != nil
	}
	switch {
	case v.offline:
		return v.send(fetchedVerb.With(fetching{Failure: "no connection"}), wire.File{Name: address})
	case !found:
		return v.send(fetchedVerb.With(fetching{Failure: "HTTP 404", Missing: true}), wire.File{Name: address})
	}
	return v.send(fetchedVerb.Plain(), wire.File{Name: address, Data: data})
}

func (v *visit) do(a view.Action, files ...wire.File) { v.finish(v.send(a, files...)) }

func (v *visit) perform(verb string, pairs ...string) { v.do(view.Do(verb, pairs...)) }

func (v *visit) run(line string) { v.do(view.Run(line)) }

func (v *visit) goTo(fragment string) { v.perform("visit", "value", fragment) }

func (v *visit) give(name string, data []byte) {
	v.do(view.Do("add"), wire.File{Name: name, Data: data})
}

func (v *visit) edit(name, text string) { v.perform("edit", "file", name, "value", text) }

// download gives the one file that an action saves.
func (v *visit) download(a view.Action) wire.File {
	v.Helper()
	before := len(v.saved)
	v.do(a)
	if len(v.saved) != before+1 {
		v.Fatalf("%s saved %d files", a.Verb, len(v.saved)-before)
	}
	return v.saved[before]
}

// shareLink gives the fragment of the Share panel's link.
func (v *visit) shareLink() string {
	v.Helper()
	_, fragment, _ := strings.Cut(v.send(view.Do("share-visit")).Visit, "#")
	if fragment == "" {
		v.Fatal("the desk does not fit a link")
	}
	return fragment
}

// A button is something on the page that can be pressed.
type button struct {
	label  string // as a screen reader says it
	action view.Action
}

var (
	tags      = regexp.MustCompile(`<[^>]*>`)
	buttonTag = regexp.MustCompile(`(?s)<button\b([^>]*)>(.*?)</button>`)
	clicked   = regexp.MustCompile(`data-click="([^"]*)"`)
	labelled  = regexp.MustCompile(`aria-label="([^"]*)"`)
)

func words(markup string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(markup, " "))), " ")
}

// buttons lists the buttons of some panels, or of all.
func (v *visit) buttons(panels ...string) (all []button) {
	if panels == nil {
		panels = slices.Sorted(maps.Keys(v.panels))
	}
	for _, panel := range panels {
		for _, found := range buttonTag.FindAllStringSubmatch(v.panels[panel], -1) {
			if label := labelled.FindStringSubmatch(found[1]); label != nil {
				found[2] = label[1]
			}
			if action := clicked.FindStringSubmatch(found[1]); action != nil {
				all = append(all, button{words(found[2]), view.ParseAction(html.UnescapeString(action[1]))})
			}
		}
	}
	return all
}

// find gives the first button whose label begins with a text.
func (v *visit) find(label string) (view.Action, bool) {
	for _, b := range v.buttons() {
		if strings.HasPrefix(b.label, label) {
			return b.action, true
		}
	}
	return view.Action{Args: url.Values{}}, false
}

func (v *visit) press(label string) {
	v.Helper()
	action, found := v.find(label)
	if !found {
		v.Fatalf("no button is called %q. The result is:\n%s", label, words(v.panels["result"]))
	}
	v.do(action)
}

func (v *visit) wantNoButton(label string) {
	v.Helper()
	if _, found := v.find(label); found {
		v.Errorf("the page should not offer %q", label)
	}
}

func (v *visit) shows(panel, text string) bool {
	v.Helper()
	markup, drawn := v.panels[panel]
	if _, isPanel := frame.Panels[panel]; !drawn && !isPanel && panel != "view" {
		v.Fatalf("there is no panel %q", panel)
	}
	if panel == "result" { // a command's result includes what it printed
		markup += v.panels["terminal"]
	}
	return strings.Contains(markup, text) || strings.Contains(words(markup), text)
}

// want checks a panel's words or its markup.
func (v *visit) want(panel string, texts ...string) {
	v.Helper()
	for _, text := range texts {
		if !v.shows(panel, text) {
			v.Errorf("%s lacks %q:\n%s", panel, text, words(v.panels[panel]))
		}
	}
}

func (v *visit) wantNo(panel string, texts ...string) {
	v.Helper()
	for _, text := range texts {
		if v.shows(panel, text) {
			v.Errorf("%s should not hold %q:\n%s", panel, text, words(v.panels[panel]))
		}
	}
}

func (v *visit) bytesOf(name string) []byte {
	v.Helper()
	data, err := v.engine.workspace.ReadFile(name)
	if err != nil {
		v.Fatalf("%s: %v, after %s", name, err, words(v.panels["result"]))
	}
	return data
}

func (v *visit) wantFile(name, text string) {
	v.Helper()
	if got := v.bytesOf(name); string(got) != text {
		v.Errorf("%s holds %.200q, not %.200q", name, got, text)
	}
}

func (v *visit) wantLine(line string) {
	v.Helper()
	if v.line != line {
		v.Errorf("the Command box holds %q, not %q", v.line, line)
	}
}
