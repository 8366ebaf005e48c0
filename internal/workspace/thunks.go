package workspace

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"glasslink/internal/objfile"
	"glasslink/internal/toolchain"
)

const (
	thunkPrefix  = "__x86.get_pc_thunk."
	thunkArchive = RuntimeDir + "/32/libthunks.a"
)

// thunkCode is "mov (%esp), REGISTER; ret", by the register's name.
func thunkCode(register string) (code []byte, known bool) {
	number := slices.Index([]string{"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"}, register)
	return []byte{0x8b, byte(number<<3 | 4), 0x24, 0xc3}, number >= 0 && register != "sp"
}

// thunkArgs gives the arguments that make an i386 link with the built-in runtime get the thunks that
// it would get from the real gcc. glibc's crti.o has the one for %ebx, and a PIE's crtbeginS.o the one
// for %edx. Those come first, so their COMDAT groups displace an object's own copy, and link labs
// that blank out that copy still run. libgcc has the rest, for objects that lack them.
//
// A thunk is added only where the objects have no copy that works, so that no other program moves.
func (sh *shell) thunkArgs(line toolchain.GCCLine) (args []string) {
	inStartFiles := []string{"bx", "dx"}
	if slices.Contains(line.Kinds, "-no-pie") || slices.Contains(line.Kinds, "-static") {
		inStartFiles = inStartFiles[:1]
	}
	wanted, defined := map[string]bool{}, map[string]bool{}
	for _, input := range line.Inputs {
		data, _ := sh.w.fs.ReadFile(sh.path(input)) // ld reports what is not a file
		object := objfile.Read(data)
		for _, symbol := range object.Symbols(object.SymbolTable()) {
			register, isThunk := strings.CutPrefix(symbol.Name, thunkPrefix)
			code, known := thunkCode(register)
			if !isThunk || !known || defined[register] {
				continue
			}
			section := object.Section(symbol.Section).Data
			works := bytes.HasPrefix(section[min(symbol.Value, uint64(len(section))):], code)
			defined[register] = symbol.IsDefined()
			wanted[register] = !symbol.IsDefined() || !works && slices.Contains(inStartFiles, register)
		}
	}
	for _, register := range slices.Sorted(maps.Keys(wanted)) {
		if wanted[register] {
			args = append(args, "-u", thunkPrefix+register)
		}
	}
	if args == nil {
		return nil
	}
	return append(args, thunkArchive)
}
