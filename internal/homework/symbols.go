package homework

import (
	"debug/elf"
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/userfile"
	"glasslink/linker/record"
)

// symbolsForm asks, for some names of a source file, what its object's symbol table says.
type symbolsForm struct {
	link, file string
	names      []string
}

func readSymbols(t *table, _ *Exercise) form {
	f := &symbolsForm{t.word("link", ""), t.word("file", ""), t.words("names")}
	t.require("link", "file", "names")
	return f
}

// A symbolRow is the right answers for one name.
type symbolRow struct {
	name    string
	symbol  *objfile.Symbol // nil if it has no entry
	kind    string
	module  record.File
	section string // where its definition lies
}

// object finds one of a link's objects by the name that a question gives it.
func (s *Sheet) object(r *record.Record, name string) (record.FileID, error) {
	id := slices.IndexFunc(r.Files, func(f record.File) bool {
		return f.Included && f.Kind != record.SharedFile && (f.Name == name || f.Member == name)
	})
	if id < 0 {
		return 0, s.mistake("file", lang.M("%s is not one of the objects in this link", "%s 不是本次链接中的目标文件"), name)
	}
	return record.FileID(id), nil
}

func (f *symbolsForm) pose(g *Grader, s *Sheet) error {
	t, err := g.mustLink(s, f.link)
	if err != nil {
		return err
	}
	id, err := s.object(t.record(), f.file)
	if err != nil {
		return err
	}
	s.Line = f.link
	s.Task = Say(lang.M("For each name, say whether %s has an entry for it in .symtab. If it has, give the kind of symbol, the module that defines it, and its section there, which may be COMMON.",
		"对每个名字，判断 %s 的 .symtab 中是否有它的条目。如果有，请写出符号类型、定义它的模块，以及它在该模块中所处的节（也可能是 COMMON）。"), f.file)
	s.Columns = []*Phrase{Say(lang.M("In .symtab?", "在 .symtab 中？")), Say(lang.M("Kind", "符号类型")), Say(lang.M("Defined in", "定义模块")), Say(lang.M("Section", "节"))}
	for _, name := range f.names {
		row, err := f.row(s, t, id, name)
		if err != nil {
			return err
		}
		blanks := []Blank{
			{ID: s.blankID(name, "entry"), Key: "no", Choices: []Choice{{"yes", Say(lang.M("yes", "是"))}, {"no", Say(lang.M("no", "否"))}}},
			{ID: s.blankID(name, "kind"), Key: "-", Choices: []Choice{
				{"local", Say(lang.M("local", "局部"))}, {"global", Say(lang.M("global", "全局"))}, {"external", Say(lang.M("external", "外部"))}}},
			{ID: s.blankID(name, "module"), Key: "-"},
			{ID: s.blankID(name, "section"), Key: "-"},
		}
		show := Show{View: "file", Selection: selection.Selection{Kind: selection.WholeFile, File: f.file}}
		if row.symbol != nil {
			blanks[0].Key, blanks[1].Key, blanks[2].Key, blanks[3].Key = "yes", row.kind, path.Base(row.module.Name), row.section
			show.Selection.Kind, show.Selection.Index = selection.Symbol, row.symbol.Index
		}
		s.Items = append(s.Items, Item{verbatim(name), blanks, func(_ *Grader, work *Submission) Verdict {
			var cells [4]string
			for i, blank := range blanks {
				cells[i] = work.answer(blank.ID)
			}
			if cells == [4]string{} {
				return unanswered
			}
			column, v := row.judge(cells)
			if v.Status == Wrong {
				v.Blank = blanks[column].ID
			}
			return v.showing(show)
		}})
	}
	return nil
}

var staticSuffix = regexp.MustCompile(`\.\d+$`)

// sourceName is the name that the programmer gave: gcc calls a function's static count.0 or count.1747.
func sourceName(symbol string) string { return staticSuffix.ReplaceAllString(symbol, "") }

