package host

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"syscall"
	"time"

	"glasslink/internal/machine/vfs"
	"glasslink/internal/output"
)

// This file writes the individual files and folders for Save.

// draft does all the work for an item that needs room on the disk, and replaces nothing yet.
func (s *saver) draft(it *item) error {
	if it.node.Kind == vfs.Dir {
		return s.draftFolder(it)
	}
	dir := path.Dir(it.name)
	for !s.isFolder(dir) { // a file still has the name of this new folder
		dir = path.Dir(dir)
	}
	draft := path.Join(dir, output.DraftPrefix+rand.Text()[:10])
	if it.node.Kind == vfs.Symlink {
		it.draft, s.made = draft, append(s.made, draft)
		return s.disk.Symlink(it.node.Target, draft)
	}
	if now, err := s.disk.Lstat(it.origin); err == nil && now.Mode().IsRegular() {
		same := it.was.read && bytes.Equal(it.was.data, it.node.Bytes())
		if same && it.name == it.origin {
			return nil
		}
		if (same || hasOtherLinks(now)) && !s.editedMeanwhile(it.origin) {
			it.rewrite = !same
			if it.name == it.origin {
				return nil
			}
			if s.disk.Link(it.origin, draft) == nil { // not every disk has hard links
				it.draft, s.made = draft, append(s.made, draft)
				return nil
			}
			it.rewrite = false
		}
	}
	file, err := s.disk.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fs.FileMode(it.node.Perm))
	if err != nil {
		return err
	}
	it.draft, s.made = draft, append(s.made, draft)
	if it.origin != "" {
		copyOwner(file, it.was.info)
	}
	_ = file.Chmod(fs.FileMode(it.node.Perm)) // the umask is already applied; not every disk has permissions
	return output.Fill(file, it.node.Bytes())
}

func (s *saver) draftFolder(it *item) error {
	if it.origin != "" && it.origin != it.name {
		for _, entry := range s.entries(it.origin) {
			if isSpecial(entry.Type()) {
				it.carried = append(it.carried, entry.Name())
			}
		}
	}
	if !s.isFolder(path.Dir(it.name)) {
		return nil
	}
	now, err := s.disk.Lstat(it.name)
	if err != nil {
		s.made = append(s.made, it.name)
		return s.makeFolder(it)
	}
	if perm := fs.FileMode(it.node.Perm); now.IsDir() && perm&^now.Mode()&0o700 != 0 {
		_ = s.disk.Chmod(it.name, now.Mode()|perm&0o700) // the drafts inside report any failure
	}
	return nil
}

func (s *saver) makeFolder(it *item) error {
	return s.disk.Mkdir(it.name, fs.FileMode(it.node.Perm)|0o700)
}

func (s *saver) installFolder(it *item) error {
	if !s.isFolder(it.name) {
		if err := s.makeFolder(it); err != nil {
			return err
		}
	}
	for _, name := range it.carried {
		if _, err := s.disk.Lstat(path.Join(it.name, name)); err != nil {
			_ = s.disk.Rename(path.Join(it.origin, name), path.Join(it.name, name)) // a failure shows when the old folder is removed
		}
	}
	return nil
}

func (s *saver) installFile(it *item) error {
	untouched := it.draft == "" && !it.rewrite
	if it.draft != "" {
		if err := s.disk.Rename(it.draft, it.name); err != nil {
			return err
		}
		s.disk.Remove(it.draft) // rename leaves it, if both are links to one file
		it.draft = ""
	}
	if it.node.Kind != vfs.File {
		return nil
	}
	if it.rewrite {
		if err := s.overwrite(it.name, it.node.Bytes()); err != nil {
			return err
		}
	}
	chmodded := s.setPermissions(it)
	// The file gets the machine's date, because make compares dates and files are not saved in the order in
	// which they were made. A mere chmod is left out: the machine changes the date for it, and Linux does not.
	if !untouched || !chmodded && !s.editedMeanwhile(it.name) {
		_ = s.disk.Chtimes(it.name, time.Time{}, time.Unix(0, it.node.Date))
	}
	return nil
}

// setPermissions applies a new folder's permissions, or those that the machine changed.
func (s *saver) setPermissions(it *item) (changed bool) {
	now, err := s.disk.Lstat(it.name)
	if err != nil {
		return false
	}
	perm := fs.FileMode(it.node.Perm)
	changed = it.origin != "" && perm != shownPermissions(it.was.info)
	if perm == now.Mode().Perm() || !changed && it.origin == it.name {
		return changed
	}
	// As chmod does, this keeps a folder's setgid bit. Not every disk has permissions.
	if err := s.disk.Chmod(it.name, now.Mode()&(fs.ModeSetgid|fs.ModeSticky)|perm); err != nil && changed {
		s.report(msgNotDone, it.name, output.Cause(err))
	}
	return changed
}

func shownPermissions(info fs.FileInfo) fs.FileMode {
	if runtime.GOOS == "windows" {
		return info.Mode().Perm() | 0o111 // Windows has no such bit to lose
	}
	return info.Mode().Perm()
}

// overwrite writes into a file in place. It first writes the part past the old end, so a full disk leaves
// the old content.
func (s *saver) overwrite(name string, data []byte) error {
	file, err := s.disk.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	common := min(info.Size(), int64(len(data)))
	if _, err := file.WriteAt(data[common:], common); err != nil {
		return cmp.Or(file.Truncate(info.Size()), err)
	}
	if _, err := file.WriteAt(data[:common], 0); err != nil {
		return err
	}
	return cmp.Or(file.Truncate(int64(len(data))), file.Sync())
}

// writeToFIFO gives what the machine wrote at a FIFO's name to the FIFO's reader, if it has one.
func (s *saver) writeToFIFO(it *item, special fs.FileInfo) error {
	refusal := errors.New(msgSpecial.In(s.Lang))
	if special.Mode().Type() != fs.ModeNamedPipe || it.node.Kind != vfs.File || it.origin != "" {
		return refusal
	}
	pipe, err := s.disk.OpenFile(it.name, os.O_WRONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return refusal
	}
	defer pipe.Close()
	const timeout = 10 * time.Second // signals wait until the folder is saved
	_ = pipe.SetWriteDeadline(time.Now().Add(timeout))
	if _, err := pipe.Write(it.node.Bytes()); err != nil {
		return err
	}
	return s.disk.Remove(it.draft)
}

// freeName gives NAME.saved, with a number if that is taken.
func (s *saver) freeName(name string) string {
	free := name + ".saved"
	for n := 2; s.isTaken(free); n++ {
		free = fmt.Sprintf("%s.saved-%d", name, n)
	}
	return free
}

func (s *saver) isTaken(name string) bool {
	_, err := s.disk.Lstat(name)
	return err == nil || slices.ContainsFunc(s.items, func(it *item) bool { return it.name == name })
}
