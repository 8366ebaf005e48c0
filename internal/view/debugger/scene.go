package debugger

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/disasm"
	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/machine/debug"
	"glasslink/internal/machine/image"
	"glasslink/internal/machine/x86"
	"glasslink/internal/objfile"
	"glasslink/internal/view"
	"glasslink/internal/view/listing"
	"glasslink/internal/workspace/postmortem"
)

var (
	msgAtStart  = lang.M("execve has mapped %s and built its stack. No instruction has run yet.", "execve 已经映射了 %s 并建好了栈。还没有执行任何指令。")
	msgLoader   = lang.M("It is linked dynamically, so the dynamic loader runs first.", "它是动态链接的，所以先运行的是动态链接器。")
	msgWorking  = lang.M("Running… Press Stop to pause.", "正在运行……按“停止”可以暂停。")
	msgArrived  = lang.M("The next instruction is at %s.", "下一条指令位于 %s。")
	msgPaused   = lang.M("Paused at %s.", "已暂停在 %s。")
	msgHit      = lang.M("Reached the breakpoint at %s.", "到达了位于 %s 的断点。")
	msgStored   = lang.M("The instruction '%s' at %s stored %d bytes at %s.", "指令“%[1]s”（位于 %[2]s）向 %[4]s 写入了 %[3]d 个字节。")
	msgWrote    = lang.M("The instruction '%s' at %s wrote to %s.", "指令“%s”（位于 %s）写入了 %s。")
	msgByKernel = lang.M("In the system call %s at %s, the kernel stored %d bytes at %s.", "在系统调用 %[1]s（位于 %[2]s）中，内核向 %[4]s 写入了 %[3]d 个字节。")
	msgRanOn    = lang.M("%s has only %d bytes, so the store ran on into %s.", "%s 只有 %d 个字节，所以这次写入越界到了 %s。")
	msgChanged  = lang.M("%s changed from %s to %s.", "%s 从 %s 变成了 %s。")
	msgSame     = lang.M("%s is still %s.", "%s 仍然是 %s。")
	msgReading  = lang.M("The program is waiting for input.", "程序正在等待输入。")
	msgNoFile   = lang.M("The program needs %s, which has not been fetched. Run it again from the Command box, to its end.",
		"程序需要 %s，但这个文件尚未下载。请在命令框中重新运行它，直到结束。")
	msgEnded   = lang.M("The program has ended with status %d.", "程序已结束，退出状态为 %d。")
	msgCalls   = lang.M("Calls", "调用链")
	msgCallsIn = lang.M("Calls in thread %d", "线程 %d 的调用链")
	msgDeeper  = lang.M("%d more", "另外 %d 层")
	msgUnnamed = lang.M("unnamed in %s", "%s 中的无名函数")
)

// A Scene is the run as it stands, ready to be drawn.
type Scene struct {
	*view.Context
	*debug.Session
	Objects []image.Object
}

// NewScene needs a context that has a run.
func NewScene(c *view.Context) *Scene {
	s := c.Run.Debugger()
	return &Scene{c, s, s.Index.Objects(s.CPU().Mem)}
}

// IsSystem tells the system's libraries from the student's files.
func IsSystem(file string) bool {
	return strings.HasPrefix(file, "/lib") || strings.HasPrefix(file, "/usr/")
}

func (sc *Scene) locate(address uint64) image.Place {
	return image.Locate(sc.Objects, sc.CPU().Mem, address)
}

func (sc *Scene) object(address uint64) (image.Object, bool) {
	for _, o := range sc.Objects {
		if o.Holds(address) {
			return o, true
		}
	}
	return image.Object{}, false
}

// name is "main+0x4", or "libc.so.6+0x27249" where a file has no symbol, or "" outside any file.
func (sc *Scene) name(address uint64) string {
	if name := sc.locate(address).Name(); name != "" {
		return name
	}
	if o, ok := sc.object(address); ok {
		return fmt.Sprintf("%s+%#x", path.Base(o.Path), address-o.Start)
	}
	return ""
}

// describe is an address with its name, if it has one.
func (sc *Scene) describe(address uint64) string {
	if name := sc.name(address); name != "" {
		return fmt.Sprintf("%#x <%s>", address, name)
	}
	return display.Hex(address)
}

func (sc *Scene) instruction(address uint64) (disasm.Instruction, bool) {
	code := make([]byte, x86.MaxLength)
	code = code[:sc.CPU().Mem.Peek(address, code)]
	if len(code) == 0 {
		return disasm.Instruction{}, false
	}
	return disasm.Decode(code, address, int(sc.CPU().Mode())), true
}

