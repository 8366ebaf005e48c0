//go:build unix

package main

import (
	"testing"

	"glasslink/internal/machine/machinetest"
)

// "during FIRST EDIT REST" runs FIRST in glasslink, then EDIT on the host, then REST in glasslink.
// "all" shows each file with what it holds.
const studentsDesk = `
all() { find . -type f | sort | while read -r f; do echo "${f#./}=$(head -c 20 "$f")"; done | xargs; }
g() { glasslink sh -c "$1"; }
during() { mkfifo ../in ../out; glasslink sh -c "$1; echo; cat; $3" < ../in > ../out & pid=$!
	exec 3> ../in 4< ../out; read -r line <&4; eval "$2"; exec 3>&-; wait $pid; echo $?; rm ../in ../out; }
mkdir desk; cd desk; umask 022; echo a > a; echo b > b
`

func TestTheFolderIsSavedSafely(t *testing.T) {
	chatty := machinetest.Build(t, "-include stdio.h", `int main() { FILE *f = fopen("note", "w"); fputs("kept", f); fclose(f); for (;;) puts("more"); }`) + "/prog"
	const inTmp = " was moved to /tmp, which lasts only as long as the command, so it was kept as "
	const meanwhile = " was left alone (it changed while the command ran)"
	runScripts(t, studentsDesk, map[string][2]string{
		"moved to tmp":          {`g 'mv a /tmp/x'; echo $?; all`, "glasslink sh: a" + inTmp + "a\n1\na=a b=b"},
		"and replaced":          {`g 'mv a /tmp/x; echo new > a'; all`, "glasslink sh: a" + inTmp + "a.saved\na=new a.saved=a b=b"},
		"replaced, then to tmp": {`g 'rm a; echo new > a; mkdir d; mv b d; mv a d /tmp'; all`, "glasslink sh: a" + inTmp + "a\nglasslink sh: d/b" + inTmp + "b.saved\na=new b.saved=b"},
		"copied to tmp":         {`g 'cp a /tmp/x; rm a b'; all`, "glasslink sh: a" + inTmp + "a\na=a"},
		"a folder to tmp":       {`mkdir d; mv a d; g 'mv d /tmp/x'; all`, "glasslink sh: d/a" + inTmp + "d/a\nb=b d/a=a"},
		"swapped by tmp":        {`g 'mv a /tmp/x; mv b a; cp /tmp/x b; echo > /tmp/y'; all`, "a=b b=a"},
		"a file-size limit": {`seq 9999 > big; (ulimit -f 2; g 'mv b a; mkdir d; cat big big > z'; echo $?; all; ls -A | xargs; g 'mv big moved'; all)`,
			"glasslink sh: z could not be saved, so the folder was left as it was: file too large\n1\na=a b=b big=1 2 3 4 5 6 7 8 9 10\na b big\na=a b=b moved=1 2 3 4 5 6 7 8 9 10"},
		"edited and written": {`during 'echo job >> a; echo job > c' 'echo A > a; echo C > c'; all`,
			"glasslink sh: a" + meanwhile + "; this command's version is in a.saved\nglasslink sh: c" + meanwhile + "; this command's version is in c.saved\n1\na=A a.saved=a job b=b c=C c.saved=job"},
		"edited and removed":        {`during 'rm a; mv b c' 'echo mine | tee a > b'; all`, "glasslink sh: a" + meanwhile + "\nglasslink sh: b" + meanwhile + "\n1\na=mine b=mine c=b"},
		"edited and chmodded":       {`during 'chmod 700 a; cat b > c' 'echo A > a; touch b' 'echo job > b'; all; stat -c %a a`, "0\na=A b=job c=b\n700"},
		"added to a removed folder": {`mkdir d; mv a d; during 'rm -r d' 'echo new > d/n'; all`, "glasslink sh: d was left alone (directory not empty)\n1\nb=b d/n=new"},
		"signals":                   {`for s in TERM HUP; do during "echo $s > $s" 'kill -'$s' $pid; wait $pid; echo $?' | sed -n 1p; done; all`, "143\n129\nHUP=HUP TERM=TERM a=a b=b"},
		"a closed pipe":             {`{ glasslink run ` + chatty + `; echo $? > ../status; } | head -1; cat ../status; all`, "more\n141\na=a b=b note=kept"},
		"a stalled pipe":            {`mkfifo ../out; glasslink run ` + chatty + ` > ../out & exec 4< ../out; read -r line <&4; sleep 0.2; kill $!; wait $!; echo $?; all`, "143\na=a b=b note=kept"},
		"modes": {`mkdir -m 700 d; mkdir f; chmod 666 a; chmod 700 b; g 'mv d e; echo >> a; mv b c; chmod 711 f; mkdir g; chmod 500 g; echo > h; chmod 777 h'
			(umask 077; g 'echo > i; mkdir j'); stat -c %n=%a * | xargs`, "a=666 c=700 e=700 f=711 g=500 h=777 i=600 j=700"},
		"hard links":         {`ln a a2; ln b b2; g 'echo more >> a; mv b c'; all; stat -c %h a c | xargs; g 'mv c d; echo new > d'; all`, "a=a more a2=a more b2=b c=b\n2 2\na=a more a2=a more b2=new d=new"},
		"a relinked program": {`cp ` + chatty + ` prog; ln prog old; echo '_start:' | as -o s.o; g 'ld -o prog s.o' 2> /dev/null; cmp old ` + chatty + `; stat -c %h prog`, "1"},
		"FIFOs": {`mkdir d; mkfifo p q d/r; exec 3<> p; g 'echo heard > p; echo unheard > q; mv d e'; read -r line <&3; echo $line; find . -type p | sort | xargs; all`,
			"glasslink sh: q was left alone (it is not a plain file); this command's version is in q.saved\nheard\n./e/r ./p ./q\na=a b=b q.saved=unheard"},
		"a folder in place of a link": {`mkdir d; mv a d; ln -s d l; g 'rm l; mkdir l; ls l; rm -r l'; all; ls | xargs`, "b=b d/a=a\nb d"},
	})
}
