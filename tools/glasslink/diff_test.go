package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"glasslink/internal/ask"
	"glasslink/internal/display"
	"glasslink/internal/homework/homeworktest"
)

var changing = homeworktest.Work{
	"main.c": []byte(`#include <regex.h>
int work(int), extra(void);
__attribute__((weak)) int hook(void) { return 0; }
int main(int argc, char **argv) {
#ifdef MORE
    extra();
#endif
#ifdef REGEX
    regcomp(0, *argv, 0);
#endif
    return work(argc) + hook();
}
`),
	"weak.c":  []byte("#ifndef MORE\n__attribute__((weak))\n#endif\nint look(void);\nint main(void) { return look(); }\n"),
	"hook.c":  []byte("int hook(void) { return 1; }\n"),
	"fast.c":  []byte("int work(int n) { return n; }\n"),
	"slow.c":  []byte("int work(int n) { return n * n * n; }\n"),
	"extra.c": []byte("int look(void);\nint extra(void) { return look(); }\n"),
	"table.c": []byte("char table[5000] = {1};\nint look(void) { return table[1]; }\n"),
	"again.c": []byte("int look(void);\nint again(void) { return look(); }\n"),
	// Two members are called util.o, and each has a static function called same. A new static variable renumbers the others.
	"x/util.c": []byte("static int same(void) { return 1; }\nint from_x(void) { return same(); }\n"),
	"y/util.c": []byte(`static int same(void) { static char seen[100]; return seen[1]++; }
int from_y(void) {
#ifdef MORE
    static char seen[7]; seen[2]++;
#endif
    return same();
}
`),
	"a.cc": []byte(`template <class T> T times(T a, T b) { return a * b; }
template <class T> T square(T n) { return times(n, n); }
int other();
int main() {
#ifdef MORE
    square(2L);
#endif
    return square(1) + other();
}
`),
	"statics.c": []byte("static int seen[300] = {1};\nint main(int argc) { return seen[argc]++; }\n"),
	"dead.c":    []byte("int absent(void);\nint dead(void) { return absent(); }\nint main(void) { return 0; }\n"),
	"early.c":   []byte("int look(void);\n#ifdef MORE\n__attribute__((constructor)) static void early(void) { look(); }\n#endif\n"),
	"thread.c":  []byte("__thread int mine;\nint work(int n) { return mine; }\n"),
	"b.cc":      []byte("template <class T> T times(T a, T b) { return a * b; }\nint other() { return times(2, 3); }\n"),
}

const buildChanges = `set -e; mkdir b r one two three; ln -s "$(command -v glasslink)" b/ld
	link() { name=$1; shift; GLASSLINK_EXPLAIN=r/$name.record gcc -Bb "$@" -o $name; }
	gcc -g -ffunction-sections -fdata-sections -c *.c *.cc; cp main.o one; cp main.o two
	gcc -g -ffunction-sections -DMORE -c main.c -o three/main.o; gcc -g -ffunction-sections -DREGEX -c main.c -o main.c.o; gcc -g -ffunction-sections -DMORE -c a.cc -o three/a.o
	ar rc libfast.a fast.o; ar rc libslow.a slow.o; ar rc libextra.a extra.o table.o; gcc -shared slow.o -o libslow.so
	gcc -c x/util.c -o x/util.o; gcc -c y/util.c -o y/util.o; ar qc one/libutil.a x/util.o y/util.o
	gcc -DMORE -c y/util.c -o y/util.o; ar qc two/libutil.a y/util.o x/util.o
	libs="libslow.a libfast.a libextra.a"; gc=-Wl,--gc-sections
	link base one/main.o $libs -Lone;          link moved two/main.o $libs -Ltwo;    link more three/main.o $libs
	link hooked main.o hook.o $libs;           link swapped main.o libfast.a $libs;  link shared main.o libslow.so
	link asked main.o $libs -Wl,-u,extra;      link stripped main.o $libs -s;        link both three/main.o again.o $libs
	link whole main.o libslow.a -Wl,--whole-archive libextra.a -Wl,--no-whole-archive
	link loose main.o slow.o extra.o table.o;  link gc main.o slow.o extra.o table.o $gc
	link gcmore three/main.o slow.o extra.o table.o $gc; link exported main.o slow.o extra.o table.o $gc,-E
	link static main.o $libs -static;          link regex main.c.o $libs -static
	link direct main.c slow.c;                 link direct2 main.c slow.c
	link util main.o $libs -Wl,-u,from_x,-u,from_y one/libutil.a; link util2 main.o $libs -Wl,-u,from_x,-u,from_y two/libutil.a
	link weak weak.c $libs;                    link strong -DMORE weak.c $libs
	link ab a.o b.o;                           link ba b.o a.o;                      link abmore three/a.o b.o
	cp libextra.a libextra-1.2.a; ar rc libextra-1.10.a table.o extra.o; gcc -fPIC -c thread.c; ar rc libthread.a thread.o
	link v2 main.o slow.o libextra-1.2.a;      link v10 three/main.o slow.o libextra-1.10.a
	gcc -c early.c; link late main.o early.o $libs $gc; gcc -DMORE -c early.c; link early main.o early.o $libs $gc
	for name in work hook; do echo "{ global: $name; local: *; };" > v.map; link $name -shared slow.o hook.o -Wl,--version-script=v.map; done
	gcc -shared -fPIC again.c -o libagain.so; user="main.o slow.o -Wl,--no-as-needed libagain.so"; ar rc libtable.a table.o
	link user $user libextra.a libtable.a;     link user2 $user libtable.a libextra.a
	link plain -shared main.o libslow.a;       link threaded -shared main.o libthread.a -Wl,-u,puts
	echo '#include "slow.c"' | cat - main.c > single.c; mkdir four; gcc -g -c single.c -I. -o four/main.o; link single four/main.o
	link divided statics.o $gc; gcc -g -ffunction-sections -c statics.c; link undivided statics.o $gc
	cp slow.o renamed.o; ar rc two/libslow.a renamed.o; link renamed main.o two/libslow.a
	link spelt main.o $libs -Wl,--strip-all,-O,1; link brief main.o $libs -Wl,-s,-O1
	link forgiven dead.o $gc; link unforgiven dead.o 2> /dev/null || true
	link failed main.o 2> /dev/null || link stopped main.o -lnone 2> /dev/null || true`

