package homeworktest

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"

	"glasslink/internal/objfile"
)

// SolveLab solves one student's copy of the link lab, as the student would: it reads what differs
// between students from that copy. whole is the teacher's files, which stand in for the student's
// reading of the sources of phases 5 and 6.
func SolveLab(given, whole map[string][]byte, number string) map[string][]byte {
	solved := map[string][]byte{}
	open := func(name string) *objfile.File {
		solved[name] = bytes.Clone(given[name])
		return objfile.Read(solved[name])
	}
	text := append([]byte(number), 0)

	phase1 := open("phase1.o")
	copy(phase1.Data[BannerOffset(phase1.Data):], text)
	callAnnounce(open("phase2.o"), text)

	patch, route := open("phase3_patch.o"), variable(objfile.Read(given["phase3.o"]), "route")
	for i, c := range text {
		variable(patch, "Alphabet")[route[i]] = c
	}
	copy(patch.Data[bytes.Index(patch.Data, []byte("Alphabet")):], "a")

	rewire(open("phase4.o"), text)
	for _, name := range []string{"phase5.o", "phase6.o"} {
		restore(open(name), objfile.Read(whole[name]))
	}
	return solved
}

func variable(f *objfile.File, name string) []byte {
	s := f.SymbolNamed(name)
	return f.Section(s.Section).Data[s.Value:][:s.Size]
}

// BannerOffset is where in phase1.o the printed text begins.
func BannerOffset(phase1 []byte) int {
	f := objfile.Read(phase1)
	key, banner := variable(f, "key"), f.SymbolNamed("banner")
	return int(f.Section(banner.Section).Offset+banner.Value) + (int(key[2])+int(key[5]))%96
}

// callAnnounce calls over the text, which leaves the text's address on the stack.
func callAnnounce(f *objfile.File, text []byte) {
	word := func(n int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(n)) }
	halves, code := variable(f, "halves"), f.SectionNamed(".text").Data
	password := word(int(binary.LittleEndian.Uint32(halves) ^ binary.LittleEndian.Uint32(halves[4:])))
	pass, tidy := []byte{0x5e, 0xbf}, []byte{} // pop %rsi; mov $password, %edi
	if !f.Is64 {
		pass, tidy = []byte{0x68}, []byte{0x83, 0xc4, 8} // push $password, and afterwards add $8, %esp
	}
	const call = 0xe8
	patch := slices.Concat([]byte{call}, word(len(text)), text, pass, password, []byte{call})
	at := bytes.Index(code, bytes.Repeat([]byte{0x90}, 96))
	copy(code[at:], slices.Concat(patch, word(int(f.SymbolNamed("announce").Value)-(at+len(patch)+4)), tidy))
}

// rewire points each case that the route visits at the code for the letter that is wanted.
func rewire(f *objfile.File, text []byte) {
	const cases = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_.\x00"
	table := f.SectionNamed(".rodata")
	entries := f.RelocationsOf(table.Index)
	for i, c := range text {
		entry, target := entries[variable(f, "route")[i]], entries[strings.IndexByte(cases, c)].Addend
		field := objfile.Field{Offset: table.Offset + entry.Offset, Size: 4}
		if entry.HasAddend() {
			field = entry.Field("r_addend")
		}
		field.Put(f.Data, uint64(target))
	}
}

func restore(f, whole *objfile.File) {
	for _, table := range whole.RelocationTables() {
		for _, r := range whole.Relocations(table.Index) {
			entry, original := f.Relocation(table.Index, r.Index), whole.SymbolOf(&r)
			if entry.Type != 0 {
				continue
			}
			symbol := slices.IndexFunc(f.Symbols(f.SymbolTable()), func(s objfile.Symbol) bool { return s.Name == original.Name })
			copy(f.Data[r.At:], whole.Data[r.At:r.At+r.Len()])
			entry.Field("r_info").Put(f.Data, f.RelocationInfo(uint64(symbol), r.Type))
		}
	}
}
