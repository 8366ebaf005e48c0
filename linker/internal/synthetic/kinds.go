package synthetic

// Kind says which synthetic section is meant. Those from NumKinds on have no constant: they are the
// blocks of COMMON symbols, and the extra sections of ld -r.
type Kind int32

const (
	Interp Kind = iota
	PropertyNote
	BuildID
	PackageNote
	SysVHash
	GNUHash
	DynSym
	DynStr
	VersionIndexes
	VersionDefinitions
	VersionNeeds
	PackedRelocs
	DynRelocs
	PLTRelocs
	PLT
	DirectPLT
	SecondPLT
	EHFrameHeader
	PLTFrames
	DirectPLTFrames
	SecondPLTFrames
	ReadOnlyCopies
	Dynamic
	GOTPLT
	GOT
	Copies
	SymTab
	SymTabIndexes
	StrTab
	SectionNames
	NumKinds
)

// constructors is the list of synthetic sections. They are made in the order of the constants, so
// a constructor can look only at the sections whose Kinds come before its own.
//
// To add a section, give it a Kind and a line here. Its constructor says all the rest: its name,
// size, links and bytes. The layout places it by its flags, and the writer writes it. Only a section
// that needs more calls for another file: package defaultscript for an exact position, layout/segments.go
// for a program header, dynamic.go for an entry in .dynamic, and partial.go for a place in ld -r's output.
var constructors = [NumKinds]func(*Sections) Section{
	Interp:             (*Sections).newInterp,             // interp.go
	PropertyNote:       (*Sections).newPropertyNote,       // notes.go
	BuildID:            (*Sections).newBuildID,            // notes.go
	PackageNote:        (*Sections).newPackageNote,        // notes.go
	SysVHash:           (*Sections).newSysVHash,           // hash.go
	GNUHash:            (*Sections).newGNUHash,            // gnuhash.go
	DynSym:             (*Sections).newDynSym,             // dynsym.go
	DynStr:             (*Sections).newDynStr,             // dynstr.go
	VersionIndexes:     (*Sections).newVersionIndexes,     // versions.go
	VersionDefinitions: (*Sections).newVersionDefinitions, // versions.go
	VersionNeeds:       (*Sections).newVersionNeeds,       // versions.go
	PackedRelocs:       (*Sections).newPackedRelocs,       // relr.go
	DynRelocs:          (*Sections).newDynRelocs,          // reladyn.go
	PLTRelocs:          (*Sections).newPLTRelocs,          // relaplt.go
	PLT:                (*Sections).newPLT,                // plt.go
	DirectPLT:          (*Sections).newDirectPLT,          // plt.go
	SecondPLT:          (*Sections).newSecondPLT,          // plt.go
	EHFrameHeader:      (*Sections).newEHFrameHeader,      // ehframehdr.go
	PLTFrames:          newFramesFor(PLT),                 // pltframes.go
	DirectPLTFrames:    newFramesFor(DirectPLT),           // pltframes.go
	SecondPLTFrames:    newFramesFor(SecondPLT),           // pltframes.go
	ReadOnlyCopies:     (*Sections).newReadOnlyCopies,     // copies.go
	Dynamic:            (*Sections).newDynamic,            // dynamic.go
	GOTPLT:             (*Sections).newGOTPLT,             // gotplt.go
	GOT:                (*Sections).newGOT,                // got.go
	Copies:             (*Sections).newCopies,             // copies.go
	SymTab:             (*Sections).newSymTab,             // symtab.go
	SymTabIndexes:      (*Sections).newSymTabIndexes,      // partial.go
	StrTab:             (*Sections).newStrTab,             // symtab.go
	SectionNames:       (*Sections).newSectionNames,       // shstrtab.go
}
