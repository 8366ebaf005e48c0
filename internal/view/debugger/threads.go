package debugger

import (
	"cmp"
	"strconv"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"glasslink/internal/display"
	"glasslink/internal/lang"
	"glasslink/internal/machine"
	"glasslink/internal/machine/x86"
	"glasslink/internal/view/listing"
)

var (
	msgThreads       = lang.M("Threads", "线程")
	msgThread        = lang.M("Thread", "线程")
	msgState         = lang.M("State", "状态")
	msgWhere         = lang.M("In", "位置")
	msgThreadPointer = lang.M("Thread pointer", "线程指针")
	msgRunning       = lang.M("running", "正在运行")
	msgReady         = lang.M("ready", "就绪")
	msgJoining       = lang.M("waits for thread %d", "等待线程 %d")
	msgWaitingIn     = lang.M("waits in %s", "在 %s 中等待")
	msgMoreThreads   = lang.M("Other threads: %d", "其他线程：%d 个")
	msgEndedThread   = lang.M("ended", "已结束")
)

const threadsShown = 16

// threads lists the threads of a program that has started any. Each one's thread-local variables lie just below
// its thread pointer.
func (sc *Scene) threads() g.Node {
	p := sc.Machine.First()
	if !p.HasHadThreads() {
		return nil
	}
	pointer := x86.FSBase
	if sc.CPU().Mode() == x86.Mode32 {
		pointer = x86.GSBase
	}
	var rows []g.Node
	for i, t := range p.Threads() {
		if i < threadsShown || t == p.Thread {
			rows = append(rows, h.Tr(h.Td(h.Class("num"), g.Text(strconv.Itoa(t.Number))), h.Td(sc.threadState(t)),
				h.Td(listing.Label(sc.innermostOwn(t))), h.Td(h.Class("num"), g.Text(display.Hex(t.CPU.Reg(pointer))))))
		}
	}
	hidden := len(p.Threads()) - len(rows)
	return sc.pane("threads", msgThreads, sc.Table(msgThreads, []lang.Message{msgThread, msgState, msgWhere, msgThreadPointer}, rows...),
		g.If(hidden > 0, h.P(h.Class("muted"), sc.T(msgMoreThreads, hidden))))
}

func (sc *Scene) threadState(t *machine.Thread) g.Node {
	switch wait := sc.Machine.First().In(t).Wait(); {
	case sc.Over() && !sc.Machine.Outcome().Deadlock:
		return sc.T(msgEndedThread)
	case wait.Joins != nil:
		return sc.T(msgJoining, wait.Joins.Number)
	case wait.Call != "":
		return sc.T(msgWaitingIn, wait.Call)
	case t == sc.Thread():
		return h.Strong(sc.T(msgRunning))
	}
	return sc.T(msgReady)
}

// innermostOwn names the function of the student's that a thread is in, or else wherever it is.
func (sc *Scene) innermostOwn(t *machine.Thread) string {
	isOwn := func(address uint64) bool {
		place := sc.locate(address)
		return place.Symbol != "" && !IsSystem(place.Path)
	}
	if !isOwn(t.CPU.RIP) {
		for call := range t.CPU.Calls() {
			if isOwn(call.Return - 1) {
				return sc.locate(call.Return - 1).Symbol
			}
		}
	}
	return cmp.Or(sc.locate(t.CPU.RIP).Symbol, sc.name(t.CPU.RIP), display.Hex(t.CPU.RIP))
}
