package lookup

import (
	"debug/elf"
	"path"
	"strconv"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/view/story"
	"glasslink/internal/workspace"
	"glasslink/linker/record"
)

// This file finds addresses and file offsets.

var (
	msgAddressIn = lang.M("address in %s", "%s 中的地址")
	msgLoadedIn  = lang.M("load address in %s", "%s 中的加载地址")
	msgOffsetIn  = lang.M("file offset in %s", "%s 中的文件偏移")
	msgDecimalIn = lang.M("file offset in %s, read as decimal", "%s 中的文件偏移（按十进制）")
	msgWhenRun   = lang.M("In the last run, %s was loaded at %s. So %s was the file's address %s.", "上次运行时 %s 被加载到 %s，所以 %s 对应文件中的地址 %s。")
	msgNoBytes   = lang.M("%s is in %s, which takes memory but has no bytes in the file.", "%s 位于 %s 中，它占用内存，但在文件中没有字节。")
	msgUnwritten = lang.M("%s is in %s. The link failed, so there is no byte to show.", "%s 位于 %s 中。链接失败了，所以没有可显示的字节。")
	msgOutside   = lang.M("%s is outside %s of %s, which has %d bytes in the file.", "%[1]s 超出了 %[3]s 的 %[2]s 节，该节在文件中有 %[4]d 个字节。")

	msgNotAddress  = lang.M("Nothing in %[2]s has the address %[1]s.", "%[2]s 中没有任何内容位于地址 %[1]s。")
	msgAddresses   = lang.M("Its addresses lie between %s and %s.", "它的地址范围是 %s 到 %s。")
	msgNoAddresses = lang.M("%s has no addresses: only a link gives those.", "%s 还没有地址：地址要经过链接才会确定。")
	msgNotOffset   = lang.M("The offset %s is past the end of %s, which has %s bytes.", "偏移 %s 超出了 %s 的末尾，它只有 %s 个字节。")
	msgMovable     = lang.M("It is position-independent. To find an address from a running process, first subtract the address at which the file was loaded.",
		"它是位置无关的。要查找运行中进程里的地址，请先减去文件被加载到的地址。")
)

// A region is a run of addresses: a section or, in a file that lists none, a segment.
type region struct {
	name                                  string
	address, load, size, offset, fileSize uint64
	whole                                 view.Selection
}

func (s scope) regions() (all []region) {
	if l := s.link; l != nil && l.Kind != record.Relocatable {
		for i, o := range l.Outputs {
			// .tbss takes no addresses: each thread gets a copy of it elsewhere.
			if story.IsLoaded(o.Flags) && l.Reached >= record.Placed && (o.Flags&elf.SHF_TLS == 0 || o.FileSize > 0) {
				all = append(all, region{o.Name, o.Address, o.LoadAddress, o.Size, o.Offset, o.FileSize, l.SelectOutput(record.OutputID(i))})
			}
		}
	} else if s.f.Type != elf.ET_REL {
		for i := range s.f.Sections {
			if o := &s.f.Sections[i]; o.IsLoaded() {
				all = append(all, region{o.Name, o.Address, o.Address, o.Size, o.Offset, uint64(len(o.Data)), s.f.SelectSection(i)})
			}
		}
	}
	return all
}

// segments gives the loaded segments. They also hold the headers, and the padding between sections.
func (s scope) segments() (all []region) {
	for _, p := range s.f.Segments {
		if p.Type == elf.PT_LOAD {
			all = append(all, region{"LOAD", p.Address, p.Address, p.MemorySize, p.Offset, p.FileSize, listing.SelectByte(s.f.Name, p.At)})
		}
	}
	return all
}

// atAddress gives the places at an address. There are several where sections overlay each other.
func (s scope) atAddress(address uint64) (places []Place) {
	places = s.inRegions(s.regions(), address)
	if places == nil {
		places = s.inRegions(s.segments(), address)
	}
	return places
}

