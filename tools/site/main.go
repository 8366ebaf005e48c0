// Command site builds the static site into a folder. Run it from the top of the checkout.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"glasslink/internal/bundle"
	"glasslink/internal/sitebuild"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("site: ")
	single := flag.Bool("single", false, "also write "+bundle.Name+", which takes a minute to compress")
	if flag.Parse(); flag.NArg() != 1 {
		log.Fatal("usage: go run ./tools/site [-single] DIR")
	}
	err := sitebuild.Build(".", flag.Arg(0))
	if err == nil && *single {
		err = writeSingle(filepath.Join(flag.Arg(0), bundle.Name))
	}
	if err != nil {
		log.Fatal(err)
	}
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
