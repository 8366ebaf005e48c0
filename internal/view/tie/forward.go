package tie

import (
	"debug/elf"
	"slices"

	"glasslink/internal/objfile"
	"glasslink/internal/selection"
	"glasslink/internal/view"
	"glasslink/linker/outline"
	"glasslink/linker/record"
)

// Kind is how much is known of what a line or a name became.
type Kind uint8

// The kinds are in order, from the least that is known.
const (
	Uncompiled Kind = iota // no object is known to have been made from the source
	Outdated               // the source has changed, so its lines are no longer the object's
	Nothing                // the line has no instructions and no symbol
	Unseen                 // it declares something that has no symbol in the object
	Several                // the name could be any of the Symbols
	Function               // the line stands for the whole of its function, which it names or which has no line table
	Symbol
	Instructions
)

// A Product is what a line or a name became in one object, and in the last link.
type Product struct {
	view.Tie
	Kind   Kind
	Object string
	// Word is the name that is selected. Its Text is empty for a whole line. Automatic is a name at the cursor that
	// was passed over, because it is a parameter's or a local variable's.
	Word      outline.Token
	Automatic string
	// Symbols are what the name stands for, or the functions that hold the line's instructions.
	Symbols []Choice
	Size    uint64
	Section string
	// Edited is a source that has changed since it made the object, or "".
	Edited string
	// Condition is the #if around the line, unless the line table shows that the line was compiled.
	Condition string
	// HasLines says that the object has a line table.
	HasLines bool
	Linked

	place view.Selection
	parts []part
}

// A Choice is a symbol of the object.
type Choice struct {
	Name      string
	IsDefined bool
	Selection view.Selection
}

// Linked is what the last link did with a Product.
type Linked struct {
	// InLink says that it took the object, and Dropped that it left these bytes out.
	InLink, Dropped bool
	// Definer is the file whose definition the name got, if the object has none. Undefined says that it got none.
	Definer   string
	Undefined bool
	// Rival is another file that defines the first of the Symbols. Lost says that the name went to that definition.
	Rival string
	Lost  bool
	// Address is known if HasAddress is set. InFile says that the output has bytes for it, as it has none for .bss.
	Address            uint64
	HasAddress, InFile bool
}

func (d desk) became(line view.Selection, ofFiles bool) Product {
	best := Product{Tie: view.Tie{Line: line}, place: view.Selection{Kind: selection.WholeFile, File: line.File}}
	t := d.text(line.File)
	if t == nil || !IsCode(t.Name) {
		return best
	}
	// A header is in many objects, and only some of them have code for any one line.
	const mostTried = 16
	pairs := d.madeFrom(t, ofFiles)
	for i, p := range pairs[:min(len(pairs), mostTried)] {
		if i > 0 && (t.isCompiled() || best.Kind >= Several && !best.Dropped) {
			break
		}
		if next := d.productIn(p, line, ofFiles); i == 0 || next.Kind >= Several && !next.Dropped {
			best = next
		}
	}
	return best
}

func (d desk) productIn(p pair, line view.Selection, ofFiles bool) Product {
	product := p.product(line)
	product.Edited = d.edited(p.object)
	if !p.isCurrent() {
		product.Edited = p.text.Name
	}
	if p.isLinked() {
		product.followLink(d.Link, p.input)
		if d.Link.Output.Data != nil && (!ofFiles || !d.Link.OutputChanged) && product.Kind != Symbol {
			product.lightOutput(d.record, p.input, d.Link.Output.Name)
		}
	}
	return product
}

