package engine

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glasslink/internal/engine/wire"
	"glasslink/internal/handout"
	"glasslink/internal/matrix"
	"glasslink/internal/shellword"
	"glasslink/internal/task"
	"glasslink/internal/userfile"
	"glasslink/internal/view"
	"glasslink/internal/workspace"
)

var modelSeeds = flag.Int("seeds", matrix.Size(6, 120), "how many random sessions to try")

// A model is a student who does things at random in two tabs, and remembers all that they wrote.
type model struct {
	*visit // the tab in front
	random *rand.Rand
	log    []string
	// written is each text that must be within reach, and the tab that has not yet stored it, if any.
	written map[string]*visit
	desks   map[string]bool // where they were written
	links   []string        // the share links that were opened
}

func TestRandomSessionsLoseNothingAndShowNothingFalse(t *testing.T) {
	pack := hostPack(t)
	for seed := range *modelSeeds {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			b := newBrowser(t, nil)
			if seed%4 == 3 {
				b.pack = pack
			}
			m := &model{visit: b.open(""), random: rand.New(rand.NewPCG(uint64(seed), 12)), written: map[string]*visit{}, desks: map[string]bool{}}
			b.open("")
			defer func() {
				if t.Failed() {
					t.Log("The session was:\n" + strings.Join(m.log, "\n"))
				}
			}()
			for step := 0; step < 120 && !t.Failed(); step++ {
				m.move()
				m.checkVerdict()
				for panel := range m.panels {
					m.wantNo(panel, "a fault of its own")
				}
			}
			m.checkNothingIsLost()
		})
	}
}

func oneOf[T any](m *model, choices ...T) T { return choices[m.random.IntN(len(choices))] }

func (m *model) note(format string, args ...any) {
	m.log = append(m.log, "tab "+m.id+": "+fmt.Sprintf(format, args...))
}

func (m *model) name() string {
	return oneOf(m, "main.c", "add.c", "main.o", "libvector.a", "prog", "notes.txt", "sub/notes.txt", "答案 1.txt")
}

// write gives a text that has not been written before, nor any twenty bytes of it in their place.
func (m *model) write(how func(text string)) {
	text := fmt.Sprintf("%x%x\n", m.random.Uint64()|1<<63, m.random.Uint64()|1<<63)
	m.note("  which is %.8s", text)
	how(text)
	isThere := func(f view.File) bool { return string(f.Data) == text }
	if slices.ContainsFunc(m.engine.desk.Files(), isThere) {
		m.written[text], m.desks[m.engine.desk.Item.ID] = m.visit, true
	} else if !m.shows("result", "could not be written") && !m.shows("result", "exit status 1") {
		m.Errorf("%q was not written, and the page does not say so", text)
	}
}

func (m *model) move() {
	// A tab mostly hears of the other's changes at once, but may act before it has.
	if m.random.IntN(4) > 0 {
		m.hear()
	}
	switch name := m.name(); m.random.IntN(16) {
	case 0:
		m.note("add %s", name)
		m.write(func(text string) { m.give(name, []byte(text)) })
	case 1, 2:
		m.note("edit %s", name)
		m.write(func(text string) { m.edit(name, text) })
		m.perform("paused")
	case 3:
		m.note("echo to %s", name)
		m.write(func(text string) { m.run("echo " + strings.TrimSpace(text) + " > ~/" + shellword.Line([]string{name})) })
	case 4, 5, 6:
		m.runAnything(shellword.Line([]string{name}), shellword.Line([]string{m.name()}))
	case 7, 8, 9, 10:
		m.pressAnything()
	case 11:
		m.switchDesk(name)
	case 12:
		m.reloadAndCompare()
	case 13:
		m.shareAndCompare()
	case 14:
		m.visit = oneOf(m, m.tabs...)
	case 15:
		m.full, m.offline = m.random.IntN(3) == 0, m.random.IntN(3) == 0
		m.note("the store is full: %v; offline: %v", m.full, m.offline)
	}
	if m.mirror.Failure != "" {
		m.want("result", "would not store your files")
		return
	}
	m.wantNo("result", "would not store your files")
	for text, tab := range m.written {
		if tab == m.visit {
			m.written[text] = nil
		}
	}
}

