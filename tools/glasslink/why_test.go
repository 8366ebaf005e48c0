package main

import (
	"testing"

	"glasslink/internal/homework/homeworktest"
)

// In these programs the nearest reference, line or name is not the right answer.
var misleading = homeworktest.Work{
	"big.c":    []byte("int table[5000] = {1};\nint big(int n) { return table[n]; }\n"),
	"live.c":   []byte("int big(int);\nint live(int n) { return big(n); }\n"),
	"both.c":   []byte("int big(int), live(int);\nint dead(int n) { return big(n); }\nint main(int argc) { return live(argc); }\n"),
	"lost.c":   []byte("int missing(void);\nint dead(void) { return missing(); }\nint main(void) { return 0; }\n"),
	"shy.c":    []byte("static int missing(void) { return 0; }\n"),
	"direct.c": []byte("int big(int), live(int);\nint main(void) { return big(0) + live(0); }\n"),
	"statics.c": []byte(`static int mine[100] = {1};
int lonely[100] = {2}, popular[100] = {3};
int first(int i) { return mine[i]++; }
int second(int i) { return popular[i]++; }
`),
	"split.c": []byte(`int big(int), printf(const char *, ...);
__attribute__((cold, noinline)) void complain(int n) {
    printf("%d", n);
}
int work(int n) {
    if (n == 77) { complain(n); return big(n + 1) + 5; }
    return big(n);
}
void ends_in_a_jump(int n) {
    printf("%d", n);
}
int follows(int n) {
    return 3 * n;
}
int main(int argc) { return work(argc) + 1; }
`),
	"inline.h": []byte("extern \"C\" int big(int);\ninline int wrapper(int n) { return big(n); }\n"),
	"one.cc":   []byte("#include \"inline.h\"\nint other(int);\nint main(int argc, char **) { return other(argc) + wrapper(argc); }\n"),
	"other.cc": []byte("#include \"inline.h\"\nint other(int n) { return wrapper(n); }\n"),
	"vector.cc": []byte(`#include <vector>
int main(int argc, char **) {
    std::vector<int> numbers;
    numbers.push_back(argc);
}
`),
	"a/util.c": []byte("static int helper(void) { return 1; }\nint from_a(void) { return helper(); }\n"),
	"b/util.c": []byte("\nstatic int helper(void) { return 2; }\nint from_b(void) { return helper(); }\n"),
	"utils.c":  []byte("int from_a(void), from_b(void);\nint main(void) { return from_a() + from_b(); }\n"),
}

const buildMisleading = `set -e; mkdir bin; ln -s "$(command -v glasslink)" bin/ld; export COMPILER_PATH=$PWD/bin GLASSLINK_EXPLAIN=r/; gc=-Wl,--gc-sections
	gcc -g -ffunction-sections -fdata-sections -c big.c live.c both.c lost.c utils.c *.cc; ar rc libbig.a big.o
	gcc -g -c statics.c; gcc -g -O2 -fno-inline -c split.c; for d in a b; do gcc -g -c $d/util.c -o $d/util.o; done
	gcc both.o live.o statics.o libbig.a -o both; gcc split.o libbig.a -o split; gcc -r live.o libbig.a -o partial
	gcc one.o other.o libbig.a -o inline; g++ vector.o $gc -o vector; gcc lost.o $gc -o lost
	gcc -shared -fPIC big.c -o libshared.so; gcc -shared -fPIC live.c -L. -lshared -o liblive.so
	gcc -Wl,--as-needed both.o -L. -lshared -llive -o named; gcc -Wl,--as-needed -L. -lshared -Wl,--no-as-needed statics.o -llive lost.o $gc -o dropped
	gcc -g utils.c a/util.c b/util.c -o direct; ar rcT thin.a a/util.o b/util.o; gcc utils.o thin.a -o thin
	ar qc twins.a a/util.o b/util.o; gcc -u from_b twins.a utils.o twins.a -o twins; gcc -u from_b twins.a utils.o twins.a -o twins -Wl,--explain=twins.txt
	gcc lost.o shy.c -o static 2> /dev/null || gcc direct.c -L. -llive -Wl,-rpath-link,. -o indirect 2> /dev/null || true
	gcc lost.o -o failed 2> /dev/null || gcc lost.o $gc -lnone -o stopped 2> /dev/null || true`

func TestWhyIsNotMisled(t *testing.T) {
	t.Parallel()
	dir := misleading.Write(t, t.TempDir())
	printed(t, dir, buildMisleading)
	for line, parts := range map[string][]string{
		"why r/both.record big":     {"for big, used by dead at both.c:2", "!dead code"},
		"why r/partial.record big":  {"for big, used by live", "!dead code", "!.eh_frame"},
		"why r/both.record lonely":  {"No relocation names it. These refer to some place in its section", "first statics.o statics.c:3", "!second"},
		"why r/both.record popular": {"These refer to it, but", "second statics.o statics.c:4", "!first"},

		"why r/split.record follows":   {"from .text of split.o at split.c:12."},
		"why r/split.record work.cold": {"from .text.unlikely of split.o at split.c:6."},
		"why r/split.record big":       {"only because work at split.c:7 uses big."},
		"why r/split.record work":      {"the file would lose 20,"},
		"why r/inline.record big":      {"only because wrapper(int) at inline.h:2 uses big."},

		"why r/vector.record _M_realloc_insert": {"only because main at vector.cc:4 uses std::vector<"},

		"why r/dropped.record -lshared":          {"Under --as-needed it was dropped", "liblive.so needs it, so it is still loaded", "!only because"},
		"why r/named.record -lshared":            {"libshared.so is a shared library that named needs", "!dropped"},
		"why r/stopped.record __libc_start_main": {"is defined by the shared library libc.so.6.", "!is not in"},
		"why r/stopped.record libc.so.6":         {"is a shared library that", "!No chain"},
		"why r/indirect.record big":              {"libshared.so defines it, but is not on the command line.", "liblive.so needs it", "!No file"},
		"why r/static.record missing":            {"the one in shy.c is static. lost.o uses it."},
		"why r/lost.record missing":              {"Nothing in this link defines missing.", "--gc-sections collected them: dead lost.o lost.c:2"},
		"why r/failed.record missing":            {"no chain of references leads to them: dead lost.o"},

		"why r/direct.record b/util.c:helper":           {"of b/util.c at util.c:2.", "!also match"},
		"why r/direct.record $PWD/b/util.c":             {"b/util.c is in direct", "!also match"},
		"why r/thin.record from_b":                      {"thin.a(b/util.o)"},
		"why r/twins.record 'twins.a(util.o#2):helper'": {"twins.a(util.o#2) at util.c:2.", "!Nothing is called"},
	} {
		wantParts(t, line, printed(t, dir, "glasslink "+line), parts)
	}
	wantParts(t, "twins.txt", printed(t, dir, "cat twins.txt"), []string{"twins.a(util.o#2) joins E: it defines from_b"})
}
