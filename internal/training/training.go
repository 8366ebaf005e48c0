// Package training makes the translations of a pack's compilers. It runs them on the interpreter, over sources of
// our own, and has package translate translate the code that they executed.
package training

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"glasslink/internal/machine"
	"glasslink/internal/machine/accelerate"
	"glasslink/internal/machine/translate"
	"glasslink/internal/machine/x86"
	"glasslink/internal/task"
	"glasslink/internal/toolchain"
	"glasslink/internal/workspace"
	"glasslink/linker"
)

//go:embed corpus
var corpus embed.FS

// Brief is the least training with which C compiles quickly. Each line runs by itself, and may fail.
func Brief() []string {
	return []string{"gcc -Og -Wall -o program headers.c"}
}

// Whole is the training for a site. The longest lines come first, so that the processors finish together.
func Whole() []string {
	return append([]string{
		"g++ -g -Wall -save-temps -o program library.cpp",
		"g++ -O2 -std=c++20 -c optimised.cpp",
		"g++ -O2 -g -fPIC -Wall -c classes.cpp",
		"gcc -O2 -g -Wall -Wextra -c language.c; objdump -drS language.o; readelf -a -W language.o; nm language.o",
		"gcc -O2 -fPIC -shared -o libown.so headers.c; objdump -d -j .plt -R -T -p -s libown.so; readelf -a libown.so; nm -D -n libown.so",
		"g++ -Og -m32 -c classes.cpp; nm -C classes.o; objdump -drtC classes.o",
		"g++ -c classes.cpp; g++ -c errors.cpp",
		"gcc -m32 -O1 -fno-pie -fcommon -ffunction-sections -fdata-sections -c language.c; objdump -dx language.o; readelf -a -x .data language.o",
		"gcc -Og -g -fno-pie -fcf-protection -fstack-protector-strong -c language.c; gcc -Os -c language.c",
		"gcc -g -c language.c; gcc -m32 -fPIC -ffreestanding -fno-asynchronous-unwind-tables -c language.c",
		"gcc -static -o program headers.c; gcc -E -MMD headers.c -o headers.i; gcc -v -S headers.i",
		"gcc -Wall -O1 -c warnings.c; gcc -c errors.c; gcc -g -c assembly.s; as --32 assembly.s",
	}, Brief()...)
}

// isTranslated picks the programs that students wait for, and that can be started again if a translation fails.
func isTranslated(program string) bool {
	for word := range strings.SplitSeq(path.Base(program), "-") { // as in x86_64-linux-gnu-gcc-12
		switch word {
		case "gcc", "g++", "cc1", "cc1plus", "collect2", "as", "objdump", "readelf", "nm":
			return true
		}
	}
	return false
}

// A trainer is a workspace.Accelerator that keeps profiles.
type trainer struct{ translate.Training }

func (t trainer) For(string, func(string) ([]byte, error)) machine.Accelerator { return t }

func (t trainer) Attach(program string, cache *x86.Cache) (machine.Runner, error) {
	if !isTranslated(program) {
		return nil, nil
	}
	return t.Training.Attach(program, cache)
}

// Translations trains on some lines, and gives each translation's file by its path in the pack. open is called
// once for each processor.
func Translations(open func() (*toolchain.Pack, error), lines []string) (map[string][]byte, error) {
	pack, err := open()
	if err != nil {
		return nil, err
	}
	profiles, err := train(open, lines)
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	var lock sync.Mutex
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for program, profile := range profiles {
		group.Go(func() error {
			file := translate.Translate(profile).Encode()
			lock.Lock()
			defer lock.Unlock()
			files[accelerate.Path(pack.ID, program)] = file
			return nil
		})
	}
	return files, group.Wait()
}

func train(open func() (*toolchain.Pack, error), lines []string) (map[string]*translate.Profile, error) {
	queue := make(chan string, len(lines))
	for _, line := range lines {
		queue <- line
	}
	close(queue)
	const mostTrainers = 4 // each holds a compiler, and its decoded code
	trainers := make([]trainer, min(runtime.GOMAXPROCS(0), mostTrainers, len(lines)))
	var group errgroup.Group
	for i := range trainers {
		trainers[i] = trainer{translate.Training{}}
		group.Go(func() error {
			pack, err := open()
			for line := range queue {
				if err == nil {
					err = trainers[i].run(pack, line)
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	profiles := map[string]*translate.Profile{}
	for _, t := range trainers {
		for program, trained := range t.Training {
			if profiles[program] == nil {
				profiles[program] = &trained.Profile
			} else if err := profiles[program].Merge(&trained.Profile); err != nil {
				return nil, fmt.Errorf("%s: %w", program, err)
			}
		}
	}
	return profiles, nil
}

func (t trainer) run(pack *toolchain.Pack, line string) error {
	w := workspace.New(workspace.Config{Pack: pack, Accelerator: t, Link: func(l workspace.Linking) *linker.Result { return linker.Link(l.Request) }})
	sources, err := fs.ReadDir(corpus, "corpus")
	for _, source := range sources {
		data, readErr := corpus.ReadFile("corpus/" + source.Name())
		err = errors.Join(err, readErr, w.WriteFile(source.Name(), data))
	}
	// In the page the streams are a terminal's, so gcc colours its messages.
	job := w.Start(line, workspace.Terminal{Stdout: io.Discard, Stderr: io.Discard, Interactive: [3]bool{true, true, true}})
	for job.Step() == task.Running {
	}
	job.Stop()
	return err
}
