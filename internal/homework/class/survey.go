package class

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"slices"
	"strings"

	"glasslink/internal/handout"
	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// This file looks at every file once, and opens the archives. Nothing is ever written to disk.

// Limits on unpacking. An archive has an allowance of bytes, which its members and their members use up.
const (
	maxAllowance  = 1 << 30
	baseAllowance = 64 << 20
	maxExpansion  = 100      // bytes of allowance for each byte of the archive
	entryCost     = 2 << 10  // what a name takes of the allowance
	holdingCost   = 4        // for each byte that has to stay in memory
	maxInnerZip   = 32 << 20 // a zip inside another archive has to be read whole
	maxNesting    = 4
)

var (
	errAllowance = homework.Say(lang.M("it is in an archive that unpacks to too much: unpack that first", "它所在的压缩包解开后过大：请先解开该压缩包"))
	errTooDeep   = homework.Say(lang.M("it lies inside too many other archives", "它嵌套在太多层压缩包之中"))
	errPassword  = homework.Say(lang.M("it is a zip with a password", "它是带密码的 zip"))
)

// A source is a file's bytes.
type source struct {
	size int64
	open func() (io.Reader, error)
	// reopenable says that open will work again when the file is marked. A tar's members can be read only once.
	reopenable bool
	at         io.ReaderAt // nil inside an archive
	within     *allowance  // likewise
}

type allowance struct {
	left  int64
	outer *allowance
	depth int
}

// spend takes from this allowance and those around it, and tells whether there was enough.
func (a *allowance) spend(bytes int64) bool {
	if a == nil {
		return true
	}
	if bytes > a.left || !a.outer.spend(bytes) {
		return false
	}
	a.left -= bytes
	return true
}

// metered reads at the cost of an allowance.
type metered struct {
	io.Reader
	*allowance
}

func (m metered) Read(into []byte) (int, error) {
	n, err := m.Reader.Read(into)
	if !m.spend(int64(n)) {
		return 0, errAllowance
	}
	return n, err
}

// survey makes the tree of the operands.
func (c *collector) survey(operands []Operand) *node {
	root := &node{kind: folder}
	for _, operand := range operands {
		top := root.add(operand.Name, folder)
		builder := treeBuilder{top, map[string]*node{}}
		for _, f := range operand.Files {
			n := top
			if f.Path != "" {
				n = builder.place(f.Path)
			}
			switch {
			case n == nil:
			case f.Own != nil:
				n.kind, n.why = teachers, f.Own
			case f.Fault != nil:
				c.examine(n, failed(f.Fault))
			default:
				open := func() (io.Reader, error) { return io.NewSectionReader(f.Data, 0, f.Size), nil }
				c.examine(n, source{size: f.Size, open: open, reopenable: true, at: f.Data})
			}
		}
	}
	c.labelFolders(root)
	c.reconsider(root)
	return root
}

func failed(err error) source { return source{open: func() (io.Reader, error) { return nil, err }} }

func (c *collector) labelFolders(n *node) {
	if n.kind == folder && !n.isArchive {
		n.label = c.names.read(n.name, false)
	}
	slices.SortStableFunc(n.children, func(a, b *node) int {
		if n.parent == nil { // the operands stay in the teacher's order
			return 0
		}
		return strings.Compare(a.name, b.name)
	})
	for _, child := range n.children {
		c.labelFolders(child)
	}
}

// unpack makes an archive's node a folder of its members. What cannot be read gets a node that says so.
func (c *collector) unpack(n *node, format string, src source, content io.Reader) {
	room := &allowance{left: min(baseAllowance+maxExpansion*src.size, c.Allowance), outer: src.within}
	if src.within != nil {
		room.depth = src.within.depth + 1
	}
	n.kind, n.isArchive = folder, true
	builder := treeBuilder{n, map[string]*node{}}
	var err error
	switch {
	case room.depth == maxNesting:
		err = errTooDeep
	case format == "zip":
		err = c.unzip(builder, src, content, room)
	case format == "gzip":
		err = c.gunzip(builder, content, room)
	default:
		err = c.untar(builder, content, room)
	}
	if err == nil {
		return
	}
	why := homework.Say(lang.M("%s could not be unpacked (%s)", "无法解包 %s（%s）"), n.name, err)
	if len(n.children) > 0 {
		n = n.add("…", unreadable)
		why = homework.Say(lang.M("only the first part of %s could be unpacked (%s)", "只能解开 %s 的前一部分（%s）"), n.parent.name, err)
	}
	n.kind, n.why, n.isArchive = unreadable, why, false
}

