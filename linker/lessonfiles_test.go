package linker_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"glasslink/linker"
	"glasslink/linker/record"
)

// lessonFiles holds the inputs of the lessons' worked examples: an object for each source in
// testdata, the archives libnum.a and libold.a, the shared library libnum.so, and the script rom.ld.
var lessonFiles = sync.OnceValue(func() folder {
	dir, err := os.MkdirTemp("", "lessons")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	files := folder{}
	build := func(name string, command ...string) {
		cmd := exec.Command(command[0], command[1:]...)
		cmd.Dir, cmd.Stderr = dir, os.Stderr
		if err := cmd.Run(); err != nil {
			log.Fatalf("making %s: %v", name, err)
		}
		files[name], err = os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			log.Fatal(err)
		}
	}
	testdata, _ := filepath.Abs("testdata")
	sources, _ := filepath.Glob(filepath.Join(testdata, "*.s"))
	for _, source := range sources {
		object, bits := strings.TrimSuffix(filepath.Base(source), ".s")+".o", "--64"
		if strings.HasSuffix(object, "32.o") {
			bits = "--32"
		}
		build(object, "as", bits, "--noexecstack", "-mx86-used-note=no", "-o", object, source)
	}
	build("libnum.a", "ar", "rcs", "libnum.a", "add.o", "limit.o", "twice.o")
	build("libold.a", "ar", "rcs", "libold.a", "twice.o", "add.o", "sum.o")
	build("rom.ld", "cp", filepath.Join(testdata, "rom.ld"), "rom.ld")
	files["libnum.so"] = linker.Link(linker.Request{Args: strings.Fields("-shared add.o limit.o twice.o"), Files: files}).Output
	return files
})

// A lessonLink is a link of those files, with its record.
type lessonLink struct {
	*record.Record
	result *linker.Result
}

// ld prints a command line, links it, and prints its diagnostics. It adds the flag that names the
// dynamic loader, as gcc does. A student may type the same line, so it also prints any way in which GNU ld disagrees.
func ld(line string) lessonLink {
	fmt.Println("$ ld", line)
	args := strings.Fields("--dynamic-linker=/lib64/ld-linux-x86-64.so.2 " + line)
	result := linker.Link(linker.Request{Args: args, Files: maps.Clone(lessonFiles()), Record: true})
	for _, d := range result.Diagnostics {
		fmt.Println(d.English())
	}
	if ours, gnus := addresses(result.Output), addresses(linkWithGNU(args)); !maps.Equal(ours, gnus) {
		fmt.Printf("GNU ld gives the addresses %v, and not %v\n", gnus, ours)
	}
	return lessonLink{result.Record, result}
}

// linkWithGNU gives GNU ld's output, or nil if its link fails.
func linkWithGNU(args []string) []byte {
	dir, err := os.MkdirTemp("", "lesson")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	for name, data := range lessonFiles() {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			log.Fatal(err)
		}
	}
	gnu := exec.Command("ld.bfd", args...)
	gnu.Dir = dir
	if err := gnu.Run(); gnu.ProcessState == nil {
		log.Fatal(err)
	}
	output, _ := os.ReadFile(filepath.Join(dir, "a.out"))
	return output
}

// addresses gives those of an output's loaded sections, and of the example's functions and variables.
// A failed link has none.
func addresses(output []byte) map[string]uint64 {
	f, err := elf.NewFile(bytes.NewReader(output))
	if err != nil {
		return nil
	}
	found := map[string]uint64{}
	for _, s := range f.Sections {
		// No lesson shows the addresses of the loader's tables on the first page. They differ, because
		// GNU ld makes a segment for an empty .eh_frame, and so has one more program header.
		if s.Flags&elf.SHF_ALLOC != 0 && s.Size > 0 && s.Offset >= 0x1000 {
			found[s.Name] = s.Addr
		}
	}
	symbols, _ := f.Symbols()
	for _, s := range symbols {
		if elf.ST_BIND(s.Info) == elf.STB_GLOBAL && s.Section != elf.SHN_UNDEF && !strings.HasPrefix(s.Name, "_") {
			found[s.Name] = s.Value
		}
	}
	return found
}

func (l lessonLink) symbol(name string) record.Symbol {
	return l.Symbols[slices.IndexFunc(l.Symbols, func(s record.Symbol) bool { return s.Name == name })]
}

func (l lessonLink) output(name string) record.Output {
	return l.Outputs[slices.IndexFunc(l.Outputs, func(o record.Output) bool { return o.Name == name })]
}

// relocations lists those of every input section of a name.
func (l lessonLink) relocations(section string) (all []record.Relocation) {
	for id, s := range l.Sections {
		if s.Name == section {
			all = append(all, l.Relocations(record.SectionID(id))...)
		}
	}
	return all
}

// bytesAt reads the output file as the program would see it in memory.
func (l lessonLink) bytesAt(address, size uint64) []byte {
	o := l.Outputs[slices.IndexFunc(l.Outputs, func(o record.Output) bool { return address-o.Address < o.Size })]
	return l.result.Output[o.Offset+address-o.Address:][:size]
}

// working writes out a relocation's arithmetic: "S + A = 0x10 + 0x4 = 0x14".
func working(r record.Relocation) string {
	var names, values string
	for _, term := range r.Terms {
		sign := " + "
		if term.Subtract {
			sign = " - "
		}
		names, values = names+sign+term.Name, values+sign+fmt.Sprintf("%#x", int64(term.Value))
	}
	return fmt.Sprintf("%s = %s = %#x", names[3:], strings.ReplaceAll(values[3:], "+ -", "- "), int64(r.Value))
}
