package synthetic

import (
	"debug/elf"

	"glasslink/linker/internal/elfio"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/relocs"
	"glasslink/linker/internal/resolve"
)

// allocateCommons gives each COMMON symbol its space. An object holds only a COMMON's size and
// alignment, since it cannot know whether another file defines the variable. Those that stay COMMON
// go into a block of zeros for the file whose definition won, and the blocks end up in .bss.
func (s *Sections) allocateCommons() {
	type blockKey struct {
		file               *resolve.File
		threadLocal, large bool
	}
	blocks := map[blockKey]Kind{}
	for _, id := range s.commonsInGNUOrder() {
		if !s.selection.IsLiveCommon(s.p, id) {
			continue
		}
		f, index := s.p.DefiningFile(id)
		key := blockKey{f, s.needs.Traits[id]&relocs.ThreadLocal != 0, f.Object.IsLargeCommon(index)}
		if blocks[key] == 0 {
			block := Section{Name: "COMMON", Type: elf.SHT_NOBITS, Flags: writable, Owner: f}
			if key.threadLocal {
				block.Name, block.Flags = ".tcommon", writable|elf.SHF_TLS
			} else if key.large {
				block.Name, block.Flags = "LARGE_COMMON", writable|elfio.FlagLarge
			}
			blocks[key] = s.add(block)
		}
		common, aux := s.p.Commons[id], s.editAux(id)
		aux.Storage, aux.Offset = s.ID(blocks[key]), s.all[blocks[key]].addVariable(common.Size, common.Align)
	}
}

// addVariable makes room at the end of a section, and gives the offset of that room.
func (section *Section) addVariable(size, align uint64) (offset uint64) {
	offset = elfio.AlignUp(section.Size, align)
	section.Size = min(offset+size, 2*input.MaxSize) // the cap keeps the sum from overflowing
	section.Align, section.hasVariables = max(section.Align, align), true
	return offset
}
