package main

import (
	"strconv"
	"strings"
	"testing"

	"glasslink/internal/display"
	"glasslink/internal/homework/homeworktest"
)

// project has a member that live code pulls, one that only dead code pulls and that has a constructor, and three that stay out.
var project = homeworktest.Work{
	"main.c": []byte(`#include <stdio.h>
int report(int), audit(void);
__attribute__((weak)) int optional(void);
static int twice(int n) { return 2 * n; }
int unused(void) {
    return audit();
}
int main(void) {
    printf("%d\n", report(twice(2)));
    return optional ? optional() : 0;
}
`),
	"report.c":   []byte("int format(int);\nint report(int n) {\n    return format(n);\n}\n"),
	"format.c":   []byte("static int twice(int n) { return n + n; }\nint format(int n) { return twice(n); }\n"),
	"audit.c":    []byte("char audit_log[5000] = {1};\nint audit(void) { return 1; }\n__attribute__((constructor)) static void enrol(void) { audit_log[1] = 2; }\n"),
	"optional.c": []byte("int optional(void) { return 0; }\n"),
	"spare.c":    []byte("int spare(void) { return 0; }\n"),
	"rival.c":    []byte("int report(int n) { return 0; }\n"),
	"shapes.cc": []byte(`namespace geo {
template <class T> struct Box { T side; T area() const { return side * side; } bool operator<(const Box &b) const { return side < b.side; } };
int scale(int n) { return n; }
int scale(const char *s) { return *s; }
__attribute__((abi_tag("v2"))) int name() { return 0; }
template <class T, class U = long> struct Pair { static int first() { return 0; } };
int pair = Pair<int>::first() + Pair<char>::first();
}
int main() { geo::Box<int> a{1}; geo::Box<double> b{2}; return a.area() + b.area() + (a < a) + (b < b) + geo::scale(1) + geo::scale(""); }
`),
}

const buildProject = `set -e; mkdir b; ln -s "$(command -v glasslink)" b/ld
	gcc -g -ffunction-sections -fdata-sections -c *.c shapes.cc; ar rc libtools.a report.o format.o audit.o optional.o spare.o; ar rc librival.a rival.o
	export GLASSLINK_EXPLAIN=r/
	gcc -Bb main.o libtools.a librival.a -lm -Wl,--gc-sections -o prog
	gcc -Bb main.o libtools.a -o whole
	gcc -Bb main.o libtools.a -static -Wl,--compress-debug-sections=zlib -o static
	gcc -Bb -m32 -gdwarf-4 main.c report.c format.c audit.c -o direct
	gcc -Bb shapes.o -o shapes
	gcc -Bb -shared -fPIC report.c -o libreport.so; gcc -Bb main.o format.o audit.o -L. -lreport -o callback
	gcc -Bb -Wl,--as-needed -L. -lreport main.o format.o audit.o -o dropped 2> /dev/null || :
	glasslink ld --oformat binary -e report report.o format.o spare.o -o flat; glasslink ld -lnone -o stopped 2> /dev/null || :
	gcc -g -ffunction-sections -fno-asynchronous-unwind-tables -c format.c -o bare.o
	glasslink ld --gc-sections -e report report.o bare.o -o firmware; glasslink ld --gc-sections -e spare spare.o bare.o -o emptied
	! gcc -Bb libtools.a main.o -o late 2> /dev/null`

