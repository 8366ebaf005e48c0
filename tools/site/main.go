// Command site builds the static site into a folder. Run it from the top of the checkout.
package main

import (
	"fmt"
	"os"

	"glasslink/internal/sitebuild"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./tools/site DIR")
		os.Exit(2)
	}
	if err := sitebuild.Build(".", os.Args[1]); err != nil {
		fmt.Fprintln(os.Stderr, "site:", err)
		os.Exit(1)
	}
}
