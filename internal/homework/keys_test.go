package homework_test

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"

	"glasslink/examples/exercises"
	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/homework/practice"
	"glasslink/internal/lang"
)

const (
	withRuntime   = "runtime = 64\n"
	withToolchain = withRuntime + "toolchain = \"gcc\"\n"
	linkBoth      = "ld -o prog crt0.o a.o b.o libmini.a"
	declarations  = "int printf(const char *, ...); int puts(const char *);\n"
)

// setExercise makes an exercise of a.c and b.c, which a line builds on the host.
func setExercise(t *testing.T, a, b, build, manifest string) (*homework.Exercise, homeworktest.Host) {
	t.Helper()
	h := homeworktest.OnHost(t, t.Name(), work{"a.c": []byte(declarations + a + "\n"), "b.c": []byte(b + "\n"),
		homework.ManifestName: []byte("version = 1\nid = \"set\"\ntitle = \"Set\"\n" + manifest)})
	h.Must(build)
	x, err := homework.ReadFolder(os.DirFS(h.Dir))
	if err != nil {
		t.Fatal(err)
	}
	return x, h
}

func question(kind, link string, more ...string) string {
	return fmt.Sprintf("[[question]]\nkind = %q\nlink = %q\n%s\n", kind, link, strings.Join(more, "\n"))
}

// verdictOn gives "right", "unanswered", or the slip and hint of the first item that has the blank.
func verdictOn(t *testing.T, g *homework.Grader, x *homework.Exercise, answers string) (slip, hint string) {
	t.Helper()
	slip = "unanswered"
	for _, mark := range grade(t, g, x, work{homework.AnswersName: []byte(answers)}).Marks {
		for _, v := range mark.Verdicts {
			if v.Status == homework.Wrong {
				return v.Slip, v.Hint.In(lang.English)
			} else if v.Status == homework.Right {
				slip = "right"
			}
		}
	}
	return slip, ""
}

// wantVerdicts takes answers to one blank, set apart by |, for each verdict.
func wantVerdicts(t *testing.T, g *homework.Grader, x *homework.Exercise, blank string, want map[string]string) {
	t.Helper()
	for slip, answers := range want {
		for answer := range strings.SplitSeq(answers, "|") {
			if got, hint := verdictOn(t, g, x, blank+" = "+answer); got != slip {
				t.Errorf("%s = %s is %s (%s), and should be %s", blank, answer, got, hint, slip)
			}
		}
	}
}

func keyFile(t *testing.T, g *homework.Grader, x *homework.Exercise) (key, handout string) {
	t.Helper()
	if err := g.Vet(x); err != nil {
		t.Fatal(err)
	}
	sheets, err := g.PoseAll(x)
	if err != nil {
		t.Fatal(err)
	}
	return string(homework.AnswersFile(lang.English, x, sheets, homework.Key(sheets))), string(homework.AnswersFile(lang.English, x, sheets, &homework.Submission{}))
}

func wantRefusal(t *testing.T, g *homework.Grader, x *homework.Exercise, says string) {
	t.Helper()
	if err := g.Vet(x); err == nil || !strings.HasPrefix(err.Error(), "exercise.toml:") || !strings.Contains(err.Error(), says) ||
		strings.Contains(homework.Explain(lang.Chinese, err), "%!") {
		t.Errorf("want a mistake that says %q, got %v", says, err)
	}
}

