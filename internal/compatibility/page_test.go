package compatibility

import (
	"bytes"
	"html"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-cmp/cmp"

	"glasslink/internal/engine"
	"glasslink/internal/engine/catalogue"
	"glasslink/internal/engine/wire"
)

// A page is an engine, and what a browser's tab would hold of its replies.
type page struct {
	release
	engine *engine.Engine
	site   fs.FS // or nil, for a site with no pack
	store  map[string][]byte
	panels map[string]string

	language, theme, command, visited string
	saved                             []byte // the latest download
}

// open loads the page at an address's fragment, in a browser that has a store.
func (r release) open(store map[string][]byte, fragment string) *page {
	return r.openAt(nil, store, fragment)
}

// openWithPack loads the page from a site that has the release's pack.
func (r release) openWithPack() *page { return r.openAt(os.DirFS(r.folder), nil, "") }

func (r release) openAt(site fs.FS, store map[string][]byte, fragment string) *page {
	p := &page{release: r, engine: engine.NewFetching(), site: site, store: map[string][]byte{}, panels: map[string]string{}}
	maps.Copy(p.store, store)
	files := []wire.File{courseFiles()[0]}
	for _, key := range slices.Sorted(maps.Keys(store)) {
		files = append(files, wire.File{Name: key, Data: bytes.Clone(store[key])})
	}
	p.send("start?fragment="+url.QueryEscape(fragment), files...)
	return p
}

func (p *page) reload() *page { return p.openAt(p.site, p.store, "") }

// send makes a request, and then those that the replies ask for.
func (p *page) send(action string, files ...wire.File) {
	const limit = 10_000
	queue := []wire.Request{{Action: action, Files: files}}
	for sent := 0; len(queue) > 0; sent++ {
		if sent == limit {
			p.Fatalf("%s does not end", action)
		}
		reply := p.engine.Handle(queue[0])
		queue = queue[1:]
		p.takeIn(reply)
		for _, wanted := range reply.Fetch {
			queue = append(queue, p.fetch(wanted.Address))
		}
		if reply.Working && len(queue) == 0 {
			queue = append(queue, wire.Request{Action: "step"})
		}
	}
}

func (p *page) takeIn(reply *wire.Reply) {
	maps.Copy(p.panels, reply.Panels)
	for _, key := range reply.Forget {
		delete(p.store, key)
	}
	for _, f := range reply.Keep {
		p.store[f.Name] = bytes.Clone(f.Data)
	}
	for _, f := range reply.Download {
		p.saved = f.Data
	}
	if reply.Command != nil {
		p.command = *reply.Command
	}
	if reply.Visit != "" {
		p.visited = reply.Visit
	}
	p.language, p.theme = reply.Language, reply.Theme
}

var courseFiles = sync.OnceValue(func() []wire.File {
	files, err := catalogue.SiteFiles()
	if err != nil {
		panic(err)
	}
	return files
})

func (p *page) fetch(address string) wire.Request {
	for _, f := range courseFiles() {
		if f.Name == address {
			return wire.Request{Action: "fetched", Files: []wire.File{f}}
		}
	}
	if p.site != nil {
		if data, err := fs.ReadFile(p.site, address); err == nil {
			return wire.Request{Action: "fetched", Files: []wire.File{{Name: address, Data: data}}}
		}
	}
	return wire.Request{Action: "fetched?failure=404&missing=true", Files: []wire.File{{Name: address}}}
}

// do sends an action whose last argument is a value.
func (p *page) do(action, value string) {
	separator := "?"
	if strings.Contains(action, "?") {
		separator = "&"
	}
	p.send(action + separator + "value=" + url.QueryEscape(value))
}

func (p *page) run(line string) { p.do("run", line) }

var (
	tag       = regexp.MustCompile(`<[^>]*>`)
	control   = regexp.MustCompile(`(?s)<(?:button|option)\b([^>]*)>(.*?)</(?:button|option)>`)
	attribute = regexp.MustCompile(`([\w-]+)(?:="([^"]*)")?`)
)

func textOf(markup string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tag.ReplaceAllString(markup, " "))), " ")
}

func (p *page) markup() string {
	var all strings.Builder
	for _, id := range slices.Sorted(maps.Keys(p.panels)) {
		all.WriteString(p.panels[id])
	}
	return all.String()
}

// controls gives the attributes of each button and each choice of a list, by the name that a screen reader says.
func (p *page) controls() map[string]map[string]string {
	all := map[string]map[string]string{}
	for _, found := range control.FindAllStringSubmatch(p.markup(), -1) {
		attributes := map[string]string{}
		for _, pair := range attribute.FindAllStringSubmatch(found[1], -1) {
			attributes[pair[1]] = html.UnescapeString(pair[2])
		}
		name, labelled := attributes["aria-label"]
		if !labelled {
			name = textOf(found[2])
		}
		if all[name] == nil {
			all[name] = attributes
		}
	}
	return all
}

func (p *page) control(name string) map[string]string {
	p.Helper()
	found := p.controls()[name]
	if found == nil {
		p.Fatalf("nothing is called %q among %q", name, slices.Sorted(maps.Keys(p.controls())))
	}
	return found
}

func (p *page) press(name string) {
	p.Helper()
	p.send(p.control(name)["data-click"])
}

// choose opens what the course's home lists under a title.
func (p *page) choose(title string) {
	p.Helper()
	p.press("Course")
	for name, attributes := range p.controls() {
		if _, isDesk := attributes["data-desk"]; isDesk && strings.Contains(name, title) {
			p.send(attributes["data-click"])
			return
		}
	}
	p.Fatalf("the list has no %q", title)
}

// save presses a button, and gives the file that it downloads.
func (p *page) save(button string) []byte {
	p.Helper()
	p.saved = nil
	p.press(button)
	return p.saved
}

func (p *page) wantText(texts ...string) {
	p.Helper()
	shown := textOf(p.markup())
	for _, text := range texts {
		if !strings.Contains(shown, text) {
			p.Errorf("the page does not say %q:\n%s", text, shown)
		}
	}
}

func (p *page) wantCommand(line string) {
	p.Helper()
	if p.command != line {
		p.Errorf("the Command box holds %q, not %q", p.command, line)
	}
}

func (p *page) wantOpen(view string) {
	p.Helper()
	if p.control(view)["aria-current"] == "" {
		p.Errorf("the open view is not %s", view)
	}
}

// wantListed checks the names of all the files.
func (p *page) wantListed(want ...string) {
	p.Helper()
	var listed []string
	for name := range p.controls() {
		if file, ok := strings.CutPrefix(name, "Download "); ok && file != "the result" {
			listed = append(listed, file)
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(listed))); diff != "" {
		p.Errorf("the files differ (-stored +listed):\n%s", diff)
	}
}

func (p *page) wantFile(name, want string) {
	p.Helper()
	if got := p.save("Download " + name); string(got) != want {
		p.Errorf("%s holds %.200q, not %.200q", name, got, want)
	}
}
