package workspace

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"glasslink/internal/lang"
)

var labFiles = map[string]string{
	"a.c": "first\n", "b.c": "second\n", "my file.h": "third\n", "lib/c.c": "fourth\n", "实验（一）.c": "fifth\n",
	"build.sh": "#!/bin/sh\nset -e\necho \"$1|$#|$V\"\nfor x in \"$@\"; do echo \"[$x]\"; done\nfalse || echo on\nfalse\necho never\n",
}

func TestLinesAgreeWithBash(t *testing.T) {
	agreeWithBash(t,
		`echo 'a  b' "c  $NOTHING" d\ e '$V' "it's" # comment`,
		`V=1; echo $V ${V}x "${W:-none}" $((V+2)); V+=2; echo $V; unset V; echo "[$V]"`,
		`V=1 sh -c 'echo $V'; echo "[$V]"; V=2; sh -c 'echo "[$V]"'; export V; sh -c 'echo $V'`,
		`true && echo a || echo b; false && echo c || echo d; false; echo $?; ! true; echo $?`,
		`echo *.c lib/*.c */ *.none {x,y}.o "*.c" ?.c; cat my*`,
		`cat a.c b.c | cat > out; echo more >> out; cat < out; echo -n x; echo -e 'a\tb'`,
		`cat absent 2> /dev/null; echo $?; cat absent a.c > both 2>/dev/null; echo to >&2; echo x > absent/y`,
		`true < /dev/zero; echo $?; read a < /dev/urandom; { read b; read c; } < /dev/random; [ "$a" != "$b" ] && [ "$b" != "$c" ]`,
		`echo "$(cat a.c) $(echo $(echo in))"; cat <<< word`,
		"V=1\ncat > x.c <<END\n> $V “a”\nEND\ncat <<'END'\n$V\nEND",
		"echo one \\\n  two \\\n  > out\ncat out",
		`for f in *.c; do if cat lib/$f 2>/dev/null; then echo yes; else echo ${f%.c}.o; fi; done`,
		`mkdir -p x/y && cp a.c b.c x/y && mv x z && cd z/y && ls && rm a.c && cd .. && ls y; (cd ..; ls lib); ls`,
		`cp a.c c.c; mv b.c lib; rm lib; rm -rf lib absent; rm absent; mkdir a.c; cp a.c c.c absent; ls`,
		`V=v ./build.sh one 'two three'; echo $?; sh build.sh; chmod -x build.sh; ./build.sh; echo $?`,
		`printf '%s=%03d\n' a 1 b 2; printf '\x41\n' > x; echo 'V=3; cd lib' > set.sh; . ./set.sh; echo $V; ls`,
		`absent; echo $?; ./absent; echo $?; ./lib; echo $?; exit 3; echo never`,
	)
}

// agreeWithBash checks that each line prints the same, ends the same and leaves the same files as in bash.
func agreeWithBash(t *testing.T, lines ...string) {
	for _, line := range lines {
		w := with(t, Config{}, labFiles)
		dir := hostFolder(t, w)
		got, want := do(w, line), inBash(dir, line)
		if got.Stdout != want.Stdout || got.Status != want.Status || (got.Stderr == "") != (want.Stderr == "") {
			t.Errorf("%s\ngives %+v\nbash: %+v", line, got, want)
		}
		const list = "find . | sort; grep -r . | sort"
		if diff := cmp.Diff(inBash(dir, list), inBash(hostFolder(t, w), list)); diff != "" {
			t.Errorf("%s leaves other files (-bash +ours):\n%s", line, diff)
		}
	}
}

