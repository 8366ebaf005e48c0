//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// Each script starts with a lab, a quiz and a roster, and its standard output is compared.
// "files" lists a zip, "sums" digests the folder, and "said" keeps a refusal's words and status.
const teachersDesk = `
files() { unzip -Z1 "$1" | cut -d/ -f2- | grep -v '^\(original/\)\?\(phase.\|phase3_patch\|main\|twice\|crt0\|libmini\)\.[coa]$' | xargs; }
sums() { find . -type f | sort | xargs cksum; find . | sort; }
said() { "$@" 2> ../said > /dev/null; echo "$? $(tail -1 ../said)"; }
quiet() { "$@" > ../said 2>&1 || cat ../said; }
mkdir desk; cd desk
quiet glasslink new exercise lab --from link-lab; quiet glasslink new exercise quiz
printf 'number,name\n007,Ada\n008,Bo\n' > class.csv
`

func runScripts(t *testing.T, prelude string, scripts map[string][2]string) {
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got, _ := inFolder(t, t.TempDir(), prelude+script[0]).CombinedOutput()
			if want := script[1] + "\n"; string(got) != want {
				t.Errorf("%s\nprints:\n%swant:\n%s", script[0], got, want)
			}
		})
	}
}

func TestHandoutsHoldNothingPrivate(t *testing.T) {
	runScripts(t, teachersDesk, map[string][2]string{
		"what was given": {`echo hush > lab/key.txt; ln lab/key.txt lab/spare; printf 'id\n007\n' > lab/people.txt; echo hi > lab/README
			mkdir -p lab/out lab/class/ada; echo 1 > lab/out/marks; echo 'number = 007' > lab/class/ada/answers.txt; touch lab/class/essay.pdf
			mkdir "lab/class/$(printf '\325\305')"; touch "lab/class/$(printf '\325\305')/a"
			glasslink assign lab lab/people.txt --secret lab/key.txt -o lab/out 2>&1 | grep '^Left'; files lab/out/007.zip
			quiet glasslink export --handout lab; files lab-handout.zip; said glasslink export --handout lab -o lab/key.txt --force`,
			`Left out: class/ (looks like answers, work handed in or a handout)
Left out: key.txt, out/, people.txt, spare (private)
README answers.txt assignment.toml exercise.toml
README answers.txt assignment.toml exercise.toml
1 glasslink export: lab/key.txt is one of this command's inputs: choose another name for the output`},
		"an autograder": {`echo hush > lab/key.txt; glasslink export --gradescope lab --secret lab/key.txt 2>&1 | grep -c 'Included.*exercise/secret.txt'
			unzip -Z1 lab-autograder.zip | grep txt`, "1\nexercise/secret.txt"},
		"a private file that students need": {`said glasslink assign lab class.csv --secret lab/main.o; ls`,
			"1 glasslink assign: lab: students need main.o, but it is private, or holds the secret or the roster\nclass.csv\nlab\nquiz"},
		"a file that a program may need": {`echo '// fopen("data.csv")' >> quiz/main.c; touch quiz/data.csv; glasslink check --key quiz 2>&1 | grep -c 'main.c refers to data.csv'`, "1"},
		"bundles": {`mkdir site week; touch site/index.html; echo page > site/glasslink.html; printf 'version = 1\ntitle.en = "W"\n' > week/example.toml
			mv quiz week; cd week; for i in 1 2; do glasslink bundle --site ../site . 2>&1 | grep '^Left'; done`,
			"Left out: quiz/solution/ (the solution)\nLeft out: glasslink.html (an earlier bundle)\nLeft out: quiz/solution/ (the solution)"},
	})
}

