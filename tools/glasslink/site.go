//go:build site

package main

import (
	"embed"
	"io/fs"
)

// 'make dist' copies dist/ here, since a program can embed only what lies below it.
//
//go:embed dist
var embeddedSite embed.FS

func init() { builtInSite, _ = fs.Sub(embeddedSite, "dist") }
