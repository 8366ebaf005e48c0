package homework_test

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
)

const compileBoth = "gcc -w -c a.c b.c"

func TestAnExitStatusIsNoCrash(t *testing.T) {
	g := newGrader()
	for _, status := range []int{-1, 126, 127, 137, 139, 150} {
		x, _ := setExercise(t, fmt.Sprintf(`int main(void) { puts("hi"); return %d; }`, status), "", compileBoth,
			withRuntime+question("predict", linkBoth)+question("short", linkBoth, `text = "?"`)+
				question("short", linkBoth, `text = "?"`, `run = "echo {answer}; ./prog"`, `prints = "a\nhi"`)+aChoice+
				fmt.Sprintf("checks = ['%s && ./prog', 'true', 'false', 'false 2']", linkBoth))
		for blank, answer := range map[string]string{"1": "hi", "2": "hi", "3": "a", "4": "B"} {
			wantVerdicts(t, g, x, blank, map[string]string{"right": answer})
		}
	}
	x, _ := setExercise(t, `int main(void) { return *(int *)0; }`, "", compileBoth, withRuntime+question("predict", linkBoth))
	wantVerdicts(t, g, x, "1", map[string]string{"right": "CRASH|Segmentation fault (core dumped)|It crashes.|段错误 (核心已转储)|程序崩溃", "output": "no crash"})
	x, _ = setExercise(t, `int main(void) { for (;;); }`, "", compileBoth, withRuntime+"instructions = 9999\n"+question("predict", linkBoth))
	wantRefusal(t, g, x, "Stopped at the limit")
	x, _ = setExercise(t, `int main(void) {}`, "", compileBoth, withRuntime+question("predict", linkBoth, `run = "./porg"`))
	wantRefusal(t, g, x, "porg")
	x, _ = setExercise(t, `int f(void); int main(void) { f(); }`, "int f(void) { return 0; }", compileBoth,
		withToolchain+question("predict", "gcc -shared -o libb.so b.o && gcc -o prog a.o -L. -lb"))
	wantRefusal(t, g, x, "error while loading shared libraries")
}

func TestOutcomesInStudentsWords(t *testing.T) {
	g := newGrader()
	x, _ := setExercise(t, `int f(void); int main(void) { f(); }`, "", compileBoth, withRuntime+question("predict", linkBoth))
	wantVerdicts(t, g, x, "1", map[string]string{"right": "linking error|link-time error|link fails|does not link|It won't link.|a linker error|无法链接|链接时出错",
		"never-runs": "links|no link error|it does link|链接成功"})

	// gcc folds the variable to 0, so only the teacher can say that it has no value.
	x, _ = setExercise(t, `int main(void) { int x; printf("x=%d\n", x); }`, "", compileBoth+" -Og", withRuntime+question("predict", linkBoth, `undetermined = "unknown"`))
	wantVerdicts(t, g, x, "1", map[string]string{"right": "UNKNOWN|undefined behavior|garbage|It cannot be determined|未定义行为|垃圾值|结果无法确定", "not-determined": "x=0|it can be determined"})
	if key, handout := keyFile(t, g, x); !strings.Contains(key, "gives “x=0”") || strings.Contains(handout, "x=0") {
		t.Errorf("the key is\n%s\nand the handout\n%s", key, handout)
	}
}

