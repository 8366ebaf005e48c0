package loading

import (
	"bytes"
	"debug/elf"
	"path"
	"strconv"
	"strings"
	"unicode/utf8"

	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/objfile"
	"glasslink/internal/shellword"
	"glasslink/internal/textfile"
	"glasslink/linker/diag"
)

// Refused explains why execve would not start the file that a command names. It gives nothing if the error
// number says it all.
func Refused(s Setting, name string, err *machine.ExecError) []*Finding {
	return refused(s, &refusal{name, s.Dir, err})
}

func refused(s Setting, r *refusal) []*Finding {
	place := vfs.Join(r.dir, r.name)
	f, program := newFinding(diag.Error, say("cannot-execute", "file", r.name, "cause", r.err.Error())), s.open(place)
	if program == nil {
		if !s.noteUnreadable(f, place) {
			return nil
		}
		return []*Finding{f}
	}
	bare := bareNotes(r.name, program)
	if len(bare) > 0 && (r.err.Refusal == machine.NotELF || r.err.Refusal == machine.NotExecutable || r.err.Kills()) {
		f.Notes = bare
		return []*Finding{f}
	}
	switch r.err.Refusal {
	case machine.NoInterpreter:
		return []*Finding{s.noInterpreter(r, program)}
	case machine.NotExecutable:
		s.noteNoExecuteBit(f, r.name, place)
	case machine.Relocatable:
		f.note(say("object-not-linked", "file", r.name))
	case machine.BadAddress:
		f.note(say("unmappable-segment", "file", r.name))
		f.note(say("perhaps-for-bare-machine"))
	case machine.OffPage:
		f.Notes = offPageNotes(r.name, program)
	case machine.OtherProcessor:
		f.note(say("for-other-processor", "file", r.name, "machine", machineName(program)))
	case machine.Damaged:
		f.note(say("damaged-headers", "file", r.name))
	case machine.NotELF:
		what := notAProgram(r.name, program.data)
		f.note(what)
		if what.Code == "not-elf" {
			f.Notes = append(f.Notes, say("perhaps-flat-binary"), say("only-linux-programs"))
		}
	default:
		return nil
	}
	return []*Finding{f}
}

func (s Setting) noteNoExecuteBit(f *Finding, name, place string) {
	command := shellword.Line([]string{"chmod", "+x", s.show(place)})
	f.note(say("no-execute-bit", "file", name, "command", command))
	f.try(remedy{first: command})
}

func notAProgram(name string, data []byte) diag.Message {
	switch {
	case foreignFormat(data) != "":
		return say("for-other-system", "file", name, "format", foreignFormat(data))
	case objfile.IsArchive(data):
		return say("is-archive", "file", name)
	case len(data) == 0:
		return say("is-empty", "file", name)
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf#!")):
		return say("script-has-mark", "file", name)
	case textfile.IsText(data) && (utf8.Valid(data) || bytes.Contains(data, []byte("\n"))):
		return say("not-a-program", "file", name)
	}
	return say("not-elf", "file", name)
}

// loaders gives the path of glibc's dynamic loader, which the psABI of Linux fixes.
var loaders = map[elf.Machine]string{elf.EM_X86_64: "/lib64/ld-linux-x86-64.so.2", elf.EM_386: "/lib/ld-linux.so.2"}

// LoaderFor gives the dynamic loader for an ELF file's processor, or "".
func LoaderFor(f *objfile.File) string { return loaders[f.Machine] }

func (s Setting) noInterpreter(r *refusal, program *file) *Finding {
	interpreter := r.err.Interpreter
	f := newFinding(diag.Error, say("interpreter-missing", "file", r.name, "interpreter", interpreter, "cause", r.err.Error()))
	if !objfile.IsELF(program.data) {
		s.noteScript(f, program, interpreter)
		return f
	}
	loader, named := LoaderFor(program.elf), s.open(vfs.Join(r.dir, interpreter))
	f.note(say("interpreter-role"))
	switch {
	case interpreter == loader && named == nil && s.LacksPack:
		f.note(say("loader-in-pack", "bits", program.bits()))
		return f
	case interpreter == loader && named == nil:
		f.note(say("loader-not-installed", "bits", program.bits()))
		return f
	case strings.Contains(interpreter, "ld-musl") || strings.HasPrefix(interpreter, "/system/bin/linker"):
		f.note(say("loader-of-other-libc", "interpreter", interpreter))
		return f
	case interpreter == loader:
		return f
	case interpreter == "/lib/ld64.so.1" || interpreter == "/usr/lib/libc.so.1":
		f.note(say("interpreter-by-default", "interpreter", interpreter))
	case named != nil && objfile.IsELF(named.data) && named.elf.Is64 != program.elf.Is64:
		f.note(say("other-width", "file", interpreter, "bits", named.bits(), "wanted", program.bits()))
	case named == nil && s.Confined:
		f.note(say("machine-is-confined"))
	}
	f.note(say("name-the-loader", "loader", loader, "bits", program.bits()))
	f.try(s.relink(program, change{drop: interpreter, ld: []string{"-dynamic-linker", loader}})...)
	f.try(remedy{loader: loader})
	return f
}

