// Package debuginfo reads DWARF to find the source line of each instruction and of each definition.
//
// debug/dwarf trusts its input: a damaged file can make it panic, loop for ever or allocate gigabytes. Read
// guards against all three, and returns what it read before the damage.
package debuginfo

import "debug/dwarf"

// Place is a line of a source file.
type Place struct {
	Folder string // the folder that the compiler ran in
	File   string
	Line   int
}

// Row says that the code from Address up to the next row was compiled from Place. A row with the zero Place
// ends a sequence of contiguous code.
type Row struct {
	Address uint64
	Place
	MidStatement bool // no statement starts here: DWARF's is_stmt is false
}

// Table holds a file's line table and the places of its definitions.
type Table struct {
	Rows        []Row            // in the file's order
	Definitions map[string]Place // of functions and variables, by symbol
	Producer    string           // the compiler of the last unit, with the flags that it chose to record
}

// Read builds the Table of one file. The function section must return the contents of a section such as
// ".debug_line", decompressed and relocated, or nil if the file has no such section.
func Read(section func(name string) []byte) (table Table) {
	defer func() { _ = recover() }()
	table.Definitions = map[string]Place{}
	programs := linePrograms{section: section(".debug_line")}
	if len(programs.section) == 0 {
		return table
	}
	info := section(".debug_info")
	data, err := dwarf.New(section(".debug_abbrev"), nil, nil, info, programs.section, nil, nil, section(".debug_str"))
	if err != nil {
		return table
	}
	for _, name := range []string{".debug_line_str", ".debug_str_offsets", ".debug_addr", ".debug_rnglists"} {
		_ = data.AddSection(name, section(name)) // AddSection only stores the slice, so it cannot fail
	}

	var files []*dwarf.LineFile
	var folder string
	entries := data.Reader()
	// Every entry takes at least one byte, which bounds the loop. Without a bound, a unit that is cut off
	// in the middle of a number would yield empty entries for ever.
	for range len(info) {
		entry, err := entries.Next()
		if entry == nil || err != nil {
			break
		}
		switch entry.Tag {
		case dwarf.TagCompileUnit, dwarf.TagSkeletonUnit:
			folder, _ = entry.Val(dwarf.AttrCompDir).(string)
			table.Producer, _ = entry.Val(dwarf.AttrProducer).(string)
			files = nil
			if !programs.isSafeToRead(entry, entries.ByteOrder()) {
				continue
			}
			if lines, _ := data.LineReader(entry); lines != nil {
				table.addRows(lines, folder)
				files = lines.Files()
			}
		case dwarf.TagVariable, dwarf.TagSubprogram:
			if name, file, line := definition(data, entry); name != "" && file < uint64(len(files)) && files[file] != nil {
				table.Definitions[name] = Place{folder, files[file].Name, line}
			}
			entries.SkipChildren()
		}
	}
	return table
}

func (t *Table) addRows(lines *dwarf.LineReader, folder string) {
	for entry := (dwarf.LineEntry{}); lines.Next(&entry) == nil; {
		row := Row{Address: entry.Address}
		if !entry.EndSequence && entry.File != nil {
			row.Place, row.MidStatement = Place{folder, entry.File.Name, entry.Line}, !entry.IsStmt
		}
		t.Rows = append(t.Rows, row)
	}
}

// definition gives the symbol that an entry defines, or "", and where the source defines it.
func definition(data *dwarf.Data, entry *dwarf.Entry) (symbol string, file uint64, line int) {
	if entry.Val(dwarf.AttrDeclaration) != nil {
		return "", 0, 0
	}
	// A definition omits the attributes that its earlier declaration has, so they are read from the declaration.
	declaration := entry
	if offset, ok := entry.Val(dwarf.AttrSpecification).(dwarf.Offset); ok {
		reader := data.Reader()
		reader.Seek(offset)
		if found, _ := reader.Next(); found != nil {
			declaration = found
		}
	}
	value := func(attribute dwarf.Attr) any {
		if v := entry.Val(attribute); v != nil {
			return v
		}
		return declaration.Val(attribute)
	}
	symbol, _ = value(dwarf.AttrLinkageName).(string)
	if symbol == "" {
		symbol, _ = value(dwarf.AttrName).(string)
	}
	fileNumber, _ := value(dwarf.AttrDeclFile).(int64)
	lineNumber, _ := value(dwarf.AttrDeclLine).(int64)
	return symbol, uint64(fileNumber), int(lineNumber)
}