func TestQuestionsAboutALink(t *testing.T) {
	t.Parallel()
	dir := project.Write(t, t.TempDir())
	printed(t, dir, buildProject)
	// Each answer must have these parts, in order. Runs of white space count as one space.
	for line, parts := range map[string][]string{
		"why r/prog.record format": {"format is in prog:", "from libtools.a(format.o) at format.c:2.",
			"starts at the entry point: _start Scrt1.o → main main.o → report libtools.a(report.o) used at main.c:9 → format libtools.a(format.o) used at report.c:3",
			"main.o is on the command line → libtools.a(report.o) for report, used by main at main.c:9 → libtools.a(format.o) for format, used by report at report.c:3",
			"only because report at report.c:3 uses format."},
		"why r/prog.record audit": {"audit is not in prog. --gc-sections collected .text.audit of libtools.a(audit.o) at audit.c:2.", "either: unused main.o main.c:6"},
		"why r/prog.record audit_log": {"5,000 bytes", "KEEP holds: .init_array libtools.a(audit.o) → enrol libtools.a(audit.o) → audit_log",
			"for audit, used only by dead code: unused at main.c:6"},
		"why r/prog.record audit.o":             {"It holds a root, .init_array,", "only because unused at main.c:6 uses audit."},
		"why r/prog.record unused":              {"collected .text.unused of main.o at main.c:5.", "Nothing refers to it."},
		"why r/whole.record unused":             {"unused is in whole", "--gc-sections would drop it."},
		"why r/prog.record optional":            {"libtools.a(optional.o) defines it, but was not pulled.", "main.o refers to optional only weakly"},
		"why r/prog.record spare.o":             {"No file in the link uses any name that it defines."},
		"why r/prog.record -lrival":             {"None of its members was pulled.", "libtools.a(report.o) had already defined report when librival.a was searched"},
		"why r/prog.record libtools.a":          {"gives prog 3 of its 5 members"},
		"why r/late.record report":              {"This link failed", "main.o uses report, but comes after libtools.a was searched"},
		"why r/prog.record printf":              {"defined by the shared library libc.so.6", "→ printf libc.so.6 used at main.c:9"},
		"why r/prog.record puts":                {"puts is not in prog. The shared library libc.so.6 defines it"},
		"why r/prog.record -lm":                 {"libm.so.6 is not needed by prog."},
		"why r/prog.record _end":                {"defined by the linker"},
		"why r/prog.record twice":               {"from main.o at main.c:4", "also match: twice libtools.a(format.o)"},
		"why r/prog.record format.c:twice":      {"from libtools.a(format.o) at format.c:1"},
		"why r/prog.record twice --all":         {"at main.c:4", "--- twice is in prog", "at format.c:1"},
		"why r/prog.record .text":               {".text is a section of prog, with", "write FILE:.text."},
		"why r/prog.record .got.plt; echo end":  {"in memory. end"},
		"why r/prog.record main.o:.text":        {".text of main.o is not in prog. --gc-sections collected that section."},
		"size r/prog.record .data":              {".data takes 5,032 bytes of the file prog", "audit_log", "padding"},
		"size r/prog.record '.dat?'":            {"takes 5,032 bytes of the file prog"},
		"why r/prog.record '.tex?' --all":       {".text is a section of prog", ".text of main.o is not in prog."},
		"why r/prog.record printf@GLIBC_2.2.5":  {"printf is defined by the shared library"},
		"why r/prog.record rival.o:report":      {"librival.a(rival.o) also has a definition"},
		"why r/callback.record format":          {"a name that the output exports. The shared library libreport.so uses format."},
		"why r/dropped.record report":           {"libreport.so defines it, but --as-needed dropped that library.", "main.o uses report, but comes after libreport.so"},
		"why r/flat.record spare":               {"its file is in the link. Nothing refers to it."},
		"why r/prog.record format --lang zh":    {"report（report.c:3）用到了 format"},
		"why r/prog.record UDIT_L":              {"Nothing is called exactly UDIT_L.", "audit_log is in prog"},
		"why r/prog.record 'aud[h-j]t_*'":       {"audit_log is in prog"},
		"why r/prog.record absent; echo $?":     {"No symbol, section, member or library of this link is called absent", " 1"},
		"why r/direct.record twice":             {"from .text of main.c at main.c:4", "-ffunction-sections", "→ main main.c = twice main.c in the same section"},
		"why r/direct.record format":            {"→ format format.c used at report.c:3"},
		"why r/static.record format":            {"used at report.c:3"},
		"why r/static.record qsort":             {"which --all lists"},
		"why r/prog.record audit --lang zh":     {"audit 不在 prog 中。--gc-sections 回收了 libtools.a(audit.o) 的 .text.audit（audit.c:2）。"},
		"why --format json r/prog.record audit": {`"format": "glasslink-why"`, `"line": 2, "verdict": "collected"`, `"chain": null`, `"fromDeadCode": true`},

		"why r/shapes.record _ZN3geo5scaleEi":               {"geo::scale(int) is in shapes"},
		"why r/shapes.record 'geo::scale(char const *)'":    {"geo::scale(char const*) is in shapes"},
		"why r/shapes.record geo::scale":                    {"geo::scale(", "also match: geo::scale("},
		"why r/shapes.record 'geo::Box<double>::area'":      {"geo::Box<double>::area() const is in shapes"},
		"why r/shapes.record 'geo::Box::operator<'":         {"::operator<(geo::Box<", "also match: geo::Box<"},
		"why r/shapes.record 'geo::*<int>::a*'":             {"geo::Box<int>::area() const is in shapes"},
		"why r/shapes.record 'geo::Box<…>::area(…)'":        {"::area() const is in shapes", "also match: geo::Box<"},
		"why r/shapes.record 'geo::Box::area() const'":      {"::area() const is in shapes", "also match: geo::Box<"},
		"size r/shapes.record 'geo::Box<>::area'":           {"2 things in all", "geo::Box<double>::area() const"},
		"why r/shapes.record area | head -1":                {"::area() const is in shapes"},
		"why r/shapes.record 'scale(const char*)'":          {"geo::scale(char const*) is in shapes"},
		"why r/shapes.record 'cal<int>' 2>&1; true":         {"No symbol, section, member or library"},
		"why r/shapes.record 'geo::scale(long)'":            {"Nothing is called exactly", "geo::scale("},
		"why r/shapes.record 'name()' | head -1":            {"geo::name[abi:v2]() is in shapes"},
		"why r/shapes.record 'Pair<char>::first' | head -1": {"geo::Pair<char, long>::first() is in shapes"},
		"size r/shapes.record --by template":                {"geo::Box<>::operator< × 2", "geo::Box<>::area × 2"},

		"size r/prog.record --by member --sort goes": {"main.o", "libtools.a(audit.o) [1]", "[1] unused at main.c:6 → audit"},
		"size r/prog.record audit.o":                 {"5,000 5,000", "audit_log"},
		"size r/static.record --by symbol":           {"more rows"},
		"size r/static.record --all":                 {".debug_info (compressed)"},
		"size r/prog.record --lang zh":               {"prog 在文件中占"},
		"size r/late.record":                         {"This link failed", "late takes", "File Memory Share Library"},
		"size r/stopped.record; echo $?":             {"r/stopped.record: This link failed, so it has no output to measure. 2"},
		"size r/prog.record absent; echo $?":         {"is called absent", " 1"},
		"size r/prog.record --by colour; echo $?":    {"it must be one of: library, member,", " 2"},
		"why r/prog.record aud*; echo $?":            {"Put quotes around a glob", " 2"},
		"why r main; echo $?":                        {"r is a folder with 13 records.", " 2"},
	} {
		answer := printed(t, dir, "exec 2>&1; glasslink "+line)
		wantParts(t, line, answer, parts)
		if lines := strings.Split(answer, "\n"); !strings.Contains(line, "--all") && !strings.Contains(line, "json") && !strings.Contains(line, "echo") {
			for _, l := range lines {
				if len(lines) > 30 || display.Columns(l) > 120 {
					t.Fatalf("%s does not fit a screen:\n%s", line, answer)
				}
			}
		}
	}
	// An object with no .eh_frame loses its debug information with its last function.
	promise, _ := strconv.Atoi(printed(t, dir, `glasslink why r/firmware.record format --format json | sed -n '/"frees"/{n;p}' | tr -dc 0-9`))
	own, _ := strconv.Atoi(printed(t, dir, `glasslink size r/firmware.record bare.o --format json | sed -n '/"total"/{n;p}' | tr -dc 0-9`))
	if left := printed(t, dir, `glasslink why r/emptied.record bare.o:.debug_info`); own == 0 || promise < own*3/4 || !strings.Contains(left, "collected") {
		t.Errorf("bare.o has %d bytes, and %d are promised. Without the reference: %s", own, promise, left)
	}
	for line := range strings.Lines(printed(t, dir, "COLUMNS=50 glasslink diff r/prog.record r/static.record")) {
		if display.Columns(line) > 51 {
			t.Errorf("%q is wider than COLUMNS", line)
		}
	}
}

