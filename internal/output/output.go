// Package output is how commands write their results: whole or not at all, never over an input,
// and not over a different file unless that is asked for.
//
// Files are first written into a hidden folder of drafts, on the disk where they belong. They are
// given their names, by renaming, only once all of them are complete.
package output

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"glasslink/internal/lang"
)

var (
	msgDiffers     = lang.M("%s is already there, and differs: move it away, or give --force to replace it", "%s 已存在且内容不同：请把它移走，或加上 --force 予以替换")
	msgIsInput     = lang.M("%s is one of this command's inputs: choose another name for the output", "%s 是本命令的输入之一：请为输出另选一个名字")
	msgIsFolder    = lang.M("%s is a folder", "%s 是一个文件夹")
	msgNoFolder    = lang.M("%s: there is no such folder to write it in", "%s：要写入的文件夹不存在")
	msgMeanwhile   = lang.M("%s changed while this command ran, so nothing was written", "%s 在本命令运行期间发生了变化，因此没有写入任何文件")
	msgInterrupted = lang.M("interrupted, so nothing was written", "已中断，因此没有写入任何文件")
	msgUnwritten   = lang.M("%s could not be written: %s", "无法写入 %s：%s")
)

// A File is one result.
type File struct {
	Name    string
	Data    []byte
	Private bool // only its owner may read it
	// Compare, if set, is called when a file of this name exists with other bytes, and says how the two are related.
	Compare func(old []byte) Relation
}

// A Relation says how a file on the disk relates to the one that would replace it.
type Relation int

const (
	Different Relation = iota // it may be someone's work
	Earlier                   // the command's own earlier result, unedited, which may be replaced
	Same                      // the same except for its dates, so it is left alone
)

// Options say what may be written.
type Options struct {
	Lang        lang.Lang
	Force       bool     // replace files that differ
	MakeFolders bool     // make the folders that are missing
	Inputs      []string // files that are not written even with Force
}

// Write writes all of some files, or none.
func (o Options) Write(files ...File) error {
	b := o.Begin()
	defer b.Close()
	for _, f := range files {
		if err := b.Add(f); err != nil {
			return err
		}
	}
	return b.Commit()
}

// A Batch is files that are to appear together.
type Batch struct {
	options Options
	stopped context.Context
	release func()
	drafts  map[string]string // each folder of drafts, by the folder that it lies in
	renames []rename
}

// A rename gives a draft its final name. The draft of a new folder has all its files inside.
type rename struct {
	draft, name string
	replaces    fs.FileInfo // nil if the name was free
}

// Begin starts a batch. Until Close, a signal to stop makes the batch fail, so that no draft is left.
func (o Options) Begin() *Batch {
	b := &Batch{options: o, drafts: map[string]string{}}
	b.stopped, b.release = CatchStop()
	return b
}

// Close removes the drafts that have not been committed.
func (b *Batch) Close() {
	for _, dir := range b.drafts {
		os.RemoveAll(dir)
	}
	b.release()
}

// DraftPrefix begins the name of a file or folder that is still being written. Only SIGKILL or a crash
// leaves one behind.
const DraftPrefix = ".glasslink-"

// Add checks that a file may be written, and drafts it.
func (b *Batch) Add(f File) error {
	if b.stopped.Err() != nil {
		return b.fail(msgInterrupted)
	}
	old, err := os.Stat(f.Name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return b.unwritten(f.Name, err)
	}
	if old != nil && !old.Mode().IsRegular() && !old.IsDir() {
		return b.unwritten(f.Name, stream(b.stopped, f))
	}
	parent, rest := locate(f.Name)
	switch {
	case slices.ContainsFunc(b.options.Inputs, func(input string) bool { return isAt(input, old, parent, rest) }):
		return b.fail(msgIsInput, f.Name)
	case old != nil && old.IsDir():
		return b.fail(msgIsFolder, f.Name)
	case len(rest) > 1 && !b.options.MakeFolders:
		return b.fail(msgNoFolder, f.Name)
	}
	if old != nil {
		if relation := f.compare(); relation == Same {
			return nil
		} else if relation == Different && !b.options.Force {
			return b.fail(msgDiffers, f.Name)
		}
	}
	return b.unwritten(f.Name, b.draft(f, old, parent, rest))
}

func (f File) compare() Relation {
	old, err := os.ReadFile(f.Name)
	switch {
	case err != nil:
		return Different
	case bytes.Equal(old, f.Data):
		return Same
	case len(old) == 0: // an empty file, such as mktemp makes, holds no work
		return Earlier
	case f.Compare != nil:
		return f.Compare(old)
	}
	return Different
}