func (sc *Scene) event() g.Node {
	here := sc.describe(sc.CPU().RIP)
	var sentences []string
	say := func(m lang.Message, args ...any) { sentences = append(sentences, sc.S(m, args...)) }
	switch sc.Event.Cause {
	case debug.AtStart:
		say(msgAtStart, path.Base(sc.Machine.First().Path))
		if sc.Machine.First().Interpreter != "" {
			say(msgLoader)
		}
	case debug.Working:
		say(msgWorking)
	case debug.Arrived:
		say(msgArrived, here)
	case debug.Interrupted:
		say(msgPaused, here)
	case debug.HitBreakpoint:
		say(msgHit, here)
	case debug.HitWatch:
		sc.tellStore(say)
	case debug.NeedsInput:
		say(msgReading)
	case debug.NeedsFile:
		say(msgNoFile, sc.Machine.Missing())
	case debug.Ended:
		say(msgEnded, sc.Machine.Outcome().Status)
		sentences = append(sentences, postmortem.Ending(sc.Lang, sc.Machine, sc.Start())...)
	}
	return h.P(g.If(sc.Event.Cause == debug.HitWatch, h.Class("hit")), g.Text(strings.Join(sentences, " ")))
}

func (sc *Scene) tellStore(say func(lang.Message, ...any)) {
	store := sc.Event.Store
	in, _ := sc.instruction(store.PC)
	text := strings.TrimSpace(in.Mnemonic + " " + in.Operands)
	if sc.Event.Call != "" {
		say(msgByKernel, sc.Event.Call, sc.describe(store.PC), store.Size, sc.describe(store.Addr))
	} else if store.Size == 1 || strings.HasPrefix(in.Mnemonic, "rep") {
		say(msgWrote, text, sc.describe(store.PC), sc.describe(store.Addr))
	} else {
		say(msgStored, text, sc.describe(store.PC), store.Size, sc.describe(store.Addr))
	}
	if o, ok := sc.object(store.Addr); ok {
		first, named := o.SymbolAt(store.Addr - o.Bias)
		last, alsoNamed := o.SymbolAt(store.Addr + uint64(store.Size) - 1 - o.Bias)
		if named && alsoNamed && first != last && first.Size > 0 && first.Size < uint64(store.Size) {
			say(msgRanOn, objfile.Demangle(first.Name), first.Size, objfile.Demangle(last.Name))
		}
	}
	for _, change := range sc.Event.Changes {
		if !slices.Equal(change.Before, change.After) {
			say(msgChanged, objfile.Demangle(change.Name), valueText(change.Variable, change.Before), valueText(change.Variable, change.After))
		} else if change.Size <= debug.ValueLimit {
			say(msgSame, objfile.Demangle(change.Name), valueText(change.Variable, change.After))
		}
	}
}

// callChain is the way from the entry point to the current function. The middle of a long one is left out.
func (sc *Scene) callChain() g.Node {
	const outermost, innermost = 5, 5
	addresses := []uint64{sc.CPU().RIP}
	for call := range sc.CPU().Calls() {
		addresses = append(addresses, call.Return-1) // Return-1 is inside the call, even if the call is its function's last instruction
	}
	slices.Reverse(addresses)
	functions := func(addresses []uint64) g.Node {
		return g.Map(addresses, func(address uint64) g.Node {
			place := sc.locate(address)
			if place.Symbol == "" && place.Path != "" {
				return h.Li(h.Class("muted"), sc.T(msgUnnamed, path.Base(place.Path)))
			}
			return h.Li(h.Title(display.Printable(place.Path)), listing.Label(cmp.Or(place.Symbol, display.Hex(address))))
		})
	}
	chain := functions(addresses[:min(len(addresses), outermost+innermost+1)])
	if hidden := len(addresses) - outermost - innermost; hidden > 1 {
		chain = g.Group{functions(addresses[:outermost]), h.Li(h.Class("muted"), sc.T(msgDeeper, hidden)), functions(addresses[outermost+hidden:])}
	}
	label := sc.T(msgCalls)
	if sc.Machine.First().HasHadThreads() {
		label = sc.T(msgCallsIn, sc.Thread().Number)
	}
	return h.Div(h.Class("calls"), h.Span(h.Class("muted"), label), h.Ol(chain))
}