func (m *model) runAnything(a, b string) {
	line := oneOf(m,
		"ld -o prog crt0.o main.o libvector.a libmini.a", "ld -o prog crt0.o libvector.a main.o libmini.a", "./prog", "ls",
		"gcc -o prog main.o libvector.a && ./prog", "ld -o "+a+" crt0.o main.o libvector.a libmini.a", "ld -o absent/app crt0.o main.o libvector.a libmini.a",
		"L=libvector.a; ld -o prog crt0.o main.o $L libmini.a; rm "+a, "mkdir -p sub; cd sub; ld ../crt0.o ../main.o ../libvector.a ../libmini.a", "cd",
		"rm "+a, "rm -rf sub *.c", "mv "+a+" "+b, "cp "+a+" "+b, "cat "+a+" >> "+b, "chmod 500 "+a, "ln -sf "+a+" alias")
	m.note("run %s", line)
	m.run(line)
}

func (m *model) switchDesk(name string) {
	switch m.random.IntN(4) {
	case 0:
		m.note("rename %s", name)
		m.perform("rename", "file", name, "value", m.name())
	case 1:
		m.note("add a zip with a link")
		zipped, _ := handout.ZipEntries([]userfile.Entry{{Name: "alias", Data: []byte(name), Mode: fs.ModeSymlink}})
		m.give("a.zip", zipped)
	default:
		id := oneOf(m, "static-library", "static-library", "library-order", "")
		m.note("open %q", id)
		m.perform("example", "value", id)
	}
}

// pressAnything presses a button of the frame, or opens a view, and checks that it does what it says.
func (m *model) pressAnything() {
	buttons := m.buttons(oneOf(m, "files", "files", "result", "result", "lesson", "tabs", "prompt", "build-bar", "terminal"))
	// GNU ld's link is not stored, and is made again on request. A compile would only be slow.
	buttons = slices.DeleteFunc(buttons, func(b button) bool {
		return b.action.Verb == "compare" || m.pack != nil && (b.action.Verb == "build" || strings.Contains(b.label, ".c"))
	})
	if len(buttons) == 0 {
		return
	}
	b, folder := oneOf(m, buttons...), m.engine.desk.Folder
	m.note("press %q", b.label)
	version, _ := folder.Version(b.action.Args.Get("version"))
	undo, _ := folder.Undo()
	saved := len(m.saved)
	m.do(b.action)
	works := true
	switch outcome, w := m.engine.Outcome(), m.engine.workspace; {
	case m.shows("result", "not done: a download failed"):
		works = m.offline || b.action.Verb != "run"
	case strings.HasPrefix(b.action.Verb, "download"):
		works = len(m.saved) == saved+1
	case strings.HasPrefix(b.label, "Run "):
		works = outcome.Status != 126 && outcome.Status != 127 || outcome.LackedPack
	case b.label == "Apply this fix":
		works = m.shows("result", "Linked") || m.shows("result", "was not written")
	case b.action.Verb == "remove":
		works = !w.Has(b.action.Args.Get("file"))
	case b.action.Verb == "restore":
		works = bytes.Equal(w.At(workspace.DefaultHome+"/"+version.Name), version.Data)
	case b.action.Verb == "undo":
		works = !slices.ContainsFunc(undo.Names, func(name string) bool { return !w.Has(name) })
	case b.action.Verb == "reset-now":
		works = !m.engine.desk.Folder.Changed()
	}
	if !works {
		m.Errorf("%q does not work:\n%s", b.label, words(m.panels["result"]))
	}
}

// checkVerdict links again, on a copy of the files as they are, unless the verdict is marked as out of date.
func (m *model) checkVerdict() {
	if !m.shows("result", "verdict") {
		return
	}
	link := (&exchange{Engine: m.engine}).context().Link
	onDisk := m.engine.workspace.At(link.Place)
	if name, inHome := m.engine.workspace.NameOf(link.Place); inHome {
		onDisk, _ = m.engine.workspace.ReadFile(name)
	}
	if download, offered := m.find("Download the result"); offered {
		if !bytes.Equal(m.download(download).Data, onDisk) {
			m.Errorf("the download is not %s:\n%s", link.Place, words(m.panels["result"]))
		}
	}
	overwritesAnInput := slices.ContainsFunc(m.engine.desk.Scene().Link.Inputs, func(in workspace.Input) bool { return in.Path == link.Place })
	if m.shows("result", "out of date") || overwritesAnInput {
		return
	}
	scratch, again := m.engine.workspace.Copy(), (*workspace.Link)(nil)
	scratch.SetShell(workspace.Shell{Dir: link.Dir})
	job := scratch.Start("ld "+shellword.Line(link.Args), workspace.Terminal{Stdout: io.Discard, Stderr: io.Discard, OnLink: func(l *workspace.Link) { again = l }})
	for job.Step() == task.Running {
	}
	job.Stop()
	if again == nil {
		return // it asked for a file of the pack
	}
	if m.shows("result", "The link failed") != again.Result.Failed || m.shows("result", "Linked") && !bytes.Equal(again.Result.Output, onDisk) {
		m.Errorf("the verdict is not of the files as they are:\n%s", words(m.panels["result"]))
	}
}

