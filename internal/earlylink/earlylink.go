// Package earlylink runs "glasslink ld" on the host's files, before most of the command is initialised.
//
// The command holds the whole playground, and initialising its packages takes half as long as a small
// link. So the link runs in this package's init, and if it has nothing to say, the process ends there.
// Otherwise main finds it in Result, and prints its story and its diagnostics.
//
// Of the packages whose imports are ready, Go initialises the one whose path sorts first. This one must
// therefore import little besides the linker, and keep a name that sorts before "homework".
package earlylink

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"glasslink/internal/lang"
	"glasslink/linker"
	"glasslink/linker/diag"
)

// Result is the link that the command line asked for, or nil. Its files have been stored, except that
// if Explain is still set, the output waits for the story, and so for StoreOutput.
var Result *linker.Result

var output outputFile

func init() {
	args := Arguments()
	if len(args) == 0 || args[0] != "ld" {
		return
	}
	// While packages are initialised, this goroutine is tied to its thread, which is slow to wake. Another is not.
	linked := make(chan struct{})
	go func() {
		link(args[1:])
		if !Result.Failed && !Result.Explain && len(Result.Diagnostics) == 0 {
			os.Exit(0)
		}
		close(linked)
	}()
	<-linked
}

// Arguments gives the subcommand and what follows it.
func Arguments() []string {
	// gcc -B and -fuse-ld find a linker by its file name.
	if name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"); name == "ld" || name == "ld.glasslink" {
		return append([]string{"ld"}, os.Args[1:]...)
	}
	return os.Args[1:]
}

// Locale is the language that the environment asks for, by POSIX's order of precedence.
func Locale() lang.Lang {
	return lang.Parse(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")))
}

func link(args []string) {
	files := &inputFiles{whenLarge: pauseCollector().prepareHeap}
	Result = linker.Link(linker.Request{Args: args, Files: files, Nearby: files, Buffer: output.buffer, SameFile: files.same, IsFolder: files.isFolder,
		Getenv: os.Getenv, Language: Locale().Tag()})
	fmt.Print(Result.Stdout)
	if Result.MapPath != "" {
		Store(Result.MapPath, Result.Map)
	}
	for _, f := range Result.SideFiles {
		Store(f.Path, f.Data)
	}
	if wantsSavedRecord() {
		saveRecord(args)
		Result.Explain = false
	} else if !Result.Explain {
		StoreOutput()
	}
}

// StoreOutput writes the output, unless the link has failed.
func StoreOutput() {
	if mode := fs.FileMode(0o666); Result.Output != nil && !Result.Failed {
		if Result.Executable {
			mode = 0o777
		}
		failIf(output.store(Result.Path, Result.Output, mode), Result.Path)
	}
}

// Store writes a file other than the output. If it cannot, the link fails. As in GNU ld, the file is written
// in place, so that a link such as /dev/stdout is followed and not replaced.
func Store(path string, data []byte) { failIf(os.WriteFile(path, data, 0o666), path) }

func failIf(err error, path string) {
	if err != nil {
		Result.Failed, Result.Diagnostics = true, append(Result.Diagnostics, CannotWrite(path, err))
	}
}

// CannotWrite is the diagnostic for a file that could not be stored.
func CannotWrite(path string, err error) diag.Diagnostic {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err) // the wrappers name the temporary file
	}
	return diag.Diagnostic{Severity: diag.Error, Message: diag.Message{Code: "cannot-write", Facts: diag.Facts{"file": path, "cause": err.Error()}}}
}
