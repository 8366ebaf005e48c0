package layout

// assignPartial lays out the output of ld -r, in which every section starts at address 0.
func (b *builder) assignPartial() {
	for _, part := range b.t.Parts {
		o := b.newOutput(part.Name)
		o.Address, o.Fixed, o.Sections = 0, false, part.Sections
		b.concatenate(o)
		o.Flags, o.Link, o.Info, o.Empty = o.Flags|part.Flags, part.Link, part.Info, false
		b.Outputs = append(b.Outputs, o)
	}
	b.headersSize = b.p.Arch.Class.HeaderSize()
	b.finish()
	b.checkSize()
}