func TestQuotesRoundAnyAnswerDoNotMatter(t *testing.T) {
	g := newGrader()
	for _, id := range exercises.IDs() {
		x := homeworktest.Open(t, id)
		if len(x.HandIn()) > 0 || x.Toolchain != "" {
			continue
		}
		for _, quotes := range []string{`"%s"`, `'%s'`, "“%s”", "‘ %s ’", "`%s`", "「%s」", "```%s```"} {
			s := homeworktest.Solution(t, id).Bundle("work").Read(x)
			for blank, answer := range s.Answers {
				s.Set(blank, fmt.Sprintf(quotes, answer))
			}
			if r, err := g.Grade(x, s); err != nil || r.Score != r.Points {
				t.Errorf("%s in %s: slips %v, error %v", id, quotes, slips(r), err)
			}
		}
	}
	wantVerdicts(t, g, homeworktest.Open(t, "relocation-call"), "1.bytes", map[string]string{"unanswered": `""`, "right": `"05 00 00 00"`})
	x, _ := setExercise(t, `int main(void) { puts("\"hi\""); }`, "", "gcc -c a.c b.c", withRuntime+question("predict", linkBoth))
	wantVerdicts(t, g, x, "1", map[string]string{"right": "\"hi\"|“hi”|'\"hi\"'|`\"hi\"`", "output": "hi"})
}

func TestAnErrorOfTheSetUpIsNoKey(t *testing.T) {
	const scans = `int sscanf(const char *, const char *, ...); int main(void) { int n; sscanf("7", "%d", &n); return printf("%d", n) < 0; }`
	const absolute = "extern int x; int *p; int main(void) { p = &x; }"
	g := newGrader()
	for name, c := range map[string]struct{ a, flags, manifest, says string }{
		"sscanf":          {scans, "", withRuntime + question("predict", linkBoth), "runtime has no sscanf"},
		"gcc":             {"#include <stdio.h>\n" + scans, "", question("predict", "gcc -o prog a.o b.o"), "sscanf"},
		"libc":            {"int getppid(void); int main(void) { return !getppid(); }", "", withRuntime + question("predict", linkBoth), "no getppid"},
		"libm":            {"double j0(double); int main(int n) { return j0(n) > 2; }", "", withRuntime + question("predict", linkBoth), "no j0"},
		"libgcc":          {"int main(int n) { return __builtin_popcount(n) - 1; }", "", withRuntime + question("predict", linkBoth), "no __popcountdi2"},
		"resolution":      {"extern char **environ; int main(void) { return !environ; }", "", withRuntime + question("resolution", linkBoth, `name = "environ"`), "no environ"},
		"lab":             {"int n = 1;" + scans, "", withRuntime + question("lab", linkBoth, `change = { "a.o" = [".data"] }`, `prints = "8"`), "no sscanf"},
		"PIE":             {absolute, "-fno-pie", withToolchain + question("predict", "gcc -o prog a.o b.o"), "-no-pie"},
		"PIE, resolution": {absolute, "-fno-pie", withToolchain + question("resolution", "gcc -o prog a.o b.o", `name = "x"`), "-no-pie"},
	} {
		t.Run(name, func(t *testing.T) {
			x, h := setExercise(t, c.a, "int x;", "gcc -w -c a.c b.c "+c.flags, c.manifest)
			h.Must("gcc -no-pie -o prog a.o b.o -lm && ./prog")
			wantRefusal(t, g, x, c.says)
		})
	}
}

func TestOnlyTheKeySaysWhyALinkFails(t *testing.T) {
	for _, c := range []struct{ a, b, name, why string }{
		{"int x = 1; int main(void) { return x; }", "int x = 2;", "x", "multiple definition of `x'"},
		{"extern int x; int main(void) { return x; }", "", "x", "undefined reference to `x'"},
		{"extern int y1; int main(void) { return y1; }", "static int y1 = 1;", "y1", "undefined reference to `y1'"}, // libm has a y1 too
	} {
		x, _ := setExercise(t, c.a, c.b, "gcc -w -c a.c b.c", withRuntime+question("predict", linkBoth)+question("resolution", linkBoth, fmt.Sprintf("name = %q", c.name)))
		key, handout := keyFile(t, newGrader(), x)
		if strings.Count(key, "# ld: error: "+c.why) != 2 || !strings.Contains(key, "\n1 = ERROR\n") || strings.Contains(handout, c.why) {
			t.Errorf("the key is\n%s\nand the handout\n%s", key, handout)
		}
	}
}

