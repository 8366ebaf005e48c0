package advice

import (
	"debug/elf"
	"path"
	"slices"
	"strings"

	"glasslink/linker/internal/evidence"
	"glasslink/linker/internal/report"
	"glasslink/linker/outline"
	"glasslink/linker/record"
)

var machineFlags = map[elf.Machine]string{elf.EM_X86_64: "-m64", elf.EM_386: "-m32"}

// wrongArchitecture explains a 32-bit file in a 64-bit link, or the reverse. It says whether to recompile
// that file or to change the architecture of the whole link.
func (q *inquiry) wrongArchitecture() {
	file, other := q.d.Facts["file"], elf.EM_386
	if q.Machine == elf.EM_386 {
		other = elf.EM_X86_64
	}
	theirs, ours := machineFlags[other], machineFlags[q.Machine]
	if tool := q.toolOfRefused(file); tool != evidence.Compiler {
		// Assembly is written for one processor, so the flag that it was assembled with may be the right one.
		q.note("assembled-for-other", "file", file, "bits", theirs[len("-m"):], "wanted", ours[len("-m"):], "command", syntaxOf(tool).assemble[q.Machine])
	}
	for i, f := range q.Files {
		if id := record.FileID(i); f.Kind == record.ObjectFile && f.Included && (q.IsUserFile(id) || !q.line.fromDriver) {
			if len(q.plain.notes) == 0 {
				q.note("mixed-architectures", "file", file, "other", q.DisplayName(id), "flag", ours, "otherFlag", theirs)
			} else {
				q.note("build-all-alike", "other", q.DisplayName(id), "flag", theirs)
			}
			return
		}
	}
	if q.line.fromDriver {
		q.note("gcc-architecture", "file", file, "flag", theirs)
		return
	}
	q.note("ld-architecture", "file", file, "emulation", q.d.Facts["emulation"])
	if !slices.ContainsFunc(q.Args, func(arg string) bool { return arg == "-m" || strings.HasPrefix(arg, "-melf_") }) && len(q.line.items) > 0 {
		first := q.line.items[0].Arg
		q.plain.repair.replace(first, append([]string{"-m", q.d.Facts["emulation"]}, q.line.words(first)...)...)
	}
	for i, arg := range q.Args {
		if arg == "-m" && i+1 < len(q.Args) {
			q.plain.repair.replace(i+1, q.d.Facts["emulation"])
		} else if strings.HasPrefix(arg, "-melf_") {
			q.plain.repair.replace(i, "-m"+q.d.Facts["emulation"])
		}
	}
}

// toolOfRefused tells what made an object that the link refused, and that is therefore not in the record.
func (a *advisor) toolOfRefused(file string) evidence.Tool {
	data, _ := a.host.ReadFile(file) // a member of an archive cannot be read by its name, and counts as compiled
	alone := evidence.New(&record.Record{Files: []record.File{{Kind: record.ObjectFile, Name: file, Data: data}}})
	return alone.Tool(0)
}

// nasmSourceOf finds the source for nasm that has an object's name, or "".
func (a *advisor) nasmSourceOf(object string) string {
	for _, s := range a.survey.Sources() {
		if stem(s.Name) == stem(path.Base(object)) && outline.IsAssembly(s.Name) && (path.Ext(s.Name) != ".s" && path.Ext(s.Name) != ".S" || s.Mentions("\nglobal ")) {
			return s.Path
		}
	}
	return ""
}

// unknownFormat guesses at a file that nasm made without -f elf64. By default it writes bare machine code.
func (q *inquiry) unknownFormat() {
	if source := q.nasmSourceOf(q.d.Facts["file"]); source != "" {
		q.guess(likely, "perhaps-nasm-format", "file", source, "command", nasm.assemble[q.Machine]+" "+report.ForShell(source))
	}
}

// foreign explains an object that was compiled for another system or processor.
func (q *inquiry) foreign() {
	format := q.d.Facts["format"]
	system := map[string]string{"Mach-O": "macOS", "PE/COFF": "Windows"}[format]
	switch source := q.nasmSourceOf(q.d.Facts["file"]); {
	case system != "" && source != "":
		q.note("assembled-for-system", "system", system, "command", nasm.assemble[q.Machine]+" "+report.ForShell(source))
	case system != "":
		q.note("made-for-system", "system", system)
	case format == "zip" || format == "gzip":
		q.note("unpack-first")
	default:
		q.note("made-for-processor")
	}
}

// sourceInArchive points out the first source file that was archived in place of its object.
func (q *inquiry) sourceInArchive() {
	if i := slices.IndexFunc(q.Files, func(f record.File) bool { return outline.IsSource(f.Member) }); i >= 0 {
		q.note("source-in-archive", "library", q.Files[q.Files[i].Parent].Name, "member", q.Files[i].Member)
	}
}

// standIn explains a small text that a download left in place of a library.
func (q *inquiry) standIn(file string) {
	data, _ := q.host.ReadFile(file) // the link has just read it
	const longestName = 255
	switch text := strings.TrimSpace(string(data[:min(len(data), longestName)])); {
	case strings.HasPrefix(text, "version https://git-lfs"):
		q.prove(inTheLink, "lfs-pointer", "file", file)
	case strings.Contains(text, ".so") && !strings.ContainsAny(text, " \n(") && q.exists(path.Join(path.Dir(file), text)):
		q.prove(inTheLink, "link-copied-as-text", "file", file, "target", text, "command", "ln -sf "+report.ForShell(text)+" "+report.ForShell(file))
	}
}

// textFile explains a source file that was given to ld in place of its object.
func (q *inquiry) textFile() {
	file := q.d.Facts["file"]
	if q.d.Code == "text-file" && !outline.IsSource(file) && q.brokenScript(file) {
		return
	}
	if !outline.IsSource(file) {
		q.standIn(file)
		if q.d.Code == "text-file" {
			q.note("perhaps-source")
		}
		q.unknownFormat()
		return
	}
	object := strings.TrimSuffix(file, path.Ext(file)) + ".o"
	if q.nasmSourceOf(file) == path.Clean(file) || path.Ext(file) == ".asm" {
		q.note("assemble-first", "command", nasm.assemble[q.Machine]+" "+report.ForShell(file), "object", object)
	} else {
		q.note("compile-first", "file", report.ForShell(file), "object", path.Base(object))
	}
	if arg := slices.Index(q.Args, file); arg >= 0 && q.exists(object) {
		q.plain.repair.replace(arg, object)
	}
}
