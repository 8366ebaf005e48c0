package objfile

import (
	"debug/elf"
	"slices"

	"glasslink/internal/lang"
)

// Problem is something wrong with a file.
type Problem struct {
	// Offset is where the faulty field lies.
	Offset  uint64
	message lang.Message
	args    []any
}

// In describes the problem.
func (p Problem) In(l lang.Lang) string { return p.message.In(l, p.args...) }

var (
	badMagic     = lang.M("The file does not begin with 7f 45 4c 46, as every ELF file must.", "文件没有以 7f 45 4c 46 开头，而每个 ELF 文件都必须如此。")
	shortHeader  = lang.M("The file has %d bytes, and its ELF header alone needs %d.", "文件只有 %d 字节，而仅 ELF 头就需要 %d 字节。")
	badClass     = lang.M("EI_CLASS is %d, neither 1 (32-bit) nor 2 (64-bit). The file is shown as 64-bit.", "EI_CLASS 是 %d，既不是 1（32 位）也不是 2（64 位）。这里按 64 位显示。")
	badEntrySize = lang.M("%s is %d, but entries of this kind have %d bytes.", "%s 是 %d，但这种条目应为 %d 字节。")
	shortTable   = lang.M("The table at %s should have %d entries, but the file ends after %d.", "%s 处的表应有 %d 个条目，但文件在 %d 个之后就结束了。")
	shortSegment = lang.M("Segment %d runs past the end of the file.", "段 %d 超出了文件末尾。")
	shortSection = lang.M("Section %d (%s) runs past the end of the file.", "节 %d（%s）超出了文件末尾。")
	badNameTable = lang.M("The names of the sections should be in section %d, which does not exist.", "节名应在节 %d 中，但这个节不存在。")
	badSection   = lang.M("Symbol %d (%s) lies in section %d, which does not exist.", "符号 %d（%s）位于节 %d，但这个节不存在。")
	badName      = lang.M("The name of symbol %d lies outside the string table.", "符号 %d 的名字在字符串表之外。")
	badSymbol    = lang.M("Entry %d of %s refers to symbol %d, which does not exist.", "%[2]s 的条目 %[1]d 引用了符号 %[3]d，但这个符号不存在。")
	badPlace     = lang.M("Entry %d of %s patches offset %#x, which is outside its section.", "%[2]s 的条目 %[1]d 要修改偏移 %#[3]x，但它在节的范围之外。")
	badMember    = lang.M("The member header at offset %#x is damaged; nothing after it can be read.", "偏移 %#x 处的成员头已损坏，其后的内容无法读取。")
	shortMember  = lang.M("Member %s runs past the end of the archive.", "成员 %s 超出了存档文件的末尾。")
)

func (f *File) report(offset uint64, message lang.Message, args ...any) {
	f.problems = append(f.problems, Problem{offset, message, args})
}

// HasSoundHeaders reports whether the file is ELF, and holds all that its headers describe.
// Unlike Problems, it reads no symbols or relocations.
func (f *File) HasSoundHeaders() bool { return len(f.problems) == 0 }

// Problems lists what is wrong with the headers, the symbols and the relocations.
func (f *File) Problems() []Problem {
	problems := slices.Clone(f.problems)
	add := func(field Field, message lang.Message, args ...any) {
		problems = append(problems, Problem{field.Offset, message, args})
	}
	table := f.SymbolTable()
	names := f.Section(int(f.Section(table).Link))
	for _, s := range f.Symbols(table) {
		if s.Section >= len(f.Sections) {
			add(s.Field("st_shndx"), badSection, s.Index, s.Name, s.Section)
		}
		if name := s.Field("st_name"); name.Value > 0 && name.Value >= uint64(len(names.Data)) {
			add(name, badName, s.Index)
		}
	}
	for _, table := range f.RelocationTables() {
		for _, r := range f.Relocations(table.Index) {
			if r.SymbolIndex != 0 && f.SymbolOf(&r) == nil {
				add(r.Field("r_info"), badSymbol, r.Index, table.Name, r.SymbolIndex)
			}
			target := f.Section(r.Target)
			outside := r.Place > target.Size || r.Size > target.Size-r.Place
			if outside && r.Size > 0 && target.Flags&elf.SHF_COMPRESSED == 0 {
				add(r.Field("r_offset"), badPlace, r.Index, table.Name, r.Offset)
			}
		}
	}
	return problems
}
