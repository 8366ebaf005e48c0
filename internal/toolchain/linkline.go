package toolchain

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// These marks stand for the user's arguments in a recorded link line.
const (
	OutputMark = "{output}"
	DirsMark   = "{dirs}"
	InputsMark = "{inputs}"
)

// LinkKinds are gcc's options that select a kind of output.
var LinkKinds = []string{"-pie", "-no-pie", "-static", "-static-pie", "-shared"}

// GCCLine is a gcc command line, sorted by what each argument means to a link.
type GCCLine struct {
	I386   bool
	Kinds  []string // those of LinkKinds that were given
	Output string
	Dirs   []string // -L options
	Inputs []string // files, -l options and linker options, in order
	// Layout holds the options that gcc passes to ld as they are, such as -T.
	Layout []string
	// NoStartFiles and NoLibraries leave out the start-up code and the C library. -nostdlib sets both.
	NoStartFiles, NoLibraries bool
	// Other holds the arguments that need the real driver: sources, and options that are not known here.
	Other []string
}

// sourceSuffixes are those that gcc hands to a compiler or assembler. Any other file goes to ld.
var sourceSuffixes = strings.Fields(".c .i .ii .h .hh .hpp .s .S .sx .cc .cp .cxx .cpp .CPP .c++ .C")

// IsSource says whether gcc takes a file of this name for something to compile or assemble.
func IsSource(name string) bool { return slices.Contains(sourceSuffixes, path.Ext(name)) }

// IsHeader says whether gcc takes a source of this name for a header, of which it makes no object.
func IsHeader(name string) bool {
	return slices.Contains([]string{".h", ".hh", ".hpp"}, path.Ext(name))
}

// IsDriver says whether a program is gcc or g++, under any of their names.
func IsDriver(program string) bool { return driverName.MatchString(path.Base(program)) }

var driverName = regexp.MustCompile(`^([\w-]+-)?(gcc|cc|g\+\+|c\+\+)(-[\d.]+)?$`)

// TakesValue says whether an option of gcc, or of its compiler, takes the next word as its value.
func TakesValue(option string) bool { return slices.Contains(valueOptions, option) }

var valueOptions = strings.Fields("-o -x -l -L -I -D -U -B -T -Ttext -Tdata -Tbss -e -u -z -include -imacros -isystem -iquote -idirafter -imultiarch -imultilib " +
	"-MF -MT -MQ -Xlinker -Xassembler -Xpreprocessor --param -dumpbase -dumpbase-ext -dumpdir")

// compileOnly says whether an option leaves the link line as it is.
func compileOnly(option string) bool {
	return slices.Contains(strings.Fields("-m64 -w -g -g3 -ggdb -pedantic -O -O0 -O1 -O2 -O3 -Og -Os "+
		"-fpic -fPIC -fpie -fPIE -fno-pic -fno-PIC -fno-pie -fno-PIE -fcommon -fno-common -fno-builtin -fno-stack-protector "+
		"-ffreestanding -nostdinc -mno-red-zone -fno-asynchronous-unwind-tables -ffunction-sections -fdata-sections"), option) ||
		strings.HasPrefix(option, "-std=") || strings.HasPrefix(option, "-W") && !strings.Contains(option, ",")
}

// ParseGCC sorts gcc's arguments.
func ParseGCC(args []string) GCCLine {
	line := GCCLine{Output: "a.out"}
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if slices.Contains([]string{"-o", "-L", "-l"}, arg) && i+1 < len(args) {
			i++
			arg += args[i]
		}
		flag, value := arg[:min(2, len(arg))], arg[min(2, len(arg)):]
		switch {
		case arg == "-m32":
			line.I386 = true
		case slices.Contains(LinkKinds, arg):
			line.Kinds = append(line.Kinds, arg)
		case arg == "-nostdlib" || arg == "-nostartfiles" || arg == "-nodefaultlibs":
			line.NoStartFiles = line.NoStartFiles || arg != "-nodefaultlibs"
			line.NoLibraries = line.NoLibraries || arg != "-nostartfiles"
		case (flag == "-T" || arg == "-e") && TakesValue(arg) && i+1 < len(args):
			i++
			line.Layout = append(line.Layout, arg, args[i])
		case flag == "-T" && !TakesValue(arg), arg == "-N", arg == "-n":
			line.Layout = append(line.Layout, arg)
		case arg == "-Xlinker" && i+1 < len(args):
			i++
			line.Inputs = append(line.Inputs, args[i])
		case strings.HasPrefix(arg, "-Wl,"):
			line.Inputs = append(line.Inputs, strings.Split(arg, ",")[1:]...)
		case flag == "-o" && value != "":
			line.Output = value
		case flag == "-L" && value != "":
			line.Dirs = append(line.Dirs, arg)
		case flag == "-l" && value != "":
			line.Inputs = append(line.Inputs, arg)
		case compileOnly(arg):
		case arg == "" || arg[0] == '-' || arg[0] == '@' || IsSource(arg):
			line.Other = append(line.Other, arg)
		default:
			line.Inputs = append(line.Inputs, arg)
		}
	}
	return line
}

// LinkLine gives the arguments that the pack's gcc would hand to ld, if the line only links and
// its mode was recorded. Otherwise the real driver has to run.
func (m Manifest) LinkLine(line GCCLine) ([]string, bool) {
	mode := line.Kinds
	if line.I386 {
		mode = append([]string{"-m32"}, mode...)
	}
	recorded, ok := m.LinkLines[strings.Join(mode, " ")]
	ok = ok && len(line.Layout) == 0 && !line.NoStartFiles && !line.NoLibraries
	// gcc refuses to write over an input. The real driver runs in that case, so that the message is its own.
	if !ok || len(line.Other) > 0 || len(line.Inputs) == 0 || slices.Contains(line.Inputs, line.Output) {
		return nil, false
	}
	var args []string
	for _, arg := range recorded {
		switch arg {
		case OutputMark:
			args = append(args, line.Output)
		case DirsMark:
			args = append(args, line.Dirs...)
		case InputsMark:
			args = append(args, line.Inputs...)
		default:
			args = append(args, arg)
		}
	}
	return args, true
}