// fleeting matches what is not stored: where a panel has scrolled to, a lesson's drawings, and what the last link changed.
var fleeting = regexp.MustCompile(`<terminal-pane[^>]*>|(?s) data-reveal="[^"]*"|<figure.*?<figcaption>|<section id="(?:size-)?changes".*?</section>`)

func (m *model) wantSame(what string, before, after map[string]string, panels ...string) {
	for _, panel := range panels {
		if a, b := fleeting.ReplaceAllString(before[panel], ""), fleeting.ReplaceAllString(after[panel], ""); a != b {
			m.Errorf("%s changes the panel %s from\n%s\nto\n%s", what, panel, words(a), words(b))
		}
	}
}

func (m *model) reloadAndCompare() {
	m.note("reload")
	m.hear()
	m.perform("dismiss")
	if m.mirror.Failure != "" { // the page has said that this will lose something
		maps.DeleteFunc(m.written, func(_ string, tab *visit) bool { return tab == m.visit })
		m.load()
		return
	}
	before := m.panels
	lacked := m.shows("result", "a download failed") || m.shows("lesson", "needs the compiler") && m.offline
	knewOfNoPack := m.engine.workspace.LacksPack()
	m.load()
	// A page that asked for the pack while it was offline learns only now that there is none.
	hasLearnt := !knewOfNoPack && m.engine.workspace.LacksPack()
	if !m.offline && !m.full && !lacked && !hasLearnt {
		m.wantSame("a reload", before, m.panels, slices.Collect(maps.Keys(before))...)
	}
}

func (m *model) shareAndCompare() {
	m.perform("dismiss")
	m.perform("dismiss", "undo", "true")
	file := m.download(view.Do("share-file"))
	_, link, fits := strings.Cut(m.send(view.Do("share-visit")).Visit, "#")
	m.note("share")
	other := newBrowser(m.T, nil)
	other.pack = m.pack
	reader := other.open(link)
	if !fits || m.random.IntN(2) == 0 {
		reader.do(view.Do("add"), file)
	}
	if m.mirror.Failure == "" && !m.shows("result", "download failed") {
		remark := regexp.MustCompile(`<p class="remark">.*?</p>`)
		sent, got := maps.Clone(m.panels), reader.panels
		sent["result"], got["result"] = remark.ReplaceAllString(sent["result"], ""), remark.ReplaceAllString(got["result"], "")
		m.wantSame("sharing", sent, got, "result", "terminal", "tabs")
	}
	if !slices.EqualFunc(m.engine.workspace.Entries(), reader.engine.workspace.Entries(), func(a, b userfile.Entry) bool {
		return a.Name == b.Name && a.Mode == b.Mode && a.SameContent(b)
	}) {
		m.Errorf("the reader has the files\n%s\nand the sender\n%s", words(reader.panels["files"]), words(m.panels["files"]))
	}
	if fits && m.random.IntN(3) == 0 {
		m.note("open the link")
		m.links = append(m.links, link)
		m.goTo(link)
	}
}

// checkNothingIsLost goes through every desk in a new tab, and saves all that its buttons offer.
func (m *model) checkNothingIsLost() {
	m.full, m.offline = false, false
	for _, tab := range slices.Concat(m.tabs, m.tabs) {
		tab.hear()
	}
	v := m.open("")
	collect := func() {
		inZip, _ := handout.Unpack(v.download(view.Do("download-all")))
		v.saved = append(v.saved, inZip...)
		for _, version := range v.engine.desk.Folder.Versions() {
			v.perform("download-version", "version", version.ID)
		}
	}
	for _, link := range m.links {
		v.goTo(link)
	}
	v.press("Course")
	for _, found := range regexp.MustCompile(`data-desk="([^"]*)"`).FindAllStringSubmatch(v.panels["home"], -1) {
		if id := found[1]; m.desks[id] {
			v.perform("example", "value", id)
			collect()
		}
	}
	for text := range m.written {
		if !slices.ContainsFunc(v.saved, func(f wire.File) bool { return bytes.Contains(f.Data, []byte(text)) }) {
			m.Errorf("%q is beyond recovery", text)
		}
	}
}
