package class

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
	"glasslink/internal/textfile"
)

// A File is something that the teacher has collected. It has not been read yet.
type File struct {
	Path string // with slashes; an empty folder's ends in one
	Size int64
	Data io.ReaderAt
	// Fault says why there is no Data.
	Fault error
	// Own is set on the teacher's own files, such as the roster, and says what they are.
	Own *homework.Phrase
}

// These are the values of File.Own.
var (
	IsExercise  = homework.Say(lang.M("it is the exercise", "它是练习本身"))
	IsRoster    = homework.Say(lang.M("it is the roster", "它是学生名单"))
	IsOriginals = homework.Say(lang.M("it holds the originals", "它存放的是原始文件"))
	IsSecret    = homework.Say(lang.M("it is the secret", "它是密钥"))
)

// InMemory is a file whose bytes are at hand.
func InMemory(name string, data []byte) File {
	return File{Path: name, Size: int64(len(data)), Data: bytes.NewReader(data)}
}

// An Operand is a file or folder as the teacher named it. Its files' paths are relative to it, so the path
// of a lone file is "".
type Operand struct {
	Name  string
	Files []File
}

// Operands makes an operand of each file or folder at the top of some files.
func Operands(files []File) (operands []Operand) {
	index := map[string]int{}
	for _, f := range files {
		name, inside, isFolder := strings.Cut(f.Path, "/")
		if _, seen := index[name]; !seen || !isFolder {
			index[name], operands = len(operands), append(operands, Operand{Name: name})
		}
		f.Path = inside
		operands[index[name]].Files = append(operands[index[name]].Files, f)
	}
	slices.SortStableFunc(operands, func(a, b Operand) int { return strings.Compare(a.Name, b.Name) })
	return operands
}

var (
	errLink    = homework.Say(lang.M("it is a symbolic link, which is not followed", "它是符号链接，不会被跟随"))
	errSpecial = homework.Say(lang.M("it is not an ordinary file", "它不是普通文件"))
)

// OnDisk lists a file or folder. A link inside it is not followed, since it could lead to the solution.
// own says what a file is if it is the teacher's, and may be nil.
func OnDisk(name string, own func(fs.FileInfo) *homework.Phrase) (Operand, error) {
	info, err := os.Stat(name)
	if err != nil {
		return Operand{}, homework.InFile(name, cause(err))
	}
	full, _ := filepath.Abs(name) // "." has a name too
	operand := Operand{Name: Decoded(filepath.Base(full))}
	// os.DirFS would refuse a name that is not UTF-8.
	var list func(onDisk, inside string, info fs.FileInfo)
	list = func(onDisk, inside string, info fs.FileInfo) {
		f := File{Path: inside, Size: info.Size()}
		if own != nil && inside != "" {
			f.Own = own(info)
		}
		switch {
		case f.Own != nil || inside != "" && isClutter(info.Name()):
		case info.Mode().IsRegular():
			f.Data = diskFile(onDisk)
		case info.Mode()&fs.ModeSymlink != 0:
			f.Fault = errLink
		case !info.IsDir():
			f.Fault = errSpecial
		default:
			entries, err := os.ReadDir(onDisk)
			for _, entry := range entries {
				below := path.Join(inside, Decoded(entry.Name()))
				if info, err := entry.Info(); err != nil {
					operand.Files = append(operand.Files, File{Path: below, Fault: cause(err)})
				} else {
					list(filepath.Join(onDisk, entry.Name()), below, info)
				}
			}
			switch {
			case err != nil:
				f.Fault = cause(err)
			case len(entries) > 0:
				return
			default:
				f.Path += "/"
			}
		}
		operand.Files = append(operand.Files, f)
	}
	list(name, "", info)
	return operand, nil
}

// A diskFile is open only while it is read: a class has more files than a process may hold open.
type diskFile string

func (name diskFile) ReadAt(into []byte, offset int64) (int, error) {
	file, err := os.Open(string(name))
	if err != nil {
		return 0, cause(err)
	}
	defer file.Close()
	return file.ReadAt(into, offset)
}

// cause drops the path from the system's error, since the message will name the file as the report does.
func cause(err error) error { return cmp.Or(errors.Unwrap(err), err) }

// Decoded gives a name as UTF-8. A zip from Chinese Windows leaves GBK names wherever it is unpacked.
func Decoded(name string) string {
	if !utf8.ValidString(name) {
		if converted, ok := textfile.FromGBK([]byte(name)); ok {
			return string(converted)
		}
	}
	return name
}

// isClutter tells whether a file is one that operating systems and tools leave in a folder.
func isClutter(name string) bool {
	return slices.Contains([]string{"__macosx", "thumbs.db", "desktop.ini"}, strings.ToLower(name)) ||
		strings.HasPrefix(name, ".") && name != "." && name != ".." || strings.HasPrefix(name, "~$")
}
