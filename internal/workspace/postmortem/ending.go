// Package postmortem puts into words why a program ended as it did.
package postmortem

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/arch/x86/x86asm"

	"glasslink/internal/lang"
	"glasslink/internal/machine"
	"glasslink/internal/machine/image"
	"glasslink/internal/machine/memory"
	"glasslink/internal/machine/x86"
)

var limits = map[machine.Limit]lang.Message{
	machine.InstructionLimit: lang.M("Stopped at the limit of %d instructions. Is there an endless loop?", "已达到 %d 条指令的上限，运行被终止。是不是有死循环？"),
	machine.SystemCallLimit:  lang.M("Stopped at the limit of %d system calls. Is there an endless loop?", "已达到 %d 次系统调用的上限，运行被终止。是不是有死循环？"),
	machine.MemoryLimit:      lang.M("Stopped at the limit of %d MiB of memory.", "已达到 %d MiB 的内存上限，运行被终止。"),
	machine.OutputLimit:      lang.M("Stopped at the limit of %d MiB of output.", "已达到 %d MiB 的输出上限，运行被终止。"),
	machine.ProcessLimit:     lang.M("Stopped at the limit of %d processes.", "已达到 %d 个进程的上限，运行被终止。"),
	machine.ThreadLimit:      lang.M("Stopped at the limit of %d threads.", "已达到 %d 个线程的上限，运行被终止。"),
}

var lacks = map[machine.Lack]lang.Message{
	machine.Network: lang.M("This machine has no network, so the program's request for a socket failed.", "本机器没有网络，所以程序创建套接字的请求失败了。"),
}

var signalNames = map[machine.Signal]lang.Message{
	machine.SIGILL:  lang.M("Illegal instruction (SIGILL)", "非法指令（SIGILL）"),
	machine.SIGTRAP: lang.M("Trace/breakpoint trap (SIGTRAP)", "断点陷阱（SIGTRAP）"),
	machine.SIGABRT: lang.M("Aborted (SIGABRT)", "已中止（SIGABRT）"),
	machine.SIGBUS:  lang.M("Bus error (SIGBUS)", "总线错误（SIGBUS）"),
	machine.SIGFPE:  lang.M("Floating point exception (SIGFPE)", "浮点异常（SIGFPE）"),
	machine.SIGSEGV: lang.M("Segmentation fault (SIGSEGV)", "段错误（SIGSEGV）"),
}

var accesses = map[memory.Perm]lang.Message{
	memory.Read:  lang.M("The instruction '%s' at %s tried to read %s.", "指令“%s”位于 %s，它试图读取 %s。"),
	memory.Write: lang.M("The instruction '%s' at %s tried to write to %s.", "指令“%s”位于 %s，它试图写入 %s。"),
	memory.Exec:  lang.M("The instruction '%s' at %s passed control to %s.", "指令“%s”位于 %s，它把控制转移到了 %s。"),
}

var faults = map[x86.Reason]lang.Message{
	x86.Trap:        lang.M("The instruction '%s' at %s is a breakpoint, and no debugger was waiting for it.", "指令“%s”位于 %s，它是一个断点，但没有调试器在等待它。"),
	x86.DivideError: lang.M("The instruction '%s' at %s divided by zero, or its quotient was too large.", "指令“%s”位于 %s，它的除数为零，或者商太大。"),
	x86.FloatError:  lang.M("The instruction '%s' at %s raised a floating-point exception that was not masked.", "指令“%s”位于 %s，它引发了未被屏蔽的浮点异常。"),
	x86.Invalid:     lang.M("The processor does not accept '%s' at %s as an instruction.", "处理器不接受“%s”（位于 %s）作为指令。"),
	x86.Protection:  lang.M("The instruction '%s' at %s is not allowed in a user program.", "指令“%s”位于 %s，用户程序不允许执行它。"),
	x86.Unsupported: lang.M("This machine lacks the instruction '%s' at %s. It has the integer, x87 and SSE2 instructions; a real processor may run the program.",
		"本机器不支持指令“%s”（位于 %s）。它只有整数、x87 和 SSE2 指令；真实的处理器也许能运行这个程序。"),
}