func TestShortNumbersInEitherBase(t *testing.T) {
	g, must := newGrader(), mustRead(t)
	for keys, want := range map[string]map[string]string{
		`key = "080483b4"`:                         {"right": "0x080483b4|0x80483b4|80483b4|080483B4|134513588", "answer": "80483b5|0x80483"},
		`run = "echo 00000000004010b0"`:            {"right": "0x4010b0|4010b0|00000000004010b0", "answer": "4010"},
		"run = 'echo 15'\nbase = 16":               {"right": "15|0x15|21", "answer": "0xf"},
		"run = 'echo 15'\nkey = '0x15'\nbase = 16": {"right": "0x15|21", "answer": "0xf"},
		"run = 'echo 15'":                          {"right": "15|0xf", "answer": "0x15|21"},
		"key = '401279'\nbase = 16":                {"right": "401279|0x401279", "answer": "0x61f7f"},
		`key = "-4"`:                               {"right": "-4|-0x4|0xfffffffc|FFFFFFFC|0xfffffffffffffffc", "answer": "4|4294967292|0xfffffffb"},
		`key = "fffffffc"`:                         {"right": "-4|0xfffffffc|fffffffc", "answer": "4"},
		`key = "1000"`:                             {"right": "1,000|1,000 bytes|0x3e8", "answer": "1,00,0|10,00|1 000"},
		`key = "100,200"`:                          {"right": "100, 200|100,200", "answer": "100"},
		`key = "e8"`:                               {"right": "E8|0xe8", "answer": "e9"},
		`key = ["重定位", "PLT表", "lazy binding"]`:    {"right": "重 定位|PLT 表", "answer": "定位|lazybinding"},
	} {
		teachers := must(written(t, aShort+keys))
		wantVerdicts(t, g, teachers, "1", want)
		wantVerdicts(t, g, must(homework.Read(teachers.Handout())), "1", want)
	}

	const link = "ld -Ttext=0x401270 -e main -o prog a.o"
	short := func(more ...string) string { return question("short", link, append(more, `text = "?"`)...) }
	const listing = "run = 'objdump -d prog'\npick = '^ +(\\w+):'"
	x, h := setExercise(t, `int main(void) { return 0; }`, "", compileBoth, withToolchain+short(listing)+short(listing, "key = '401270'")+
		short("run = 'echo 401270'")+short("run = 'objdump -d prog | wc -l'"))
	lines, _ := strconv.Atoi(strings.TrimSpace(h.Must(link + " && objdump -d prog | wc -l")))
	for _, x := range []*homework.Exercise{x, must(homework.Read(x.Handout()))} {
		for _, blank := range []string{"1", "2", "3"} {
			wantVerdicts(t, g, x, blank, map[string]string{"right": "0x401270|401270", "answer": "0x61f76"})
		}
		wantVerdicts(t, g, x, "4", map[string]string{"right": fmt.Sprintf("%d|%#[1]x", lines), "answer": fmt.Sprint("0x", lines)})
	}
}

func TestLuckEarnsNothing(t *testing.T) {
	const main, next = `int next(void); int main(void) { next(); next(); printf("%d\n", next()); }`, "int next(void) { %s int n; return ++n; }"
	const link = "gcc -c b.c && " + linkBoth
	g := newGrader()
	x, _ := setExercise(t, main, fmt.Sprintf(next, "____"), "gcc -c a.c", withToolchain+question("fill", link, `files = ["b.c"]`, `prints = "3"`))
	wantVerdicts(t, g, x, "1.1", map[string]string{"right": "static", "by-luck": "-"})

	x, _ = setExercise(t, main, fmt.Sprintf(next, "extern"), "gcc -c a.c", withToolchain+question("repair", link, `edit = ["b.c"]`, `prints = "3"`)+
		question("short", "gcc -Dextern={answer} -c b.c && "+linkBoth, `text = "?"`, `prints = "3"`))
	wantVerdicts(t, g, x, "2", map[string]string{"right": "static", "by-luck": "auto"})
	for word, want := range map[string]string{"static": "[]", "": "[by-luck]"} {
		if got := slips(grade(t, g, x, work{"b.c": fmt.Appendf(nil, next, word)})); fmt.Sprint(got) != want {
			t.Errorf("the repair with %q has the slips %v", word, got)
		}
	}
}

func TestACheckMayNotNameAMissingFile(t *testing.T) {
	g := newGrader()
	set := func(check string) *homework.Exercise {
		x, _ := setExercise(t, "int main(void) {}", "int f(void); int g(void) { return f(); }", compileBoth,
			withToolchain+aChoice+"several = true\nchecks = ['"+check+"', 'true', 'false', 'false 2']")
		return x
	}
	for check, missing := range map[string]string{
		"gcc -o prog a.o && readelf -s porg | grep -q main": "porg",
		"nm lib/a.o 2>/dev/null | grep -q main":             "lib/a.o",
		"! gcc -o prog a.o ss.o":                            "ss.o",
		"! gcc -c ss.c 2>/dev/null":                         "ss.c",
		"! ld ss.o && ld a.o":                               "ss.o",
		"gcc -o prog a.o && ! ./porg":                       "./porg",
		"cat lost | grep -q x":                              "lost",
		"! grep -q x < lost":                                "lost",
		"! gcc -o prog a.o -lnone":                          "-lnone",
		"! lld a.o":                                         "lld",
	} {
		wantRefusal(t, g, set(check), "there is no "+missing)
	}
	for check, key := range map[string]string{
		"! gcc -o prog a.o b.o":                          "AB",
		"gcc -o prog a.o b.o; nm prog | grep -q main":    "B",
		"readelf -p .comment a.o | grep -q no-such-word": "B",
		"gcc -c a.c && ! test -f a.s":                    "AB",
	} {
		wantVerdicts(t, g, set(check), "1", map[string]string{"right": key})
	}
}

