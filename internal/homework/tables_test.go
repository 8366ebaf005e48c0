package homework_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
	"glasslink/internal/lang"
)

// A bench is some sources and what the host's compiler makes of them, to set questions on.
type bench struct {
	homeworktest.Host
	t     *testing.T
	files work
}

func newBench(t *testing.T, build string, sources map[string]string) bench {
	t.Helper()
	files := work{}
	for name, text := range sources {
		files[name] = []byte(text + "\n")
	}
	b := bench{homeworktest.OnHost(t, build, files), t, files}
	b.Must(build)
	made, _ := filepath.Glob(filepath.Join(b.Dir, "*.[oa]"))
	for _, name := range made {
		files[filepath.Base(name)], _ = os.ReadFile(name)
	}
	return b
}

// try poses a question, whose keys are separated by semicolons.
func (b bench) try(kind, keys string) (*homework.Sheet, error) {
	b.files[homework.ManifestName] = fmt.Appendf(nil, "version = 1\nid = 'x'\ntitle = 'x'\n[[question]]\nkind = '%s'\n%s", kind, strings.ReplaceAll(keys, ";", "\n"))
	x, err := homework.Read(b.files)
	if err != nil {
		return nil, err
	}
	return new(homework.Grader).Pose(x, x.Questions[0])
}

// pose also sees that the key is marked right, by way of answers.txt in both languages.
func (b bench) pose(kind, keys string) *homework.Sheet {
	b.t.Helper()
	s, err := b.try(kind, keys)
	if err != nil {
		b.t.Fatalf("%s: %v", keys, err)
	}
	x, _ := homework.Read(b.files)
	for _, l := range []lang.Lang{lang.English, lang.Chinese} {
		key := homework.AnswersFile(l, x, []*homework.Sheet{s}, homework.Key([]*homework.Sheet{s}))
		if r := grade(b.t, new(homework.Grader), x, work{homework.AnswersName: key}); r.Score != r.Points || r.Notes != nil || strings.Contains(string(key), "%!") {
			b.t.Errorf("%s: the key gets the slips %v and the notes %v:\n%s", keys, slips(r), r.Notes, key)
		}
	}
	return s
}

func (b bench) refuses(kind, keys, says string) {
	b.t.Helper()
	if _, err := b.try(kind, keys); err == nil || !strings.Contains(err.Error(), says) {
		b.t.Errorf("%s: want %q, got %v", keys, says, err)
	}
}

// marks changes the key by each "blank = answer, ...", and wants that slip, or "" for none.
func (b bench) marks(s *homework.Sheet, cases map[string]string) {
	b.t.Helper()
	for changes, want := range cases {
		answers, got := homework.Key([]*homework.Sheet{s}), ""
		for change := range strings.SplitSeq(changes, ", ") {
			blank, answer, _ := strings.Cut(change, " = ")
			if _, ok := answers.Answers["1."+blank]; !ok {
				b.t.Fatalf("there is no blank %s", blank)
			}
			answers.Set("1."+blank, answer)
		}
		mark, _ := new(homework.Grader).Mark(s, answers)
		for _, v := range mark.Verdicts {
			got += v.Slip
			if v.Status == homework.Unanswered || strings.Contains(v.Hint.In(lang.English)+v.Hint.In(lang.Chinese), "%!") {
				got += "?"
			}
		}
		if got != want {
			b.t.Errorf("%s gets the slip %q, want %q", changes, got, want)
		}
	}
}

func keyOf(s *homework.Sheet, blank string) string {
	return homework.Key([]*homework.Sheet{s}).Answers["1."+blank]
}

var rivals = map[string]string{
	"a.c": `int t, even, beaten, N, n = 1; extern char far[]; static int twin = 1; int shadow = 1;
		__attribute__((weak)) int hook(void) { return 0; }
		__attribute__((weak)) int soft = 1;
		extern int alias __attribute__((alias("n")));
		__thread int mine = 1;
		int first(void) { static int calls = 1; return calls++; }
		int main(void) { static int calls = 1, shadow = 2, once = 3; return t + far[0] + twin + shadow++ + calls++ + once++; }`,
	"b.c": "long t; int even, beaten = 1, soft; char far[2]; static char twin[3] = {1}; int hook(void) { return twin[0]; }",
	"c.c": "char far[40]; int bystander = 1;",
}

const rivalsLink = "link = 'ld -e main -o prog ./a.o b.o c.o';"

