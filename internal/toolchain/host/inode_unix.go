//go:build unix

package host

import (
	"io/fs"
	"os"
	"syscall"
)

// Umask gives the permissions that this process withholds from new files. Nothing else may be
// making a file meanwhile, since the only way to read the mask is to set it.
func Umask() uint32 {
	mask := syscall.Umask(0o077)
	syscall.Umask(mask)
	return uint32(mask)
}

func hasOtherLinks(info fs.FileInfo) bool { return info.Sys().(*syscall.Stat_t).Nlink > 1 }

// copyOwner copies a file's owner if it can: only root can give a file to another user.
func copyOwner(file *os.File, from fs.FileInfo) {
	stat := from.Sys().(*syscall.Stat_t)
	_ = file.Chown(-1, int(stat.Gid))
	_ = file.Chown(int(stat.Uid), -1)
}
