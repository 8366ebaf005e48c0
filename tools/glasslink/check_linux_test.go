package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"glasslink/internal/homework"
	"glasslink/internal/homework/homeworktest"
)

// byHand is the script that a teacher would otherwise write. It trusts the students' code, and
// checks no sections.
const byHand = `for s in class/*; do for p in 1 2 3 4 5 6; do
	ld -o prog crt0.o main.o $s/phase$p*.o libmini.a && [ "$(./prog ${s#*/})" = ${s#*/} ] && echo ,100,
done; done`

// BenchmarkCheck marks classes of solved six-phase labs, each student with files of their own.
func BenchmarkCheck(b *testing.B) {
	command, err := builtCommand()
	if err != nil {
		b.Fatal(err)
	}
	x := homeworktest.Open(b, "link-lab")
	x.Secret = "hush"
	dir := homeworktest.Work{"secret": []byte(x.Secret)}.Write(b, b.TempDir())
	homeworktest.Work(x.Files()).Write(b, dir)
	students := 0
	measure := func(name string, right int, args ...string) {
		b.Run(fmt.Sprint(name, "/", students), func(b *testing.B) {
			for b.Loop() {
				// A child of this process would count this process's memory as its own peak.
				cmd := exec.Command("time", append([]string{"-f", "%M", "-o", "peak"}, args...)...)
				cmd.Dir = dir
				out, err := cmd.Output()
				if got := strings.Count(string(out), ",100,\n") + strings.Count(string(out), ",100,100,"); err != nil || got != right {
					b.Fatalf("%d of %d have full marks; %v", got, right, err)
				}
				peak, _ := os.ReadFile(filepath.Join(dir, "peak"))
				kilobytes, _ := strconv.Atoi(strings.TrimSpace(string(peak)))
				b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
				b.ReportMetric(float64(kilobytes)/1024, "peak-MiB")
			}
		})
	}
	for _, size := range []int{500, 1500, 5000} {
		for ; students < size; students++ {
			number := strconv.Itoa(20240000 + students)
			work := homeworktest.LabWork(x, number)
			work["phase3.o"] = x.For(homework.Student{Number: number}).Files()["phase3.o"]
			delete(work, homework.AnswersName) // the folder's name gives the number
			work.Write(b, filepath.Join(dir, "class", number))
		}
		measure("glasslink", size, command, "check", "--format", "csv", "--secret", "secret", x.ID, "class")
		if size == 500 {
			measure("gnu-ld-script", 6*size, "sh", "-c", byHand)
		}
	}
}