func TestANameThatSeveralModulesDefine(t *testing.T) {
	b := newBench(t, "gcc -O0 -fcommon -fno-pie -c *.c", rivals)
	s := b.pose("symbols", rivalsLink+"file = 'a.o'; names = ['t', 'even', 'beaten', 'far', 'hook', 'soft', 'twin', 'shadow', 'once', 'N', 'n']")
	b.CheckSymbols(s)
	if got := keyOf(s, "t.module") + keyOf(s, "hook.module") + keyOf(s, "far.module"); got != "b.ob.oc.o" {
		t.Errorf("the winners are %s", got)
	}
	b.marks(s, map[string]string{
		"t.module = a.o": "", "t.module = unknown": "", "t.module = c.o": "largest-common", "even.module = b.o": "",
		"far.module = b.o": "largest-common", "hook.module = a.o": "", "hook.module = unknown": "module", "twin.module = b.o": "module",
		"beaten.module = b.o, beaten.section = .data": "", "beaten.module = b.o": "section", "beaten.section = .data": "section",
		"soft.module = b.o, soft.section = COMMON": "", "n-2.section = COMMON": "section", "shadow.kind = local": "defined-here",
	})
	b.refuses("symbols", rivalsLink+"file = 'a.o'; names = ['calls']", "calls may be calls.")
	b.refuses("symbols", rivalsLink+"file = 'a.o'; names = ['t', 't']", "lists t twice")

	s = b.pose("symbols", rivalsLink+"file = 'prog'; names = ['t', 'even', 'beaten', 'far', 'hook', 'soft', 'a.o:twin', 'b.o:twin', 'once', 'c.o:twin']")
	b.CheckSymbols(s)
	b.marks(s, map[string]string{
		"t.module = a.o": "largest-common", "t.section = COMMON": "common-after-link", "even.module = b.o": "", "hook.module = a.o": "module",
		"far.kind = external": "defined-by-link", "b.o.twin.module = a.o": "module", "c.o.twin.entry = yes": "not-in-output",
	})
	b.refuses("symbols", rivalsLink+"file = 'prog'; names = ['twin']", "twin may be a.o:twin or b.o:twin")
	b.refuses("symbols", rivalsLink+"file = 'prog'; names = ['d.o:twin']", "d.o is not one of the objects")
	b.refuses("symbols", rivalsLink+"file = 'prog'; names = ['twine']", "twine is not in a.c, b.c, c.c")
	b.refuses("symbols", rivalsLink+"file = 'prog'; names = ['t']; columns = ['strength']", "is linked already")
	b.refuses("symbols", "link = 'ld -s -e main -o prog a.o b.o c.o'; file = 'prog'; names = ['t']", "prog has no section .symtab")
	b.refuses("symbols", "link = 'gcc -no-pie -o prog a.o b.o c.o'; file = 'prog'; names = ['t']", "name a toolchain")
	b.refuses("symbols", "file = 'a.o'; names = ['t']; columns = ['plt']", "link is missing")
	b.refuses("symbols", "file = 'a.c'; names = ['t']; columns = ['nm']", "a.c has no section .symtab")
}

func TestLayoutOfNamesThatAreNotUnique(t *testing.T) {
	b := newBench(t, "gcc -O0 -fcommon -fno-pie -c *.c", rivals)
	b.CheckLayout(b.pose("layout", rivalsLink+"ask = ['address a.o:twin', 'size b.o:twin', 'address once', 'address shadow', 'size t', 'address soft', 'size hook']"))
	b.CheckLayout(b.pose("layout", "file = 'a.o'; ask = ['size t', 'size once']"))
	b.refuses("layout", rivalsLink+"ask = ['address twin']", "twin may be a.o:twin or b.o:twin")
	b.refuses("layout", rivalsLink+"ask = ['address mine']", "in each thread")
	b.refuses("layout", rivalsLink+"ask = ['symbol-at .bss+0x1000']", "nothing called")
	b.refuses("layout", "file = 'a.o'; ask = ['address t']", "t is COMMON")

	calls := strings.Fields(b.Must("nm a.o | grep -o 'calls.*'"))
	offsetOf := func(name string) string {
		return keyOf(b.pose("layout", "file = 'a.o'; ask = ['address "+name+"']"), "1")
	}
	s := b.pose("layout", fmt.Sprintf("file = 'a.o'; ask = ['symbol-at .data+%s', 'symbol-at .data+%s']", offsetOf("n"), offsetOf(calls[0])))
	b.CheckLayout(s)
	b.marks(s, map[string]string{"1 = n": "", "1 = alias": "", "1 = twin": "other-offset", "2 = calls": "", "2 = calls.1747": "", "2 = " + calls[1]: "other-offset"})
}

func TestNamesThatCompilersChange(t *testing.T) {
	b := newBench(t, "gcc -O2 -c a.c && as -o b.o b.s", map[string]string{
		"a.c": "static __attribute__((noinline)) int scale(int n, int by) { return n * by; } int f(int n) { return scale(n, 7) + 1; }",
		"b.s": `# int area(int), with a static calls; clang's count in main
			.globl _Z4areai; _Z4areai: ret
			.data; _ZZ4areaiE5calls: .long 1; .type main.count, @object; main.count: .long 1`,
	})
	for keys, want := range map[string]string{"'a.o'; names = 'scale'": "t", "'b.o'; names = 'area'": "T", "'b.o'; names = 'calls'": "d", "'b.o'; names = 'count'": "d"} {
		if s := b.pose("symbols", "columns = 'nm'; file = "+keys); s.Items[0].Blanks[0].Key != want {
			t.Errorf("%s has the letter %s", keys, s.Items[0].Blanks[0].Key)
		}
	}
}