func (s scope) inRegions(regions []region, address uint64) (places []Place) {
	for _, r := range regions {
		within, about := address-r.address, msgAddressIn
		if within >= r.size {
			within, about = address-r.load, msgLoadedIn
			if within >= r.fileSize {
				continue
			}
		}
		p := Place{Name: display.Hex(address), About: s.S(about, s.f.Name) + ": " + display.Printable(r.name)}
		if within < r.fileSize && r.offset+within < s.size {
			p.Selection = listing.SelectByte(s.f.Name, r.offset+within)
		} else {
			note := msgNoBytes
			if s.size == 0 {
				note = msgUnwritten
			}
			name, whole := s.covering(r, r.address+within)
			p.Selection, p.Note = whole, s.S(note, p.Name, name)
		}
		places = append(places, p)
	}
	return places
}

// covering gives the symbol that holds an address, or else its region.
func (s scope) covering(r region, address uint64) (name string, whole view.Selection) {
	if s.link != nil {
		for i := range s.link.Symbols {
			if symbol := &s.link.Symbols[i]; symbol.HasAddress && symbol.Type != elf.STT_TLS && address-symbol.Address < symbol.Size {
				return objfile.Demangle(symbol.Name), s.link.SelectSymbol(record.SymbolID(i))
			}
		}
	} else if symbol := s.f.SymbolAt(r.whole.Section, address-r.address); symbol != nil && symbol.Size > 0 {
		return objfile.Demangle(symbol.Name), s.f.SelectSymbol(symbol)
	}
	return r.name, r.whole
}

// numbered gives each place that a number may mean.
func (s scope) numbered(n number, u unit) (places []Place) {
	if u != asOffset {
		places = append(s.atAddress(n.value), s.inLastRun(n.value)...)
	}
	offset := func(at uint64, name string, about lang.Message) {
		if u != asAddress && at < s.size {
			places = append(places, Place{Selection: listing.SelectByte(s.f.Name, at), Name: name, About: s.S(about, s.f.Name)})
		}
	}
	offset(n.value, display.Hex(n.value), msgOffsetIn)
	// Digits that give an address inside a section were surely copied from a listing, which is in hex.
	if n.isDecimal && (u == asOffset || s.inRegions(s.regions(), n.value) == nil) {
		offset(n.decimal, strconv.FormatUint(n.decimal, 10), msgDecimalIn)
	}
	return places
}

// inLastRun finds an address that the debugger or the memory map shows for a position-independent program.
func (s scope) inLastRun(address uint64) []Place {
	if s.Run == nil || len(s.RunChanged) > 0 || s.link != nil && s.Link.OutputChanged {
		return nil
	}
	process := s.Run.Start.First()
	if process.Bias == 0 || address < process.Bias || process.Path != path.Join(workspace.DefaultHome, s.f.Name) {
		return nil
	}
	places := s.atAddress(address - process.Bias)
	for i, p := range places {
		places[i].Note = s.S(msgWhenRun, s.f.Name, display.Hex(process.Bias), display.Hex(address), p.Name) + " " + p.Note
	}
	return places
}

// whyNotNumbered says why a number is no place.
func (s scope) whyNotNumbered(n uint64, u unit) (sentences []string) {
	regions := append(s.segments(), s.regions()...)
	if u != asOffset && len(regions) == 0 {
		sentences = append(sentences, s.S(msgNoAddresses, s.f.Name))
	} else if u != asOffset {
		low, high := regions[0].address, uint64(0)
		for _, r := range regions {
			low, high = min(low, r.address), max(high, r.address+r.size)
		}
		sentences = append(sentences, s.S(msgNotAddress, display.Hex(n), s.f.Name), s.S(msgAddresses, display.Hex(low), display.Hex(high)))
		if s.f.Type == elf.ET_DYN && n > high {
			sentences = append(sentences, s.S(msgMovable))
		}
	}
	if u != asAddress && s.size > 0 {
		sentences = append(sentences, s.S(msgNotOffset, display.Hex(n), s.f.Name, display.Hex(s.size)))
	}
	return sentences
}