func TestUndeterminedOutputIsRefused(t *testing.T) {
	const glibc = "gcc -o prog a.o b.o"
	g := newGrader()
	for name, c := range map[string]struct{ a, b, flags, link, key string }{
		"a stack address":         {`int main(void) { int n = 5; printf("n=%d,at=%p,%d\n", n, &n, 6); }`, "", "", linkBoth, "n=5,at=*,6"},
		"an uninitialised local":  {`int f(void); int main(void) { printf("1 %d\n", f()); }`, "int f(void) { int n[40]; return n[0]; }", "", linkBoth, "1 *"},
		"an earlier call's local": {`void f(void) { int n = 7; } int g(void) { int n; return n; } int main(void) { f(); printf("1 %d\n", g()); }`, "", "", linkBoth, "1 *"},
		"a missing argument":      {`int main(void) { printf("%d %d %d\n", 1, 2); }`, "", "", linkBoth, "1 2 *"},
		"one after a call":        {`int main(void) { puts("a"); printf("%d %d\n", 1); }`, "", "", linkBoth, "a 1 *"},
		"a missing parameter":     {`int f(); int main(void) { puts("a"); printf("%d\n", f()); }`, "int f(int n) { return n; }", "", linkBoth, "a *"},
		"a missing result":        {`int f(void); int main(void) { printf("1 %d\n", f()); }`, "void f(void) {}", "", linkBoth, "1 *"},
		"the wrong register":      {`double f(void); int main(void) { printf("1 %g\n", f()); }`, "int f(void) { return 2; }", "", linkBoth, "1 *"},
		"a result on i386":        {`int f(void); int main(void) { printf("1 %d\n", f()); }`, "void f(void) {}", "-m32 -fno-pie", "gcc -m32 -o prog a.o b.o", "1 *"},
		"an address from gcc":     {`int n; int main(void) { printf("at %p\n", &n); }`, "", "", "gcc -o prog a.o b.o ", "at *"},
		"a PIE's address":         {`int n; int main(void) { printf("at %p\n", &n); }`, "", "", glibc, "at *"},
		"the heap":                {`int *malloc(long); int main(void) { printf("1 %d\n", malloc(64)[8]); }`, "", "", glibc, "1 *"},
		"the time":                {`long time(void *); int main(void) { printf("1 %ld\n", time(0)); }`, "", "", glibc, "1 *"},
		"a crash, or none":        {`int main(void) { int n[99]; return n[0] ? *(int *)0 : 0; }`, "", "", linkBoth, "UNKNOWN"},
	} {
		t.Run(name, func(t *testing.T) {
			head := withRuntime
			if c.link == glibc {
				head = withToolchain
			}
			x, _ := setExercise(t, c.a, c.b, "gcc -w -c a.c b.c "+c.flags, head+question("predict", c.link))
			wantRefusal(t, g, x, "for the key “"+c.key+"”")
		})
	}
}

// The perturbations must change nothing in a right program, however it was compiled.
func TestDeterminedOutputIsKept(t *testing.T) {
	const a = `struct pair { long a, b; }; struct pair pair(int); double half(double, int, int, int, int, int, int, int); long long wide(long long); int fib(int);
		static __attribute__((noinline)) int near(int n) { return n + 1; }
		int main(int argc, char **argv) {
			int sum = 0;
			for (int i = 0; i < 3000; i++) sum += near(i) + pair(i).b * argc;
			puts(argv[0]);
			printf("%d %g %lld %d * 2\n", sum, half(3, 1, 2, 3, 4, 5, 6, 7), wide(1LL << 40) / (argc + 2), fib(12));
		}`
	const b = `struct pair { long a, b; }; struct pair pair(int n) { return (struct pair){n, 2 * n}; }
		double half(double x, int a, int b, int c, int d, int e, int f, int g) { return x / 2 + a + b + c + d + e + f + g; }
		long long wide(long long n) { return n + 1; } int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }`
	g := newGrader()
	for _, head := range []string{withRuntime, withToolchain} {
		for _, flags := range []string{"-O0", "-O2 -fstack-protector-all", "-m32 -O0", "-m32 -O2 -fPIC"} {
			link := "gcc -o prog a.o b.o " + strings.Fields(flags)[0]
			x, h := setExercise(t, a, b, "gcc -c a.c b.c "+flags, head+question("predict", link))
			want := strings.Join(strings.Fields(h.Must(link+" && ./prog")), " ")
			if key, _ := keyFile(t, g, x); !strings.Contains(key, "\n1 = "+want+"\n") {
				t.Errorf("%s: the host prints %s, and the key is\n%s", flags, want, key)
			}
			wantVerdicts(t, g, x, "1", map[string]string{"output": strings.Replace(want, "*", "3", 1), "determined": "cannot be determined"})
		}
	}
}