// product finds what a line or a name became in the object.
func (p pair) product(line view.Selection) Product {
	product := Product{Tie: view.Tie{Line: line}, Kind: Outdated, Object: p.data.Name, place: view.Selection{Kind: selection.WholeFile, File: p.data.Name}}
	from, to := p.read().onLine(line.Index)
	if from < to && len(p.codeOf(line.Index)) == 0 {
		product.Condition = p.tokens[from].Condition
	}
	if line.Section > 0 && p.asName(&product, p.wordAt(line.Index, line.Section)) || !p.isCurrent() {
		return product
	}
	product.Kind, product.HasLines = Nothing, len(p.runs()) > 0
	d := p.aroundLine(line.Index)
	if code := p.codeOf(line.Index); len(code) > 0 {
		p.asCode(&product, Instructions, code, p.relocationsIn(code))
		return product
	}
	for i := from; i < to && d != nil && d.Line != line.Index; i++ {
		if p.declaresInner(i) && p.asLineOf(&product, i) {
			return product
		}
	}
	switch {
	case d == nil || p.isDisabled(from):
	case !d.hasBody() || len(p.declared(d)) == 0 || !p.file().Section(p.declared(d)[0].Section).IsCode():
		p.asLineOf(&product, d.at)
	// A line table gives a function's first instructions to its brace, and none to the line that names it.
	case from < to && (len(p.runs()[p.text.Name]) == 0 || p.tokens[d.at].Line == line.Index):
		code := p.extents(p.declared(d))
		p.asCode(&product, Function, code, p.relocationsNamed(code, from, to))
	}
	return product
}

// codeOf gives a line's instructions, by the line table.
func (p pair) codeOf(line int) (code []part) {
	if !p.isCurrent() {
		return nil
	}
	for _, run := range p.runs()[p.text.Name] {
		if run.Number == line {
			code = append(code, partOf(run))
		}
	}
	return code
}

// relocationsNamed gives those relocations of some code whose symbols are named by a range of tokens.
func (p pair) relocationsNamed(code []part, from, to int) []objfile.Relocation {
	var names []named
	for i := from; i < to; i++ {
		names = append(names, p.meaning(i)...)
	}
	return slices.DeleteFunc(p.relocationsIn(code), func(r objfile.Relocation) bool {
		s := p.target(&r)
		return s == nil || !slices.ContainsFunc(names, func(n named) bool { return n.Index == s.Index })
	})
}

func (p pair) asCode(product *Product, kind Kind, code []part, relocations []objfile.Relocation) {
	f, first := p.file(), p.file().Section(code[0].section)
	product.Kind, product.IsCode, product.Section = kind, true, first.Name
	product.place = view.Selection{Kind: selection.Byte, File: f.Name, Index: int(first.Offset + code[0].Start)}
	for _, each := range code {
		if s := f.SymbolAt(each.section, each.Start); s != nil && !slices.Contains(product.Symbols, p.choice(s)) {
			product.Symbols = append(product.Symbols, p.choice(s))
		}
	}
	p.take(product, code, relocations)
}

// asName makes the product that of the word at i, if it stands for a symbol or declares what could have had one.
func (p pair) asName(product *Product, i int) (isName bool) {
	if i < 0 {
		return false
	}
	all := p.meaning(i)
	if len(all) == 0 && p.find(func(d *declaration) bool { return d.at == i && (d.Kind != outline.Variable || !d.Is(outline.InClass)) }) == nil {
		if f := p.around(i); f != nil && f.Last > 0 && !p.isAny(i-1, ". > ::") {
			if kept, _ := p.storageOf(f, i); kept == automatic {
				product.Automatic = p.word(i)
			}
		}
		return false
	}
	if len(all) == 0 && !p.isCurrent() {
		return false
	}
	product.Kind, product.Word = Unseen, p.tokens[i]
	for _, n := range all {
		product.Kind, product.Symbols = Several, append(product.Symbols, p.choice(n.Symbol))
	}
	if len(all) == 1 {
		product.Kind, product.place = Symbol, product.Symbols[0].Selection
		product.Section = p.file().Section(all[0].Section).Name
		p.take(product, p.extents(all), nil)
		p.lightReferences(product, all[0].Symbol)
	}
	return true
}

// asLineOf makes the product that of a line which declares the word at i, with the relocations of its initial value.
func (p pair) asLineOf(product *Product, i int) (isName bool) {
	isName = p.asName(product, i)
	p.take(product, nil, p.relocationsIn(product.parts))
	return isName
}

func (o *object) choice(s *objfile.Symbol) Choice {
	return Choice{s.Name, s.IsDefined(), o.file().SelectSymbol(s)}
}

// take adds some bytes and relocations of the object to a product.
func (o *object) take(product *Product, parts []part, relocations []objfile.Relocation) {
	for _, each := range parts {
		product.parts, product.Size = append(product.parts, each), product.Size+each.End-each.Start
		o.light(product, each)
	}
	for _, r := range relocations {
		product.Relocations = append(product.Relocations, o.file().SelectRelocation(&r))
	}
}