const tinyLink = `printf '.globl _start\n_start: ret\n' | as -o a.o; said() { "$@" 2>&1; echo $?; }; `

func TestSavingARecord(t *testing.T) {
	t.Parallel()
	runScripts(t, tinyLink, map[string][2]string{
		"the variable is the flag": {`for f in txt json html; do glasslink ld a.o --explain=flag.$f; GLASSLINK_EXPLAIN=env.$f glasslink ld a.o; head -c 12 env.$f; echo; done
			glasslink ld a.o --explain=flag.record; GLASSLINK_EXPLAIN=env.record glasslink ld a.o
			for f in flag.record env.record flag.json env.json; do glasslink size $f --all | cksum; done | uniq | wc -l`,
			"How a.out wa\n{\"format\":\"g\n<!doctype ht\n1"},
		"it changes nothing else": {`glasslink ld a.o -o plain; GLASSLINK_EXPLAIN=r/ glasslink ld a.o -o saved; cmp plain saved && GLASSLINK_EXPLAIN=r/ glasslink ld --version > /dev/null
			GLASSLINK_EXPLAIN= glasslink ld a.o; ls -A r`, "saved.record"},
		"the flag wins": {`GLASSLINK_EXPLAIN=env.record glasslink ld a.o --explain=flag.record; ls *.record`, "flag.record"},
		"outputs of one name": {`mkdir x y r; export GLASSLINK_EXPLAIN=$PWD/r; for order in 'x y' 'y x'; do rm -f x/t y/t; for d in $order; do (cd $d; glasslink ld ../a.o -o ../$d/t); done; done
			ls -A r | sed 's/[0-9a-f]\{8\}/HASH/'; glasslink size r/t@x* --format json | grep '"output"'; glasslink diff r/* | grep -c 'old record is of'`,
			"t@x-HASH.record\nt@y-HASH.record\n  \"output\": \"../x/t\",\n1"},
		"many at once": {`export GLASSLINK_EXPLAIN=r/; for d in 1 2 3 4 5 6; do mkdir $d; glasslink ld a.o -o $d/t & done; wait; ls -A r | cut -d- -f1 | xargs`, "t@1 t@2 t@3 t@4 t@5 t@6"},
		"a wrong flag": {`export GLASSLINK_EXPLAIN=r/; glasslink ld a.o -o t; glasslink ld --wrong a.o -o t 2> /dev/null; glasslink why r _start | head -1 | cut -d, -f1`,
			"This link stopped among its inputs"},
		"a large .bss": {`printf '.bss\nram: .space 90000\n.size ram, 90000\n' | as -o b.o; glasslink ld a.o b.o --explain=x.record; glasslink size x.record --by symbol --top 3 | grep -c ram
			glasslink size x.record .bss | grep -c '100.0%.*ram'`, "1\n1"},
		"an output that has gone": {`mkdir x y; export GLASSLINK_EXPLAIN=r/; glasslink ld a.o -o x/t; rm -r x; glasslink ld a.o -o y/t; ls r; glasslink size r --format json | grep '"output"'`,
			"t.record\n  \"output\": \"y/t\","},
		"a pipe": {`ln -s /dev/stdout out.record; glasslink ld a.o --explain=out.record | glasslink why /dev/stdin _start | head -1 | cut -d: -f1`, "_start is in a.out"},
		"no such folder": {`said env GLASSLINK_EXPLAIN=none/x.record glasslink ld a.o; ls`,
			"ld: error: cannot write output file none/x.record: no such file or directory [cannot-write]\n1\na.o"},
		"an input": {`cp a.o in.record; glasslink ld in.record --explain=in.record 2>&1 | grep -c output-is-input; cmp a.o in.record`, "1"},
		"the output": {`for f in x.record ./x.record x.txt /dev/null; do glasslink ld a.o -o ${f#./} --explain=$f 2>&1 | grep -c explanation-is-output; done; head -c 4 x.record | tail -c 3; echo`,
			"1\n1\n1\n0\nELF"},
		"a link that stops early": {`glasslink ld a.o -lnone --explain=x.record 2> /dev/null; glasslink why x.record _start | head -3`,
			"This link stopped among its inputs, so only the files that it had read by then are known.\n\n_start is defined by a.o."},
	})
}

