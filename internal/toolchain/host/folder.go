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
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/text/unicode/norm"

	"glasslink/internal/lang"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/parts"
	"glasslink/internal/toolchain"
)

// OpenPack opens the pack in a folder.
func OpenPack(dir string) (*toolchain.Pack, error) {
	read := func(name string) ([]byte, error) { return parts.ReadFile(os.DirFS(dir), name) }
	manifest, err := read(toolchain.ManifestName)
	if err != nil {
		return nil, fmt.Errorf("%s is not a toolchain pack: %w", dir, err)
	}
	return toolchain.Open(manifest, read)
}

// A disk is the part of os.Root that is used here. Tests have one that ignores case, and one that fails.
type disk interface {
	Lstat(name string) (fs.FileInfo, error)
	Readlink(name string) (string, error)
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	ReadFile(name string) ([]byte, error)
	Mkdir(name string, perm fs.FileMode) error
	Symlink(target, name string) error
	Link(old, name string) error
	Rename(old, name string) error
	Remove(name string) error
	Chmod(name string, mode fs.FileMode) error
	Chtimes(name string, read, written time.Time) error
	Close() error
}

// A view is a vfs.Source of a folder's files. Symbolic links are shown as links, so the machine
// resolves them among its own files and they lead to nothing else of the host.
type view struct{ disk disk }

func openView(dir string) (view, error) {
	root, err := os.OpenRoot(dir)
	return view{root}, err
}

// Close lets go of the folder.
func (f view) Close() error { return f.disk.Close() }

// Stat describes a file, folder or link. Devices, sockets and pipes are not shown.
func (f view) Stat(name string) (vfs.Info, bool) {
	stat, err := f.disk.Lstat("." + name)
	if err != nil {
		return vfs.Info{}, false
	}
	info := vfs.Info{Perm: uint32(shownPermissions(stat)), Size: stat.Size(), Date: stat.ModTime().UnixNano()}
	switch stat.Mode().Type() {
	case 0:
	case fs.ModeDir:
		info.Kind = vfs.Dir
	case fs.ModeSymlink:
		info.Kind = vfs.Symlink
		info.Target, err = f.disk.Readlink("." + name)
	default:
		return info, false
	}
	return info, err == nil
}

// List gives the names in a folder.
func (f view) List(dir string) []string {
	var names []string
	for _, e := range f.entries("." + dir) {
		if !isSpecial(e.Type()) {
			names = append(names, e.Name())
		}
	}
	return names
}

// entries lists a folder, or gives nothing if it cannot be read.
func (f view) entries(dir string) []fs.DirEntry {
	file, err := f.disk.OpenFile(dir, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a FIFO must not make it wait
	if err != nil {
		return nil
	}
	defer file.Close()
	entries, _ := file.ReadDir(-1)
	return entries
}

// isSpecial reports whether a file is a FIFO, a socket or a device.
func isSpecial(mode fs.FileMode) bool { return mode.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 }

// Read gives a file's content.
func (f view) Read(name string) ([]byte, error) {
	if info, _ := f.Stat(name); info.Size > toolchain.MaxBlob {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name[1:], toolchain.MaxBlob>>20)
	}
	data, err := f.disk.ReadFile("." + name)
	if errors.Is(err, fs.ErrPermission) {
		return nil, vfs.EACCES
	}
	return data, err
}

// Folder shows a folder to the machine, and remembers what the machine saw there. Save can then
// tell the machine's changes from those that someone else made meanwhile.
type Folder struct {
	view
	// Lang is the language of Save's errors.
	Lang lang.Lang

	mutex sync.Mutex
	seen  map[string]observation // by path from the folder, with no first slash
}

// An observation is what was at a name when the machine first looked, or when it read the file.
type observation struct {
	info fs.FileInfo // nil if nothing was there
	data []byte
	read bool
}

func (s observation) isDir() bool { return s.info != nil && s.info.IsDir() }

// OpenFolder opens a folder.
func OpenFolder(dir string) (*Folder, error) {
	v, err := openView(dir)
	return &Folder{view: v, seen: map[string]observation{}}, err
}

func (f *Folder) look(name string) observation {
	f.mutex.Lock()
	s, known := f.seen[name]
	f.mutex.Unlock()
	if known {
		return s
	}
	// A name is looked up only if its parent was a real folder. The machine may have replaced a symbolic link
	// with a folder, and the files behind the link are not in that folder.
	if dir := path.Dir(name); (dir == "." || f.look(dir).isDir()) && !f.misspelt(name) {
		s.info, _ = f.disk.Lstat(name)
	}
	f.remember(name, s)
	return s
}

// misspelt reports whether a name finds a file only because the disk ignores case. The machine is
// case-sensitive, as Linux is: if it saw one file as two, it could move one and remove the other.
func (f *Folder) misspelt(name string) bool {
	dir, base := path.Dir(name), norm.NFC.String(path.Base(name))
	for _, variant := range []string{strings.ToLower(base), strings.ToUpper(base)} {
		if _, err := f.disk.Lstat(path.Join(dir, variant)); err != nil {
			return false
		}
	}
	other := false
	for _, e := range f.entries(dir) {
		spelt := norm.NFC.String(e.Name())
		if spelt == base {
			return false
		}
		other = other || strings.EqualFold(spelt, base)
	}
	return other
}

func (f *Folder) remember(name string, s observation) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.seen[name] = s
}

// Stat describes a file, folder or link.
func (f *Folder) Stat(name string) (vfs.Info, bool) {
	inner := path.Join(".", name)
	if !f.look(path.Dir(inner)).isDir() || f.misspelt(inner) {
		return vfs.Info{}, false
	}
	f.look(inner)
	return f.view.Stat(name)
}

// List gives the names in a folder.
func (f *Folder) List(dir string) []string {
	if !f.look(path.Join(".", dir)).isDir() {
		return nil
	}
	return f.view.List(dir)
}

// Read gives a file's content.
func (f *Folder) Read(name string) ([]byte, error) {
	info, _ := f.disk.Lstat(name[1:])
	data, err := f.view.Read(name)
	if err == nil && !f.look(name[1:]).read {
		f.remember(name[1:], observation{info, data, true})
	}
	return data, err
}

// libraries shows only the host's dynamic loaders and shared libraries.
type libraries struct{ view }

// Libraries gives a vfs.Source of the host's loaders and libraries, to mount at "/", or nil if
// the host's are of no use to an x86 Linux program.
func Libraries() vfs.Source {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return nil
	}
	root, err := openView("/")
	if err != nil {
		return nil
	}
	return libraries{root}
}

func (l libraries) Stat(name string) (vfs.Info, bool) {
	info, ok := l.view.Stat(name)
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
	return slices.DeleteFunc(l.view.List(dir), func(name string) bool {
		_, shown := l.Stat(path.Join(dir, name))
		return !shown
	})
}

// ReadProgram reads one file from anywhere on the host, and says whether it may be executed.
func ReadProgram(name string) (data []byte, executable bool, err error) {
	name, err = filepath.EvalSymlinks(name)
	if err != nil {
		return nil, false, err
	}
	folder, err := openView(filepath.Dir(name))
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

// Disk gives a vfs.Source of all the host's files, to mount at "/". Nothing is ever saved to it.
func Disk() (vfs.Source, error) { return openView("/") }
