package options

import (
	"fmt"
	"strings"
)

// Release is the number of this version.
const Release = "0.1"

// Version is what --version prints. Build systems look for "GNU" in it to learn which flags to use.
const Version = "glasslink " + Release + " (compatible with GNU ld 2.40)\n"

// Answers gives what -v, -V, --print-output-format and --print-sysroot print.
func (o *Options) Answers() (text string) {
	if o.ShowVersion {
		text += Version
	}
	if o.ShowEmulations { // Makefiles search this for elf_i386
		text += "  Supported emulations:\n   elf_x86_64\n   elf_i386\n"
	}
	if o.ShowSysroot && strings.Trim(o.Sysroot, "/") != "" {
		text += o.Sysroot + "\n"
	}
	if o.ShowFormat && o.Flat {
		text += BinaryFormat + "\n"
	} else if o.ShowFormat {
		text += formatOf(o.Machine) + "\n"
	}
	return text
}

// Table is one list of flags, as --help and the manual give it.
type Table struct {
	Title string
	Rows  [][2]string // the spellings, and what they do
}

// Tables lists every flag.
func Tables() []Table {
	return []Table{
		{"Options", rows(honoured, "")},
		{"Options that GNU ld lacks", rows(own, "")},
		{"Keywords", rows(keywords, "-z ")},
		{"Accepted and ignored", append(rows(ignored, ""), rows(ignoredKeywords, "-z ")...)},
		{"Refused", rows(refused, "")},
	}
}

func rows(flags []flag, prefix string) (rows [][2]string) {
	for _, f := range flags {
		var spellings []string
		for name := range strings.FieldsSeq(f.Names) {
			spellings = append(spellings, spell(f, prefix, name))
		}
		rows = append(rows, [2]string{strings.Join(spellings, ", "), f.Help})
	}
	return rows
}

// oneDash lists the long flags that are customarily written with one dash.
const oneDash = " pie no-pie shared static nostdlib soname rpath rpath-link init fini plugin plugin-opt " +
	"dn dy dc dp dT non_shared call_shared flto flto-partition fuse-ld qmagic "

func spell(f flag, prefix, name string) string {
	separator := "="
	switch {
	case prefix != "":
	case len(name) == 1:
		prefix, separator = "-", " "
	case name[0] < 'a' || strings.Contains(oneDash, " "+name+" "):
		prefix = "-"
	default:
		prefix = "--"
	}
	switch {
	case f.Value == "":
		return prefix + name
	case f.optional():
		return prefix + name + "[=" + f.Value[1:]
	}
	return prefix + name + separator + f.Value
}

// Help is what --help prints.
func Help() string {
	const column = 32
	var text strings.Builder
	text.WriteString("Usage: glasslink ld [options] file...\n\n" +
		"Links x86-64 and i386 ELF objects, archives and shared libraries as GNU ld does.\n" +
		"@FILE reads more arguments from FILE.\n")
	for _, table := range Tables() {
		fmt.Fprintf(&text, "\n%s:\n", table.Title)
		for _, row := range table.Rows {
			if len(row[0]) > column {
				fmt.Fprintf(&text, "  %s\n", row[0])
				row[0] = ""
			}
			fmt.Fprintf(&text, "  %-*s %s\n", column, row[0], row[1])
		}
	}
	// libtool looks for this line before it will build shared libraries.
	text.WriteString("\nglasslink: supported targets: elf64-x86-64 elf32-i386 binary\n")
	text.WriteString("glasslink: supported emulations: elf_x86_64 elf_i386\n")
	return text.String()
}