func TestWhatChangedBetweenTwoLinks(t *testing.T) {
	t.Parallel()
	dir := changing.Write(t, t.TempDir())
	printed(t, dir, buildChanges)
	const same = "The two links have the same flags, files, definitions and sizes."
	// Each answer must have these parts, in order, and none of those that start with "!".
	for line, parts := range map[string][]string{
		"base moved":          {same},
		"direct direct2":      {same},
		"base more":           {"The file more grew by", "+2 main at main.c:6 now refers to extra all else", "libextra.a [new]", "Objects 2 came libextra.a(table.o)", "table +5,000", "1 grew main +", "!look now"},
		"more base":           {"The file base shrank by", "-2 main at main.c:6 no longer refers to extra all else", "libextra.a [gone]", "table -5,000"},
		"static regex":        {"Cause +", "main at main.c:9 now refers to regcomp", "all else", "libc.a(regex.o)", "!more causes", "!new input", "!changed hands"},
		"gc gcmore":           {"Cause +5,", "main at main.c:6 now refers to extra", "!table.o [new]"},
		"base both":           {"again.o is a new input *", "main at main.c:6 now refers to extra", "* Another cause leads to some of these bytes too."},
		"weak strong":         {"main in weak.c now refers strongly to look"},
		"single base":         {"libslow.a now supplies work", "!refers"},
		"base single":         {"libslow.a no longer supplies work", "!refers"},
		"undivided divided":   {"statics.o has new sections", "!refers"},
		"base renamed":        {"libslow.a(renamed.o) now supplies work", "!libslow.a no longer"},
		"spelt brief":         {same},
		"forgiven unforgiven": {"The new link leaves absent undefined."},
		"base hooked":         {"hook.o is a new input", "hook main.o → hook.o a strong definition overrides it"},
		"hooked base":         {"hook.o is no longer an input", "hook hook.o → main.o the strong definition is gone"},
		"base swapped":        {"libslow.a no longer supplies work", "libfast.a now supplies work", "work libslow.a(slow.o) → libfast.a(fast.o) the scan now meets this one first", "!refers"},
		"base shared":         {"Shared libraries 1 came libslow.so [new]", "work libslow.a(slow.o) → libslow.so now imported"},
		"base static":         {"Only the new link has -static", "Cause +", "libc.a now supplies __libc_start_main", "1 went libc.so.6 [gone]", "no longer imported"},
		"base asked":          {"Only the new link has -u extra.", "+2 now a root: extra (a name that -u or a script asks for)"},
		"base whole":          {"+2 --whole-archive takes more of libextra.a"},
		"base stripped":       {"Only the new link has -s.", "-s or -S now strips"},
		"loose gc":            {"Only the new link has --gc-sections.", "--gc-sections now collects", "table -5,000", "!refers"},
		"gc exported":         {"now a root:", "(a name that the output exports)", "Exports", "table [new]"},
		"ab abmore":           {"main at a.cc:6 now refers to long square<long>(long) all else", "!refers to long times"},
		"ab ba":               {"Another file now supplies 1 definition in a COMDAT group", "!changed hands", "!Cause", "!Symbols"},
		"base failed":         {"The new link failed", "The new link leaves work undefined.", "1 went libslow.a(slow.o)", "!Cause"},
		"v2 v10":              {"libextra-1.10.a takes the place of libextra-1.2.a.", "main at main.c:6 now refers to extra"},
		"late early":          {"now a root: .init_array in early.o", "(under KEEP)"},
		"work hook":           {"Exports 1 came, 1 went hook [new], work [gone]"},
		"user user2":          {"libtable.a now supplies look", "!refers"},
		"plain threaded":      {"libthread.a now supplies work", "1 came ld-linux", "!libc.so.6 now refers"},
		"failed base":         {"The old link failed"},
		"base stopped":        {"only the flags are compared. Only the new link has -lnone."},

		"util util2 --by symbol --all": {"Symbols 1 came seen.", "in libutil.a(util.o) +7 1 grew from_y +", "!same", "!+100", "!-100", "!changed hands"},
		"gc exported --all":            {"Exports", " _start [new]"},
		"base more --lang zh":          {"文件 more 增加了", "main（main.c:6）现在引用了 extra"},
	} {
		words := strings.Fields(line)
		answer := printed(t, dir, "glasslink diff r/"+words[0]+".record r/"+words[1]+".record "+strings.Join(words[2:], " "))
		wantParts(t, line, answer, parts)
		for l := range strings.Lines(answer) {
			if !strings.Contains(line, "--all") && (strings.Count(answer, "\n") > 34 || display.Columns(strings.TrimSpace(l)) > 120) {
				t.Fatalf("%s does not fit a screen:\n%s", line, answer)
			}
		}
	}
	wantParts(t, "a missing record", printed(t, dir, "glasslink diff r/base.record none 2>&1; echo $?"), []string{"none cannot be read", " 2"})

	for _, pair := range [][2]string{{"base", "both"}, {"static", "regex"}, {"gcmore", "abmore"}} {
		for _, by := range ask.Divisions {
			checkSums(t, dir, pair[0], pair[1], string(by))
		}
	}
}

