package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"glasslink/internal/learn"
	"glasslink/internal/parts"
	"glasslink/internal/sitebuild"
	"glasslink/internal/toolchain"
)

// writePages puts the static pages in a site, and runs their commands with the site's pack if it has one.
func writePages(site string) error {
	var pack fs.FS
	manifest, err := os.ReadFile(filepath.Join(site, "pack", toolchain.ManifestName))
	if err == nil {
		pack = parts.Joined(os.DirFS(filepath.Join(site, "pack")))
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	pages, err := cachedPages(pack, manifest)
	if err != nil {
		return err
	}
	folder := filepath.Join(site, sitebuild.PagesFolder)
	fmt.Printf("%s: %d files, %d outputs missing\n", folder, len(pages.Files), len(pages.Missing))
	if pack != nil {
		for _, missing := range pages.Missing {
			fmt.Println(" ", missing)
		}
	}
	return pages.Write(folder)
}

// cachedPages keeps the latest pages in build/. They depend only on this program, the manual and the pack.
func cachedPages(pack fs.FS, manifest []byte) (learn.Pages, error) {
	const cacheFile = "build/learn.cache"
	program, err := os.Executable()
	if err != nil {
		return learn.Pages{}, err
	}
	manual, _ := filepath.Glob("docs/*.md") // the pattern is sound
	hash := sha256.New()
	hash.Write(manifest)
	for _, name := range append(manual, program) {
		data, err := os.ReadFile(name)
		if err != nil {
			return learn.Pages{}, err
		}
		hash.Write(data)
	}
	var cached struct {
		Key   [sha256.Size]byte
		Pages learn.Pages
	}
	key := [sha256.Size]byte(hash.Sum(nil))
	if old, err := os.ReadFile(cacheFile); err == nil && gob.NewDecoder(bytes.NewReader(old)).Decode(&cached) == nil && cached.Key == key {
		return cached.Pages, nil
	}
	fmt.Println("Running the lessons and the examples of errors, for the static pages...")
	cached.Key = key
	cached.Pages, err = learn.Build(os.DirFS("docs"), pack)
	if err != nil {
		return learn.Pages{}, err
	}
	var encoded bytes.Buffer
	err = errors.Join(gob.NewEncoder(&encoded).Encode(cached), os.MkdirAll(filepath.Dir(cacheFile), 0o755))
	return cached.Pages, errors.Join(err, os.WriteFile(cacheFile, encoded.Bytes(), 0o644))
}
