package resolve

import (
	"debug/elf"

	"glasslink/linker/diag"
	"glasslink/linker/internal/input"
	"glasslink/linker/internal/input/object"
	"glasslink/linker/internal/options"
	"glasslink/linker/internal/report"
	"glasslink/linker/record"
)

// A file's first bytes usually say what it is. -b, a script's TARGET and --just-symbols overrule them.

// setFormat obeys -b or TARGET, which hold for every later file.
func (s *scanner) setFormat(item options.Item) {
	s.readsBinary = item.Name == options.BinaryFormat
	if !options.IsInputFormat(item.Name) {
		s.fail(item.Span.Blame(report.Error("unknown-input-format", "format", item.Name)))
	}
}

// conversionFor tells how the file that an item names is to be read.
func (s *scanner) conversionFor(item options.Item) record.Conversion {
	if item.Conversion == "" && s.readsBinary {
		return record.FromBinary
	}
	return item.Conversion
}

// convert makes an object of a file, if that is asked for and the file allows it.
func (s *scanner) convert(f *File, how record.Conversion) (problem *diag.Diagnostic) {
	const maxBinarySize = 1 << 31
	var converted []byte
	switch how {
	case "":
		return nil
	case record.FromBinary:
		if uint64(len(f.Data)) > maxBinarySize {
			return report.OverLimit(f.Name, "st_size", len(f.Data), uint64(maxBinarySize))
		}
		if kind, _, _ := input.Identify(f.Name, f.Data); kind == record.ObjectFile || kind == record.ArchiveFile {
			s.log.Add(report.New(diag.Caution, "object-as-binary", "file", f.Name, "format", s.Arch.Format))
		}
		converted = object.FromBinary(f.Name, f.Data, s.Arch.Class, s.Arch.Machine)
	case record.FromSymbols:
		kind, machine, refusal := input.Identify(f.Name, f.Data)
		switch isExecutable := refusal != nil && refusal.Code == "executable-input"; {
		case kind == record.SharedFile:
			return report.Error("just-symbols-of-shared", "file", f.Name)
		case machine == elf.EM_NONE || refusal != nil && !isExecutable:
			return nil // as in GNU ld, an archive or a script is linked as usual
		}
		converted, problem = object.FromSymbols(f.Name, f.Data, machine)
	}
	f.Conversion, f.Original, f.Data = how, f.Data, converted
	return problem
}