// sectionFamily is the textbook's name for a section: .data.rel.local is .data.
func sectionFamily(name string) string {
	for _, family := range []string{".text", ".rodata", ".data", ".bss"} {
		if strings.HasPrefix(name, family+".") {
			return family
		}
	}
	return name
}

func (f *symbolsForm) row(s *Sheet, t *trial, id record.FileID, name string) (symbolRow, error) {
	r := t.record()
	row, object := symbolRow{name: name, module: r.Files[id]}, objfile.Read(r.Files[id].Data)
	for _, symbol := range object.Symbols(object.SymbolTable()) {
		if symbol.Name != name && sourceName(symbol.Name) != name {
			continue
		}
		if row.symbol != nil {
			return row, s.mistake("names", lang.M("%s may be %s or %s: give the whole name", "%s 可能是 %s 或 %s：请写出完整的名字"), name, row.symbol.Name, symbol.Name)
		}
		row.symbol = &symbol
	}
	if row.symbol == nil {
		// A misspelt name would quietly have the answer "no".
		sourceFile := userfile.Stem(f.file) + ".c"
		if source, ok := t.files[sourceFile]; ok && !slices.Contains(token.FindAllString(string(source), -1), name) {
			return row, s.mistake("names", lang.M("%s is not in %s", "%[2]s 中没有 %[1]s"), name, sourceFile)
		}
		return row, nil
	}
	row.kind, row.section = "global", sectionFamily(object.SectionOf(row.symbol))
	if row.symbol.Bind == elf.STB_LOCAL {
		row.kind = "local"
	} else if !row.symbol.IsDefined() {
		global := r.Symbols[r.Files[id].Symbols[row.symbol.Index]]
		if global.Winner == record.None || global.Mentions[global.Winner].File == record.None || global.State == record.Shared {
			return row, s.mistake("names", lang.M("no object of this link defines %s", "本次链接中没有目标文件定义 %s"), name)
		}
		winner := global.Mentions[global.Winner]
		row.kind, row.module = "external", r.Files[winner.File]
		definer := objfile.Read(row.module.Data)
		row.section = sectionFamily(definer.SectionOf(definer.Symbol(definer.SymbolTable(), winner.Index)))
	}
	return row, nil
}

// judge gives the verdict on a row, and the first column that is wrong.
func (row symbolRow) judge(cells [4]string) (int, Verdict) {
	entry, kind, module, section := cells[0], cells[1], cells[2], cells[3]
	switch {
	case !says(entry, "yes") && !says(entry, "no"):
		return 0, slip("form", lang.M("Answer yes or no.", "请回答“是”或“否”。"))
	case row.symbol == nil && says(entry, "no"):
		if extra := slices.IndexFunc(cells[1:], func(cell string) bool { return !says(cell, "-") }); extra >= 0 {
			return extra + 1, slip("no-entry-filled", lang.M("A name with no entry has no kind, module or section: leave those empty.", "没有条目的名字也就没有类型、模块和节：请把这几格留空。"))
		}
		return 0, right
	case row.symbol == nil:
		return 0, slip("has-no-symbol", lang.M("The linker never hears of this name. Parameters and automatic variables live in registers or on the stack; macros, types and unused declarations end in the compiler.",
			"链接器根本见不到这个名字。参数和自动变量位于寄存器或栈中；宏、类型和未被使用的声明在编译阶段就消失了。"))
	case says(entry, "no") && row.kind == "local":
		return 0, slip("static-has-symbol", lang.M("What is declared static still needs an address, even inside a function, so it has a symbol.", "声明为 static 的东西即使位于函数内部也需要地址，所以它有符号。"))
	case says(entry, "no"):
		return 0, slip("has-symbol", lang.M("Each function and global variable that a module defines or uses has an entry.", "模块定义或引用的每个函数和全局变量都有条目。"))
	case !says(kind, row.kind):
		return 1, row.kindSlip()
	case !namesFile(module, row.module):
		return 2, slip("module", lang.M("Name the module that holds the definition. A declaration with extern, or a prototype, defines nothing.", "请写出含有其定义的模块。带 extern 的声明和函数原型都不是定义。"))
	case namesSection(section, row.section), row.kind == "external" && says(section, "und"): // the book's answer, and readelf's
		return 0, right
	}
	return 3, row.sectionSlip(section)
}

