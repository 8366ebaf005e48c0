package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"glasslink/internal/lang"
	"glasslink/internal/machine/vfs"
)

var (
	msgProblem       = lang.M("%s: %s", "%s：%s")
	msgSyntax        = lang.M("sh: cannot read this line: %s", "sh：无法理解这一行：%s")
	msgUnsupported   = lang.M("sh: this shell does not have '%s'. Type help to see what it has.", "sh：本 shell 不支持“%s”。输入 help 查看支持的功能。")
	msgBadAssignment = lang.M("sh: write a variable as NAME=value, with no spaces around the =.", "sh：变量要写成 名字=值，等号两边不能有空格。")
	msgTooLong       = lang.M("sh: the text is longer than the limit of %d KiB.", "sh：命令文本超过了 %d KiB 的上限。")
	msgTooDeep       = lang.M("sh: scripts run one another more than %d deep.", "sh：脚本互相调用超过了 %d 层。")
	msgEndlessCalls  = lang.M("sh: %s: functions call one another more than %d deep. Does the recursion have an end?", "sh：%s：函数调用超过了 %d 层。递归有终止条件吗？")
	msgEndlessLoop   = lang.M("sh: stopped at a limit, after %d rounds of a loop that may be endless.", "sh：循环执行 %d 轮后达到上限，已停止。它可能是死循环。")
	msgNotInLoop     = lang.M("sh: %s works only inside a loop.", "sh：%s 只能在循环中使用。")
	msgNotInFunction = lang.M("sh: %s works only inside a function.", "sh：%s 只能在函数中使用。")
	msgNoBracket     = lang.M("[: the closing ] is missing. It needs a space before it.", "[：缺少结尾的 ]，它前面要有空格。")
	msgNotInteger    = lang.M("%s: '%s' is not an integer.", "%s：“%s”不是整数。")
	msgBadCondition  = lang.M("%s: cannot read the condition '%s'. A variable that may be empty needs double quotes.", "%s：无法理解条件“%s”。可能为空的变量要加双引号。")
	msgReadAs        = lang.M("Read as: %s", "按此理解：%s")
	msgLeftOut       = lang.M("Taken for output, since it has no prompt: %s", "这一行没有提示符，按输出处理，不执行：%s")
	msgOnlyComment   = lang.M("A line that starts with # is a comment. If the # was a prompt, leave it out.", "以 # 开头的行是注释。如果 # 是提示符，请去掉它。")
	msgLookalike     = lang.M("%s:%d has the character %U, which only looks like '%s'. If it was pasted, type it again.",
		"%s:%d 含有字符 %U，它只是看起来像“%s”。如果是粘贴来的，请重新输入。")
	msgUsage        = lang.M("Usage: %s", "用法：%s")
	msgOptionInPack = lang.M("%s: the option %s needs the real program, from a toolchain pack.", "%s：选项 %s 需要工具链包中的真实程序。")

	msgNotFound    = lang.M("%s: command not found", "%s：未找到命令")
	msgUseDotSlash = lang.M("A shell does not look for programs in the current folder. Type ./%s", "shell 不会在当前目录中查找程序。请输入 ./%s")
	msgTryHelp     = lang.M("Type help to see the commands.", "输入 help 查看可用的命令。")
	msgNeedsPack   = lang.M("The compiler and binutils come from a toolchain pack, and there is none here. Type help to see the commands.",
		"编译器和 binutils 来自工具链包，而这里没有工具链包。输入 help 查看可用的命令。")
	msgGCCNeedsPack = lang.M("gcc: '%s' needs the real compiler, from a toolchain pack. Without one, gcc only links objects and archives.",
		"gcc：“%s”需要工具链包中真正的编译器。没有工具链包时，gcc 只能链接目标文件和静态库。")
	msgGNUNeedsPack   = lang.M("GNU ld comes from a toolchain pack, and there is none here.", "GNU ld 来自工具链包，而这里没有工具链包。")
	msgNoInputs       = lang.M("gcc: no input files", "gcc：没有输入文件")
	msgBuiltInRuntime = lang.M("There is no toolchain pack, so gcc links with the built-in runtime (crt0.o and libmini.a) in place of glibc.",
		"没有工具链包，所以 gcc 用内置运行时（crt0.o 和 libmini.a）代替 glibc 进行链接。")
	msgCannotWrite    = lang.M("ld: cannot write %s: %s", "ld：无法写入 %s：%s")
	msgBadPack        = lang.M("The toolchain pack cannot be used: %s", "工具链包无法使用：%s")
	msgPackNotFetched = lang.M("The toolchain pack could not be fetched: %s. Run the command again to retry.", "无法获取工具链包：%s。再次运行该命令即可重试。")
	msgFetchFailed    = lang.M("%s could not be fetched from the toolchain pack: %s. Run the command again to retry.",
		"无法从工具链包获取 %s：%s。再次运行该命令即可重试。")

	msgHelp = lang.M(`Linking     ld, gcc (with sources it needs a toolchain pack)
Running     ./prog, ldd ./prog, setarch -R ./prog (no address randomisation)
Files       ls cat cp mv rm mkdir chmod ln -s cd pwd
Shell       echo printf which export unset set -e, sh FILE, source FILE, exit, true, false, help
Scripts     if for while until case, name() { ...; }, break continue return local shift read test [ ] (( )) sleep
Syntax      'quotes' "$VAR" VAR=x cmd  $? $(cmd) *.o  a && b  a || b  a; b  a | b  < > >> 2>&1
`, `链接        ld、gcc（编译源文件需要工具链包）
运行        ./prog、ldd ./prog、setarch -R ./prog（关闭地址随机化）
文件        ls cat cp mv rm mkdir chmod ln -s cd pwd
Shell       echo printf which export unset set -e、sh 文件、source 文件、exit、true、false、help
脚本        if for while until case、名字() { ...; }、break continue return local shift read test [ ] (( )) sleep
语法        '引号' "$VAR" VAR=x 命令  $? $(命令) *.o  a && b  a || b  a; b  a | b  < > >> 2>&1
`)
	msgHelpPack = lang.M("From the pack: %s", "工具链包提供：%s")
)

