package reliability

import (
	"encoding/binary"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"glasslink/linker"
)

// fuzzed is the name of the file that a fuzzer makes up.
const fuzzed = "fuzzed"

// A target puts a made-up file in the place of one of the program's.
type target struct {
	inputs string
	seeds  []string
}

var (
	objects   = target{"fuzzed support.o libhelp.a libshared.so", []string{"main.o", "shapes.o", "fixed.o"}}
	archives  = target{"main.o support.o fuzzed libshared.so", []string{"libhelp.a", "libthin.a"}}
	libraries = target{"fixed.o support.o libhelp.a fuzzed", []string{"libshared.so"}}
)

// modes take a link down its different paths. The first links every seed.
var modes = []string{
	"--eh-frame-hdr --build-id -I ld.so",
	"-pie --eh-frame-hdr -z now -Map=map --cref",
	"-shared --version-script=shared.map --eh-frame-hdr",
	"--gc-sections --print-gc-sections --as-needed --unresolved-symbols=ignore-all",
	"--whole-archive -z muldefs -z noseparate-code -E --warn-unresolved-symbols",
	"-static --unresolved-symbols=ignore-all -M",
	"-r",
}

// link takes the architecture and the mode from choice's low bits.
func (g target) link(t *testing.T, data []byte, choice uint64) *linker.Result {
	p, mode := programs(t)[choice%2], modes[choice/2%uint64(len(modes))]
	inputs := g.inputs
	if mode == "-r" || strings.HasPrefix(mode, "-static") {
		inputs = strings.TrimSuffix(inputs, "libshared.so")
	}
	return check(t, p.files.with(fuzzed, data), strings.Fields("-m "+p.emulation+" -L. "+mode+" "+inputs), choice)
}

func (g target) fuzz(f *testing.F) {
	for arch, p := range programs(f) {
		for _, seed := range g.seeds {
			for mode := range modes {
				f.Add(p.files[seed], uint64(2*mode+arch))
			}
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, choice uint64) { g.link(t, data, choice) })
}

func FuzzObject(f *testing.F)        { objects.fuzz(f) }
func FuzzArchive(f *testing.F)       { archives.fuzz(f) }
func FuzzSharedLibrary(f *testing.F) { libraries.fuzz(f) }

// FuzzArguments gives its text as a response file. The seeds hold every flag that --help lists.
func FuzzArguments(f *testing.F) {
	const inputs = " main.o support.o -L. -lhelp -lshared"
	for _, mode := range modes {
		f.Add(mode+inputs, uint64(0))
	}
	f.Add("-lhelp -lshared -L. 'main.o' \"support.o\" -l m main.c @fuzzed", uint64(0))
	f.Add("-Ttext=1000 -Tdata 0x8000 -Tbss=9000 --section-start=table=a000 -Ttext-segment=0 -z max-page-size=16"+inputs, uint64(0))
	f.Add("--defsym=a=helper+1 --wrap=helper -u a -y a -e a --build-id=0x12 --push-state -( --pop-state"+inputs+" -)", uint64(0))
	for line := range strings.Lines(linker.Link(linker.Request{Args: []string{"--help"}, Files: folder{}}).Stdout) {
		if usage, _, _ := strings.Cut(strings.TrimSpace(line), "  "); strings.HasPrefix(usage, "-") {
			f.Add(strings.ReplaceAll(usage, ",", "")+inputs, uint64(len(line)))
		}
	}
	files := programs(f)[0].files
	f.Fuzz(func(t *testing.T, text string, choice uint64) {
		check(t, files.with(fuzzed, []byte(text)), []string{"@" + fuzzed}, choice)
	})
}

// FuzzNearby leaves its file beside a link that fails, for the advice to read.
func FuzzNearby(f *testing.F) {
	files := programs(f)[0].files
	names := []string{"main.c", "shapes.cc", "other.c", "other.cc", "other.s", "shapes.h", "other.o", "libother.a", "libother.so"}
	for i, name := range slices.Sorted(maps.Keys(files)) {
		f.Add(files[name], uint64(i))
		f.Add(files[name], uint64(i+len(names)/2))
	}
	f.Fuzz(func(t *testing.T, data []byte, choice uint64) {
		if !check(t, files.with(names[choice%uint64(len(names))], data), []string{"-L.", "main.o", "shapes.o"}, choice).Failed {
			t.Error("a file that is not in the link has changed its verdict")
		}
	})
}

// A fuzzer that starts from files which do not link would never reach the later passes.
func TestSeedsLink(t *testing.T) {
	for _, g := range []target{objects, archives, libraries} {
		for arch, p := range programs(t) {
			for _, seed := range g.seeds {
				if result := g.link(t, p.files[seed], uint64(arch)); result.Failed {
					t.Errorf("%s for %s: %v", seed, p.emulation, result.Diagnostics)
				}
			}
		}
	}
}

var edits = flag.Int("edits", 300, "how many edited copies of each seed TestEditedFields links")

// awkward values are the ones that a check is most likely to have forgotten.
var awkward = []uint64{0, 1, 2, 3, 4, 8, 9, 17, 0x20, 0xff, 0x800, 0xfff1, 0xfff2, 0xffff, 1 << 20, 1 << 30, math.MaxInt32, 1 << 31,
	math.MaxUint32, 1 << 40, math.MaxInt64, 1 << 63, math.MaxUint64 - 7, math.MaxUint64}

// TestEditedFields does what a student with a hex editor does: it changes a field or two, or
// cuts off the end, and moves nothing. A fuzzer seldom gets so far, since it spoils offsets by inserting bytes.
func TestEditedFields(t *testing.T) {
	for _, g := range []target{objects, archives, libraries} {
		for arch, p := range programs(t) {
			for _, seed := range g.seeds {
				for n := range uint64(*edits) {
					t.Run(fmt.Sprintf("%s-%s-%d", p.emulation, seed, n), func(t *testing.T) {
						random := rand.New(rand.NewPCG(n, 1))
						g.link(t, edit(p.files[seed], random), random.Uint64()&^1|uint64(arch))
					})
				}
			}
		}
	}
}

func edit(data []byte, random *rand.Rand) []byte {
	data = slices.Clone(data)
	for range 1 + random.IntN(4) {
		value := pick(random, pick(random, awkward...), random.Uint64N(48))
		width := pick(random, 1, 2, 4, 4, 8)
		at := random.IntN(len(data)/width) * width
		copy(data[at:at+width], binary.LittleEndian.AppendUint64(nil, value))
	}
	if random.IntN(20) == 0 {
		return data[:random.IntN(len(data))]
	}
	return data
}