// wantParts takes runs of white space as one space, and passes over the sizes in the row of “all else”.
func wantParts(t *testing.T, question, answer string, parts []string) {
	t.Helper()
	whole := strings.Join(strings.Fields(answer), " ")
	rest := sizesBeforeRest.ReplaceAllString(whole, " all else")
	for _, part := range parts {
		if unwanted, isUnwanted := strings.CutPrefix(part, "!"); isUnwanted {
			if strings.Contains(whole, unwanted) {
				t.Errorf("%s has %q:\n%s", question, unwanted, answer)
			}
		} else if _, after, found := strings.Cut(rest, part); found {
			rest = after
		} else {
			t.Errorf("%s lacks %q:\n%s", question, part, answer)
		}
	}
}

var sizesBeforeRest = regexp.MustCompile(` [-+\d,]+ [-+\d,]+ all else`)

// checkSums holds both tables to the sizes of the two files.
func checkSums(t *testing.T, dir, older, newer, by string) {
	var answer struct {
		Total, Rest  ask.Delta
		Causes, Rows []ask.Delta
	}
	if err := json.Unmarshal([]byte(printed(t, dir, "glasslink diff r/"+older+".record r/"+newer+".record --format json --by "+by)), &answer); err != nil {
		t.Fatal(err)
	}
	sum := func(deltas []ask.Delta) (total ask.Delta) {
		for _, d := range deltas {
			total = total.Plus(d)
		}
		return total
	}
	before, _ := os.Stat(filepath.Join(dir, older))
	after, _ := os.Stat(filepath.Join(dir, newer))
	if answer.Total.File != after.Size()-before.Size() || sum(answer.Rows) != answer.Total || sum(answer.Causes).Plus(answer.Rest) != answer.Total {
		t.Errorf("from %s (%d bytes) to %s (%d) by %s: %+v", older, before.Size(), newer, after.Size(), by, answer)
	}
}
