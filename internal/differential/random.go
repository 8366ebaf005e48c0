package differential

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Random writes a case of its own for each seed: a few modules that define and use a few names in
// random ways, gathered into objects, archives and shared libraries, and linked in a random order.
//
// Every definition starts with its module's number, and every module prints what it finds under
// each name that it mentions. So the program's output shows which definitions were chosen.
//
// Compiling costs more than all the rest, so each run of ten seeds arranges the same modules in its
// own way. Their objects are kept under the folder cache.
func Random(seed uint64, cache string) (Case, error) {
	family := seed / 10
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0)), content: rand.New(rand.NewPCG(family, 1)), cache: fmt.Sprint(cache, "/", family)}
	g.bits, g.dynamic = 32<<g.content.IntN(2), g.content.IntN(2) == 0
	g.names, g.hasStrong = 2+g.content.IntN(5), map[int]bool{}

	mode := "nostdlib"
	if g.dynamic {
		mode = []string{"pie", "no-pie"}[g.content.IntN(2)]
	}
	fmt.Fprintf(&g.directions, "arch %d\nmodes %s\ntolerate %s\ntolerate %s\n", g.bits, mode, ownWarning, unresolvable)
	g.sources.WriteString("-- main.c --\nint main(void) {}\n")

	inputs := []string{"main.o"}
	for range 2 + g.IntN(4) {
		inputs = append(inputs, g.input())
	}
	fmt.Fprintf(&g.directions, "link gcc -o prog %s\nrun LD_LIBRARY_PATH=. ./prog\n", strings.Join(g.arrange(inputs), " "))

	text := g.directions.String() + g.sources.String()
	cases, err := Parse(fmt.Sprint("seed-", seed), []byte(text+"-- case.txt --\n"+g.directions.String()))
	if err != nil {
		return Case{}, err
	}
	c := cases[0]
	c.links[len(c.links)-1].verdict = asGNULd
	return c, nil
}

type generator struct {
	*rand.Rand                      // for the arrangement
	content              *rand.Rand // for what the modules hold
	cache                string
	bits, names, modules int
	dynamic              bool
	hasStrong            map[int]bool
	directions, sources  strings.Builder
}

// input makes an object, an archive or a shared library, and gives its name.
func (g *generator) input() string {
	id := g.modules
	switch kind := g.IntN(6); {
	case kind < 2 || id == 0:
		return g.module(false)
	case kind >= 4 && g.dynamic:
		object := g.module(true)
		fmt.Fprintf(&g.directions, "tolerate %s\ntolerate %s\nlink gcc -shared -o lib%d.so %s\n", commonOrder, copiedCommon, id, object)
		return fmt.Sprintf("-Wl,%s ./lib%d.so", []string{"--as-needed", "--no-as-needed"}[g.IntN(2)], id)
	}
	var members []string
	for range 1 + g.IntN(3) {
		members = append(members, g.module(false))
	}
	fmt.Fprintf(&g.directions, "build ar rcs lib%d.a %s\n", id, strings.Join(members, " "))
	return fmt.Sprintf("lib%d.a", id)
}

// module makes one object, and gives its name.
func (g *generator) module(forLibrary bool) string {
	g.modules++
	var declarations, uses strings.Builder
	for n := range g.names {
		declaration := g.mention(n)
		if declaration == "" {
			continue
		}
		declarations.WriteString(strings.NewReplacer("NAME", fmt.Sprint("v", n), "SELF", fmt.Sprint(g.modules)).Replace(declaration) + ";\n")
		fmt.Fprintf(&uses, "    printf(\"m%d sees v%[2]d = %%d\\n\", v%[2]d ? v%[2]d[0] : -1);\n", g.modules, n)
	}
	fmt.Fprintf(&g.sources, "-- m%d.c --\n%s__attribute__((constructor)) static void show(void) {\n%s}\n", g.modules, &declarations, &uses)

	folder, flags := g.cache, "-w -fcommon"
	if forLibrary {
		folder, flags = folder+"/pic", flags+" -fPIC"
	}
	if g.modules == 1 {
		fmt.Fprintf(&g.directions, "build cached %q main.o\n", g.cache)
	}
	fmt.Fprintf(&g.directions, "build cached %q m%d.o %s\n", folder, g.modules, flags)
	return fmt.Sprintf("m%d.o", g.modules)
}

// mention chooses how a module defines or uses name n. The odds let about half of the programs link.
func (g *generator) mention(n int) string {
	switch roll := g.content.IntN(20); {
	case roll < 4 && (!g.hasStrong[n] || g.content.IntN(3) == 0):
		g.hasStrong[n] = true
		return "int NAME[1] = {SELF}"
	case roll < 4:
		return ""
	case roll < 6:
		return "__attribute__((weak)) int NAME[1] = {SELF}"
	case roll < 8:
		return fmt.Sprintf("int NAME[%d]", 1+g.content.IntN(9))
	case roll < 13:
		return "extern int NAME[]"
	case roll < 14:
		return "__attribute__((weak)) extern int NAME[]"
	case roll < 15:
		return "static int NAME[1] = {-SELF}"
	}
	return ""
}

// arrange shuffles the inputs, and sometimes repeats an archive, takes one whole or makes a group.
func (g *generator) arrange(inputs []string) []string {
	for i, input := range inputs {
		if !strings.HasSuffix(input, ".a") {
			continue
		}
		if roll := g.IntN(10); roll == 0 {
			inputs[i] = "-Wl,--whole-archive " + input + " -Wl,--no-whole-archive"
		} else if roll < 3 {
			inputs = append(inputs, input)
		}
	}
	// The first module usually stays in front, so that the libraries have something to satisfy.
	rest := inputs[2*min(g.IntN(4), 1):]
	g.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	if g.IntN(3) == 0 {
		start := g.IntN(len(inputs))
		inputs = slices.Insert(inputs, start+1+g.IntN(len(inputs)-start), "-Wl,--end-group")
		inputs = slices.Insert(inputs, start, "-Wl,--start-group")
	}
	return inputs
}
