package training

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"glasslink/internal/machine/accelerate"
	"glasslink/internal/output"
	"glasslink/internal/toolchain"
	"glasslink/internal/toolchain/host"
)

// notice is added to that of a pack with translations.
const notice = `
======== Translations ========

The pack's files under ` + accelerate.Folder + ` are not unchanged copies. Each holds parts of the program that it is
named after, and of the libraries which that program loads, translated by machine from x86-64 to WebAssembly.
They are under the same terms as those programs and libraries, and their source is the same. The translator is
internal/machine/translate, in glasslink's source.
`

// Install puts translations in the pack in dir, in place of any that it has. They are kept in the folder cache,
// and made again only when the pack, the lines or the code that makes them, in the checkout at root, has changed.
func Install(root, cache, dir string, lines []string) error {
	pack, err := host.OpenPack(dir)
	if err != nil {
		return err
	}
	key, err := cacheKey(root, pack.ID, lines)
	if err != nil {
		return err
	}
	made := filepath.Join(cache, key)
	if !isPack(made) {
		if err := makeCache(made, dir, lines); err != nil {
			return err
		}
	}
	return host.Graft(dir, accelerate.Folder, made, notice)
}

func isPack(dir string) bool {
	_, err := host.OpenPack(dir)
	return err == nil
}

func cacheKey(root, packID string, lines []string) (string, error) {
	parts := append([]string{packID}, lines...)
	for _, pattern := range []string{"training/corpus/*", "training/*.go", "machine/*.go", "machine/accelerate/*.go",
		"machine/memory/*.go", "machine/translate/*.go", "machine/x86/*.go"} {
		names, err := filepath.Glob(filepath.Join(root, "internal", pattern))
		if err != nil {
			return "", err
		}
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				return "", err
			}
			if !strings.HasSuffix(name, "_test.go") {
				parts = append(parts, string(text))
			}
		}
	}
	text, err := json.Marshal(parts)
	return toolchain.Hash(text), err
}

// makeCache writes the translations as a pack of their own, and removes the older ones beside it. Another process
// may be making the same one, and the first to finish is kept.
func makeCache(made, dir string, lines []string) error {
	files, err := Translations(func() (*toolchain.Pack, error) { return host.OpenPack(dir) }, lines)
	if err != nil {
		return err
	}
	temporary := made + "-" + rand.Text()
	defer os.RemoveAll(temporary)
	draft := host.EmptyDraft(temporary)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		err = errors.Join(err, draft.Add(name, files[name]))
	}
	if err := errors.Join(err, draft.Write(output.Options{})); err != nil {
		return err
	}
	if err := os.Rename(temporary, made); err != nil && !isPack(made) {
		return err
	}
	beside, err := os.ReadDir(filepath.Dir(made))
	for _, old := range beside {
		if !strings.HasPrefix(old.Name(), filepath.Base(made)) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(filepath.Dir(made), old.Name())))
		}
	}
	return err
}
