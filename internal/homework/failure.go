package homework

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/toolchain"
	"glasslink/internal/workspace"
	"glasslink/linker/diag"
	"glasslink/linker/record"
)

// This file decides whether a failed build is a question's answer or the teacher's mistake.

// The answers that are a word and not a value.
const (
	keyError      = "ERROR"
	keyUncompiled = "DOES NOT COMPILE"
	keyUnknown    = "UNKNOWN"
	keyCrash      = "CRASH"
	keyNothing    = "NOTHING"
)

// compileError matches gcc's error at a place in a source. A missing file or header is a "fatal
// error", and says nothing about the program.
var compileError = regexp.MustCompile(`(?m)^\S.*:\d+(:\d+)?: error: .*$`)

// loaderError matches what ld.so prints when it cannot load a program.
var loaderError = regexp.MustCompile(`: (error while loading shared libraries|symbol lookup error): `)

// wasCutShort tells whether a line neither exited nor crashed, and so shows nothing of what its program does.
func (t *trial) wasCutShort() bool {
	return t.ending == workspace.Limited || t.ending == workspace.NotRun
}

func (t *trial) doesNotCompile() bool { return t.status != 0 && t.rejected != "" }

// couldNotStart tells whether a failure says nothing about the program, because a file, an option or the
// pack is missing, or the line has a syntax error. Only a link, the compiler or a run gives a verdict.
func (t *trial) couldNotStart() bool {
	if t.link != nil && t.link.Failed {
		return t.record() == nil || t.record().Reached < record.Resolved
	}
	return t.link == nil && t.rejected == "" && t.stderr != "" && t.ending == workspace.Exited
}

var (
	slipNeverLinks = slip("never-links", lang.M("The linker gets nothing until each source compiles. Read each one alone, as the compiler does.",
		"每个源文件都通过编译之后，才轮到链接器。请像编译器那样，单独阅读每一个源文件。"))
	slipCompiles = slip("compiles", lang.M("Each source compiles. The compiler reads one at a time, and cannot see what the others declare or define.",
		"每个源文件都能通过编译。编译器一次只读一个文件，看不到其他文件声明或定义了什么。"))
)

// offerDoesNotCompile adds "does not compile" to the possible answers of every question that runs a
// compiler, so that the offer gives nothing away.
func (s *Sheet) offerDoesNotCompile(line string) {
	if s.exercise.Toolchain != "" && slices.ContainsFunc(strings.Fields(line), toolchain.IsSource) {
		s.Task = Say(lang.M("%s If a source does not compile, write DOES NOT COMPILE.", "%s若有源文件无法编译，写 DOES NOT COMPILE（无法编译）。"), s.Task)
	}
}

// errors lists the errors of the last link.
func (t *trial) errors() (errors []diag.Diagnostic) {
	if t.link == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(t.link.Diagnostics), func(d diag.Diagnostic) bool {
		return d.Severity != diag.Error || d.Code == "too-many-errors"
	})
}

// setupError returns an error for the teacher if a link fails only because of how the exercise is set up.
// Students would rightly say that the program links.
func (s *Sheet) setupError(t *trial) (first error) {
	for _, d := range slices.Backward(t.errors()) {
		switch name := d.Facts["symbol"]; {
		case d.Code == "undefined-reference" && onlyRuntimeLacks(t.record(), name):
			first = s.mistake("link", lang.M("the link fails only because the built-in runtime has no %s, which the system's libraries have: name a toolchain and link with gcc, or do without %[1]s",
				"链接失败只是因为内置运行库没有 %s，而系统的库中有：请指定 toolchain 并用 gcc 链接，或者不使用 %[1]s"), name)
		case d.Code == "needs-pic" && t.record().Kind == record.PIE:
			first = s.mistake("link", lang.M("the link fails only because it makes a PIE, and %s was compiled for fixed addresses: link with -no-pie, or compile with -fPIE",
				"链接失败只是因为要生成 PIE，而 %s 是按固定地址编译的：请用 -no-pie 链接，或用 -fPIE 编译"), d.Facts["file"])
		default:
			return nil
		}
	}
	return first
}

// onlyRuntimeLacks tells whether a name is undefined only because the link uses libmini.a in place of the
// system's libraries.
func onlyRuntimeLacks(r *record.Record, name string) bool {
	isMini := func(f record.File) bool { return path.Base(f.Path) == "libmini.a" }
	// If the exercise defines the name itself and runs ld, the failure is its lesson on static or on
	// library order, even if libc defines the name too.
	isOwn := slices.ContainsFunc(r.Files, func(f record.File) bool { return slices.Contains(f.Offers, name) }) ||
		slices.ContainsFunc(r.Symbols, func(s record.Symbol) bool { return s.Local && sourceName(s.Name) == name })
	return slices.ContainsFunc(r.Files, isMini) && examples.SystemDefines(name) && (!isOwn || usesBuiltInRuntime(r.Args))
}
