package host

import (
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"glasslink/internal/lang"
	"glasslink/internal/machine/vfs"
	"glasslink/internal/output"
)

// The machine changes files in memory, and Save repeats the outcome on the disk, in three passes:
//
//  1. draft:   write each new content under a hidden name. If that fails, the folder is as it was.
//  2. install: rename the drafts. One that cannot have its name gets another.
//  3. remove:  take away the names that the machine removed.
//
// A moved file's draft is a hard link to it, so a move needs no room and keeps the file's identity.

var (
	msgNotSaved  = lang.M("%s could not be saved, so the folder was left as it was: %s", "无法保存 %s，因此文件夹保持原样：%s")
	msgSavedAs   = lang.M("%s was left alone (%s); this command's version is in %s", "没有改动 %s（%s）；本命令得到的版本在 %s 中")
	msgNotDone   = lang.M("%s was left alone (%s)", "没有改动 %s（%s）")
	msgMeanwhile = lang.M("it changed while the command ran", "它在命令运行期间发生了变化")
	msgSameName  = lang.M("this disk ignores case, and another file has that name", "这个磁盘不区分大小写，而另一个文件已用了这个名字")
	msgSpecial   = lang.M("it is not a plain file", "它不是普通文件")
	msgInTmp     = lang.M("%s was moved to /tmp, which lasts only as long as the command, so it was kept as %s", "%s 被移到了 /tmp，而 /tmp 只在命令运行期间存在，因此把它保留为 %s")
)

// A saver holds the state of one call of Save.
type saver struct {
	*Folder
	items    []*item
	removals map[string]bool
	made     []string // drafts and new folders, in order
	problems []error
}

// An item is a file, folder or link to be saved.
type item struct {
	name   string
	node   *vfs.Node
	origin string      // its name when the machine found it, or "" if it is new
	was    observation // what the machine found there

	draft   string   // "" if the file stays where it is
	rewrite bool     // its bytes are to be written in place, for the sake of its other hard links
	carried []string // in a folder that moved, the special files, which the machine does not see
	failed  bool
}

// Save makes the machine's changes in the folder. temporary are the files left in the machine's /tmp.
// The error has a line for each thing that was not done as the machine did it.
func (f *Folder) Save(changes []vfs.Change, temporary ...vfs.Change) error {
	defer clear(f.seen)
	s := &saver{Folder: f, removals: map[string]bool{}}
	for _, c := range changes {
		if c.Node != nil {
			s.add(c.Path, c.Node)
		} else if s.look(c.Path).info != nil {
			s.removals[c.Path] = true
		}
	}
	s.rescueFromTmp(temporary)
	for _, name := range slices.Sorted(maps.Keys(s.removals)) {
		if s.editedMeanwhile(name) {
			s.cancelRemoval(name)
			s.report(msgNotDone, name, msgMeanwhile.In(s.Lang))
		}
	}

	for _, it := range s.items {
		if err := s.draft(it); err != nil {
			for _, name := range slices.Backward(s.made) {
				s.disk.Remove(name)
			}
			return errors.New(lang.Say(s.Lang, msgNotSaved, it.name, output.Cause(err)))
		}
	}
	for _, it := range s.items {
		if err := s.install(it); err != nil {
			s.setAside(it, err)
		}
	}
	s.removeWithin(".")
	// A folder that loses its write permission must have been filled first.
	for _, it := range slices.Backward(s.items) {
		if it.node.Kind == vfs.Dir && !it.failed {
			s.setPermissions(it)
		}
	}
	return errors.Join(s.problems...)
}

func (s *saver) add(name string, node *vfs.Node) *item {
	it := &item{name: name, node: node}
	if origin := strings.TrimPrefix(node.Origin(), "/"); origin != "" && s.look(origin).info != nil {
		it.origin, it.was = origin, s.look(origin)
	}
	s.items = append(s.items, it)
	return it
}

func (s *saver) report(m lang.Message, args ...any) {
	s.problems = append(s.problems, errors.New(lang.Say(s.Lang, m, args...)))
}

// cancelRemoval keeps a name, and the folders that hold it, from being removed.
func (s *saver) cancelRemoval(name string) {
	for ; name != "."; name = path.Dir(name) {
		delete(s.removals, name)
	}
}

// editedMeanwhile tells whether a name now has something that the machine did not see there.
func (s *saver) editedMeanwhile(name string) bool {
	was := s.look(name)
	now, err := s.disk.Lstat(name)
	switch {
	case err != nil || now.IsDir() && was.isDir():
		return false
	case was.read && now.Mode().IsRegular(): // dates can be coarse, and editors touch files
		return !s.holds(name, was.data)
	}
	return !output.Unchanged(was.info, now)
}

func (s *saver) holds(name string, data []byte) bool {
	info, err := s.disk.Lstat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(data)) {
		return false
	}
	now, err := s.disk.ReadFile(name)
	return err == nil && bytes.Equal(now, data)
}

