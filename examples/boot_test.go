package examples

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os/exec"
	"strings"
	"testing"
	"time"

	"glasslink/linker"
)

// The examples for machines with no operating system really work, and each script that a lesson calls wrong really does not.

type memoryFolder map[string][]byte

func (f memoryFolder) ReadFile(path string) ([]byte, error) {
	if data, ok := f[path]; ok {
		return data, nil
	}
	return nil, fs.ErrNotExist
}

// An edit replaces some text of an example's script.
type edit struct{ old, new string }

// linked gives what glasslink makes of an example's files, with an edit to the script that -T names.
func linked(t *testing.T, id, args string, change edit) []byte {
	t.Helper()
	example, _ := Find(id)
	if change.old != "" {
		_, rest, _ := strings.Cut(args, "-T ")
		script := strings.Fields(rest)[0]
		if !bytes.Contains(example.Files[script], []byte(change.old)) {
			t.Fatalf("%s does not have %q", script, change.old)
		}
		example.Files[script] = bytes.Replace(example.Files[script], []byte(change.old), []byte(change.new), 1)
	}
	result := linker.Link(linker.Request{Args: strings.Fields(args), Files: memoryFolder(example.Files)})
	if result.Failed {
		t.Fatalf("ld %s: %+v", args, result.Diagnostics)
	}
	return result.Output
}

// boot starts a PC from an image, and gives what the guest printed and what QEMU said.
// finished tells whether the guest reached its own end, where it writes 0 to port 0xf4.
// QEMU also ends if the BIOS finds nothing to boot, or if the processor resets.
func boot(t *testing.T, image []byte, how string) (printed, said string, finished bool) {
	t.Helper()
	const machine = "-accel tcg -m 16 -display none -no-reboot -nic none -boot reboot-timeout=0 -device isa-debug-exit,iobase=0xf4 "
	hung, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	var stdout, stderr bytes.Buffer
	qemu := exec.CommandContext(hung, "qemu-system-i386", strings.Fields(machine+how)...)
	qemu.Dir, qemu.Stdout, qemu.Stderr = folderOf(t, map[string][]byte{"image": image}), &stdout, &stderr
	var exit *exec.ExitError
	if err := qemu.Run(); hung.Err() != nil || err != nil && !errors.As(err, &exit) {
		t.Fatalf("QEMU did not run to an end: %v\n%s%s", err, &stdout, &stderr)
	}
	return stdout.String(), stderr.String(), exit != nil && exit.ExitCode() == 1 && stderr.Len() == 0
}

func TestTheBootSectorBoots(t *testing.T) {
	const greeting = "Hello from the boot sector\r\n"
	for _, c := range []struct {
		name, script     string
		change           edit
		finishes, greets bool
	}{
		{"as given", "boot.ld", edit{}, true, true},
		{"with no origin it reads the wrong bytes", "no-origin.ld", edit{}, true, false},
		{"with the signature's bytes swapped the BIOS refuses it", "boot.ld", edit{"0xaa55", "0x55aa"}, false, false},
		{"with the signature too early the BIOS refuses it", "boot.ld", edit{". = 510;", ". = 508; SHORT(0xaa55) SHORT(0)"}, false, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			image := linked(t, "boot-sector", "-m elf_i386 -T "+c.script+" --oformat binary boot.o", c.change)
			printed, said, finished := boot(t, image, "-debugcon stdio -drive format=raw,file=image")
			if finished != c.finishes || (printed == greeting) != c.greets || said != "" {
				t.Errorf("it prints %q, and finishes: %v\n%s", printed, finished, said)
			}
		})
	}
}

func TestTheKernelBoots(t *testing.T) {
	for _, c := range []struct {
		name, script string
		change       edit
		prints, says string
	}{
		{"as given", "kernel.ld", edit{}, "Hello from the kernel at 0xc0101025\n", ""},
		{"at another base", "kernel.ld", edit{"0xc0000000", "0x80000000"}, "Hello from the kernel at 0x80101025\n", ""},
		{"without KEEP the loader refuses it", "no-keep.ld", edit{}, "", "Error loading"},
		{"left in the lower half it faults", "kernel.ld", edit{"0xc0000000", "0"}, "", ""},
		{"with .data loaded elsewhere it has no greeting", "kernel.ld", edit{".data ALIGN(4K) :", ".data ALIGN(4K) : AT(2M)"}, "c0101025\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			image := linked(t, "kernel", "-m elf_i386 -T "+c.script+" --gc-sections start.o main.o", c.change)
			printed, said, finished := boot(t, image, "-serial stdio -kernel image")
			if printed != c.prints || finished != (c.prints != "") || !strings.Contains(said, c.says) || c.says == "" && said != "" {
				t.Errorf("it prints %q, and finishes: %v\n%s", printed, finished, said)
			}
		})
	}
}

// The lesson runs these on the built-in machine. Here the host's processor runs them.
func TestTheROMNeedsItsStartUpCode(t *testing.T) {
	board := linked(t, "rom-and-ram", "crt0.o board.o linux.o libmini.a", edit{})
	for _, c := range []struct {
		start  string
		change edit
		want   string
	}{
		{"start.o", edit{}, "speed = 0x2580\nerrors = 0x1\n"},
		{"hasty.o", edit{}, "speed = 0xa5a5a5a5\nerrors = 0xa5a5a5a6\n"},
		{"start.o", edit{"LOADADDR", "ADDR"}, "speed = 0xa5a5a5a5\nerrors = 0x1\n"},
		{"start.o", edit{">ram AT>rom", ">rom"}, "signal: segmentation fault"},
	} {
		rom := linked(t, "rom-and-ram", "-T rom.ld --oformat binary "+c.start+" main.o", c.change)
		dir := folderOf(t, map[string][]byte{"image": board, "rom.bin": rom})
		mustRun(t, dir, "install", "image", "board") // a copy that this process never had open for writing can always be run
		if got := behaviour(dir, "./board", "rom.bin"); !strings.HasPrefix(got, c.want) {
			t.Errorf("with %s and %q it prints %q, want %q", c.start, c.change, got, c.want)
		}
	}
}
