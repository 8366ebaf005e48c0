package resolve

import (
	"debug/elf"

	"glasslink/linker/internal/input"
)

// CommonBlock is the space that a COMMON symbol needs.
type CommonBlock struct{ Size, Align uint64 }

// mergeCommon keeps a COMMON as large and as strictly aligned as any file expects it to be.
func (s *scanner) mergeCommon(id SymbolID, m *mention) {
	block := s.Commons[id]
	if m.state == Common {
		block.Size = max(block.Size, m.entry.Size)
		// A COMMON's value is its alignment, which is rounded up here to a power of two.
		for block.Align = max(block.Align, 1); block.Align < m.entry.Value; {
			block.Align *= 2
		}
	}
	// A library's uninitialised variable counts too, since the library will use this one in its place.
	lib, entry := m.file, m.entry
	if old := &s.Globals[id]; old.State == Shared {
		lib, entry = s.Files[old.File], s.InputSymbol(id)
	}
	if lib.Library != nil && lib.Library.InBSS(entry) && entry.Bind() != elf.STB_WEAK {
		block = CommonBlock{max(block.Size, min(entry.Size, input.MaxSize)), max(block.Align, lib.Library.AlignOf(entry))}
	}
	s.Commons[id] = block
}
