package main

import (
	"strings"
	"testing"
)

// large.o makes an output that is built in its file, and an input for which the heap is prepared.
const linkersDesk = `
assemble() { name=$1; shift; printf '%s\n' "$@" | as --noexecstack -o "$name.o"; }
assemble start '.globl _start' '_start: mov $60, %eax' 'mov $7, %edi' syscall
large() { assemble large .data '.fill 11 << 20, 1, 7'; }
`

func TestALinkDoesNotWaitForTheRestOfTheCommand(t *testing.T) {
	const count = ` 2>&1 | grep -c '^init .*\(/homework\|/goldmark/parser\|/excelize/v2\) '`
	runScripts(t, linkersDesk+"export GODEBUG=inittrace=1\n", map[string][2]string{
		"a link":          {"glasslink ld start.o" + count + "; ./a.out; echo $?", "0\n7"},
		"another command": {"glasslink help" + count, "3"},
	})
}

func TestALargeOutputIsStoredAsASmallOneIs(t *testing.T) {
	runScripts(t, linkersDesk+"large\n", map[string][2]string{
		"its bytes": {`glasslink ld start.o large.o; glasslink ld start.o large.o -o /dev/stdout | cmp - a.out; ./a.out; echo $?`, "7"},
		"its mode":  {`umask 027; glasslink ld start.o large.o; glasslink ld -r large.o -o part; stat -c %a a.out part`, "750\n640"},
		"its story": {`glasslink ld start.o large.o --explain=story; test -s story && ./a.out; echo $?`, "7"},
		"a failure while it is written": {`assemble far '.byte _start'; echo older > a.out
			glasslink ld start.o large.o far.o 2>&1 | grep -c relocation-overflow; cat a.out; ls -A | xargs`, "1\nolder\na.out far.o large.o start.o"},
	})
}

// Each script must leave what it leaves with GNU ld.
func TestFilesGoWhereGNULdPutsThem(t *testing.T) {
	scripts := map[string][2]string{}
	for name, script := range map[string][2]string{
		"a map through links":   {`echo > old; ln old hard; ln -s old soft; LD start.o -Map=soft; test -L soft && grep -c ' _start$' hard`, "1"},
		"a map in a folder":     {`mkdir d e; LD start.o -o d/p -Map=e; LD start.o -o d/q -Map=e/; echo e/*`, "e/p.map e/q.map"},
		"a map's pattern":       {`mkdir d; LD start.o -o d/p -Map=%; LD start.o -o d/p -Map=%.txt; echo d/*`, "d/p d/p.map d/p.txt"},
		"a rule through a link": {`ln -s /proc/self/fd/1 out; LD start.o --dependency-file=out > rule; test -L out && grep -c ^a.out: rule`, "1"},
		"a redirected output":   {`ln -s /proc/self/fd/1 out; LD start.o -o out > prog; test -L out && ./prog; echo $?`, "7"},
		"an empty output":       {`: > prog; ln prog other; LD start.o -o prog; ./other; echo $?`, "7"},
		"a link to nothing":     {`ln -s prog soft; LD start.o -o soft; ./prog; echo $?`, "7"},
		"a link to a file":      {`echo old > prog; ln -s prog soft; LD start.o -o soft; cat prog; ./soft; echo $?`, "old\n7"},
	} {
		for _, linker := range []string{"ld.bfd", "glasslink ld"} {
			scripts[name+" by "+linker] = [2]string{strings.ReplaceAll(script[0], "LD", linker), script[1]}
		}
	}
	runScripts(t, linkersDesk, scripts)
}
