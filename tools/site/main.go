// Command site does the steps of the Makefile that build the site. Run it from the top of the checkout.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"glasslink/internal/bundle"
	"glasslink/internal/sitebuild"
	"glasslink/internal/training"
)

const usage = `usage: go run ./tools/site STEP SITE [OUT]
  learn SITE         the static pages of the lessons and the errors; it comes before build
  translate SITE     the translations of the compilers in the site's pack; it comes before build
  build SITE         the static site
  draft SITE         the same, compressed in haste
  single SITE        the one-file playground, in the site
  command SITE FILE  the command, with the site inside
  release SITE DIR   the archives of a release`

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "site:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 2 && args[0] == "learn":
		return writePages(args[1])
	case len(args) == 2 && args[0] == "translate":
		fmt.Println("Translating the compilers. That takes up to a minute, unless build/translated has them already...")
		return training.Install(".", "build/translated", filepath.Join(args[1], "pack"), training.Whole())
	case len(args) == 2 && args[0] == "build":
		return sitebuild.Build(".", args[1], sitebuild.BestBrotli)
	case len(args) == 2 && args[0] == "draft":
		return sitebuild.Build(".", args[1], sitebuild.DraftBrotli)
	case len(args) == 2 && args[0] == "single":
		return writeSingle(filepath.Join(args[1], bundle.Name))
	case len(args) == 3 && args[0] == "command":
		return sitebuild.Command(".", args[1], sitebuild.Platform{OS: runtime.GOOS, Arch: runtime.GOARCH}, args[2])
	case len(args) == 3 && args[0] == "release":
		return sitebuild.Release(".", args[1], sitebuild.Platforms, args[2])
	}
	return errors.New(usage)
}

func writeSingle(name string) error {
	page, err := sitebuild.Single(".", sitebuild.BestBrotli)
	if err != nil {
		return err
	}
	if len(page) > bundle.MaxSize {
		return fmt.Errorf("%s would be %d bytes, and may be at most %d", name, len(page), bundle.MaxSize)
	}
	fmt.Printf("%s: %.2f MB\n", name, float64(len(page))/1e6)
	return os.WriteFile(name, page, 0o644)
}
