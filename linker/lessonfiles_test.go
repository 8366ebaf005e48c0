package linker_test

import (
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
// testdata, the archive libnum.a, and the shared library libnum.so.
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
		build(object, "as", bits, "-mx86-used-note=no", "-o", object, source)
	}
	build("libnum.a", "ar", "rcs", "libnum.a", "add.o", "limit.o", "twice.o")
	files["libnum.so"] = linker.Link(linker.Request{Args: strings.Fields("-shared add.o limit.o twice.o"), Files: files}).Output
	return files
})

// A lessonLink is a link of those files, with its record.
type lessonLink struct {
	*record.Record
	result *linker.Result
}

// ld prints a command line, links it, and prints its diagnostics. It adds the flag that names the
// dynamic loader, as gcc does.
func ld(line string) lessonLink {
	fmt.Println("$ ld", line)
	args := strings.Fields("--dynamic-linker=/lib64/ld-linux-x86-64.so.2 " + line)
	result := linker.Link(linker.Request{Args: args, Files: maps.Clone(lessonFiles()), Record: true})
	for _, d := range result.Diagnostics {
		fmt.Println(d.English())
	}
	return lessonLink{result.Record, result}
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
