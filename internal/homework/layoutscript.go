package homework

import (
	"debug/elf"
	"slices"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/linker/record"
)

// This file has what a layout question gains when a script of the teacher's lays the program out.

var (
	followScript = slip("address", lang.M("Go through the script from the top, keeping the value of “.”. Each section moves it up to a multiple of its alignment, and then on by its size.",
		"从头逐句执行脚本，记下“.”的值。每个节先把它向上对齐到自己的对齐值的整数倍，再让它前进该节的大小。"))
	loadForRun = slip("load-for-run", lang.M("That is the load address, where the bytes are stored. Symbols and “.” hold the address at which they are used.",
		"那是加载地址，即字节存放的位置。符号和“.”保存的是使用这些字节时的地址。"))
	runForLoad = slip("run-for-load", lang.M("That is the address at which it is used. Its bytes are stored elsewhere: see AT, here or on an earlier section.",
		"那是使用它时的地址。它的字节存放在别处：请看这个节或前面某个节的 AT。"))
	notAligned = slip("no-padding", lang.M("That is the next free address. An output section is aligned as strictly as the strictest of its input sections.",
		"那是下一个空闲地址。输出节的对齐值等于它的各输入节中最大的对齐值。"))
)

// ownScripts names the files, other than the default script, in which a link's output sections are described.
func ownScripts(r *record.Record) (names []string) {
	if r.Script == nil {
		return nil
	}
	for _, statement := range r.Script.Statements {
		if statement.Kind != record.OpenSection || statement.Source == record.None {
			continue
		}
		if source := r.Script.Sources[statement.Source]; source.IsFile && !slices.Contains(names, source.Name) {
			names = append(names, source.Name)
		}
	}
	return names
}

// giveInputSections tells the student what the script has to place, so that it can be run on paper.
// The members of a library are left out, since they may be hundreds.
func (s *Sheet) giveInputSections(r *record.Record) {
	for _, section := range r.Sections {
		if section.File == record.None || section.Index == record.None || section.Flags&elf.SHF_ALLOC == 0 || section.InputSize == 0 {
			continue
		}
		if file := r.Files[section.File]; file.Name == file.Path {
			s.give(Say(lang.M("%s of %s: size, alignment", "%[2]s 的 %[1]s：大小、对齐"), section.Name, file.Name), "%s, %d", display.Hex(section.InputSize), max(section.Align, 1))
		}
	}
}

// output gives what the link recorded of the output section with an ELF index, or nil.
func (p *layoutFile) output(index int) *record.Output {
	if p.madeBy == nil || index < 1 || index > len(p.madeBy.Outputs) {
		return nil
	}
	return &p.madeBy.Outputs[index-1]
}

// scriptMisses foresees the slips about an address in an output section that only a script makes possible.
func (p *layoutFile) scriptMisses(index int, address uint64) (misses []nearMiss) {
	output := p.output(index)
	if output == nil || p.sheet.Scripts == nil {
		return nil
	}
	misses = []nearMiss{{address - output.Address + output.LoadAddress, loadForRun}}
	if address == output.Address && output.Statement != record.None {
		misses = append(misses, nearMiss{p.madeBy.Script.Statements[output.Statement].Placing.Unaligned, notAligned})
	}
	return misses
}

func (p *layoutFile) loadAddress(name string) error {
	section := p.SectionNamed(name)
	if section == nil || p.output(section.Index) == nil {
		return p.missing(name)
	}
	if section.Type == elf.SHT_NOBITS || section.Flags&elf.SHF_ALLOC == 0 {
		return p.sheet.mistake("ask", lang.M("%s has no bytes to load", "%s 没有需要加载的字节"), name)
	}
	p.askNumber(Say(lang.M("Load address of %s", "%s 的加载地址"), name), p.output(section.Index).LoadAddress, sectionSelection(section),
		slip("load-address", lang.M("AT() gives a load address, and AT> takes a region's next free one. With neither, a section usually keeps the distance between the two addresses of the one before it.",
			"AT() 直接给出加载地址，AT> 取某个区域的下一个空闲地址。两者都没有时，一个节通常沿用前一个节的两个地址之差。")),
		nearMiss{section.Address, runForLoad}, nearMiss{section.Offset, fileOffset})
	return nil
}

// value asks for a symbol that need not be an address, such as a size that the script works out.
func (p *layoutFile) value(name string) error {
	symbol, err := p.defined(name)
	if err != nil {
		return err
	}
	misses := p.scriptMisses(symbol.Section, symbol.Value)
	for i := range p.Sections {
		if output := p.output(i); output != nil && output.LoadAddress == symbol.Value {
			misses = append(misses, nearMiss{output.Address, runForLoad})
		}
	}
	p.askNumber(Say(lang.M("Value of %s", "%s 的值"), name), symbol.Value, symbolSelection(symbol),
		slip("value", lang.M("Find where it is defined. In a script, “.” is the location counter at that very line.", "先找到它的定义。在脚本中，“.”是执行到那一行时位置计数器的值。")), misses...)
	return nil
}