func (row symbolRow) kindSlip() Verdict {
	switch row.kind {
	case "local":
		return slip("static-is-local", lang.M("static keeps a name to its own module, whether it stands inside a function or outside.", "无论写在函数内还是函数外，static 都把名字限制在本模块之内。"))
	case "external":
		return slip("used-not-defined", lang.M("Does this module define the name, or only use it? A name that another module defines is external here.", "本模块是定义了这个名字，还是只引用了它？由其他模块定义的名字在这里是外部符号。"))
	}
	return slip("defined-here", lang.M("This module defines the name, and without static. Other modules can use it.", "本模块定义了这个名字，而且没有 static，其他模块可以引用它。"))
}

func (row symbolRow) sectionSlip(answer string) Verdict {
	switch {
	case row.section == "COMMON" && namesSection(answer, ".bss"):
		return slip("common-for-bss", lang.M("It reaches .bss only in the linked program. Under -fcommon, a global with no initialiser is given no section in its object, since another module may define it too.",
			"它要到链接之后才进入 .bss。在 -fcommon 下，未初始化的全局变量在目标文件中不属于任何节，因为别的模块可能也定义了它。"))
	case row.section == "COMMON" && namesSection(answer, ".comment"):
		return slip("comment-for-common", lang.M(".comment holds the compiler's version. It has nothing to do with COMMON.", ".comment 保存的是编译器版本，与 COMMON 无关。"))
	case row.section == ".bss" && says(answer, "common"):
		return slip("bss-for-common", lang.M("Only a global with no initialiser can be COMMON, and only under -fcommon. Here the compiler knows that the definition is final.",
			"只有未初始化的全局变量才可能是 COMMON，而且只在 -fcommon 下如此。这里编译器已能确定这就是最终的定义。"))
	case row.section == ".bss" && namesSection(answer, ".data"):
		return slip("zero-in-data", lang.M("A variable that starts as zero needs no bytes in the file.", "初值为零的变量不需要在文件中占用字节。"))
	case row.section == ".data" && namesSection(answer, ".bss"):
		return slip("value-in-bss", lang.M(".bss holds only zeros, and this variable starts with another value.", ".bss 只能存放零，而这个变量的初值不是零。"))
	case row.section == ".rodata" && namesSection(answer, ".data"):
		return slip("const-in-data", lang.M("A const variable is never written, so it goes where the program cannot write.", "const 变量不会被写入，所以放在程序不可写的地方。"))
	}
	return slip("section", lang.M("The section follows from the definition: code, constant, a value other than zero, zero, or no initialiser at all.", "节由定义决定：是代码、常量、非零初值、零，还是完全没有初始化。"))
}

// namesFile accepts an object by its own name, its source's, its archive's, or with no suffix.
func namesFile(answer string, f record.File) bool {
	names := []string{f.Name, path.Base(f.Name), path.Base(f.Path)}
	stem := userfile.Stem(f.Path)
	if f.Member != "" {
		stem = userfile.Stem(f.Member)
	}
	names = append(names, stem, stem+".o", stem+".c")
	return slices.ContainsFunc(names, func(name string) bool { return squeeze(name) == squeeze(answer) })
}

func namesSection(answer, section string) bool {
	dotted := "." + strings.TrimPrefix(strings.TrimSuffix(squeeze(answer), "节"), ".")
	return says(answer, strings.ToLower(section)) || sectionFamily(dotted) == strings.ToLower(section)
}
