package story_test

import (
	"errors"
	"html"
	"io/fs"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/view"
	"glasslink/internal/view/course"
	"glasslink/internal/view/file"
	"glasslink/internal/view/layoutview"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/provenance"
	"glasslink/internal/view/relocate"
	"glasslink/internal/view/resolveview"
	"glasslink/internal/view/scriptview"
	"glasslink/internal/view/sizeview"
	"glasslink/linker"
)

var views = []view.View{file.View, resolveview.View, scriptview.View, layoutview.View, relocate.View, provenance.View, sizeview.View}

func draw(v view.View, c *view.Context) string {
	if v.Prepare != nil {
		v.Prepare(&view.Acting{Context: c})
	}
	var drawn strings.Builder
	_ = v.Render(c).Render(&drawn)
	return drawn.String()
}

var (
	control = regexp.MustCompile(`data-click="([^"]*)"`)
	garbled = regexp.MustCompile(`%!\w?\(|[\x00-\x08\x1b]`)
)

// wander presses controls at random, as a curious student would, and now and then turns to another view.
func wander(t *testing.T, c *view.Context, seed uint64, presses int) {
	random := rand.New(rand.NewPCG(seed, 0))
	c.Lang = lang.Lang(seed % 2)
	states := map[string]view.State{}
	open := views[random.IntN(len(views))]
	for range presses {
		c.State = states[open.ID]
		drawn := draw(open, c)
		states[open.ID] = c.State
		if at := garbled.FindStringIndex(drawn); at != nil || len(drawn) > 400_000 {
			t.Fatalf("%s, with %+v and %v, is garbled at %v or too long (%d bytes):\n%.3000s", open.ID, c.Selection, c.State, at, len(drawn), drawn)
		}
		// Each verb gets an equal chance, or a grid's many bytes would be all that is pressed.
		byVerb := map[string][]view.Action{}
		for _, match := range control.FindAllStringSubmatch(drawn, -1) {
			a := view.ParseAction(html.UnescapeString(match[1]))
			byVerb[a.Verb] = append(byVerb[a.Verb], a)
		}
		offered := byVerb[[]string{"select", "select", "set", "set", "open"}[random.IntN(5)]]
		if len(offered) == 0 || random.IntN(6) == 0 {
			open = views[random.IntN(len(views))]
		} else if a := offered[random.IntN(len(offered))]; a.Verb == "select" {
			c.Selection = view.SelectVerb.Read(a).Selection
		} else {
			states[open.ID], c.Lasting = view.SetVerb.Read(a).Apply(c.State, c.Lasting)
		}
	}
}

func TestWanderingThroughEveryLink(t *testing.T) {
	stages := map[any]bool{}
	for i, l := range links(t) {
		stages[l.result.Record.Reached] = true
		t.Run(l.name, func(t *testing.T) { wander(t, l.context(), uint64(i), 20) })
	}
	if len(stages) < 3 {
		t.Errorf("the links reach only the stages %v", stages)
	}
}

func TestAnUnknownRelocationTypeIsNotSaidToPatchNothing(t *testing.T) {
	vector, _ := examples.Find("static-library")
	for kind, want := range map[byte]string{0: "It patches no bytes", 10: "It patches 4 bytes", 99: "does not know this type"} {
		data := slices.Clone(vector.Files["main.o"])
		f := listing.Open("main.o", data)
		r := f.Relocation(f.RelocationTables()[0].Index, 0)
		data[r.At+8] = kind // the low byte of r_info
		c := &view.Context{Files: []view.File{{Name: "main.o", Data: data}}, Selection: f.SelectRelocation(r)}
		if drawn := draw(file.View, c); !strings.Contains(drawn, want) {
			t.Errorf("the File view does not say %q of type %d", want, kind)
		}
	}
}

type folder map[string][]byte

func (f folder) ReadFile(name string) ([]byte, error) {
	if f[name] == nil {
		return nil, fs.ErrNotExist
	}
	return f[name], nil
}

// FuzzDamagedFile changes a few bytes of an object, archive, program or library and moves none,
// as a hex editor does. It links with the result, and wanders from there.
func FuzzDamagedFile(f *testing.F) {
	vector, _ := examples.Find("static-library")
	narrow, _ := examples.Find("relocation-i386")
	debug, _ := examples.Find("lazy-binding")
	made := func(files folder, line string) []byte {
		return linker.Link(linker.Request{Args: strings.Fields(line), Files: files}).Output
	}
	originals := [][]byte{
		vector.Files["main.o"], vector.Files["libvector.a"], narrow.Files["rotate.o"], debug.Files["counter.o"],
		made(debug.Files, "-shared -z noseparate-code -z max-page-size=16 counter.o"), made(narrow.Files, "-m elf_i386 -z max-page-size=16 -e main main.o rotate.o"),
	}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 96 {
		f.Add(uint8(i), random.Uint64(), random.Uint64(), random.Uint64())
	}
	f.Fuzz(func(t *testing.T, which uint8, places, values, seed uint64) {
		data := []byte(string(originals[int(which)%len(originals)]))
		for ; places > 0; places, values = places>>16, values>>8 {
			data[int(uint16(places))%len(data)] = byte(values)
		}
		small := func(_ string, size int) ([]byte, error) {
			if size > 1<<20 {
				return nil, errors.New("too large to fuzz")
			}
			return make([]byte, size), nil
		}
		l := link{files: []view.File{{Name: "damaged.o", Data: data}}, result: linker.Link(linker.Request{
			Args: strings.Fields("--unresolved-symbols=ignore-all --whole-archive damaged.o"), Files: folder{"damaged.o": data}, Record: true, Buffer: small,
		})}
		wander(t, l.context(), seed, 24)
	})
}

// BenchmarkStaticGlibc draws each view as it opens, and then in the states that cost the most.
func BenchmarkStaticGlibc(b *testing.B) {
	l := linkNamed(b, staticGlibc)
	for _, address := range []string{
		"file", "file?file=libc.a", "file?file=prog&symbol=printf", "file?file=prog&symbol=printf&tab=code",
		"resolve", "resolve?symbol=memcpy", "resolve?list=archives&search=e", "resolve?list=steps&search=e",
		"script", "script?symbol=printf", "script?show=all",
		"layout", "layout?symbol=printf", "layout?show=sections&search=e",
		"relocate", "relocate?symbol=memcpy", "relocate?scope=system&search=free",
		"provenance", "provenance?symbol=printf", "provenance?file=prog&section=.symtab",
	} {
		target := course.Aim(l.context(), address)
		v := views[slices.IndexFunc(views, func(v view.View) bool { return v.ID == target.View })]
		b.Run(address, func(b *testing.B) {
			for b.Loop() {
				c := l.context()
				c.Selection, c.State = target.Selection, target.State
				draw(v, c)
			}
		})
	}
}