func TestARecordThatCannotBeRead(t *testing.T) {
	t.Parallel()
	const again = " Copy it again, or link again to save a new one.\n2"
	runScripts(t, tinyLink+`glasslink ld a.o --explain=x.record; poke() { printf "$2" | dd of=x.record bs=1 seek=$1 conv=notrunc 2> /dev/null; }; `, map[string][2]string{
		"cut short": {`truncate -s -1 x.record; said glasslink size x.record`, "glasslink size: x.record is cut short." + again},
		"changed":   {`poke 60 '\377'; said glasslink why x.record _start`, "glasslink why: x.record is damaged." + again},
		"newer": {`poke 17 '\2'; said glasslink why x.record _start`,
			"glasslink why: x.record was saved by a newer glasslink, in version 2 of its format. This one reads up to version 1: update it.\n2"},
		"in Chinese":     {`truncate -s 20 x.record; said glasslink size x.record --lang zh`, "glasslink size: x.record 不完整。请重新复制，或重新链接以保存一份新的记录。\n2"},
		"JSON cut short": {`glasslink ld a.o --explain=x.json; truncate -s -9 x.json; said glasslink size x.json`, "glasslink size: x.json is damaged." + again},
		"newer JSON": {`glasslink ld a.o --explain=x.json; sed -i 's/"version":1/"version":7/' x.json; glasslink size x.json 2>&1 | cut -d. -f1,2`,
			"glasslink size: x.json was saved by a newer glasslink, in version 7 of its format"},
		"the program": {`glasslink size a.out 2>&1 | cut -d, -f1`, "glasslink size: a.out is an ELF file"},
		"other files": {`: > empty; echo '{}' > other; for f in empty other; do glasslink size $f 2>&1 | cut -d. -f1; done`,
			"glasslink size: empty is not a saved record\nglasslink size: other is not a saved record"},
		"a file with no end": {`glasslink size /dev/zero 2>&1 | cut -d. -f1`, "glasslink size: /dev/zero is not a saved record"},
		"no file":            {`said glasslink size none`, "glasslink size: none cannot be read: no such file or directory\n2"},
	})
}
