//go:build !unix

package host

import (
	"io/fs"
	"os"
)

// Umask is 0 on a system that has no umask.
func Umask() uint32 { return 0 }

func hasOtherLinks(fs.FileInfo) bool { return false }

func copyOwner(*os.File, fs.FileInfo) {}