var (
	msgUseDebugger = lang.M("In the page, run the program and then open the Debug tab.", "在网页中，先运行程序，再打开“调试”标签页。")
	msgUseEditor   = lang.M("In the page, click a file's name to edit it. The editor also makes new files.", "在网页中，点击文件名即可编辑；编辑器中也可以新建文件。")
	msgUseAdd      = lang.M("In the page, Add files unpacks a zip or a tar by itself.", "在网页中，“添加文件”会自动解开 zip 或 tar。")
	msgNoInstall   = lang.M("Nothing needs installing here, and nothing can be. Type help to see the commands.", "这里不需要也不能安装软件。输入 help 查看可用的命令。")
)

var msgUseSize = lang.M("This shell cannot run glasslink itself. In the page, the Size view answers as glasslink why, size and diff do, for the last link or a saved record.",
	"这个 shell 不能运行 glasslink 本身。在页面中，“大小”视图可以针对最近一次链接或保存的链接记录，给出与 glasslink why、size 和 diff 相同的回答。")

// substitutes says what to use in place of the programs that a lab's handout names and that are not here.
var substitutes = map[string]lang.Message{
	"gdb": msgUseDebugger, "vi": msgUseEditor, "vim": msgUseEditor, "nano": msgUseEditor, "gedit": msgUseEditor,
	"tar": msgUseAdd, "unzip": msgUseAdd, "sudo": msgNoInstall, "apt": msgNoInstall, "apt-get": msgNoInstall,
	"glasslink": msgUseSize,
}

func (j *Job) say(m lang.Message, args ...any) string { return lang.Say(j.w.Lang, m, args...) }

// note adds a remark of glasslink's own. It goes to the terminal whatever is redirected.
func (j *Job) note(m lang.Message, args ...any) { j.notes([]string{j.say(m, args...)}) }

func (j *Job) notes(lines []string) {
	if j.Stopped() {
		return
	}
	for _, line := range lines {
		fmt.Fprintln(j.terminal.Notes, line)
	}
}

// fail reports a command's error, and gives back status.
func (sh *shell) fail(status int, m lang.Message, args ...any) int {
	if !sh.Stopped() {
		fmt.Fprintln(sh.out[2], sh.say(m, args...))
	}
	return status
}

// commandPrefix matches the "cat: " that a builtin puts before a file's name.
var commandPrefix = regexp.MustCompile(`^\w+: `)

func (sh *shell) failOn(name string, err error) int {
	if errors.Is(err, vfs.ENOENT) {
		sh.noteMissing(commandPrefix.ReplaceAllString(name, ""))
	}
	reason := err.Error()
	if errno, ok := errors.AsType[vfs.Errno](err); ok && sh.w.Lang == lang.Chinese {
		reason = cmp.Or(chineseErrors[errno], reason)
	}
	return sh.fail(statusFailed, msgProblem, name, reason)
}

// chineseErrors translates the errors that commands meet most. In English they are the C library's.
var chineseErrors = map[vfs.Errno]string{
	vfs.EPERM: "不允许的操作", vfs.ENOENT: "没有那个文件或目录", vfs.EIO: "输入/输出错误", vfs.E2BIG: "参数列表过长",
	vfs.ENOEXEC: "可执行文件格式错误", vfs.ENOMEM: "无法分配内存", vfs.EACCES: "权限不够", vfs.EEXIST: "文件已存在",
	vfs.ENOTDIR: "不是目录", vfs.EISDIR: "是一个目录", vfs.EINVAL: "无效的参数", vfs.ENOSPC: "设备上没有空间",
	vfs.ENAMETOOLONG: "文件名过长", vfs.ENOTEMPTY: "目录非空", vfs.ELOOP: "符号链接的层数过多", vfs.ELIBBAD: "正在访问损坏的共享库",
}