var linkage = map[string]string{
	"lib.c": `int counter = 1, spare = 1, tentative; const int limit = 3; static int own; __thread int mine;
		__attribute__((visibility("hidden"))) int inner = 1;
		__attribute__((visibility("protected"))) int guarded(void) { return 1; }
		__attribute__((weak)) int soft = 1;
		int back(void);
		static int helper(void) { return own++; }
		int step(void) { return 1; }
		int pointed(void) { return 2; }
		int both(void) { return 3; }
		int run(void) { return counter + inner + mine + helper() + step() + guarded() + back(); }`,
	"main.c": `extern int counter; int run(void), pointed(void), both(void); int zero = 0, here = 1, *to = &here, *const fixed = &here;
		extern int absent __attribute__((weak));
		__attribute__((weak)) int hook(void) { return 0; }
		asm(".globl constant; constant = 42");
		int back(void) { return 0; }
		int main(void) { int (*volatile p)(void) = pointed, automatic = 1; p = both; return run() + both() + p() + counter + here + back() + hook() + automatic + !&absent; }`,
}

func TestEveryColumnAgreesWithGNUsTools(t *testing.T) {
	const (
		libraryNames = "'counter', 'spare', 'tentative', 'limit', 'own', 'inner', 'guarded', 'soft', 'helper', 'step', 'run'"
		mainNames    = "'counter', 'run', 'pointed', 'both', 'zero', 'here', 'to', 'fixed', 'hook', 'back', 'main', 'automatic'"
		ofEntry      = "columns = ['entry', 'kind', 'section', 'binding', 'type', 'size', 'value', 'nm'"
		ofLink       = ", 'plt', 'got', 'copy'];"
	)
	for compile, link := range map[string]string{"-fno-pie": "", "-fpie": "-pie", "-fpic -fno-plt": "-pie", "-fpic -Wa,-mrelax-relocations=no": "",
		"-m32 -fno-pie": "-m elf_i386", "-m32 -fpie": "-m elf_i386 -pie"} {
		bits, machine := "", ""
		if strings.Contains(compile, "-m32") {
			bits, machine = "-m32", "-m elf_i386"
		}
		b := newBench(t, "gcc -fcommon -fpic -ftls-model=initial-exec -c lib.c "+bits+" && gcc -c main.c "+compile, linkage)
		library := "link = 'ld " + machine + " -shared -o libx.so lib.o"
		program := library + " && ld " + link + " -e main -o prog main.o libx.so';"
		for _, keys := range []string{
			"file = 'lib.o';" + ofEntry + ", 'strength']; names = ['mine', 'back', " + libraryNames + "]",
			library + "'; file = 'libx.so';" + ofEntry + ofLink + "names = ['mine', 'back', " + libraryNames + "]",
			library + "'; file = 'libx.so'; table = '.dynsym';" + ofEntry + ofLink + "names = ['back', " + libraryNames + "]",
			library + "'; file = 'libx.so'; names = [" + libraryNames + "]",
			program + "file = 'main.o';" + ofEntry + ", 'strength'" + ofLink + "names = ['absent', 'constant', " + mainNames + "]",
			program + "file = 'main.o'; names = [" + mainNames + "]",
			program + "file = 'prog';" + ofEntry + ofLink + "names = ['absent', 'constant', 'step', " + mainNames + "]",
			program + "file = 'prog'; table = '.dynsym';" + ofEntry + ofLink + "names = ['absent', " + mainNames + "]",
			program + "file = 'prog'; names = [" + mainNames + "]",
		} {
			b.CheckSymbols(b.pose("symbols", keys))
		}
	}
}

func TestSpellingsOfTheFurtherColumns(t *testing.T) {
	b := newBench(t, "gcc -fcommon -fpic -ftls-model=initial-exec -c lib.c && gcc -fno-pie -c main.c", linkage)
	b.marks(b.pose("symbols", "file = 'main.o'; columns = ['strength', 'nm']; names = ['run', 'zero', 'hook', 'absent', 'automatic']"), map[string]string{
		"zero.strength = 强符号": "", "hook.strength = Weak": "", "run.strength = -": "", "run.strength = ": "", "zero.strength = ": "zero-is-strong",
		"zero.strength = big": "form", "zero.strength = -": "has-symbol", "automatic.strength = weak": "has-no-symbol",
		"zero.nm = Ｂ": "", "zero.nm = 'B'": "", "zero.nm = b": "letter-case", "absent.nm = W": "letter-case", "zero.nm = BSS": "form", "zero.nm = -": "has-symbol",
	})
	const link = "link = 'ld -shared -o libx.so lib.o && ld -e main -o prog main.o libx.so';"
	b.marks(b.pose("symbols", link+"file = 'main.o'; columns = ['entry', 'module', 'plt']; names = ['run', 'automatic']"), map[string]string{
		"run.module = libx": "", "run.module = lib.o": "module", "run.plt = 是": "", "run.plt = ": "form", "automatic.plt = ": "",
		"automatic.module = main.o": "no-entry-filled",
	})
}
