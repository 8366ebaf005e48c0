package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"glasslink/examples"
	"glasslink/internal/lang"
	"glasslink/internal/output"
	"glasslink/internal/toolchain"
	"glasslink/internal/toolchain/host"
	"glasslink/internal/workspace"
)

var (
	msgPackSummary = lang.M("Make a toolchain pack from this computer's gcc, binutils and glibc", "用本机的 gcc、binutils 和 glibc 制作工具链包")
	msgPackUsage   = lang.M(`Usage: glasslink pack [--force] DIR

Copies the toolchain of this x86-64 Linux computer into DIR.

  --force  replace a pack of another compiler, or other files of the same names`, `用法：glasslink pack [--force] 目录

把这台 x86-64 Linux 计算机的工具链复制到该目录。

  --force  替换其他编译器的工具链包，或其他同名文件`)
	msgPacked = lang.M("%s: %s, %.1f MB in %d files. Read %s before you hand it out.", "%s：%s，共 %.1f MB，%d 个文件。分发之前请阅读 %s。")
)

func packCommand(args []string) int {
	options, flags := output.Options{Lang: locale()}, newFlagSet("pack")
	flags.BoolVar(&options.Force, "force", false, "")
	folders, err := parseAnywhere(flags, args)
	if err != nil || len(folders) != 1 {
		return showUsage(msgPackUsage, err == flag.ErrHelp)
	}
	manifest, err := makePack(folders[0], options)
	if err != nil {
		fmt.Fprintln(os.Stderr, "glasslink pack:", err)
		return 1
	}
	var stored int64
	for _, blob := range manifest.Blobs {
		stored += blob.Stored
	}
	fmt.Println(lang.Say(locale(), msgPacked, folders[0], manifest.Compiler, float64(stored)/1e6, len(manifest.Blobs), toolchain.NoticeName))
	return 0
}

// makePack copies the host's toolchain, and adds the results of compiling the examples with it.
func makePack(dir string, options output.Options) (toolchain.Manifest, error) {
	var earlier []byte
	if old, err := host.OpenPack(dir); err == nil {
		earlier, _ = old.Read(workspace.CompiledPath) // a failure only means compiling again
	}
	draft, err := host.DraftPack(dir)
	if err != nil {
		return toolchain.Manifest{}, err
	}
	pack, err := draft.Open()
	if err == nil {
		err = draft.Add(workspace.CompiledPath, workspace.Precompile(pack, earlier, exampleBuilds()))
	}
	if err == nil {
		err = draft.Write(options)
	}
	return draft.Manifest, err
}

// exampleBuilds lists each example's files with the lines that may compile them.
func exampleBuilds() (builds []workspace.Build) {
	for _, example := range examples.All() {
		lines := slices.Clone(example.Build)
		for _, command := range example.Commands {
			if slices.ContainsFunc(strings.Fields(command.Line), toolchain.IsSource) {
				lines = append(lines, command.Line)
			}
		}
		builds = append(builds, workspace.Build{Files: example.Files, Lines: lines})
	}
	return builds
}

// showUsage prints a command's usage, because it was asked for or because the arguments were wrong.
func showUsage(usage lang.Message, asked bool) int {
	if asked {
		fmt.Println(usage.In(locale()))
		return 0
	}
	fmt.Fprintln(os.Stderr, usage.In(locale()))
	return 2
}