func TestSectionsAndLettersOfAPIE(t *testing.T) {
	const link = "gcc -o prog a.o"
	g := newGrader()
	symbols := func(file, names, column string) string {
		return question("symbols", link, "file = '"+file+"'", "names = "+names, "columns = ['"+column+"']")
	}
	x, h := setExercise(t, `char *const cp = "x"; int n = 1; __attribute__((weak)) int w(void); int main(void) { return w(); }`, "", compileBoth+" -fPIE",
		withToolchain+symbols("prog", "['cp', 'n']", "section")+symbols("a.o", "['cp']", "section")+symbols("a.o", "['w']", "nm"))
	want := strings.TrimSpace(h.Must(link + ` && objdump -t prog | awk '$NF == "cp" { print $4 }'`))
	if key, _ := keyFile(t, g, x); !strings.Contains(key, "1.cp.section = "+want+"\n") {
		t.Errorf("the host has cp in %s, and the key is\n%s", want, key)
	}
	wantVerdicts(t, g, x, "1.cp.section", map[string]string{"right": ".data.rel.ro|data.rel.ro", "relro": ".rodata|.data"})
	wantVerdicts(t, g, x, "1.n.section", map[string]string{"right": ".data", "input-section": ".data.rel.ro"})
	wantVerdicts(t, g, x, "2.cp.section", map[string]string{"right": ".data|.data.rel.ro.local", "relro": ".rodata"})
	if _, hint := verdictOn(t, g, x, "3.w.nm = U"); !strings.HasSuffix(hint, "otherwise w.") {
		t.Errorf("the hint for U is %q", hint)
	}
}

func TestGivenNumbersTakeTheWholeInstruction(t *testing.T) {
	const given = "[[question]]\nkind = 'relocation'\nask = ['bytes']\n"
	x := mustRead(t)(written(t, given+"type = 'R_X86_64_PC32'\nplace = 0x4004df\naddend = -4\nsymbol-address = 0x4004e8\n"+
		given+"type = 'R_X86_64_32'\naddend = 0\nsymbol-address = 0x601018\n"))
	wantVerdicts(t, newGrader(), x, "1.bytes", map[string]string{"right": "e8 05 00 00 00|05 00 00 00", "no-addend": "e8 09 00 00 00", "form": "05 00 00 00 00|00 05 00 00 00"})
	wantVerdicts(t, newGrader(), x, "2.bytes", map[string]string{"right": "bf 18 10 60 00", "form": "18 10 60 00 00 00 00 00"})
}

func TestARewrittenHandout(t *testing.T) {
	const link = "ld -o prog crt0.o main.o libmini.a"
	for setting, showsHint := range map[string]bool{"": true, "hints = false\n": false, "verdicts = false\n": false} {
		files := homeworktest.Open(t, "choice-linking").Source()
		files[homework.ManifestName] = []byte("version = 1\nid = 'own'\ntitle = 'Own'\n" + setting + aShort + "key = 'x'\n" +
			question("predict", link, "[[question.slip]]", "link = '"+link+"'", "hint = 'FORESEEN'"))
		files["quotes.c"] = []byte("/*\n[[question]]\n*/\n")
		files["old.txt"] = bytes.ReplaceAll(files[homework.ManifestName], []byte("[[question]]"), []byte("[[ question ]]"))
		given := mustRead(t)(homework.Read(files)).Handout()
		if given["quotes.c"] == nil || given["old.txt"] != nil || bytes.Contains(given[homework.ManifestName], []byte("FORESEEN")) != showsHint {
			t.Errorf("%squotes.c is %q, old.txt %q, and the manifest\n%s", setting, given["quotes.c"], given["old.txt"], given[homework.ManifestName])
		}
		mustRead(t)(homework.Read(given))
	}
}
