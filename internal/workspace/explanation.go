package workspace

import (
	"fmt"
	"hash/crc32"
	"path"
	"strings"

	"glasslink/internal/machine/vfs"
	"glasslink/linker"
	"glasslink/linker/graph"
)

// Explain sends a link's explanation, which render makes, to where --explain or GLASSLINK_EXPLAIN asks for it.
func (l Linking) Explain(result *linker.Result, render func() []byte) error {
	if result.ExplainPath == "" {
		_, _ = l.Stdout.Write(render()) // as in a shell, a closed pipe does not fail the link
		return nil
	}
	files, file := l.call.FS, vfs.Join(l.call.Dir, result.ExplainPath)
	if result.ExplainsIntoFolder {
		if err := files.MkdirAll(path.Dir(file)); err != nil {
			return err
		}
		// As with glasslink ld, the record of another output that still exists keeps its name.
		place := path.Clean(vfs.Join(l.call.Dir, result.Path))
		result.Graph().Place = place
		earlier, _ := files.ReadFile(file)
		if other := graph.PlaceOf(earlier); other != "" && other != place {
			if _, err := files.Stat(other); err == nil {
				file = fmt.Sprintf("%s.%08x%s", strings.TrimSuffix(file, graph.Suffix), crc32.ChecksumIEEE([]byte(place)), graph.Suffix)
			}
		}
	}
	return files.WriteFile(file, render(), 0o644)
}
