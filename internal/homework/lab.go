package homework

import (
	"debug/elf"
	"maps"
	"slices"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
)

// labForm asks for objects to be patched until the program is right.
type labForm struct {
	goal
	edits []Edit
	data  []string // objects that the student makes, which may hold no code
}

func readLab(t *table, x *Exercise) form {
	f := &labForm{goal: readGoal(t), data: t.words("data")}
	f.runsOnce = true
	const example = `{ "phase1.o" = [".data"] }`
	change := value[map[string]any](t, "change", nil, example)
	for _, name := range slices.Sorted(maps.Keys(change)) {
		x.need(t, "change", name)
		edit, object := Edit{File: name}, objfile.Read(x.files[name])
		sections, _ := change[name].([]any)
		for _, section := range sections {
			section, _ := section.(string)
			edit.Sections = append(edit.Sections, section)
			if section == "" || object.SectionNamed(section) == nil {
				t.fail("change", msgNoSection, name, section)
			}
		}
		f.edits = append(f.edits, edit)
		if edit.Sections == nil && t.mistake == nil {
			t.fail("change", msgLooksLike, "change", example)
		}
	}
	for _, name := range f.data {
		f.edits = append(f.edits, Edit{File: name})
		if !isPlainName(name) {
			t.fail("data", msgLooksLike, "data", `["patch.o"]`)
		}
	}
	if len(f.edits) == 0 {
		t.fail("change", msgLooksLike, "change", example)
	}
	return f
}

func (f *labForm) handIn() (names []string) {
	for _, edit := range f.edits {
		names = append(names, edit.File)
	}
	return names
}

func (f *labForm) pose(_ *Grader, s *Sheet) error {
	s.Task = Say(lang.M("Patch the object until the program prints what it should. Change only what is listed.", "修改目标文件，使程序给出正确的输出。只能改动列出的部分。"))
	s.Edits = f.edits
	f.set(s, func(files map[string][]byte) Verdict {
		for _, edit := range f.edits {
			data, changed := files[edit.File]
			v := right
			if changed && edit.Sections == nil {
				v = onlyData(edit.File, data)
			} else if changed {
				v = onlyInside(edit, s.exercise, data)
			}
			if v.Status == Wrong {
				return v
			}
		}
		return right
	})
	return nil
}

// onlyInside checks that every byte outside the permitted sections is as the student was given it. The same
// check rejects another student's file.
func onlyInside(edit Edit, x *Exercise, data []byte) Verdict {
	original := objfile.Read(x.files[edit.File])
	show := Show{View: "hex", Selection: selection.Selection{Kind: selection.WholeFile, File: edit.File}}
	if x.origin.fromSecret && x.Student != nil && x.isOtherVariant(edit, data) {
		return slip("other-variant", lang.M("The object was not made for student %s with this secret. The secret or the number does not fit it, or it is another student's.",
			"该目标文件不是用此密钥为学号 %s 生成的。可能是密钥或学号与它不符，也可能它是其他学生的文件。"), x.Student.Number).showing(show)
	}
	if len(data) != len(original.Data) {
		return slip("size-changed", lang.M("%s has %d bytes, and was given out with %d. Overwrite bytes: do not insert or remove any.",
			"%s 现有 %d 字节，而发下来时是 %d 字节。请覆盖字节，不要插入或删除。"), edit.File, len(data), len(original.Data)).showing(show)
	}
	for at := range data {
		if data[at] == original.Data[at] {
			continue
		}
		place := original.Locate(uint64(at))
		part := place.Name
		if place.Region == objfile.InSection {
			part = original.Section(place.Section).Name
			if slices.Contains(edit.Sections, part) {
				continue
			}
		}
		show.Selection.Kind, show.Selection.Index = selection.Byte, at
		if x.Student != nil {
			return slip("forbidden-change", lang.M("%s differs from the file made for student %s at offset %#x, in %s, which may not change.",
				"%s 与为学号 %s 生成的文件在偏移 %#x 处（%s）不同，而该处不允许修改。"), edit.File, x.Student.Number, at, part).showing(show)
		}
		return slip("forbidden-change", lang.M("%s differs from the original at offset %#x, in %s, which may not change.",
			"%s 与原文件在偏移 %#x 处（%s）不同，而该处不允许修改。"), edit.File, at, part).showing(show)
	}
	return right
}

// onlyData refuses an object that could print the answer itself. The linker takes a file by its
// content, so an archive or a script under an object's name is refused too.
func onlyData(name string, data []byte) Verdict {
	object := objfile.Read(data)
	if len(object.Problems()) > 0 || object.Type != elf.ET_REL {
		return slip("not-an-object", msgNotObject, name).showing(Show{View: "hex", Selection: selection.Selection{Kind: selection.WholeFile, File: name}})
	}
	for _, section := range object.Sections {
		// Bytes that are not marked as code become code once they are merged into .text.
		isData := slices.Contains([]string{".data", ".rodata", ".bss", ".note.gnu.property"}, sectionFamily(section.Name)) && !section.IsCode()
		isLoaded := section.Flags&elf.SHF_ALLOC != 0 || sectionFamily(section.Name) == ".text"
		if section.Size > 0 && (isLoaded && !isData || section.IsRelocations() && object.Section(int(section.Info)).Flags&elf.SHF_ALLOC != 0) ||
			section.Name == ".note.GNU-stack" && section.IsCode() {
			return slip("code-in-data", lang.M("%s may hold only plain data, and it has %s.", "%s 只能含有普通数据，而它含有 %s。"), name, section.Name).
				showing(Show{View: "file", Selection: selection.Selection{Kind: selection.Section, File: name, Section: section.Index}})
		}
	}
	return right
}
