package practice

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/matrix"
)

var (
	seeds = matrix.Size(50, 200)
	// sourceSeeds are also built from their sources, by the real compiler and assembler.
	sourceSeeds = matrix.Size[uint64](4, 15)
)

// each poses a topic's problems, and checks that they are many and that a seed repeats its own.
func each(t *testing.T, topic string, check func(seed uint64, h homeworktest.Host, files map[string][]byte, sheets []*homework.Sheet)) {
	different := map[string]bool{}
	for seed := range uint64(seeds) {
		x := Make(topic, seed)
		if !maps.EqualFunc(x.Handout(), Make(topic, seed).Handout(), bytes.Equal) {
			t.Fatalf("seed %d gives two problems", seed)
		}
		sheets, err := new(homework.Grader).PoseAll(x)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		files := x.Files()
		check(seed, homeworktest.OnHost(t, fmt.Sprint("seed ", seed), files), files, sheets)
		delete(files, "libmini.a")
		different[fmt.Sprint(files)] = true
	}
	if len(different) < seeds*9/10 {
		t.Errorf("only %d problems differ", len(different))
	}
}

func TestRelocationAgreesWithTheHost(t *testing.T) {
	for topic, as := range map[string]string{"relocation": "as --64", "relocation-i386": "as --32"} {
		each(t, topic, func(seed uint64, h homeworktest.Host, files map[string][]byte, sheets []*homework.Sheet) {
			for _, s := range sheets {
				h.CheckRelocation(s)
			}
			var sources string
			for _, name := range slices.Sorted(maps.Keys(files)) {
				if filepath.Ext(name) == ".s" {
					sources += string(files[name])
				}
			}
			if _, status := h.Sh("./prog"); status != statusOf(sources) {
				t.Errorf("seed %d exits with %d, and its source says %d", seed, status, statusOf(sources))
			}
			if seed < sourceSeeds {
				const code = " && objcopy -O binary -j .text prog text && od text"
				if ours := h.Must(sheets[0].Line + code); ours != h.Must(`for s in *.s; do `+as+` -o ${s%.s}.o $s; done; `+sheets[0].Line+code) {
					t.Errorf("seed %d: as makes other code of the listing", seed)
				}
			}
		})
	}
}

// statusOf reads from the listing what the program returns: the sum of the elements that it adds.
func statusOf(sources string) (status int) {
	numbers := func(pattern string) (all [][2]int) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(sources, -1) {
			first, _ := strconv.Atoi(match[1])
			last, _ := strconv.Atoi(match[len(match)-1])
			all = append(all, [2]int{first, last})
		}
		return all
	}
	array, store := numbers(`\.long\t(\d+)`), numbers(`movl\t\$(\d+), \w+\+(\d+)`)[0]
	array[store[1]/4][0] = store[0]
	for _, add := range numbers(`add\t\w+\+(\d+)`) {
		status += array[add[0]/4][0]
	}
	return status
}

func TestResolutionAgreesWithTheHost(t *testing.T) {
	met := map[string]bool{}
	each(t, "resolution", func(seed uint64, h homeworktest.Host, files map[string][]byte, sheets []*homework.Sheet) {
		s, want := sheets[0], "0"
		sum, commons := 0, strings.Count(h.Must("readelf -sW module*.o"), " COM ")
		for _, item := range s.Items {
			key := item.Blanks[0].Key
			met[key[:3]] = true
			if k := key[len(key)-2]; key[:3] == "DEF" && bytes.Contains(files["module"+string(k)+".c"], []byte("=")) {
				sum += 1 << (2 * (k - '1'))
			}
			want = fmt.Sprint(sum)
			if key == "ERROR" {
				want = "ERROR"
			} else if key == "UNKNOWN" && commons < 2 {
				t.Errorf("seed %d: UNKNOWN, and readelf shows %d COMMON symbols", seed, commons)
			}
		}
		builds := []string{""}
		if seed < sourceSeeds {
			builds = append(builds, "gcc -fcommon -fno-pie -c module*.c; ")
		}
		for _, build := range builds {
			if got, _ := h.Sh(build + "if " + s.Line + "; then ./prog; echo $?; else echo ERROR; fi"); strings.TrimSpace(got) != want {
				t.Errorf("seed %d: %sthe key says %s, and the host %s", seed, build, want, got)
			}
		}
	})
	if len(met) != 3 {
		t.Errorf("the only answers are %v", met)
	}
}

func TestLinkOrderAgreesWithTheHost(t *testing.T) {
	repeats := 0
	each(t, "link-order", func(seed uint64, h homeworktest.Host, _ map[string][]byte, sheets []*homework.Sheet) {
		h.CheckLinkLine(sheets[0])
		calls := map[string]string{}
		for _, fact := range sheets[0].Facts[1:] {
			sets := regexp.MustCompile(`D = \{(\w+)\} +U = \{(.*)\}`).FindStringSubmatch(fact.Value)
			calls[sets[1]] = sets[2]
		}
		var result func(function string) int // one more than its last callee's
		result = func(function string) int {
			if callees := strings.Split(calls[function], ", "); callees[0] != "" {
				return 1 + result(callees[len(callees)-1])
			}
			return 1
		}
		if _, status := h.Sh("./prog"); status != result("main") {
			t.Errorf("seed %d exits with %d, and the facts say %d", seed, status, result("main"))
		}
		if key := strings.Fields(sheets[0].Items[0].Blanks[0].Key); len(slices.Compact(slices.Sorted(slices.Values(key)))) < len(key) {
			repeats++
		}
	})
	if repeats < seeds/5 || repeats > seeds*9/10 {
		t.Errorf("%d problems need a library twice", repeats)
	}
}
