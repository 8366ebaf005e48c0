package postmortem

import (
	"cmp"
	"fmt"
	"strings"

	"glasslink/internal/lang"
	"glasslink/internal/machine"
)

var (
	msgDeadlock       = lang.M("Stopped: every process was waiting for something that could never happen.", "运行被终止：所有进程都在等待永远不会发生的事件。")
	msgThreadDeadlock = lang.M("Stopped at a deadlock: every thread was waiting, and none was left to wake another.", "发生死锁，运行被终止：所有线程都在等待，没有线程能唤醒其他线程。")
	msgStopped        = lang.M("Process %d was stopped by signal %d, and nothing sent it SIGCONT.", "进程 %d 被信号 %d 暂停，之后没有收到 SIGCONT。")
	msgWaitsIn        = lang.M("Thread %d was waiting in %s.", "线程 %d 在 %s 中等待。")
	msgWaitsAt        = lang.M("Thread %d was waiting in %s, called from %s.", "线程 %d 在 %s 中等待，调用来自 %s。")
	msgJoins          = lang.M("It needed thread %d to end.", "它要等线程 %d 结束。")
	msgHeldBy         = lang.M("It needed the mutex %s, which thread %d held.", "它需要互斥锁 %s，而该锁被线程 %d 持有。")
	msgHeldBySelf     = lang.M("It needed the mutex %s, which it already held.", "它需要互斥锁 %s，而该锁已被它自己持有。")
	msgHeldByEnded    = lang.M("It needed the mutex %s, whose holder had ended without unlocking it.", "它需要互斥锁 %s，而该锁的持有者没有解锁就结束了。")
	msgWaitsOn        = lang.M("It needed a change to %s.", "它要等 %s 发生变化。")
	msgMoreThreads    = lang.M("Other threads that were waiting: %d.", "其他正在等待的线程：%d 个。")
)

const threadsListed = 8

// deadlock says who was waiting for what.
func deadlock(l lang.Lang, ended *machine.Machine) []string {
	lines, first := []string{lang.Say(l, msgDeadlock)}, ended.First()
	if first.StoppedBy() == 0 && (first.HasHadThreads() || first.Wait().Futex != 0) {
		lines = waitingThreads(l, first)
	}
	for _, p := range ended.Processes() {
		if s := p.StoppedBy(); s != 0 {
			lines = append(lines, lang.Say(l, msgStopped, p.PID, s))
		}
	}
	return lines
}

func waitingThreads(l lang.Lang, p *machine.Process) []string {
	lines, threads := []string{lang.Say(l, msgThreadDeadlock)}, p.Threads()
	t := &tracer{Crash: &machine.Crash{}, inRuntime: func(string) bool { return false }}
	t.objects = t.index.Objects(p.CPU.Mem)
	for _, thread := range threads[:min(len(threads), threadsListed)] {
		t.Process = p.In(thread)
		lines = append(lines, t.describeWait(l)...)
	}
	if len(threads) > threadsListed {
		lines = append(lines, lang.Say(l, msgMoreThreads, len(threads)-threadsListed))
	}
	return lines
}

// describeWait names the call in which the current thread waits, and what would have ended the wait.
func (t *tracer) describeWait(l lang.Lang) []string {
	p, wait := t.Process, t.Process.Wait()
	callee := cmp.Or(wait.Call, "vfork")
	where := lang.Say(l, msgWaitsIn, p.Number, callee)
	if inside, calls := t.frames(); len(calls) > 0 && !t.isOwn(p.CPU.RIP) {
		place := t.placesOf(calls[0])[0]
		if place.Line > 0 {
			place.Function += fmt.Sprintf(" (%s:%d)", place.Source, place.Line)
		}
		callee = t.callee(calls[0], inside[len(inside)-1])
		where = lang.Say(l, msgWaitsAt, p.Number, callee, place.Function)
	}
	if need := t.describeNeed(l, wait, callee); need != "" {
		return []string{where, need}
	}
	return []string{where}
}

func (t *tracer) describeNeed(l lang.Lang, wait machine.Wait, callee string) string {
	// A pthread_mutex_t begins with its futex, which is 2 while a thread waits, and has its owner's ID at offset 8.
	const contended, ownerOffset = 2, 8
	p, at := t.Process, t.locate(wait.Futex)
	name := cmp.Or(at.Name(), fmt.Sprintf("%#x", wait.Futex))
	owner := int(int32(p.Word(wait.Futex + ownerOffset)))
	isMutex := uint32(p.Word(wait.Futex)) == contended && owner != 0
	switch holder := p.FindThread(owner); {
	case wait.Joins != nil:
		return lang.Say(l, msgJoins, wait.Joins.Number)
	case isMutex && holder == p.Thread:
		return lang.Say(l, msgHeldBySelf, name)
	case isMutex && holder != nil:
		return lang.Say(l, msgHeldBy, name, holder.Number)
	case isMutex && strings.HasSuffix(callee, "mutex_lock") && owner >= p.PID:
		return lang.Say(l, msgHeldByEnded, name)
	case at.Symbol != "":
		at.Offset = 0 // the futex may be any field of a semaphore or a condition variable
		return lang.Say(l, msgWaitsOn, at.Name())
	}
	return ""
}