func TestPastedLines(t *testing.T) {
	for pasted, want := range map[string]string{
		"linux> echo a":                         "a\n",
		"unix>echo a":                           "a\n",
		"$ echo a\r\n$\u00a0echo b\r\n":         "a\nb\n",
		"> cat a.c":                             "first\n",
		"me@lab:~/link$ echo a":                 "a\n",
		"[me@lab link]$ echo a":                 "a\n",
		"\ufeff# it's a note\necho a # “b":      "a\n",
		"echo –o —wrap\u00a0x":                  "-o --wrap x\n",
		"echo “a  b” ‘$V’ “it’s”":               "a  b $V it’s\n",
		"echo\u3000a，b；echo　ｃ ＆＆ cat a。c":       "a,b\nc\nfirst\n",
		`echo "你好，“世界”" '–'`:                    "你好，“世界” –\n",
		"echo 'a\n$ b'":                         "a\n$ b\n",
		"cat 实验（一）.c":                           "fifth\n",
		`cat .\lib\c.c`:                         "fourth\n",
		"＞ cat a.c":                             "first\n",
		">cat a.c":                              "first\n",
		"linux＞echo a":                          "a\n",
		"(base) me@Mac lab % echo a":            "a\n",
		`PS C:\lab> echo a`:                     "a\n",
		"$ cat \\\n> a.c":                       "first\n",
		"$ echo a &&\n  echo b":                 "a\nb\n",
		"$ for x in 1 2\n> do\necho $x\n> done": "1\n2\n",
		"linux> echo a\nmain.o: in `main':\nx -> a.c\nlinux> cat a.c": "a\nfirst\n",
		"sh crlf.sh": "a\nb\n",
	} {
		w := with(t, Config{}, labFiles)
		w.WriteFile("crlf.sh", []byte("\ufeffecho a\r\necho b\r\n"))
		if got := do(w, pasted); got.Stdout != want || got.Status != 0 || len(w.Files()) != len(labFiles)+1 {
			t.Errorf("%q gives %+v, want %q and no new file", pasted, got, want)
		}
	}
}

func TestWhatCannotBeDoneIsSaid(t *testing.T) {
	for line, want := range map[string]string{
		"echo 'open":                             "closing quote",
		"./prog &":                               "does not have '&'",
		"[[ -f a.c ]]":                           "does not have '[['",
		"f() { f; f; }; f 2> /dev/null":          "f: functions call one another more than 100 deep",
		"f() { echo $(f); }; f":                  "more than 100 deep",
		`f() { f "$@" "$@"; }; f x`:              "Argument list too long",
		"[ $V = x ]":                             "needs double quotes",
		"echo 3> x":                              "does not have",
		"export -p":                              "NAME=value",
		"build.sh":                               "Type ./build.sh",
		"objdump -d a.o":                         "toolchain pack",
		"gcc -c a.c":                             "'-c a.c' needs the real compiler",
		"ls -l":                                  "option -l needs",
		"echo {1..999999999}":                    "cannot read",
		"echo {1..9999}{1..9999}":                "cannot read",
		"V=x; for i in {1..40}; do V=$V$V; done": "Cannot allocate",
		`printf 'true\rls\xc2\xa0x' > s; sh s`:   "s:2 has the character U+00A0",
		"gdb prog":                               "Debug tab",
		"echo '. r' > r; . r":                    "more than 32 deep",
		"./a.c":                                  "has to be compiled",
		"chmod -x build.sh; ./build.sh":          "chmod +x ./build.sh",
		"rm -rf ~":                               "Permission denied",
		"echo x > /x":                            "/x: Permission denied",
		"cat $'\\e[2J'":                          `\x1b[2J: No such file`,
		"echo 'sh r; sh r' > r; sh r":            "more than 32 deep",
		strings.Repeat("(", 30000):               "cannot read",
		strings.Repeat("true; ", 100_000):        "limit of 64 KiB",
	} {
		w := with(t, Config{}, labFiles)
		if got := do(w, line); !strings.Contains(got.Stderr, want) || got.Status == 0 || len(w.Files()) < len(labFiles) {
			t.Errorf("%.40q gives %+v, want %q and every file kept", line, got, want)
		}
	}
	w := with(t, Config{}, labFiles)
	if got := do(w, "# gcc -c a.c\n"); !strings.Contains(got.Stderr, "is a comment") {
		t.Errorf("behind the superuser's prompt: %+v", got)
	}
	w.Lang = lang.Chinese
	if got := do(w, "cat x"); got.Stderr != "cat: x：没有那个文件或目录\n" {
		t.Errorf("in Chinese: %+v", got)
	}
}

func TestComplete(t *testing.T) {
	w := with(t, Config{}, labFiles)
	for line, want := range map[string]string{
		"ec":           "echo |",
		"true && l":    "true && l|ld ldd ln ls",
		"cat l":        "cat lib/|",
		"cat lib/":     "cat lib/c.c |",
		"./bu":         "./build.sh |",
		"cat b":        "cat b|b.c build.sh",
		`cat my\ f`:    `cat my\ file.h |`,
		"X=a":          "X=a.c |",
		"cat >实":       "cat >实验（一）.c |",
		"cat absent/x": "cat absent/x|",
	} {
		if completed, choices := w.Complete(line); completed+"|"+strings.Join(choices, " ") != want {
			t.Errorf("%q gives %q and %q, want %q", line, completed, choices, want)
		}
	}
}
