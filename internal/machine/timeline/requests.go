package timeline

import (
	"slices"

	"glasslink/internal/machine"
	"glasslink/internal/machine/x86"
)

// A request is a call of dlopen or one of its kin that has not returned.
type request struct {
	thread *machine.Thread
	back   uint64
	event  int
}

// watchRequests stops at the functions by which a program asks for the loader.
func (r *Recorder) watchRequests(o *Object) {
	for function, nameArgument := range map[string]int{"dlopen": 0, "dlsym": 1, "dlclose": -1, "dlerror": -1} {
		if addr, ok := o.Exports[function]; ok {
			r.stopAt(o.Bias+addr, func() { r.onRequest(function, nameArgument) })
		}
	}
}

func (r *Recorder) onRequest(function string, nameArgument int) {
	e, back := Event{Kind: Request, Function: function}, r.p.Word(r.p.CPU.Reg(x86.RSP))
	if nameArgument >= 0 {
		e.Argument = r.p.Text(r.p.Argument(nameArgument))
	}
	r.requests = append(r.requests, request{r.p.Thread, back, len(r.Events)})
	r.add(e)
	r.stopAt(back, func() { r.onReturn(back) })
}

// onReturn ends the current thread's request. Others may be on their way to the same address.
func (r *Recorder) onReturn(back uint64) {
	for i, call := range slices.Backward(r.requests) {
		if call.thread != r.p.Thread || call.back != back {
			continue
		}
		r.requests = slices.Delete(r.requests, i, i+1)
		r.endSearch(nil)
		e, result := &r.Events[call.event], r.p.CPU.Reg(x86.RAX)
		e.Result, e.Object, e.Returned = r.locate(result), r.objectAt(result), true
		if e.Function == "dlerror" {
			e.Message = r.p.Text(result)
		}
		break
	}
	if !slices.ContainsFunc(r.requests, func(call request) bool { return call.back == back }) {
		r.stopAt(back, nil)
	}
}
