package main

import (
	"embed"
	"flag"
	"fmt"
	"os"

	"glasslink/internal/lang"
)

var (
	msgCompletionSummary = lang.M("Print the script by which a shell completes glasslink's arguments", "输出让 shell 补全 glasslink 参数的脚本")
	msgCompletionUsage   = lang.M(`Usage: glasslink completion bash|zsh|fish

Prints a script that completes commands, flags and their values. Put one line in the shell's start-up file:

  ~/.bashrc                   eval "$(glasslink completion bash)"
  ~/.zshrc, after compinit    eval "$(glasslink completion zsh)"
  ~/.config/fish/config.fish  glasslink completion fish | source`, `用法：glasslink completion bash|zsh|fish

输出一个脚本，用来补全命令、选项和选项的值。请在 shell 的启动文件中加入一行：

  ~/.bashrc                   eval "$(glasslink completion bash)"
  ~/.zshrc（compinit 之后）   eval "$(glasslink completion zsh)"
  ~/.config/fish/config.fish  glasslink completion fish | source`)
)

// The scripts know no command or flag. At each Tab they ask the program: see complete.
//
//go:embed completion/glasslink.*
var completionScripts embed.FS

func completionCommand(args []string) int {
	flags := newFlagSet("completion")
	err := flags.Parse(args)
	script, unknown := completionScripts.ReadFile("completion/glasslink." + flags.Arg(0))
	if err != nil || unknown != nil || flags.NArg() != 1 {
		return showUsage(msgCompletionUsage, err == flag.ErrHelp)
	}
	if _, err := os.Stdout.Write(script); err != nil {
		fmt.Fprintln(os.Stderr, "glasslink completion:", err)
		return 1
	}
	return 0
}