func TestOutputsReplaceNoWork(t *testing.T) {
	const assigned = "quiet glasslink assign lab class.csv; "
	const differs = " is already there, and differs: move it away, or give --force to replace it"
	runScripts(t, teachersDesk, map[string][2]string{
		"the same again": {assigned + `quiet glasslink export --handout quiz; sums > ../before
			export TZ=Asia/Tokyo; ` + assigned + `quiet glasslink export --handout quiz; quiet glasslink new exercise quiz; sums | cmp - ../before; echo $?`, "0"},
		"after an edit": {assigned + `quiet glasslink export --handout quiz; echo hi | tee lab/README > quiz/README
			` + assigned + `quiet glasslink export --handout quiz; files handouts/008.zip; files quiz-handout.zip`,
			"README answers.txt assignment.toml exercise.toml\nREADME answers.txt exercise.toml"},
		"a returned zip": {assigned + `printf work > handouts/008.zip; rm handouts/007.zip
			said glasslink assign lab class.csv; ls -A handouts; said glasslink assign lab class.csv --force | cut -c1; ls -A handouts`,
			"1 glasslink assign: handouts/008.zip" + differs + "\n008.zip\n0\n007.zip\n008.zip"},
		"another secret": {assigned + `echo other > lab/secret.txt; said glasslink assign lab class.csv`, "1 glasslink assign: handouts/007.zip" + differs},
		"a lost secret": {assigned + `rm lab/secret.txt; printf 'number\n009\n' > late.csv; sums > ../before
			for roster in class.csv late.csv 'class.csv --force'; do said glasslink assign lab $roster | cut -d, -f1; done | uniq; sums | cmp - ../before`,
			"1 glasslink assign: lab/secret.txt is missing"},
		"the last copy of a secret": {assigned + `quiet glasslink export --gradescope lab; rm lab/secret.txt; said glasslink export --gradescope lab`,
			"1 glasslink export: lab-autograder.zip" + differs},
		"inputs": {assigned + `ln -s lab/secret.txt alias; ln lab/secret.txt twin; cp class.csv 007.zip; sums > ../before
			{ for o in lab/secret.txt ./lab/../lab/exercise.toml alias twin; do said glasslink export --gradescope lab --force -o $o; done
			said glasslink export --handout quiz -o quiz/secret.txt; said glasslink assign lab 007.zip -o . --force; } | grep -c 'one of this command.s inputs'
			sums | cmp - ../before`, "6"},
		"links, pipes and modes": {`: > real.zip; chmod 600 real.zip; ln -s real.zip alias.zip; quiet glasslink export --handout quiz -o alias.zip
			stat -c '%F %a' real.zip; readlink alias.zip; glasslink export --handout quiz -o /dev/stdout 2> /dev/null | head -c2; echo`, "regular file 600\nreal.zip\nPK"},
		"a bundle": {`mkdir site; touch site/index.html; echo page > site/glasslink.html; quiet glasslink bundle --site site quiz; quiet glasslink bundle --site site lab
			sed -i s/page/mine/ glasslink.html; said glasslink bundle --site site lab; said glasslink bundle --site site -o site/glasslink.html --force | cut -c1`,
			"1 glasslink bundle: glasslink.html" + differs + "\n1"},
		"a file-size limit": {`quiet glasslink export --handout quiz; echo hi > quiz/README; sums > ../before
			(ulimit -f 2; said glasslink export --handout quiz; said glasslink assign lab class.csv; said glasslink new exercise deep/er | cut -c1); sums | cmp - ../before`,
			"1 glasslink export: quiz-handout.zip could not be written: file too large\n1 glasslink assign: handouts/007.zip could not be written: file too large\n1"},
	})
}

func TestAKilledAssignLeavesNoHandoutOrSecret(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		dir := t.TempDir()
		printed(t, dir, "glasslink new exercise lab --from link-lab; (echo number; seq 1000 5000) > class.csv")
		sh := inFolder(t, dir, "exec glasslink assign lab class.csv")
		if err := sh.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- sh.Wait() }()
		for drafts := []string(nil); drafts == nil && len(ended) == 0; {
			drafts, _ = filepath.Glob(dir + "/.*/handouts/*.zip")
		}
		sh.Process.Signal(signal)
		<-ended
		_, noSecret := os.Stat(dir + "/lab/secret.txt")
		left := strings.Fields(printed(t, dir, map[syscall.Signal]string{syscall.SIGTERM: "ls -A", syscall.SIGKILL: "ls"}[signal]))
		if noSecret == nil || len(left) != 2 {
			t.Errorf("%v leaves %v, and the secret: %v", signal, left, noSecret == nil)
		}
	}
}
