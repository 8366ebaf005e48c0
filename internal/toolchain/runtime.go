package toolchain

import "regexp"

var runtimeName = regexp.MustCompile(`^/(usr|lib\w*)/|(^|/)([Srg]*crt\w*\.o|ld-linux[^/]*|` +
	`lib(c|m|mvec|mini|gcc|stdc\+\+|pthread|dl|rt)(_\w+|-[\d.]+)?\.(a|so[\d.]*))$`)

// IsRuntime tells the start-up code and the system's libraries from the student's own files.
func IsRuntime(file string) bool { return runtimeName.MatchString(file) }
