//go:build site

package main

import (
	"embed"
	"io/fs"
)

// There is no such folder here: sitebuild.Command shows the built site to the compiler under this name.
//
//go:embed dist
var embeddedSite embed.FS

func init() { builtInSite, _ = fs.Sub(embeddedSite, "dist") }