func TestAnswersForUndeterminedOutput(t *testing.T) {
	g := newGrader()
	set := func(format, how string) *homework.Exercise {
		x, _ := setExercise(t, `int main(void) { int n; printf("`+format+`", &n); }`, "", "gcc -w -c a.c b.c", withRuntime+question("predict", linkBoth, "undetermined = "+how))
		return x
	}
	wantVerdicts(t, g, set("at %p, 5", `"wildcard"`), "1", map[string]string{
		"right": "at *, 5|AT 0x7ffc0, 5|at ???, 5|at -1.5,5|at 未知，5", "output": "at *, 6|at , 5|at 1 2, 5|*", "partly-determined": "UNKNOWN"})
	wantVerdicts(t, g, set("at %p, 5", `"unknown"`), "1", map[string]string{
		"right": "unknown|Cannot be determined.|can't be determined|无法确定|at *, 5", "not-determined": "at 0x7ffc0, 5|CRASH"})
	wantVerdicts(t, g, set("%p", `"wildcard"`), "1", map[string]string{"right": "*|UNKNOWN", "not-determined": "0|CRASH"})
	wantRefusal(t, g, set("5", `"wildcard"`), "no place for a *")
}

func TestDoesNotCompileIsAnAnswer(t *testing.T) {
	g := newGrader()
	for _, link := range []string{"gcc -c a.c b.c && " + linkBoth, "gcc -o prog a.c b.c"} {
		testDoesNotCompile(t, g, link)
	}
}

func testDoesNotCompile(t *testing.T, g *homework.Grader, link string) {
	manifest := withToolchain + question("predict", link) + question("resolution", link, `name = "x"`)
	x, h := setExercise(t, "int main(void) { return x; }", "int x = 1;", "true", manifest)
	if _, status := h.Sh("gcc -c a.c"); status == 0 {
		t.Fatal("the host compiles it")
	}
	key, handout := keyFile(t, g, x)
	if strings.Count(key, " = DOES NOT COMPILE\n") != 3 || strings.Count(key, "# a.c:2:25: error: ") != 2 {
		t.Errorf("the key is\n%s", key)
	}
	for _, blank := range []string{"1", "2.2"} {
		wantVerdicts(t, g, x, blank, map[string]string{"right": "does not compile|Doesn't compile.|compile error|编译错误", "never-links": "ERROR|1"})
	}
	x, _ = setExercise(t, "extern int x; int main(void) { return x; }", "int x = 1;", "true", manifest)
	if _, other := keyFile(t, g, x); other != handout {
		t.Errorf("the question gives the answer away:\n%s\n%s", handout, other)
	}
	for _, blank := range []string{"1", "2.2"} {
		wantVerdicts(t, g, x, blank, map[string]string{"compiles": "DOES NOT COMPILE"})
	}
	x, _ = setExercise(t, `#include "lost.h"`, "", "true", manifest)
	wantRefusal(t, g, x, "lost.h")
}