func (c *collector) unzip(builder treeBuilder, src source, content io.Reader, room *allowance) error {
	reopenable := src.at != nil
	if !reopenable {
		data, err := readAll(builder.top.name, content, src.size, min(maxInnerZip, int(c.Allowance/holdingCost)))
		if err != nil {
			return err
		}
		src.at = bytes.NewReader(data)
	}
	archive, err := zip.NewReader(src.at, src.size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return err
	}
	const encrypted = 1
	if slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Flags&encrypted != 0 }) {
		return errPassword
	}
	for _, f := range archive.File {
		open := func() (io.Reader, error) { return f.Open() }
		member := source{size: int64(min(f.UncompressedSize64, 1<<62)), open: open, reopenable: reopenable, within: room}
		if err := c.examineMember(builder, handout.NameInZip(f), f.Mode(), member); err != nil {
			return err
		}
	}
	return nil
}

// gunzip opens a gzipped tar, or a single gzipped file.
func (c *collector) gunzip(builder treeBuilder, content io.Reader, room *allowance) error {
	unzipped, err := gzip.NewReader(content)
	if err != nil {
		return err
	}
	stream := bufio.NewReaderSize(metered{unzipped, room}, headSize)
	if head, _ := stream.Peek(headSize); packedAs(head) != "tar" { // an error here comes up again on the next read
		data, err := readAll(builder.top.name, stream, 0, homework.MaxFile)
		if err != nil {
			return err
		}
		open := func() (io.Reader, error) { return bytes.NewReader(data), nil }
		return c.examineMember(builder, strings.TrimSuffix(builder.top.name, ".gz"), 0, source{size: int64(len(data)), open: open, within: room})
	}
	if err := c.untar(builder, stream, room); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, stream) // gzip's checksum comes after the tar's end
	return err
}

func (c *collector) untar(builder treeBuilder, content io.Reader, room *allowance) error {
	for archive := tar.NewReader(content); ; {
		header, err := archive.Next()
		if err == io.EOF {
			return nil
		} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
			return err
		}
		mode := header.FileInfo().Mode()
		if header.Typeflag == tar.TypeXGlobalHeader {
			continue
		} else if header.Typeflag == tar.TypeLink {
			mode = fs.ModeSymlink
		}
		open := func() (io.Reader, error) { return archive, nil }
		if err := c.examineMember(builder, Decoded(header.Name), mode, source{size: header.Size, open: open, within: room}); err != nil {
			return err
		}
	}
}

func (c *collector) examineMember(builder treeBuilder, name string, mode fs.FileMode, src source) error {
	if !src.within.spend(entryCost + int64(len(name)*(1+strings.Count(name, "/")))) {
		return errAllowance
	}
	if mode.IsDir() {
		name += "/"
	}
	switch n := builder.place(name); {
	case n == nil:
	case mode&fs.ModeSymlink != 0:
		c.examine(n, failed(errLink))
	case !mode.IsRegular():
		c.examine(n, failed(errSpecial))
	default:
		c.examine(n, src)
	}
	return c.stopped
}

// readAll reads a file that claims a size, unless it is past a limit.
func readAll(name string, content io.Reader, size int64, limit int) ([]byte, error) {
	if size > int64(limit) {
		return nil, tooLarge{homework.TooLarge(name, limit)}
	}
	data := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(content, int64(limit)+1)); err != nil {
		return nil, err
	}
	if data.Len() > limit {
		return nil, tooLarge{homework.TooLarge(name, limit)}
	}
	return data.Bytes(), nil
}

// tooLarge is an error that names its file already.
type tooLarge struct{ phrase *homework.Phrase }

func (e tooLarge) Error() string { return e.phrase.Error() }
func (e tooLarge) Unwrap() error { return e.phrase }

// inFile names the file that could not be read.
func inFile(name string, err error) *homework.Phrase {
	if e, ok := errors.AsType[tooLarge](err); ok {
		return e.phrase
	}
	return homework.InFile(name, err)
}
