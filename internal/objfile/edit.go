package objfile

// Put writes a number into the field's place in a file, lowest byte first, as x86 has it.
func (f Field) Put(file []byte, value uint64) {
	for i := range f.Size {
		file[f.Offset+i] = byte(value >> (8 * i))
	}
}

// RelocationInfo packs a symbol's index and a relocation's type into an r_info field.
func (f *File) RelocationInfo(symbol uint64, kind uint32) uint64 {
	if f.Is64 {
		return symbol<<32 | uint64(kind)
	}
	return symbol<<8 | uint64(kind&0xff)
}
