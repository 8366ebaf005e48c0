package homework

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"debug/elf"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
)

// A variation is one [[vary]] of the manifest: a way in which students' files differ.
// It edits a compiled object, so that making a class's files takes no compiler.
type variation struct {
	file, symbol, with string
	section            string // a table of relocations, of which erase entries are zeroed
	erase              int
}

func readVariation(t *table, x *Exercise) variation {
	v := variation{file: t.word("file", "")}
	if t.has("erase") || t.has("section") {
		v.section = t.word("section", "")
	} else {
		v.symbol, v.with = t.word("symbol", ""), t.word("with", "bytes")
		t.oneOf("with", v.with, "bytes", "letters", "shuffle")
	}
	erase := t.integer("erase", 1, 1, 1000)
	t.finish()
	t.require("file")
	x.need(t, "file", v.file)

	f := objfile.Read(x.files[v.file])
	if len(f.Problems()) > 0 || f.Type != elf.ET_REL || !f.IsX86() {
		t.fail("file", msgNotObject, v.file)
	} else if v.with != "" && len(contents(f, v.symbol)) == 0 {
		t.fail("symbol", lang.M("%s has no initialised variable called “%s”", "%s 中没有名为“%s”的已初始化变量"), v.file, v.symbol)
	} else if table := f.SectionNamed(v.section); v.with == "" && (table == nil || !table.IsRelocations()) {
		t.fail("section", lang.M("%s has no table of relocations called “%s”", "%s 中没有名为“%s”的重定位表"), v.file, v.section)
	} else if v.with == "" {
		v.erase = int(t.integer("erase", erase, 1, int64(len(f.Relocations(table.Index)))))
	}
	return v
}

var msgNotObject = lang.M("%s is not a sound x86 relocatable object", "%s 不是完好的 x86 可重定位目标文件")

// contents gives a variable's bytes in place, or nil if the file does not hold them.
func contents(f *objfile.File, name string) []byte {
	s := f.SymbolNamed(name)
	if s == nil || s.Type != elf.STT_OBJECT {
		return nil
	}
	data := f.Section(s.Section).Data
	if s.Value > uint64(len(data)) || s.Size > uint64(len(data))-s.Value {
		return nil
	}
	return data[s.Value : s.Value+s.Size]
}

// Personal tells whether students' files differ.
func (x *Exercise) Personal() bool { return len(x.variations) > 0 }

// Assigned tells whether the files are already a student's copy, from which no other can be made.
func (x *Exercise) Assigned() bool { return x.varied }

type assignment struct {
	Version int    `toml:"version"`
	Number  string `toml:"number"`
	Name    string `toml:"name"`
}

func (x *Exercise) readAssignment() error {
	data, ok := x.files[AssignmentName]
	if !ok {
		return nil
	}
	t, err := readTOML(AssignmentName, data)
	if err != nil {
		return err
	}
	t.version()
	if student := (Student{t.word("number", ""), t.word("name", "")}); student.Number != "" {
		x.Student = &student
	}
	for _, name := range slices.Sorted(maps.Keys(x.files)) {
		if original, ok := strings.CutPrefix(name, originalFolder); ok {
			x.files[original] = x.files[name]
			delete(x.files, name)
		}
	}
	x.varied = true
	return t.mistake
}

// AssignedTo gives the student whom a handout's assignment.toml names, if any.
func AssignedTo(assignment []byte) Student {
	handout := &Exercise{files: map[string][]byte{AssignmentName: assignment}}
	if handout.readAssignment() != nil || handout.Student == nil {
		return Student{}
	}
	named := newSubmission("")
	named.Set("number", handout.Student.Number)
	named.Set("name", handout.Student.Name)
	return named.Student
}

// For gives the exercise as one student gets it. With a secret, the files depend on the student's
// number. With none, all students get the same ones.
func (x *Exercise) For(student Student) *Exercise {
	if x.varied || !x.Personal() && student.Number == "" && len(x.HandIn()) == 0 {
		return x
	}
	own := *x
	own.files, own.Secret, own.varied, own.origin.fromSecret = maps.Clone(x.files), "", true, x.Secret != "" && x.Personal()
	if student.Number != "" {
		own.Student = &student
	}
	own.files[AssignmentName], _ = toml.Marshal(assignment{formatVersion, student.Number, student.Name}) // strings cannot fail
	for i, v := range x.variations {
		seed := hmac.New(sha256.New, []byte(x.Secret))
		fmt.Fprintf(seed, "%d %s ", i, v.file)
		if x.Secret != "" {
			seed.Write([]byte(student.Number))
		}
		own.files[v.file] = bytes.Clone(own.files[v.file])
		v.apply(objfile.Read(own.files[v.file]), rand.NewChaCha8([32]byte(seed.Sum(nil))))
	}
	return &own
}

// shuffle uses only ChaCha8's raw output, which is specified, so that another version of Go makes the same files.
func shuffle[T any](items []T, random *rand.ChaCha8) {
	for i := len(items) - 1; i > 0; i-- {
		j := random.Uint64() % uint64(i+1)
		items[i], items[j] = items[j], items[i]
	}
}

func (v variation) apply(f *objfile.File, random *rand.ChaCha8) {
	switch data := contents(f, v.symbol); v.with {
	case "bytes":
		for i := range data {
			data[i] = byte(random.Uint64())
		}
	case "letters":
		for i := range data {
			if data[i] != 0 { // the NUL that ends a string stays
				data[i] = 'a' + byte(random.Uint64()%26)
			}
		}
	case "shuffle":
		shuffle(data, random)
	default:
		entries := slices.Clone(f.Relocations(f.SectionNamed(v.section).Index))
		renumberSymbols(f, random)
		shuffle(entries, random)
		for _, entry := range entries[:v.erase] {
			clear(f.Data[entry.At : entry.At+entry.Len()])
		}
	}
}

// renumberSymbols puts the global symbols in another order, so that a relocation entry copied
// from another student's file names the wrong one.
func renumberSymbols(f *objfile.File, random *rand.ChaCha8) {
	table := f.SymbolTable()
	globals := slices.DeleteFunc(slices.Clone(f.Symbols(table)), func(s objfile.Symbol) bool { return s.Bind == elf.STB_LOCAL })
	places, before := slices.Clone(globals), objfile.Read(bytes.Clone(f.Data))
	shuffle(places, random)
	moved := map[int]uint64{}
	for i, s := range globals {
		copy(f.Data[places[i].At:], before.Data[s.At:s.At+s.Len()])
		moved[s.Index] = uint64(places[i].Index)
	}
	for _, section := range before.Sections {
		if to, ok := moved[int(section.Info)]; ok && section.Type == elf.SHT_GROUP {
			section.Field("sh_info").Put(f.Data, to)
		}
	}
	for _, section := range before.RelocationTables() {
		for _, r := range before.Relocations(section.Index) {
			if to, ok := moved[r.SymbolIndex]; ok {
				r.Field("r_info").Put(f.Data, f.RelocationInfo(to, r.Type))
			}
		}
	}
}
