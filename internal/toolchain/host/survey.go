package host

import (
	"bytes"
	"debug/elf"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"glasslink/internal/objfile"
	"glasslink/internal/toolchain"
)

// These lists say what a pack holds. An optional file is taken if the host has it.
var (
	requiredPrograms = strings.Fields("gcc cpp as ar ranlib nm objdump readelf size strings strip objcopy ld.bfd")
	optionalPrograms = strings.Fields("g++ addr2line c++filt make sh grep head tail wc diff cmp sort sed hexdump od file " +
		"ls cat cp mv rm mkdir chmod ln touch echo env test [")
	driverPrograms = strings.Fields("cc1 cc1plus collect2 lto-wrapper as")
	driverFiles    = strings.Fields(`liblto_plugin.so specs crt1.o Scrt1.o rcrt1.o crti.o crtn.o
		crtbegin.o crtbeginS.o crtbeginT.o crtend.o crtendS.o crtfastmath.o
		libc.so libc.a libm.so libm.a libmvec.so libgcc.a libgcc_eh.a libgcc_s.so libgcc_s.so.1
		libdl.a libdl.so libdl.so.2 libpthread.a libpthread.so libpthread.so.0 librt.a librt.so librt.so.1
		libstdc++.so libstdc++.a`)
	dataFiles = strings.Fields("/etc/ld.so.cache /bin/sh /usr/share/misc/magic.mgc")
	cHeaders  = strings.Fields(`assert complex ctype errno fenv float inttypes iso646 limits locale math setjmp
		signal stdalign stdarg stdatomic stdbool stddef stdint stdio stdlib stdnoreturn string tgmath threads time
		uchar wchar wctype alloca byteswap cpuid dirent dlfcn elf endian err error execinfo fcntl fnmatch getopt glob
		grp libgen link malloc memory netdb poll pthread pwd regex sched search semaphore spawn strings syscall
		termios ucontext unistd unwind utime wait emmintrin arpa/inet netinet/in gnu/lib-names gnu/libc-version
		sys/auxv sys/file sys/ioctl sys/mman sys/param sys/random sys/resource sys/select sys/socket sys/stat
		sys/syscall sys/time sys/times sys/types sys/uio sys/utsname sys/wait`)
)

// survey finds the files of the host's toolchain.
type survey struct {
	manifest toolchain.Manifest
	files    []string // the regular files, by path without links
}

// runOnHost runs one of the host's programs and gives what it printed.
func runOnHost(stdin string, argv ...string) (string, error) {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH")}
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", strings.Join(argv, " "), err, out)
	}
	return strings.TrimSpace(string(out)), err
}

func surveyHost() (*survey, error) {
	if target, err := runOnHost("", "gcc", "-dumpmachine"); err != nil {
		return nil, fmt.Errorf("a pack is made from the host's gcc: %w", err)
	} else if !strings.HasPrefix(target, "x86_64-") || !strings.Contains(target, "linux") {
		return nil, fmt.Errorf("a pack needs a gcc for x86-64 Linux, and this one is for %s", target)
	}
	version, err := runOnHost("", "gcc", "--version")
	if err != nil {
		return nil, err
	}
	version, _, _ = strings.Cut(version, "\n")
	s := &survey{manifest: toolchain.Manifest{
		Version: toolchain.Version, Compiler: version,
		LinkLines: map[string][]string{},
		Entries:   map[string]toolchain.Entry{"/usr": {Dir: true}, "/usr/bin": {Dir: true}},
	}}
	if err := s.addPrograms(); err != nil {
		return nil, err
	}
	if err := s.addTarget(); err != nil {
		return nil, err
	}
	if libc, _ := runOnHost("", "gcc", "-m32", "-print-file-name=libc.so"); strings.Contains(readScript(libc), "elf32-i386") {
		if err := s.addTarget("-m32"); err != nil {
			return nil, err
		}
	}
	for _, name := range dataFiles {
		s.add(name)
	}
	slices.Sort(s.files)
	return s, nil
}

func (s *survey) addPrograms() error {
	for _, name := range slices.Concat(requiredPrograms, optionalPrograms) {
		found, err := exec.LookPath(name)
		if err != nil && slices.Contains(requiredPrograms, name) {
			return fmt.Errorf("a pack needs gcc and binutils: %w", err)
		}
		if err == nil && s.addProgram(found) {
			if _, ok := s.manifest.Entries["/usr/bin/"+name]; !ok {
				s.manifest.Entries["/usr/bin/"+name] = toolchain.Entry{Link: found}
			}
		}
	}
	for _, name := range driverPrograms {
		if found, _ := runOnHost("", "gcc", "-print-prog-name="+name); path.IsAbs(found) {
			s.addProgram(found)
		}
	}
	// gcc checks that a file named ld exists before it runs it. The machine runs glasslink in its place, so
	// the file is empty.
	s.manifest.Entries["/usr/bin/ld"] = toolchain.Entry{Executable: true}
	return nil
}

