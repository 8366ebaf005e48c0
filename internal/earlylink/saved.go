package earlylink

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"glasslink/linker/graph"
)

// saveRecord stores the link's graph, and then its output. If the first cannot be written, the link fails.
func saveRecord() {
	g, path := Result.Graph(), Result.ExplainPath
	g.Place = placeOf(Result.Path)
	if Result.ExplainsIntoFolder {
		os.MkdirAll(filepath.Dir(path), 0o777) // if it cannot be made, the write will say why
	} else if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		failIf(writePieces(path, g.Encode()), path)
		StoreOutput()
		return
	}
	temporary := temporaryName(path)
	defer os.Remove(temporary)
	err := writePieces(temporary, g.Encode())
	failIf(err, path)
	StoreOutput() // before the record has its name, since isOfAnotherOutput looks for the output
	if err != nil {
		return
	}
	// Of two links that finish at once, only one can make the hard link.
	if Result.ExplainsIntoFolder && errors.Is(os.Link(temporary, path), fs.ErrExist) && isOfAnotherOutput(path, g.Place) {
		path = fmt.Sprintf("%s.%08x%s", strings.TrimSuffix(path, graph.Suffix), crc32.ChecksumIEEE([]byte(g.Place)), graph.Suffix)
	}
	failIf(os.Rename(temporary, path), path)
}

// placeOf gives one absolute path for an output, however its folder was reached.
func placeOf(output string) string {
	absolute, _ := filepath.Abs(output)
	folder, _ := filepath.EvalSymlinks(filepath.Dir(absolute))
	return filepath.Join(cmp.Or(folder, filepath.Dir(absolute)), filepath.Base(absolute))
}

// isOfAnotherOutput tells whether a file is the record of an output that is not at place, and that still exists.
// Go links each program in a new temporary folder, and the latest of those should have the plain name.
func isOfAnotherOutput(record, place string) bool {
	f, err := os.Open(record)
	if err != nil {
		return false
	}
	defer f.Close()
	const enough = 8192
	start, _ := io.ReadAll(io.LimitReader(f, enough))
	other := graph.PlaceOf(start)
	_, err = os.Stat(other)
	return other != place && err == nil
}

func writePieces(path string, pieces [][]byte) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	for _, piece := range pieces {
		if err == nil {
			_, err = f.Write(piece)
		}
	}
	return cmp.Or(err, f.Close())
}
