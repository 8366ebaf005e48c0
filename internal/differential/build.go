package differential

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"glasslink/examples"
)

var (
	//go:embed shell.bash
	shellFunctions string
	//go:embed prelude.h
	prelude []byte
	//go:embed bare/a.s
	bareA []byte
	//go:embed bare/b.s
	bareB []byte
)

// commandLimit ends a linker or a program that hangs. It is far above what any of them needs.
const commandLimit = 2 * time.Minute

// Linker is a folder that holds a linker under the name ld, as gcc -B wants it.
type Linker string

// GNU makes dir the folder of the host's GNU ld.
func GNU(dir string) (Linker, error) {
	path, err := exec.LookPath("ld.bfd")
	if err != nil {
		return "", err
	}
	return Installed(dir, path)
}

// Installed makes dir the folder of the linker at path.
func Installed(dir, path string) (Linker, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	return Linker(dir), os.Symlink(path, filepath.Join(dir, "ld"))
}

// Glasslink builds the command from this checkout into dir.
func Glasslink(dir string) (Linker, error) {
	output, err := exec.Command("go", "build", "-o", filepath.Join(dir, "ld"), "glasslink/tools/glasslink").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("building glasslink: %w\n%s", err, output)
	}
	return Linker(dir), nil
}

// Outcome is what a command did.
type Outcome struct {
	Stdout, Stderr string
	Status         int // 128 + n for signal n

	wrote  bool   // for a link: it made a new output file
	output string // for a link: that file's bytes, which a later link may replace
}

// Compile writes the case's files into the new folder dir, and makes its objects and archives.
func (c Case) Compile(dir string, env ...string) error {
	files := map[string][]byte{"prelude.h": prelude}
	builds := c.builds
	if c.Mode == bare {
		files["a.s"], files["b.s"] = bareA, bareB
		builds = append([]string{"as -o a.o a.s", "as -o b.o b.s"}, builds...)
	} else {
		maps.Copy(files, examples.Runtime(c.Bits))
	}
	for _, file := range c.files {
		files[file.Name] = file.Data
	}
	for name, data := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	if built := c.shell(dir, strings.Join(builds, "\n"), env...); built.Status != 0 {
		return fmt.Errorf("%s does not compile:\n%s", c.Name, built.Stderr)
	}
	return nil
}

// Link copies the folder that Compile filled to dir, and there makes each of the case's links.
func (c Case) Link(compiled, dir string, linker Linker) ([]Outcome, error) {
	if err := os.CopyFS(dir, os.DirFS(compiled)); err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(c.links))
	for i, link := range c.links {
		before, absent := os.ReadFile(filepath.Join(dir, link.output()))
		outcomes[i] = c.shell(dir, link.line, "LINKER_DIR="+string(linker), "MAP="+mapName(i), "GLASSLINK_EXPLAIN="+filepath.Join(dir, recordName(i)))
		after, err := os.ReadFile(filepath.Join(dir, link.output()))
		outcomes[i].wrote = err == nil && (absent != nil || !bytes.Equal(before, after))
		outcomes[i].output = string(after)
	}
	return outcomes, nil
}

func mapName(link int) string { return fmt.Sprintf("link%d.map", link+1) }

func recordName(link int) string { return fmt.Sprintf("link%d.record", link+1) }

// OnHost runs the program in dir, with no environment but the run's own.
func (r Run) OnHost(dir string) Outcome {
	return execute(dir, append([]string{}, r.Env...), r.Args...)
}

func (c Case) shell(dir, script string, env ...string) Outcome {
	emulation, runtime := "elf_x86_64", ""
	if c.Bits == 32 {
		emulation = "elf_i386"
	}
	if c.Mode == "nostdlib" {
		runtime = "libmini.a"
	}
	env = append(env, "PATH="+os.Getenv("PATH"), "LC_ALL=C", fmt.Sprint("M=-m", c.Bits), "EMULATION="+emulation,
		"COMPILE_MODE="+modes[c.Mode].compile, "LINK_MODE="+modes[c.Mode].link, "RUNTIME="+runtime)
	return execute(dir, env, "bash", "-c", shellFunctions+script)
}

func execute(dir string, env []string, argv ...string) Outcome {
	ctx, cancel := context.WithTimeout(context.Background(), commandLimit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Dir, command.Env, command.Stdout, command.Stderr = dir, env, &stdout, &stderr
	command.WaitDelay = 10 * time.Second
	if err := command.Run(); command.ProcessState == nil {
		return Outcome{Stderr: err.Error(), Status: 126} // a shell's status for a program that it cannot start
	}
	status := command.ProcessState.ExitCode()
	if wait := command.ProcessState.Sys().(syscall.WaitStatus); wait.Signaled() {
		status = 128 + int(wait.Signal())
	}
	return Outcome{Stdout: stdout.String(), Stderr: stderr.String(), Status: status}
}