func (s Setting) noteScript(f *Finding, script *file, interpreter string) {
	if strings.HasSuffix(interpreter, "\r") {
		s.noteCarriageReturn(f, script)
		return
	}
	f.note(say("script-interpreter", "interpreter", interpreter))
	line, _, _ := bytes.Cut(script.data, []byte("\n"))
	whole := strings.Trim(strings.TrimPrefix(string(line), "#!"), " \t\"'")
	if meant := s.open(vfs.Join(s.Dir, whole)); meant != nil && whole != interpreter || strings.IndexAny(interpreter, `"'`) == 0 {
		f.note(say("first-line-not-quoted"))
		if meant != nil {
			f.try(remedy{loader: path.Clean(meant.place)})
		}
		return
	}
	other := path.Join("/usr/bin", path.Base(interpreter))
	switch named := s.open(vfs.Join(s.Dir, interpreter)); {
	case named == nil && s.open(other) != nil:
		f.note(say("interpreter-elsewhere", "other", other))
		f.try(remedy{loader: other})
	case named == nil && s.Confined:
		f.note(say("machine-is-confined"))
	case named != nil:
		if node, err := s.FS.Stat(named.real); err == nil && node.Perm&0o111 == 0 {
			s.noteNoExecuteBit(f, interpreter, named.place)
		}
	}
}

// NotInPath explains a script whose first line has env start a command that is in no folder of PATH.
func NotInPath(script, command string) []*Finding {
	f := newFinding(diag.Error, say("interpreter-missing", "file", script, "interpreter", command, "cause", vfs.ENOENT.Error()))
	f.note(say("env-finds-nothing", "interpreter", command))
	return []*Finding{f}
}

// CutShort explains a program that lacks a part of its segments, which execve does not check. It gives nothing
// for any other.
func CutShort(s Setting, place string) []*Finding {
	program := s.open(place)
	if program == nil || !objfile.IsELF(program.data) || !program.isCutShort() {
		return nil
	}
	f := newFinding(diag.Error, say("program-incomplete", "file", s.show(place)))
	f.note(say("is-cut-short", "file", s.show(place), "size", strconv.Itoa(len(program.data))))
	return []*Finding{f}
}

// LinkedAsLibrary explains a program that was linked with -shared, which execve does not check. It gives nothing
// for any other file.
func LinkedAsLibrary(s Setting, place string) []*Finding {
	program := s.open(place)
	if program == nil || !program.suits(program) || program.elf.Interpreter() != "" || program.export("main", "") == nil {
		return nil
	}
	f := newFinding(diag.Error, say("program-is-library", "file", s.show(place)))
	f.note(say("link-without-shared"))
	f.try(s.relink(program, change{drop: "-shared"})...)
	return []*Finding{f}
}

func (s Setting) noteCarriageReturn(f *Finding, script *file) {
	f.note(say("carriage-return"))
	f.try(remedy{first: shellword.Line([]string{"sed", "-i", `s/\r$//`, s.show(script.place)})})
}

// WindowsScript warns of a script whose first line ends in a carriage return, which the built-in shell
// forgives and Linux does not. It gives nothing for any other.
func WindowsScript(s Setting, name string) []*Finding {
	script := s.open(vfs.Join(s.Dir, name))
	if script == nil {
		return nil
	}
	if line, _, _ := bytes.Cut(script.data, []byte("\n")); !bytes.HasSuffix(line, []byte("\r")) {
		return nil
	}
	f := newFinding(diag.Caution, say("script-for-windows", "file", name))
	s.noteCarriageReturn(f, script)
	return []*Finding{f}
}

// noteUnreadable says why a path that exists gives no file, and reports whether it has.
func (s Setting) noteUnreadable(f *Finding, place string) bool {
	node, _, err := s.FS.Find(place, false)
	if err != nil {
		return false
	}
	leadsTo := path.Clean(vfs.Join(path.Dir(place), node.Target))
	switch target, err := s.FS.Stat(place); {
	case err != nil && s.isUnseen(leadsTo):
		f.note(say("link-leaves-the-machine", "file", s.show(place), "target", node.Target))
	case err != nil:
		f.note(say("broken-link", "file", s.show(place), "target", node.Target))
	case target.Kind == vfs.Dir:
		f.note(say("is-folder", "file", s.show(place)))
	case target.Perm&0o400 == 0 || target.Load() == vfs.EACCES:
		f.note(say("no-read-permission", "file", s.show(place)))
		f.try(remedy{first: shellword.Line([]string{"chmod", "+r", s.show(place)})})
	default:
		return false
	}
	return true
}