func TestResolutionHintsSpeakOfWhatIsThere(t *testing.T) {
	g := newGrader()
	for seed := range uint64(60) {
		x := practice.Make("resolution", seed)
		var sources []byte
		for name, data := range x.Files() {
			if strings.HasSuffix(name, ".c") {
				sources = append(sources, data...)
			}
		}
		for _, answers := range []string{"1.1 = ", "1.2 = "} {
			for _, answer := range []string{"1", "2", "3", "ERROR", "UNKNOWN"} {
				_, hint := verdictOn(t, g, x, answers+answer)
				for _, word := range []string{"weak", "static", "extern"} {
					if strings.Contains(hint, word) && !bytes.Contains(sources, []byte(word)) {
						t.Errorf("seed %d: %s%s gets “%s”", seed, answers, answer, hint)
					}
				}
			}
		}
	}
	wantVerdicts(t, g, practice.Make("resolution", 4), "1.2", map[string]string{"one-definition": "UNKNOWN"})
	const defines, uses = "int x = 1; int main(void) { return x; }", "extern int x; int main(void) { return x; }"
	for slip, c := range map[string]struct{ a, b, link string }{
		"first-wins":          {defines, "int x = 2;", linkBoth + " -z muldefs"},
		"library-too-early":   {uses, "int x = 2;", "ld -o prog crt0.o libb.a a.o libmini.a"},
		"unusable-definition": {uses, "__thread int x = 2;", linkBoth},
	} {
		x, _ := setExercise(t, c.a, c.b, "gcc -c a.c b.c && ar rcs libb.a b.o", withRuntime+question("resolution", c.link, `name = "x"`))
		wantVerdicts(t, g, x, "1.1", map[string]string{slip: "UNKNOWN"})
	}
}

func TestLinkLineHintsNameTheRealCause(t *testing.T) {
	wantVerdicts(t, newGrader(), homeworktest.Open(t, "link-line-chain"), "1", map[string]string{
		"library-missing":   "libplot.a main.o libreport.a libparse.a|libreport.a main.o libreport.a",
		"library-too-early": "libplot.a main.o libreport.a libscan.a libparse.a",
		"library-first":     "libscan.a main.o libreport.a libparse.a",
		"object-twice":      "main.o main.o libreport.a libparse.a libscan.a",
		"right":             `"main.o" "libreport.a" "libparse.a" "libscan.a"`,
	})
}

// Link labs blank out an object's thunks. Whether the program still runs depends on glibc's start-up files.
func TestThunksAreThoseOfTheRealGCC(t *testing.T) {
	g := newGrader()
	for _, register := range []string{"bx", "dx", "ax"} {
		for _, mode := range []string{"-no-pie", "-pie"} {
			for _, isDefined := range []bool{true, false} {
				thunk := "__x86.get_pc_thunk." + register
				text := fmt.Sprintf(".globl f\nf: push %%ebx\ncall %s\n1: add $2f-1b, %%e%s\nmov %%e%[2]s, %%eax\npop %%ebx\nret\n2: .string \"ok\"\n", thunk, register)
				if isDefined {
					text += fmt.Sprintf(".section .text.%s,\"axG\",@progbits,%[1]s,comdat\n.globl %[1]s\n.hidden %[1]s\n%[1]s: hlt\n", thunk)
				}
				link := "gcc -m32 " + mode + " -o prog a.o b.o"
				x, h := setExercise(t, "char *f(void); int main(void) { puts(f()); }", text+`.section .note.GNU-stack,"",@progbits`,
					"gcc -m32 -fPIE -O0 -c a.c && gcc -m32 -c -x assembler b.c && objcopy --redefine-sym __x86.get_pc_thunk.ax=own a.o", question("predict", link))
				_, status := h.Sh(link + " && ./prog")
				want := map[int]string{0: "ok", 139: "CRASH"}[status]
				if key, _ := keyFile(t, g, x); !strings.Contains(key, "\n1 = "+want+"\n") {
					t.Errorf("%s %s, defined %v: the host gives status %d, and the key is\n%s", thunk, mode, isDefined, status, key)
				}
			}
		}
	}
}