func (o *object) light(product *Product, p part) {
	if s := o.file().Section(p.section); len(s.Data) > 0 {
		product.Lit = append(product.Lit, view.Lit{File: o.data.Name, Start: s.Offset + p.Start, End: s.Offset + p.End})
	}
}

// lightReferences lights the fields that wait for the address of a symbol which the object does not define.
func (o *object) lightReferences(product *Product, s *objfile.Symbol) {
	if s.Section != 0 {
		return
	}
	for _, table := range o.file().RelocationTables() {
		for _, r := range o.file().Relocations(table.Index) {
			if r.SymbolIndex == s.Index && o.file().Section(r.Target).Flags&elf.SHF_ALLOC != 0 {
				o.light(product, fieldOf(&r))
			}
		}
	}
}

// sectionIn gives what a link did with a section of one of its inputs, or nil.
func sectionIn(r *record.Record, input *record.File, index int) *record.Section {
	if index >= len(input.Sections) || input.Sections[index] == record.None {
		return nil
	}
	return &r.Sections[input.Sections[index]]
}

// followLink adds what the link did. A link that failed wrote no file, so it gives no address.
func (p *Product) followLink(link *view.Link, input *record.File) {
	r := link.Record
	p.InLink = true
	isPlaced := link.Output.Data != nil && r.Kind != record.Relocatable
	if p.Kind > Several && len(p.Symbols) > 0 && p.Symbols[0].IsDefined {
		p.Rival, p.Lost = rivalOf(r, input, p.Symbols[0].Selection.Index)
	}
	if p.Kind == Symbol && p.Lost {
		return // all that the record says of the name is about the other definition
	}
	var section *record.Section
	if index := p.place.Index; p.Kind == Symbol && index < len(input.Symbols) && input.Symbols[index] != record.None {
		s := &r.Symbols[input.Symbols[index]]
		p.Undefined = r.Reached >= record.Resolved && (s.State == record.Undefined || s.State == record.WeakUndefined)
		if s.Winner != record.None {
			if id := s.Mentions[s.Winner].File; id != record.None && &r.Files[id] != input {
				p.Definer, p.Size, p.Section = r.Files[id].Name, 0, ""
			}
		}
		if s.Section != record.None {
			section = &r.Sections[s.Section]
			p.Section = section.Name
		}
		p.Dropped = isPlaced && s.State == record.Common && !s.HasAddress // such a COMMON has no section
		if s.Size > 0 {
			p.Size = s.Size
		}
		// Each thread has a thread-local variable at an address of its own.
		p.Address, p.HasAddress = s.Address, s.HasAddress && isPlaced && s.Type != elf.STT_TLS
	} else if len(p.parts) > 0 {
		section = sectionIn(r, input, p.parts[0].section)
		if section != nil && section.Fate == record.Copied {
			p.Address, p.HasAddress = section.Address+p.parts[0].Start, isPlaced
		}
	}
	if section != nil && link.Output.Data != nil {
		p.Dropped = section.Output == record.None
		p.InFile = !p.Dropped && r.Outputs[section.Output].FileSize > 0
	}
}

// rivalOf names the file whose definition won over one of an input's symbols, or else one that clashed with it.
func rivalOf(r *record.Record, input *record.File, index int) (rival string, hasWon bool) {
	if index >= len(input.Symbols) || input.Symbols[index] == record.None {
		return "", false
	}
	s := &r.Symbols[input.Symbols[index]]
	for i, m := range s.Mentions {
		switch {
		case m.File == record.None || &r.Files[m.File] == input:
		case i == s.Winner:
			return r.Files[m.File].Name, true
		case m.Rule == record.TwoStrong:
			rival = r.Files[m.File].Name
		}
	}
	return rival, false
}

// lightOutput lights the product's bytes where a link copied them.
func (p *Product) lightOutput(r *record.Record, input *record.File, output string) {
	for _, each := range p.parts {
		if s := sectionIn(r, input, each.section); s != nil && s.Fate == record.Copied && s.Output != record.None && r.Outputs[s.Output].FileSize > 0 {
			p.Lit = append(p.Lit, view.Lit{File: output, Start: s.Offset + each.Start, End: s.Offset + each.End})
		}
	}
}