// rescueFromTmp saves each of the folder's files that would otherwise be left only in the machine's /tmp.
func (s *saver) rescueFromTmp(temporary []vfs.Change) {
	taken, savedContent := map[string]bool{}, map[string]bool{}
	for _, it := range s.items {
		taken[it.name] = true
		if it.node.Kind == vfs.File && len(temporary) > 0 {
			savedContent[string(it.node.Bytes())] = true
		}
	}
	for _, c := range temporary {
		if c.Node.Kind == vfs.Dir || c.Node.Kind == vfs.File && savedContent[string(c.Node.Bytes())] {
			continue
		}
		if left := c.Node.Left; left != "" {
			name := left
			for !s.endsAsFolder(path.Dir(name)) {
				name = path.Join(path.Dir(path.Dir(name)), path.Base(name))
			}
			if taken[name] || name != left || s.look(name).isDir() {
				name = s.freeName(name)
			}
			taken[name] = true
			s.cancelRemoval(name)
			s.add(name, c.Node)
			s.report(msgInTmp, left, name)
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(s.removals)) { // the file may have been moved by cp and rm
			if was := s.look(name); was.read && len(was.data) > 0 && bytes.Equal(was.data, c.Node.Bytes()) {
				s.cancelRemoval(name)
				s.report(msgInTmp, name, name)
			}
		}
	}
}

// endsAsFolder reports whether a name will be a folder, if its removal is cancelled.
func (s *saver) endsAsFolder(name string) bool {
	if i := slices.IndexFunc(s.items, func(it *item) bool { return it.name == name }); i >= 0 {
		return s.items[i].node.Kind == vfs.Dir
	}
	return name == "." || s.look(name).isDir() && s.endsAsFolder(path.Dir(name))
}

// install gives an item its final name.
func (s *saver) install(it *item) error {
	if !s.isFolder(path.Dir(it.name)) {
		return vfs.ENOTDIR
	}
	s.respell(it.name)
	now, _ := s.disk.Lstat(it.name)
	isDir := it.node.Kind == vfs.Dir
	switch {
	case now == nil || isDir && now.IsDir():
	case isSpecial(now.Mode()):
		return s.writeToFIFO(it, now)
	case s.misspelt(it.name):
		return errors.New(msgSameName.In(s.Lang))
	case it.draft == "" && !it.rewrite && !isDir: // only its permissions or its date change
	case s.editedMeanwhile(it.name) && !(it.node.Kind == vfs.File && s.holds(it.name, it.node.Bytes())):
		return errors.New(msgMeanwhile.In(s.Lang))
	case isDir != now.IsDir():
		s.removeWithin(it.name)
		if err := s.disk.Remove(it.name); err != nil {
			return err
		}
	}
	if isDir {
		return s.installFolder(it)
	}
	return s.installFile(it)
}

// respell gives a file the spelling that the machine gave it, on a disk where Main.c and main.c are one
// name. Writing the new name and removing the old one would delete the file.
func (s *saver) respell(name string) {
	now, err := s.disk.Lstat(name)
	if err != nil || len(s.removals) == 0 {
		return
	}
	for old := range s.removals {
		if !strings.EqualFold(norm.NFC.String(old), norm.NFC.String(name)) {
			continue
		}
		if other, err := s.disk.Lstat(old); err == nil && os.SameFile(now, other) {
			delete(s.removals, old)
			_ = s.disk.Rename(old, name) // or else it keeps its spelling
			s.remember(name, s.look(old))
		}
	}
}

// setAside saves an item that could not be installed under another name, and keeps the file that it came from.
func (s *saver) setAside(it *item, cause error) {
	it.failed = true
	if it.origin != "" {
		s.cancelRemoval(it.origin)
	}
	if it.draft == "" {
		s.report(msgNotDone, it.name, output.Cause(cause))
		return
	}
	name := s.freeName(path.Join(path.Dir(it.draft), path.Base(it.name)))
	if s.disk.Rename(it.draft, name) != nil {
		name = it.draft
	}
	s.report(msgSavedAs, it.name, output.Cause(cause), name)
}

// removeWithin carries out the removals inside a folder, the deepest first.
func (s *saver) removeWithin(dir string) {
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(s.removals))) {
		if !s.removals[name] || dir != "." && !strings.HasPrefix(name, dir+"/") {
			continue
		}
		delete(s.removals, name)
		// If the folder has become a symbolic link, its old files are gone, and this name would remove another folder's file.
		if !s.isFolder(path.Dir(name)) {
			continue
		}
		if err := s.disk.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			s.cancelRemoval(name)
			s.report(msgNotDone, name, output.Cause(err))
		}
	}
}

// isFolder reports whether a name is a folder that is reached through no symbolic link.
func (s *saver) isFolder(name string) bool {
	if name == "." {
		return true
	}
	info, err := s.disk.Lstat(name)
	return err == nil && info.IsDir() && s.isFolder(path.Dir(name))
}