var (
	msgInThread  = lang.M("This happened in thread %d, and it ended the whole process.", "这发生在线程 %d 中，整个进程因此结束。")
	msgReadError = lang.M("A file could not be read: %s", "有一个文件无法读取：%s")
	msgSignal    = lang.M("Killed by signal %d", "被信号 %d 终止")
	msgReached   = lang.M("Control reached %s.", "控制到达了 %s。")
	msgUnaligned = lang.M("The instruction '%s' at %s needs an address that is a multiple of 16, and got %#x.",
		"指令“%s”位于 %s，它要求地址是 16 的倍数，而得到的是 %#x。")
	msgStackSkew = lang.M("The address is on the stack. Compiled code expects a call to have aligned the stack, so an entry point that is an ordinary function can end this way.",
		"这个地址在栈上。编译出的代码假定栈已按调用约定对齐，所以把普通函数当作入口点就可能这样出错。")
	msgUnmapped  = lang.M("Nothing is mapped at that address.", "该地址没有映射任何内容。")
	msgNull      = lang.M("Nothing is mapped at that address. The lowest pages never are, so that a null pointer faults.", "该地址没有映射任何内容。最低的几页从不映射，这样使用空指针就会出错。")
	msgForbidden = lang.M("That address is in the mapping %#x-%#x, whose permissions are %s.", "该地址位于映射 %#x-%#x 中，其权限为 %s。")
	msgPastEnd   = lang.M("That page is mapped from %s, but lies beyond the end of the file.", "该页映射自 %s，但已超出文件末尾。")
	msgOverflow  = lang.M("The stack has reached its limit of %d MiB. Is there an endless recursion, or a very large local array?",
		"栈已达到 %d MiB 的上限。是不是有无穷递归，或者很大的局部数组？")
	msgThreadOverflow = lang.M("The thread has used up its stack of %d KiB, which cannot grow. Is there an endless recursion, or a very large local array?",
		"该线程用完了 %d KiB 的栈，而线程的栈不能增长。是不是有无穷递归，或者很大的局部数组？")
	msgNoCaller = lang.M("The program was entered at %s, which returned but had nowhere to return to. Nothing calls an entry point: "+
		"where a return address would be, the stack held argc. Link with the start-up code, whose _start calls main and then exit.",
		"程序从 %s 开始执行，它返回了，却无处可返。入口点不是被调用的：栈上本该放返回地址的位置放的是 argc。请链接启动代码，其中的 _start 会先调用 main，再调用 exit。")
	msgOnlyLinux = lang.M("This machine runs only Linux programs. A kernel or firmware has to be started by a boot loader, or by an emulator such as qemu-system-i386.",
		"本机器只能运行 Linux 程序。内核或固件要由引导加载程序或 qemu-system-i386 之类的模拟器来启动。")
	msgNoEntry = lang.M("The file's entry point is 0: it is a shared library, which is meant to be loaded by a program, not run.",
		"这个文件的入口点是 0：它是共享库，应当由程序加载，而不是直接运行。")
)

// Ending says why a run ended, a sentence a line. It is empty for a program that simply exited.
// start, which may be nil, is the same run before its first instruction.
func Ending(l lang.Lang, ended, start *machine.Machine) []string {
	var lines []string
	o := ended.Outcome()
	switch {
	case o.Limit == machine.MemoryLimit || o.Limit == machine.OutputLimit:
		lines = append(lines, lang.Say(l, limits[o.Limit], o.Allowed>>20))
	case o.Limit != 0:
		lines = append(lines, lang.Say(l, limits[o.Limit], o.Allowed))
	case o.Deadlock:
		lines = deadlock(l, ended)
	case o.Crash != nil:
		lines = (&report{l: l, Crash: o.Crash, start: start}).lines()
		if p := o.Crash.Process; p.HasHadThreads() && (o.Crash.Stop.Reason != 0 || o.Crash.Signal == machine.SIGABRT) {
			lines = append(lines, lang.Say(l, msgInThread, p.Number))
		}
	}
	for _, lack := range o.Lacked {
		lines = append(lines, lang.Say(l, lacks[lack]))
	}
	if o.ReadError != nil {
		lines = append(lines, lang.Say(l, msgReadError, o.ReadError.Error()))
	}
	return lines
}

type report struct {
	*machine.Crash
	l     lang.Lang
	start *machine.Machine
	index image.Index
}

