// Package hexedit is a hex editor that knows ELF. It overwrites bytes, and never moves them.
package hexedit

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/textfile"
	"glasslink/internal/toolchain"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
)

const id = "hex"

// View is the Hex tab.
var View = view.View{ID: id, Title: lang.M("Hex", "十六进制"), OfFiles: true, Render: render, Prepare: prepare, Handlers: handlers}

// fileKey is the file that was last shown.
var fileKey = view.LastingKey[string]("hex.file")

var (
	msgPastEnd   = lang.M("%d bytes at %#x would pass the end of the file.", "在 %#[2]x 处写入 %[1]d 个字节会超出文件末尾。")
	msgNotNumber = lang.M("“%s” is not a number that fits %s. Write it in hexadecimal, as 1c or -4, or in decimal as #28.", "“%s”不是 %s 能容纳的数。请写成十六进制（如 1c、-4），或十进制（如 #28）。")
	msgNoBytes   = lang.M("“%s” has no bytes in this file, so there is nowhere to go.", "“%s”在此文件中不占字节，因此无处可跳转。")
	msgNoPlace   = lang.M("There is no section, symbol or offset “%s” in this file. Numbers are hexadecimal, and #28 is decimal.", "此文件中没有节、符号或偏移“%s”。数按十六进制读取，十进制请写成 #28。")
)

// originalSuffix ends the name of the copy that is made of a student's own file before its first edit.
const originalSuffix = ".orig"

// A patch is one edit.
type patch struct {
	offset        int
	before, after []byte
}

// history is a file's edits. Those from index done on have been undone.
type history struct {
	patches []patch
	done    int
}

// memory is what the editor keeps while the desk is open.
type memory struct {
	histories map[string]*history
	// half is where the first of a byte's two digits has just been typed.
	half      view.Selection
	complaint *homework.Phrase
}

// An editor is the open file.
type editor struct {
	*view.Context
	*memory
	desk     view.Desk // nil while drawing
	f        listing.File
	original []byte
	cursor   uint64
	midByte  bool // the action before this one typed the upper half of the byte at the cursor
}

func editable(c *view.Context) []view.File {
	return slices.DeleteFunc(slices.Clone(c.Files), func(f view.File) bool {
		return textfile.IsText(f.Data) || strings.HasSuffix(f.Name, originalSuffix)
	})
}

// open opens the selected file, or else the last one shown, or the first of the student's own.
func open(c *view.Context) (e editor, ok bool) {
	files := editable(c)
	if len(files) == 0 {
		return e, false
	}
	named := func(name string) int {
		return slices.IndexFunc(files, func(f view.File) bool { return f.Name == name })
	}
	i := named(c.Selection.File)
	if i < 0 {
		i = named(fileKey.Get(c))
	}
	if i < 0 {
		i = max(slices.IndexFunc(files, func(f view.File) bool { return !toolchain.IsRuntime(f.Name) && !objfile.IsArchive(f.Data) }), 0)
	}
	name := files[i].Name
	e = editor{Context: c, memory: cmp.Or(view.Recall[memory](c.Memory), &memory{histories: map[string]*history{}}),
		f: listing.Open(name, files[i].Data), original: c.Given[name]}
	if i := slices.IndexFunc(c.Files, func(f view.File) bool { return f.Name == name+originalSuffix }); i >= 0 && e.original == nil {
		e.original = c.Files[i].Data
	}
	e.cursor = min(e.f.Extent(c.Selection).Start, uint64(len(e.f.Data)-1))
	return e, true
}

func prepare(a *view.Acting) {
	e, ok := open(a.Context)
	if !ok {
		return
	}
	if fileKey.Get(a.Context) != e.f.Name {
		e.complaint = nil // it was about another file
	}
	if e.half != a.Selection {
		e.half = view.Selection{}
	}
	a.Set(fileKey.To(e.f.Name))
}

func (e editor) history() *history { return cmp.Or(e.histories[e.f.Name], &history{}) }

func (e editor) moveTo(offset uint64) {
	e.Selection = listing.SelectByte(e.f.Name, min(offset, uint64(len(e.f.Data)-1)))
}

// holds tells whether the file has data at an offset. A patch no longer applies if a command has made the file again.
func (e editor) holds(offset int, data []byte) bool {
	return offset <= len(e.f.Data) && bytes.HasPrefix(e.f.Data[offset:], data)
}

func (e editor) canUndo() bool {
	h := e.history()
	return h.done > 0 && e.holds(h.patches[h.done-1].offset, h.patches[h.done-1].after)
}

func (e editor) canRedo() bool {
	h := e.history()
	return h.done < len(h.patches) && e.holds(h.patches[h.done].offset, h.patches[h.done].before)
}

