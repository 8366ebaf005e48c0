package toolchain

import (
	"path"
	"regexp"
	"strings"
)

var (
	systemFolder = regexp.MustCompile(`^/(usr|lib\w*)/`)
	systemName   = regexp.MustCompile(`^([SMrg]*crt([1in]|begin[ST]?|endS?)\.o|ld-linux.*|` +
		`lib(c|c_nonshared|m|mvec|gcc|gcc_s|gcc_eh|stdc\+\+|pthread|dl|rt)(-[\d.]+)?\.(a|so[\d.]*))$`)
)

// IsRuntime reports whether a file is start-up code or a system library, and not the student's own.
// Outside the system's folders it goes by the name, but only for an absolute path, which is how a compiler
// gives its files.
func IsRuntime(file string) bool {
	name := path.Base(file)
	return name == "crt0.o" || name == "libmini.a" || strings.HasPrefix(file, "/glasslink/") || systemFolder.MatchString(file) ||
		path.IsAbs(file) && !strings.HasPrefix(file, "/home/student/") && systemName.MatchString(name)
}
