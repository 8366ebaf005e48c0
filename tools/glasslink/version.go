package main

import (
	"flag"
	"fmt"
	"runtime/debug"

	"glasslink/internal/lang"
	"glasslink/linker"
)

var (
	msgVersionSummary = lang.M("Print the version, and the commit that this program was built from", "显示版本，以及构建本程序所用的提交")
	msgVersionUsage   = lang.M("Usage: glasslink version\n       glasslink --version", "用法：glasslink version\n      glasslink --version")
	msgCommit         = lang.M("glasslink %s (commit %.12s)", "glasslink %s（提交 %.12s）")
	msgModifiedCommit = lang.M("glasslink %s (commit %.12s, with uncommitted changes)", "glasslink %s（提交 %.12s，含未提交的修改）")
	msgNoCommit       = lang.M("glasslink %s (the build recorded no commit)", "glasslink %s（构建时没有记录提交）")
)

// Package sitebuild sets these, in place of Go's vcs.revision and vcs.modified.
var stampedRevision, stampedModified string

func versionCommand(args []string) int {
	flags := newFlagSet("version")
	if err := flags.Parse(args); err != nil || flags.NArg() > 0 {
		return showUsage(msgVersionUsage, err == flag.ErrHelp)
	}
	switch revision, modified := commit(); {
	case revision == "":
		fmt.Println(msgNoCommit.In(locale(), linker.Version))
	case modified:
		fmt.Println(msgModifiedCommit.In(locale(), linker.Version, revision))
	default:
		fmt.Println(msgCommit.In(locale(), linker.Version, revision))
	}
	return 0
}

// commit says what this program was built from. The revision is empty if the build did not record it.
func commit() (revision string, modified bool) {
	settings := map[string]string{"vcs.revision": stampedRevision, "vcs.modified": stampedModified}
	if info, ok := debug.ReadBuildInfo(); ok && stampedRevision == "" {
		for _, s := range info.Settings {
			settings[s.Key] = s.Value
		}
	}
	return settings["vcs.revision"], settings["vcs.modified"] == "true"
}
