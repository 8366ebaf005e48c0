//go:build unix

package earlylink

import (
	"os"
	"syscall"
)

// mapFile makes a file's bytes appear in memory until the process ends. Only the pages that are
// looked at are read, and most of an archive never is.
func mapFile(f *os.File, size int) ([]byte, error) {
	return syscall.Mmap(int(f.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_PRIVATE)
}
