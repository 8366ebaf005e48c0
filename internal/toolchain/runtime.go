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

// IsRuntime tells the start-up code and the system's libraries from the student's own files. A
// compiler that is installed elsewhere gives its files by absolute paths, so only those are known by name.
func IsRuntime(file string) bool {
	name := path.Base(file)
	return name == "crt0.o" || name == "libmini.a" || strings.HasPrefix(file, "/glasslink/") || systemFolder.MatchString(file) ||
		path.IsAbs(file) && !strings.HasPrefix(file, "/home/student/") && systemName.MatchString(name)
}