func (e editor) store(offset int, data []byte) {
	edited := bytes.Clone(e.f.Data)
	copy(edited[offset:], data)
	if e.original == nil {
		e.desk.Write(e.f.Name+originalSuffix, e.f.Data)
	}
	e.desk.Write(e.f.Name, edited)
}

func (e editor) write(offset uint64, data []byte) (ok bool) {
	if size := uint64(len(e.f.Data)); offset > size || uint64(len(data)) > size-offset {
		e.complaint = homework.Say(msgPastEnd, len(data), offset)
		return false
	}
	h := e.history()
	h.patches = append(h.patches[:h.done], patch{int(offset), bytes.Clone(e.f.Data[offset:][:len(data)]), data})
	h.done++
	e.store(int(offset), data)
	return true
}

func (e editor) undo(view.None) {
	if h := e.history(); e.canUndo() {
		h.done--
		e.store(h.patches[h.done].offset, h.patches[h.done].before)
		e.moveTo(uint64(h.patches[h.done].offset))
	}
}

func (e editor) redo(view.None) {
	if h := e.history(); e.canRedo() {
		e.store(h.patches[h.done].offset, h.patches[h.done].after)
		e.moveTo(uint64(h.patches[h.done].offset))
		h.done++
	}
}

func (e editor) chooseFile(name view.Typed) {
	e.Selection = view.Selection{Kind: selection.WholeFile, File: view.Unprint(name.Value, e.Files)}
}

func (e editor) typeBytes(typed view.Typed) {
	if data, fault := readBytes(typed.Value); fault != nil {
		e.complaint = fault
	} else if e.write(e.cursor, data) {
		e.moveTo(e.cursor + uint64(len(data)))
	}
}

func (e editor) restore(s span) {
	if 0 <= s.From && s.From < s.To && s.To <= len(e.original) {
		e.write(uint64(s.From), e.original[s.From:s.To])
	}
}

// typeDigit sets a byte's upper half, or else its lower half and moves on. The two are one edit.
func (e editor) typeDigit(key keystroke) {
	old, digit := e.f.Data[e.cursor], byte(key.Digit&15)
	if !e.midByte || !e.canUndo() {
		e.write(e.cursor, []byte{digit<<4 | old&15})
		e.moveTo(e.cursor)
		e.half = e.Selection
		return
	}
	whole := []byte{old&0xf0 | digit}
	e.history().patches[e.history().done-1].after = whole
	e.store(int(e.cursor), whole)
	e.moveTo(e.cursor + 1)
}

// goTo moves to "1c0", ".data", "banner" or "banner+2a". A word such as "add" is tried as a name before it
// is read as a hex number.
func (e editor) goTo(place view.Typed) {
	typed := homework.Narrow(place.Value)
	name, after, added := strings.Cut(strings.ReplaceAll(typed, " ", ""), "+")
	offset, negative, err := readNumber(name)
	if section := e.f.SectionNamed(name); section != nil && name != "" {
		if len(section.Data) == 0 {
			e.complaint = homework.Say(msgNoBytes, name)
			return
		}
		offset, err = section.Offset, nil
	} else if symbol := e.f.SymbolNamed(name); symbol != nil && name != "" {
		offset, err = e.f.Extent(e.f.SelectSymbol(symbol)).Start, nil
	}
	var further uint64
	if err == nil && added && !negative {
		further, negative, err = readNumber(after)
	}
	if size := uint64(len(e.f.Data)); err != nil || negative || offset >= size || further >= size-offset {
		e.complaint = homework.Say(msgNoPlace, typed)
		return
	}
	e.moveTo(offset + further)
}

// setField writes a number into some bits of a field.
func (e editor) setField(f fieldBits) {
	at, shift, bits := f.At, f.Shift, f.Bits
	if at < 0 || at >= len(e.f.Data) || strings.TrimSpace(f.Value) == "" {
		return
	}
	if f.Listed {
		f.Value = decimalMark + f.Value
	}
	field := e.f.Locate(uint64(at)).Field
	if field.Size > 8 || shift < 0 || bits < 1 || shift+bits > 8*int(field.Size) {
		return
	}
	mask := ^uint64(0) >> (64 - bits)
	n, negative, err := readNumber(f.Value)
	if err != nil || n > mask || negative && n > mask/2+1 {
		e.complaint = homework.Say(msgNotNumber, f.Value, field.Name)
		return
	}
	if negative {
		n = -n
	}
	data := make([]byte, field.Size)
	objfile.Field{Size: field.Size}.Put(data, field.Value&^(mask<<shift)|n&mask<<shift)
	e.write(field.Offset, data)
	e.moveTo(field.Offset)
}
