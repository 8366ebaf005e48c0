package main

import "testing"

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
