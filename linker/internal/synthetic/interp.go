package synthetic

import (
	"debug/elf"

	"glasslink/linker/diag"
	"glasslink/linker/internal/report"
)

// newInterp makes .interp, the path of the dynamic loader. The kernel starts that program first,
// and it loads the libraries before the executable runs.
func (s *Sections) newInterp() Section {
	o := s.p.Options
	if !s.p.Dynamic || !o.Executable() || o.NoInterpreter {
		return Section{}
	}
	interpreter := o.Interpreter
	if interpreter == "" {
		interpreter = s.p.Arch.Interpreter
		s.log.Add(report.New(diag.Caution, "default-interpreter", "interpreter", interpreter))
	}
	return Section{Name: ".interp", Type: elf.SHT_PROGBITS, Flags: readOnly, Align: 1, Data: []byte(interpreter + "\x00")}
}
