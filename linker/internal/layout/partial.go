package layout

// createPartialOutputs makes the output sections of ld -r. Each starts at address 0, as in any object.
func (b *builder) createPartialOutputs() {
	for _, part := range b.synthetic.Parts {
		o := b.newOutput(part.Name)
		o.Sections = part.Sections
		b.concatenate(o)
		o.Flags, o.Link, o.Info, o.Empty = o.Flags|part.Flags, part.Link, part.Info, false
		b.Outputs = append(b.Outputs, o)
	}
	b.headersSize = b.p.Arch.Class.HeaderSize()
}
