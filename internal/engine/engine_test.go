package engine

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	g "maragu.dev/gomponents"

	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/task"
	"glasslink/internal/view"
)

// addView puts a view in the page for one test.
func addView(t *testing.T, v view.View) {
	before := views
	v.Title = lang.M("Test", "测试")
	views = append(slices.Clone(views), v)
	t.Cleanup(func() { views = before })
}

// Browsers hold state in this form, so it must open for ever.
func TestFormatOneOpens(t *testing.T) {
	v := begin(t, map[string][]byte{
		"1/settings":                   []byte(`{"language":"zh-Hans","theme":"dark","example":"clobber","view":"source"}`),
		"1/clobber/last":               []byte(`{"line":"ls","recipe":{"steps":[{"dir":"/home/student","args":["ld","years.o"],"text":"ld years.o","output":"/home/student/a.out"}],"byHand":["/home/student/years.o"]}}`),
		"1/clobber/file/a%2Fb%20c.txt": []byte("my notes"),
		"1/clobber/gone/reset.c":       {},
		"1//file/own.c":                []byte("int own;"),
		"2/from/a/later/version":       {1},
	})
	v.want("files", "下载 a/b c.txt")
	v.press("a/b c.txt")
	v.want("editor", `text="my notes"`)
	if strings.Contains(v.panels["files"], "reset.c") || v.kept["2/from/a/later/version"] == nil {
		t.Errorf("reset.c is back, or a key was lost: %v", slices.Collect(maps.Keys(v.kept)))
	}
	if line := v.send(view.Do("build")).Command; line == nil || *line != "ld years.o && ./a.out" {
		t.Errorf("the kept recipe was not followed: %+v", v.line)
	}
	v.send(view.Do("example", "value", ""))
	v.want("editor", `text="int own;"`)
}

func TestEveryVerbIsAnsweredInOnePlace(t *testing.T) {
	owners := map[string][]string{startVerb.Name(): {"New"}, testVerb.Name(): {"a test"}}
	for _, h := range handlers {
		owners[h.Verb] = append(owners[h.Verb], "the engine")
	}
	for _, v := range views {
		for _, h := range v.Handlers {
			owners[h.Verb] = slices.Compact(append(owners[h.Verb], "a view"))
		}
	}
	for _, verb := range view.Verbs() {
		if len(owners[verb]) != 1 {
			t.Errorf("%s is answered by %q", verb, owners[verb])
		}
	}
}

func TestDrawingChangesNothing(t *testing.T) {
	v := begin(t, nil)
	v.run("./prog")
	v.perform("share")
	for _, open := range views {
		v.do(view.Open(open.ID))
		x := &exchange{Engine: v.engine, reply: &wire.Reply{}}
		x.draw()
		x.save()
		if keep, forget := x.store.Flush(); len(x.reply.Panels)+len(keep)+len(forget) > 0 {
			t.Errorf("drawing %s again changes the panels %v, and %d keys", open.ID, slices.Collect(maps.Keys(x.reply.Panels)), len(keep)+len(forget))
		}
	}
}

func TestOnlyWhatChangedIsSent(t *testing.T) {
	reply := begin(t, nil).send(view.Do("theme", "value", "dark"))
	if panels := slices.Collect(maps.Keys(reply.Panels)); !slices.Equal(panels, []string{"top"}) || len(reply.Keep) != 2 {
		t.Errorf("panels %v, and %d things to keep", panels, len(reply.Keep))
	}
}

var testVerb = view.NewVerb[view.None]("test", view.Shows)

func TestAFaultInAViewLeavesTheRestInUse(t *testing.T) {
	addView(t, view.View{
		ID:       "faulty",
		Render:   func(*view.Context) g.Node { panic("in <drawing>") },
		Handlers: []view.Handler[*view.Acting]{view.On(testVerb, func(*view.Acting, view.None) { panic("in acting") })},
	})
	v := begin(t, nil)
	v.send(view.Open("faulty"))
	v.want("view", "in &lt;drawing&gt;")
	v.send(testVerb.Plain())
	v.want("result", "in acting")
	v.run("echo alive")
	v.want("result", "alive")
}

func TestLongWorkLetsOtherRequestsThroughUntilItIsStopped(t *testing.T) {
	steps, ended := 0, false
	endless := task.New(func(t *task.Task) {
		for steps++; t.YieldIfDue(); steps++ {
			time.Sleep(t.Slice)
		}
		ended = true
	})
	addView(t, view.View{
		ID:       "busy",
		Render:   func(*view.Context) g.Node { return nil },
		Handlers: []view.Handler[*view.Acting]{view.On(testVerb, func(a *view.Acting, _ view.None) { a.Desk.Start(endless) })},
	})
	v := begin(t, nil)
	v.send(view.Open("busy"))
	v.send(testVerb.Plain())
	stillWorking := v.send(view.Open("layout")).Working
	v.want("view", "view-layout")
	if stopped := !v.send(view.Do("stop")).Working; !stillWorking || !stopped || steps < 2 || !ended {
		t.Errorf("went on: %v; stopped: %v; %d steps; ended: %v", stillWorking, stopped, steps, ended)
	}
}