func (r *report) lines() []string {
	headline := lang.Say(r.l, msgSignal, r.Signal)
	if name, ok := signalNames[r.Signal]; ok {
		headline = lang.Say(r.l, name)
	}
	pc, p := r.Stop.PC, r.Process
	switch {
	case r.Stop.Reason == 0:
		return []string{headline}
	case r.Stop.Reason == x86.PageFault:
		return []string{headline, r.access(), r.cause()}
	case r.Stop.Reason == x86.Protection && r.Stop.Addr != 0:
		lines := []string{headline, lang.Say(r.l, msgUnaligned, r.instruction(pc), r.place(pc), r.Stop.Addr)}
		if m, _ := p.CPU.Mem.Find(r.Stop.Addr); m.Name == "[stack]" {
			lines = append(lines, lang.Say(r.l, msgStackSkew))
		}
		return lines
	}
	lines := []string{headline, lang.Say(r.l, faults[r.Stop.Reason], r.instruction(pc), r.place(pc))}
	if r.Stop.Reason == x86.Protection && p.Interpreter == "" && isKernels(r.instruction(pc)) {
		lines = append(lines, lang.Say(r.l, msgOnlyLinux))
	}
	return lines
}

// isKernels recognises the instructions with which kernels and firmware begin. hlt is not among them,
// since start-up code uses it to stop a program.
func isKernels(instruction string) bool {
	name, _, _ := strings.Cut(instruction, " ")
	return slices.Contains([]string{"cli", "sti", "in", "out", "lgdt", "lgdtl", "lidt", "lidtl"}, name)
}

func (r *report) access() string {
	pc, fault := r.Stop.PC, r.Stop.Fault
	if fault.Access == memory.Exec {
		var known bool
		pc, known = r.previousPC()
		if !known {
			return lang.Say(r.l, msgReached, r.place(fault.Addr))
		}
	}
	return lang.Say(r.l, accesses[fault.Access], r.instruction(pc), r.place(pc), r.place(fault.Addr))
}

// previousPC finds the jump that led to a bad address, by replaying a short run up to it.
func (r *report) previousPC() (uint64, bool) {
	const longestReplay = 5_000_000
	if r.start == nil || r.At == 0 || r.At > longestReplay {
		return 0, false
	}
	replay := r.start.Detach(nil)
	replay.Run(r.At - 1)
	thread := replay.Current().Thread
	pc := thread.CPU.RIP
	replay.Run(1)
	return pc, thread.TID == r.Process.TID && thread.CPU.RIP == r.Stop.PC && thread.Retired == r.Process.Retired
}

func (r *report) cause() string {
	p, fault := r.Process, r.Stop.Fault
	m, _ := p.CPU.Mem.Find(fault.Addr)
	switch {
	case r.NoCaller:
		return lang.Say(r.l, msgNoCaller, cmp.Or(r.index.Locate(p.CPU.Mem, p.Entry).Name(), fmt.Sprintf("%#x", p.Entry)))
	case p.Entry == p.Bias && p.Bias != 0 && r.Stop.PC == p.Entry:
		return lang.Say(r.l, msgNoEntry)
	case r.StackOverflow && p.Stack.End != 0:
		return lang.Say(r.l, msgThreadOverflow, (p.Stack.End-p.Stack.Start)>>10)
	case r.StackOverflow:
		return lang.Say(r.l, msgOverflow, p.StackLimit()>>20)
	case fault.Cause == memory.Forbidden:
		return lang.Say(r.l, msgForbidden, m.Start, m.End, m.Perm.String())
	case fault.Cause == memory.PastFileEnd:
		return lang.Say(r.l, msgPastEnd, m.Name)
	case fault.Addr < memory.PageSize:
		return lang.Say(r.l, msgNull)
	}
	return lang.Say(r.l, msgUnmapped)
}

// place writes an address as "0x401005 <main+0x5> (prog .text)".
func (r *report) place(addr uint64) string {
	at, text := r.index.Locate(r.Process.CPU.Mem, addr), fmt.Sprintf("%#x", addr)
	if at.Symbol != "" {
		text += " <" + at.Name() + ">"
	}
	if file := cmp.Or(at.Path, at.Mapping.Name); file != "" {
		text += " (" + strings.TrimSpace(path.Base(file)+" "+at.Section) + ")"
	}
	return text
}

func (r *report) instruction(pc uint64) string {
	const longest = 15
	code := make([]byte, longest)
	code = code[:r.Process.CPU.Mem.Peek(pc, code)]
	inst, err := x86asm.Decode(code, int(r.Process.CPU.Mode()))
	if err != nil || inst.Op == 0 {
		return cmp.Or(r.Stop.Name, fmt.Sprintf("% x", code[:min(4, len(code))]))
	}
	return x86asm.GNUSyntax(inst, pc, nil)
}
