package earlylink

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"golang.org/x/sys/unix"
)

// reserve allocates a file's blocks at once. Otherwise ext4 writes it out when it is renamed.
func reserve(f *os.File, size int) error { return unix.Fallocate(int(f.Fd()), 0, 0, int64(size)) }

// keepsReservations tells whether a write to a reserved block is sure to find room. It is not on a file
// system that copies on write, and through a mapping a full disk would be a signal and not an error.
func keepsReservations(f *os.File) bool {
	var system unix.Statfs_t
	safe := []int64{unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.TMPFS_MAGIC}
	return unix.Fstatfs(int(f.Fd()), &system) == nil && slices.Contains(safe, int64(system.Type))
}

// A draft is a mapped file that has no name yet, so that a failed or killed link leaves nothing behind.
type draft struct {
	file *os.File
	data []byte
}

// newDraft makes a draft in a path's folder. It gives nil if that cannot be done safely.
func newDraft(path string, size int) *draft {
	f, err := os.OpenFile(filepath.Dir(path), os.O_RDWR|unix.O_TMPFILE, 0o777)
	if err != nil {
		return nil
	}
	d := &draft{file: f}
	if _, err := os.Stat(d.handle()); err == nil && keepsReservations(f) && reserve(f, size) == nil {
		d.data, _ = unix.Mmap(int(f.Fd()), 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
	}
	if d.data == nil {
		f.Close()
		return nil
	}
	useHugePages(d.data)
	return d
}

// handle is the only path that leads to a file with no name.
func (d *draft) handle() string { return "/proc/self/fd/" + strconv.Itoa(int(d.file.Fd())) }

// name gives the file its first name. If it cannot, the draft is as it was.
func (d *draft) name(path string, mode os.FileMode) error {
	info, err := d.file.Stat()
	if err == nil && info.Mode()&^mode != 0 {
		err = d.file.Chmod(info.Mode() & mode)
	}
	if err != nil {
		return err
	}
	return unix.Linkat(unix.AT_FDCWD, d.handle(), unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW)
}

// close lets go of the file, since the kernel will not run a program that is mapped for writing.
func (d *draft) close() error {
	unix.Munmap(d.data) // it fails only for memory that is not mapped
	return d.file.Close()
}
