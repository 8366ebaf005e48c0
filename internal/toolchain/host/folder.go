// Package host is where the machine meets the computer that it runs on: it makes a pack from that
// computer's toolchain, opens one from disk, and shows a folder to the machine.
package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"glasslink/internal/machine/vfs"
	"glasslink/internal/toolchain"
)

// OpenPack opens the pack in a folder.
func OpenPack(dir string) (*toolchain.Pack, error) {
	read := func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(dir, name)) }
	manifest, err := read(toolchain.ManifestName)
	if err != nil {
		return nil, fmt.Errorf("%s is not a toolchain pack: %w", dir, err)
	}
	return toolchain.Open(manifest, read)
}

// Folder is a vfs.Source of a folder's files. Symbolic links are shown as links, so the machine
// resolves them among its own files and they lead to nothing else of the host.
type Folder struct{ root *os.Root }

// OpenFolder opens a folder.
func OpenFolder(dir string) (Folder, error) {
	root, err := os.OpenRoot(dir)
	return Folder{root}, err
}

// Close lets go of the folder.
func (f Folder) Close() error { return f.root.Close() }

// Stat describes a file, folder or link. Devices, sockets and pipes are not shown.
func (f Folder) Stat(name string) (vfs.Info, bool) {
	stat, err := f.root.Lstat("." + name)
	if err != nil {
		return vfs.Info{}, false
	}
	info := vfs.Info{Perm: uint32(stat.Mode().Perm()), Size: stat.Size(), Date: stat.ModTime().UnixNano()}
	if runtime.GOOS == "windows" {
		info.Perm |= 0o111 // Windows has no such bit to lose
	}
	switch stat.Mode().Type() {
	case 0:
	case fs.ModeDir:
		info.Kind = vfs.Dir
	case fs.ModeSymlink:
		info.Kind = vfs.Symlink
		info.Target, err = f.root.Readlink("." + name)
	default:
		return info, false
	}
	return info, err == nil
}

// List gives the names in a folder.
func (f Folder) List(dir string) []string {
	entries, _ := fs.ReadDir(f.root.FS(), path.Join(".", dir)) // an unreadable folder looks empty
	var names []string
	for _, e := range entries {
		if _, shown := f.Stat(path.Join(dir, e.Name())); shown {
			names = append(names, e.Name())
		}
	}
	return names
}

// Read gives a file's content.
func (f Folder) Read(name string) ([]byte, error) {
	if info, _ := f.Stat(name); info.Size > toolchain.MaxBlob {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name[1:], toolchain.MaxBlob>>20)
	}
	data, err := f.root.ReadFile("." + name)
	if errors.Is(err, fs.ErrPermission) {
		return nil, vfs.EACCES
	}
	return data, err
}

// Save makes the changes in the folder. Nothing is removed unless all else was written.
func (f Folder) Save(changes []vfs.Change) error {
	for _, c := range changes {
		if c.Node != nil {
			if err := f.write(c.Path, c.Node); err != nil {
				return err
			}
		}
	}
	for _, c := range slices.Backward(changes) {
		if _, present := f.Stat("/" + c.Path); present && c.Node == nil {
			if err := f.root.Remove(c.Path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (f Folder) write(name string, node *vfs.Node) error {
	old, exists := f.Stat("/" + name)
	if exists && (old.Kind == vfs.Dir) != (node.Kind == vfs.Dir) {
		if err := f.root.RemoveAll(name); err != nil {
			return err
		}
	}
	if node.Kind == vfs.Dir {
		return f.root.MkdirAll(name, 0o777)
	}
	// The old file stays whole until the new one is.
	draft := path.Join(path.Dir(name), fmt.Sprintf(".glasslink-%d", os.Getpid()))
	defer f.root.Remove(draft)
	var err error
	if node.Kind == vfs.Symlink {
		err = f.root.Symlink(node.Target, draft)
	} else {
		err = f.root.WriteFile(draft, node.Bytes(), fs.FileMode(node.Perm))
		// make goes by the order in which files were made, which is not that of saving.
		_ = f.root.Chtimes(draft, time.Time{}, time.Unix(0, node.Date))
	}
	if err != nil {
		return err
	}
	return f.root.Rename(draft, name)
}

// libraries shows only the host's dynamic loaders and shared libraries.
type libraries struct{ Folder }

// Libraries gives a vfs.Source of the host's loaders and libraries, to mount at "/", or nil if
// the host's are of no use to an x86 Linux program.
func Libraries() vfs.Source {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return nil
	}
	root, err := OpenFolder("/")
	if err != nil {
		return nil
	}
	return libraries{root}
}

func (l libraries) Stat(name string) (vfs.Info, bool) {
	info, ok := l.Folder.Stat(name)
	if slices.Contains([]string{"/usr", "/etc", "/etc/ld.so.cache"}, name) {
		return info, ok
	}
	isLibrary, _ := path.Match("*.so*", path.Base(name))
	return info, ok && (isLibrary || info.Kind != vfs.File) &&
		slices.ContainsFunc([]string{"/lib", "/lib32", "/lib64", "/usr/lib", "/usr/lib32", "/usr/lib64"}, func(dir string) bool {
			_, inside := vfs.Within(dir, name)
			return inside
		})
}

func (l libraries) List(dir string) []string {
	return slices.DeleteFunc(l.Folder.List(dir), func(name string) bool {
		_, shown := l.Stat(path.Join(dir, name))
		return !shown
	})
}

// ReadProgram reads one file from anywhere on the host, and says whether it may be executed.
func ReadProgram(name string) (data []byte, executable bool, err error) {
	if name, err = filepath.EvalSymlinks(name); err != nil {
		return nil, false, err
	}
	folder, err := OpenFolder(filepath.Dir(name))
	if err != nil {
		return nil, false, err
	}
	defer folder.Close()
	inner := "/" + filepath.Base(name)
	info, shown := folder.Stat(inner)
	if !shown {
		return nil, false, vfs.EACCES
	}
	data, err = folder.Read(inner)
	return data, info.Perm&0o111 != 0, err
}
