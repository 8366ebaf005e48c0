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
	"slices"
	"strings"

	"glasslink/linker/graph"
	"glasslink/linker/record"
)

// wantsSavedRecord is true if the link was asked for the saved form, which needs none of the views.
// One that failed on its arguments has no graph, but must still replace the record of the link before it.
func wantsSavedRecord() bool {
	return Result.Explain && strings.EqualFold(filepath.Ext(Result.ExplainPath), graph.Suffix) && (Result.Graph != nil || Result.Failed)
}

// saveRecord stores the link's graph, and then its output. If the first cannot be written, the link fails.
func saveRecord(args []string) {
	g, path := &graph.Graph{Output: Result.Path, Args: args, Kind: record.Executable}, Result.ExplainPath
	if Result.Graph != nil {
		g = Result.Graph()
	}
	g.Place = placeOf(Result.Path)
	failIf(storeRecord(path, g), path)
	StoreOutput()
}

func storeRecord(path string, g *graph.Graph) error {
	if Result.ExplainsIntoFolder {
		os.MkdirAll(filepath.Dir(path), 0o777) // if it cannot be made, the write will say why
	} else if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return writePieces(path, g.Encode())
	}
	temporary := temporaryName(path)
	defer os.Remove(temporary)
	if err := writePieces(temporary, g.Encode()); err != nil {
		return err
	}
	if Result.ExplainsIntoFolder {
		path = claimName(path, temporary, g.Place)
	}
	return os.Rename(temporary, path)
}

// claimName chooses a record's name in a folder. An output has the plain name while it is the only one so called.
// Once there is a second, both have long names, so that no name depends on the order of a build.
func claimName(plain, temporary, place string) string {
	entries, _ := os.ReadDir(filepath.Dir(plain))
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), filepath.Base(place)+"@") }) {
		return longName(plain, place)
	}
	// Of two links that finish at once, only one can make the hard link.
	if !errors.Is(os.Link(temporary, plain), fs.ErrExist) {
		return plain
	}
	other, err := placeIn(plain)
	// Go links each program in a new temporary folder, and the latest of those should have the plain name.
	if _, gone := os.Stat(filepath.Dir(other)); err == nil && (other == "" || other == place || gone != nil) {
		return plain
	}
	if err == nil {
		os.Rename(plain, longName(plain, other)) // if it fails, a third link has just done it
	}
	return longName(plain, place)
}

// longName adds the name of the output's folder, and a hash of its whole path.
func longName(plain, place string) string {
	folder := strings.Trim(filepath.Base(filepath.Dir(place)), `/\`)
	return fmt.Sprintf("%s@%.40s-%08x%s", strings.TrimSuffix(plain, graph.Suffix), folder, crc32.ChecksumIEEE([]byte(place)), graph.Suffix)
}

// placeOf gives one absolute path for an output, however its folder was reached.
func placeOf(output string) string {
	absolute, _ := filepath.Abs(output)
	folder, _ := filepath.EvalSymlinks(filepath.Dir(absolute))
	return filepath.Join(cmp.Or(folder, filepath.Dir(absolute)), filepath.Base(absolute))
}

// placeIn reads which output a record is of.
func placeIn(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	const enough = 8192
	start, err := io.ReadAll(io.LimitReader(f, enough))
	return graph.PlaceOf(start), err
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
