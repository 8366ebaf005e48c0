package host

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const noticeOpening = `This toolchain pack holds unchanged copies of programs, libraries and headers from
%s, with %s.

They are not part of glasslink, and each keeps its own licence. gcc and binutils are under the GNU
General Public License, and glibc is under the GNU Lesser General Public License. Whoever hands out
this pack must pass on these terms and make the matching source available.

`

// notice says whose the files are, under what terms, and where their source is.
func notice(compiler string, files []string) string {
	system := "an x86-64 Linux system"
	release, _ := os.ReadFile("/etc/os-release")
	for line := range strings.Lines(string(release)) {
		if name, ok := strings.CutPrefix(line, "PRETTY_NAME="); ok {
			system = strings.Trim(name, "\"\n")
		}
	}
	packages := debianPackages(files)
	if packages == "" {
		packages = "This system's packages could not be listed. Before handing out the pack, add here the\n" +
			"version, licence and source of each of these files:\n\n" + strings.Join(files, "\n") + "\n"
	}
	return fmt.Sprintf(noticeOpening, system, compiler) + packages
}

// debianPackages describes the packages that own the files, on Debian and its relatives.
func debianPackages(files []string) string {
	// dpkg knows some files by their path from before /lib and /bin moved into /usr.
	wanted := map[string]bool{}
	for _, name := range files {
		wanted[name], wanted[strings.TrimPrefix(name, "/usr")] = true, true
	}
	listing, err := runOnHost("", "dpkg-query", "--show", "--showformat",
		"${Package} ${Version} ${source:Package}=${source:Version}\n${db-fsys:Files}\n")
	if err != nil {
		return ""
	}
	owners := map[string]bool{}
	var current string
	for line := range strings.SplitSeq(listing, "\n") {
		if name, isFile := strings.CutPrefix(line, " "); !isFile {
			current = line
		} else if wanted[name] {
			owners[current] = true
		}
	}

	var list, terms strings.Builder
	quoted := map[string]bool{}
	quote := func(name string) string {
		name, _ = filepath.EvalSymlinks(name)
		text, err := os.ReadFile(name)
		if err != nil {
			return "not installed on this system; see the source"
		}
		if !quoted[name] {
			quoted[name] = true
			fmt.Fprintf(&terms, "\n======== %s ========\n\n%s", name, text)
		}
		return name + ", below"
	}
	for _, owner := range slices.Sorted(maps.Keys(owners)) {
		if f := strings.Fields(owner); len(f) == 3 {
			fmt.Fprintf(&list, "%s %s\n  licence: %s\n  source:  apt-get source %s\n", f[0], f[1], quote("/usr/share/doc/"+f[0]+"/copyright"), f[2])
		}
	}
	if list.Len() == 0 {
		return ""
	}
	for _, licence := range []string{"GPL-2", "GPL-3", "LGPL-2.1", "LGPL-3"} {
		quote("/usr/share/common-licenses/" + licence)
	}
	return list.String() + terms.String()
}
