// Command cloudflare builds the HTTP API as a Cloudflare Worker. Run it at the top of the checkout:
//
//	go run ./tools/cloudflare FOLDER
package main

import (
	"log"
	"os"

	"glasslink/internal/sitebuild"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: go run ./tools/cloudflare FOLDER")
	}
	if err := sitebuild.Cloudflare(".", os.Args[1]); err != nil {
		log.Fatal(err)
	}
}
