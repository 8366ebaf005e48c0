package translate

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"

	"glasslink/internal/machine"
	"glasslink/internal/machine/accelerate"
	"glasslink/internal/machine/accelerate/wazerohost"
	"glasslink/internal/machine/machinetest"
)

// The program does what its argument says. It is trained on all but the things that would end the training.
const source = `
#include <dlfcn.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static jmp_buf back;
volatile long sink;

__attribute__((noinline)) long descend(long n, int jumps) {
    volatile char frame[32];
    if (n == 0 && jumps) longjmp(back, 7);
    return n == 0 ? 0 : (frame[0] = n, descend(n - 1, jumps) + frame[0]);
}

int main(int argc, char **argv) {
    long n = strtol(argv[2], 0, 0);
    char line[32], *block;
    printf("begun\n");
    fflush(stdout);
    switch (argv[1][0]) {
    case 'd': printf("%ld\n", descend(n, 0)); break;
    case 'j': printf("%d\n", setjmp(back) ? 7 : (int)descend(n, 1)); break;
    case 'l': for (long i = 0; i != n; i++) sink += i; printf("%ld\n", sink); break;
    case 'p': fgets(line, sizeof line, stdin); printf("%s", line); fflush(stdout); *(n ? &sink : (long *)n) = 1; break;
    case 'q': printf("%ld\n", 100 / n); break;
    case 'm': block = malloc(n); block[n - 1] = 5; printf("%d\n", block[n - 1] + block[n / 2]); break;
    case 'z':
        block = mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        printf("%d ", block[5000]);
        memset(block, n, 8192);
        madvise(block, 4096, MADV_DONTNEED);
        printf("%d %d\n", block[9], block[5000]);
        break;
    case 'f': if (n && fork() == 0) _exit(sink = 3); wait(0); printf("%ld\n", sink); break;
    case 'o': printf("%d\n", n && dlopen("libm.so.6", RTLD_NOW)); break;
    }
}`

type ending struct {
	machine.Outcome
	printed string
	retired uint64
	compact bool
}

func runProgram(t *testing.T, dir string, accelerator machine.Accelerator, line string, env ...string) ending {
	var out bytes.Buffer
	config := machinetest.Config(t, dir)
	config.Randomise, config.Accelerator, config.Stdout, config.Env = false, accelerator, &out, env
	config.Limits.Instructions = 3e6
	m := machinetest.Start(t, config, append([]string{"./prog"}, strings.Fields(line)...)...)
	m.Type([]byte("typed\n"))
	return ending{machinetest.Finish(m), out.String(), m.Retired(), m.First().StackTop < machine.CompactTop}
}

func TestATranslatedProgramEndsAsAnInterpretedOneDoes(t *testing.T) {
	dir, training := machinetest.Build(t, "-O1", source), Training{}
	for _, line := range []string{"descend 5", "jump 5", "loop 5", "poke 1", "quotient 1", "malloc 500000", "zeros 1", "fork 0", "open 0"} {
		if got := runProgram(t, dir, training, line); got.Status != 0 {
			t.Fatalf("%s: %+v", line, got)
		}
	}
	file := Translate(&training[filepath.Join(dir, "prog")].Profile).Encode()
	accelerator := accelerate.New(wazerohost.New(t, wazero.NewRuntimeConfigInterpreter()))
	translated := accelerator.For("", func(string) ([]byte, error) { return file, nil })

	for _, c := range []struct {
		line, env string
		restarts  bool
	}{
		{line: "descend 20000"}, // deeper than the host's stack
		{line: "jump 3000"},
		{line: "zeros 9"},
		{line: "zeros 8"}, // in the memory that the last run left
		{line: "loop 300000"},
		{line: "malloc 30000000"},
		{line: "loop 9", env: "LD_LIBRARY_PATH=" + strings.Repeat("/none:", 400)},
		{line: "loop 8", env: "LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu"}, // so that ld.so.cache is not mapped
		{line: "loop 6", env: "LD_PRELOAD="},
		{line: "poke 0", restarts: true},
		{line: "quotient 0", restarts: true},
		{line: "descend 100000", restarts: true}, // deeper than the compact stack
		{line: "malloc 0x40000000", restarts: true},
		{line: "fork 1", restarts: true},
		{line: "open 1", restarts: true},
		{line: "loop 7"},
	} {
		before := accelerator.Counts
		got, want := runProgram(t, dir, translated, c.line, c.env), runProgram(t, dir, nil, c.line, c.env)
		if got.printed != want.printed || got.Status != want.Status || got.Limit != 0 || (got.Crash == nil) != (want.Crash == nil) {
			t.Errorf("%s gives %+v, and interpreted %+v", c.line, got, want)
		}
		if accelerator.Counts.Translated-before.Translated < 50_000 || got.compact == c.restarts {
			t.Errorf("%s gives %+v, and the counts went from %+v to %+v", c.line, got, before, accelerator.Counts)
		}
		// In the same layout, the two execute the very same instructions.
		if !c.restarts && got.retired != runProgram(t, dir, Training{}, c.line, c.env).retired {
			t.Errorf("%s retired %d instructions, and the interpreter does not", c.line, got.retired)
		}
	}

	if got := runProgram(t, dir, translated, "loop -1"); got.Limit != machine.InstructionLimit {
		t.Errorf("an endless loop gives %+v", got)
	}
	for name, read := range map[string]func(string) ([]byte, error){
		"missing": func(string) ([]byte, error) { return nil, fs.ErrNotExist },
		"damaged": func(string) ([]byte, error) { return os.ReadFile(filepath.Join(dir, "main.c")) },
	} {
		if got := runProgram(t, dir, accelerator.For(name, read), "loop 4"); got.printed != "begun\n6\n" {
			t.Errorf("with a %s translation: %+v", name, got)
		}
	}
}
