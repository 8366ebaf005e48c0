// Package postmortem puts into words why a program could not start, or why it ended as it did.
package postmortem

import (
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/machine"
	"glasslink/internal/machine/vfs"
)

var refusals = map[machine.Refusal]lang.Message{
	machine.NotExecutable: lang.M("%[1]s lacks the execute permission. Give it with: chmod +x %[1]s",
		"%[1]s 没有执行权限。可以这样添加：chmod +x %[1]s"),
	machine.NotELF: lang.M("%s is neither an ELF executable nor a script that starts with #!. A source file has to be compiled and linked first.",
		"%s 既不是 ELF 可执行文件，也不是以 #! 开头的脚本。源文件要先编译、链接才能运行。"),
	machine.Relocatable: lang.M("%[1]s is a relocatable object file. It has no entry point and no segments to load, and its references "+
		"to functions and variables are not filled in yet. Link it first: gcc -o prog %[1]s",
		"%[1]s 是可重定位目标文件：没有入口点，没有可加载的段，对函数和变量的引用也还没有填上地址。请先链接：gcc -o prog %[1]s"),
	machine.OtherProcessor: lang.M("%s is an ELF file for another processor. This machine runs x86-64 and i386 programs.",
		"%s 是为其他处理器生成的 ELF 文件。本机器只运行 x86-64 和 i386 程序。"),
	machine.Damaged: lang.M("%s has an ELF header or program headers that are cut short or do not make sense.",
		"%s 的 ELF 头或程序头部表不完整，或者自相矛盾。"),
	machine.BadAddress: lang.M("%s has a segment where Linux maps nothing: below 0x10000, or at the stack or above it.",
		"%s 有一个段位于 Linux 不允许映射的地址：低于 0x10000，或者在栈及其以上。"),
}

var (
	msgNoInterpreter = lang.M("%s exists, but the interpreter that it names, %s, cannot be loaded.",
		"%s 存在，但它指定的解释器 %s 无法加载。")
	msgLoaderInPack = lang.M("The dynamic loader and the C library come from a toolchain pack, and there is none here.",
		"动态链接器和 C 库来自工具链包，而这里没有工具链包。")
)

// Refusal says why execve refused the file called name, beyond its error number. It may be empty.
func Refusal(l lang.Lang, name string, e *machine.ExecError, havePack bool) []string {
	if m, ok := refusals[e.Refusal]; ok {
		return []string{lang.Say(l, m, name)}
	}
	if e.Refusal != machine.NoInterpreter {
		return nil
	}
	lines := []string{lang.Say(l, msgNoInterpreter, name, e.Interpreter)}
	if !havePack && e.Errno == vfs.ENOENT && strings.Contains(e.Interpreter, "/ld-linux") {
		lines = append(lines, lang.Say(l, msgLoaderInPack))
	}
	return lines
}