var absolutePath = regexp.MustCompile(`(?:^|[\s(])(/[^\s()*]+)`)

func (s *survey) addPathsIn(text string) {
	for _, match := range absolutePath.FindAllStringSubmatch(text, -1) {
		s.add(match[1])
	}
}

// addProgram takes a program or shared library, and the libraries that it loads.
func (s *survey) addProgram(name string) bool {
	data, err := os.ReadFile(name)
	if err != nil || !objfile.IsELF(data) {
		return false
	}
	file := objfile.Read(data)
	s.add(name)
	if file.Type != elf.ET_REL {
		libraries, _ := runOnHost("", "ldd", name) // fails for a static program, which loads none
		s.addPathsIn(libraries)
	}
	if soname := file.Soname(); soname != "" {
		if real, err := filepath.EvalSymlinks(name); err == nil {
			s.add(path.Join(path.Dir(real), soname))
		}
	}
	return true
}

// readScript gives the text of a library that is really a linker script, such as libc.so.
func readScript(name string) string {
	if stat, err := os.Stat(name); err != nil || stat.Size() > 4096 {
		return ""
	}
	text, _ := os.ReadFile(name)
	if bytes.IndexByte(text, 0) >= 0 {
		return ""
	}
	return string(text)
}

// addTarget takes the libraries, headers and link lines of one architecture.
func (s *survey) addTarget(flags ...string) error {
	gcc := func(stdin string, args ...string) (string, error) {
		return runOnHost(stdin, slices.Concat([]string{"gcc"}, flags, args)...)
	}
	for _, name := range driverFiles {
		if found, _ := gcc("", "-print-file-name="+name); path.IsAbs(found) && !s.addProgram(found) {
			s.add(found)
			s.addPathsIn(readScript(found))
		}
	}

	var includes strings.Builder
	for _, name := range cHeaders {
		fmt.Fprintf(&includes, "#if __has_include(<%[1]s.h>)\n#include <%[1]s.h>\n#endif\n", name)
	}
	// Which headers a header includes depends on the options.
	for _, options := range []string{"-O0", "-O2 -D_GNU_SOURCE -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2"} {
		headers, err := gcc(includes.String(), append(strings.Fields(options), "-xc", "-M", "-")...)
		if err != nil {
			return err
		}
		s.addPathsIn(headers)
	}
	if headers, err := gcc("#include <bits/stdc++.h>\n#include <cxxabi.h>\n#include <stdlib.h>\n#include <math.h>\n", "-xc++", "-std=gnu++20", "-M", "-"); err == nil {
		s.addPathsIn(headers)
	}

	for _, kind := range append([]string{""}, toolchain.LinkKinds...) {
		plan, err := gcc("", append(strings.Fields(kind), "-###", "-o", toolchain.OutputMark, "-L"+toolchain.DirsMark, "-Wl,"+toolchain.InputsMark)...)
		if err == nil {
			s.recordLinkLine(strings.TrimSpace(strings.Join(flags, " ")+" "+kind), plan)
		}
	}
	return nil
}

// recordLinkLine keeps the arguments of collect2 from the output of "gcc -###".
func (s *survey) recordLinkLine(mode, plan string) {
	_, line, found := strings.Cut(plan, "/collect2 ")
	if !found {
		return
	}
	line, _, _ = strings.Cut(line, "\n")
	var args []string
	for words := strings.Fields(line); len(words) > 0; words = words[1:] {
		switch arg := strings.Trim(words[0], `"`); {
		case arg == "-plugin": // only for LTO objects, and it names a temporary file
			words = words[1:]
		case strings.HasPrefix(arg, "-plugin-opt="):
		case arg == "-L"+toolchain.DirsMark:
			args = append(args, toolchain.DirsMark)
		default:
			args = append(args, arg)
			s.addPathsIn(strings.TrimPrefix(arg, "-L"))
		}
	}
	s.manifest.LinkLines[mode] = args
}

// add takes what is at a path, with every folder and link on the way, so that the path means in
// the pack what it means on the host. A folder's content is not taken.
func (s *survey) add(name string) {
	if _, err := os.Stat(name); err != nil {
		return
	}
	place := "/"
	for rest := strings.Split(name, "/"); len(rest) > 0; {
		next := path.Join(place, rest[0])
		rest = rest[1:]
		entry, known := s.manifest.Entries[next]
		if !known {
			stat, err := os.Lstat(next)
			if err != nil {
				return
			}
			switch stat.Mode().Type() {
			case fs.ModeDir:
				entry.Dir = true
			case fs.ModeSymlink:
				entry.Link, _ = os.Readlink(next)
			default:
				entry.Executable = stat.Mode()&0o100 != 0
				s.files = append(s.files, next)
			}
			s.manifest.Entries[next] = entry
		}
		if entry.Link == "" {
			place = next
			continue
		}
		if path.IsAbs(entry.Link) {
			place = "/"
		}
		rest = append(strings.Split(entry.Link, "/"), rest...)
	}
}