// stream writes to a device or a pipe, such as /dev/stdout, which must not be replaced by a file.
func stream(stopped context.Context, f File) error {
	done := make(chan error, 1)
	go func() { done <- os.WriteFile(f.Name, f.Data, 0o644) }()
	select {
	case err := <-done:
		return err
	case <-stopped.Done():
		return syscall.EINTR
	}
}

// locate follows symbolic links to where a name leads: a folder that exists, and the path from there.
func locate(name string) (parent string, rest []string) {
	if real, err := filepath.EvalSymlinks(name); err == nil {
		name = real
	} else if target, err := os.Readlink(name); err == nil && isMissing(name) {
		if !filepath.IsAbs(target) {
			dir, _ := filepath.Split(name)
			target = dir + target
		}
		return locate(target)
	}
	// Dir and Clean would take "link/.." for the folder that holds the link.
	dir, base := filepath.Split(name)
	if real, err := filepath.EvalSymlinks(cmp.Or(dir, ".")); err == nil || base == "" {
		return cmp.Or(real, dir), []string{base}
	}
	parent, rest = locate(strings.TrimRightFunc(dir, func(r rune) bool { return r == '/' || r == filepath.Separator }))
	return parent, append(rest, base)
}

func isMissing(name string) bool {
	_, err := os.Stat(name)
	return errors.Is(err, fs.ErrNotExist)
}

// isAt reports whether an input is the file old, under any of its names, or would be made at place.
func isAt(input string, old fs.FileInfo, parent string, rest []string) bool {
	if info, err := os.Stat(input); err == nil || old != nil {
		return err == nil && old != nil && os.SameFile(info, old)
	}
	inputParent, inputRest := locate(input)
	first, _ := os.Stat(parent)
	second, _ := os.Stat(inputParent)
	return os.SameFile(first, second) && slices.EqualFunc(rest, inputRest, strings.EqualFold)
}

func (b *Batch) draft(f File, old fs.FileInfo, parent string, rest []string) error {
	if b.drafts[parent] == "" {
		dir, err := os.MkdirTemp(parent, DraftPrefix)
		if err != nil {
			return err
		}
		b.drafts[parent] = dir
	}
	draft := filepath.Join(b.drafts[parent], filepath.Join(rest...))
	if err := os.MkdirAll(filepath.Dir(draft), 0o755); err != nil {
		return err
	}
	perm := fs.FileMode(0o644)
	if f.Private {
		perm = 0o600
	}
	// The file is written under a temporary name, so that no incomplete file has a result's name, even among the drafts.
	part := filepath.Join(b.drafts[parent], DraftPrefix+"part")
	file, err := os.OpenFile(part, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	if old != nil && !f.Private {
		_ = file.Chmod(old.Mode().Perm()) // not every disk has permissions
	}
	if err := Fill(file, f.Data); err != nil {
		return err
	}
	r := rename{filepath.Join(b.drafts[parent], rest[0]), filepath.Join(parent, rest[0]), old}
	if !slices.ContainsFunc(b.renames, func(other rename) bool { return other.name == r.name }) {
		b.renames = append(b.renames, r)
	}
	return os.Rename(part, draft)
}

// Fill writes a new file, syncs it and closes it. Some disks report that they are full only at the sync or the close.
func Fill(file *os.File, data []byte) error {
	_, err := file.Write(data)
	return cmp.Or(err, file.Sync(), file.Close())
}

// Commit gives the drafts their names, in the order in which they were added.
func (b *Batch) Commit() error {
	if b.stopped.Err() != nil {
		return b.fail(msgInterrupted)
	}
	for _, r := range b.renames {
		if now, err := os.Lstat(r.name); err == nil && !b.options.Force && !Unchanged(r.replaces, now) {
			return b.fail(msgMeanwhile, r.name)
		}
	}
	for _, r := range b.renames {
		if err := os.Rename(r.draft, r.name); err != nil {
			return b.unwritten(r.name, err)
		}
	}
	return nil
}

// Unchanged reports whether two stats of a name found the same file. before is nil if the first found nothing.
func Unchanged(before, now fs.FileInfo) bool {
	return before != nil && before.Mode().Type() == now.Mode().Type() && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime())
}

func (b *Batch) fail(m lang.Message, args ...any) error {
	return errors.New(lang.Say(b.options.Lang, m, args...))
}

func (b *Batch) unwritten(name string, err error) error {
	if err == nil {
		return nil
	}
	return b.fail(msgUnwritten, name, Cause(err))
}

// Cause is the system's reason for a failure, without the name of a draft, which would tell the user nothing.
func Cause(err error) string { return cmp.Or(errors.Unwrap(err), err).Error() }
