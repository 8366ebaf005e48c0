package engine

import (
	"maps"
	"slices"
	"strings"
	"testing"

	g "maragu.dev/gomponents"

	"glasslink/internal/engine/wire"
	"glasslink/internal/lang"
	"glasslink/internal/view"
)

// visit is an engine, and what a front end would hold of its replies.
type visit struct {
	*testing.T
	engine *Engine
	panels map[string]string
	kept   map[string][]byte
}

func begin(t *testing.T, kept map[string][]byte) *visit {
	v := &visit{t, New(), map[string]string{}, map[string][]byte{}}
	maps.Copy(v.kept, kept)
	var files []wire.File
	for name, data := range kept {
		files = append(files, wire.File{Name: name, Data: data})
	}
	v.finish(v.send(view.Do("start"), files...))
	return v
}

func (v *visit) send(a view.Action, files ...wire.File) *wire.Reply {
	reply := v.engine.Handle(wire.Request{Action: a.String(), Files: files})
	maps.Copy(v.panels, reply.Panels)
	for _, name := range reply.Forget {
		delete(v.kept, name)
	}
	for _, f := range reply.Keep {
		v.kept[f.Name] = f.Data
	}
	return reply
}

func (v *visit) finish(reply *wire.Reply) {
	for reply.Working {
		reply = v.send(view.Do("step"))
	}
}

func (v *visit) run(line string) { v.finish(v.send(view.Run(line))) }

func (v *visit) want(panel, text string) {
	v.Helper()
	if !strings.Contains(v.panels[panel], text) {
		v.Errorf("%s lacks %q:\n%s", panel, text, v.panels[panel])
	}
}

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
	v.want("view", `text="my notes"`)
	if strings.Contains(v.panels["files"], "reset.c") || v.kept["2/from/a/later/version"] == nil {
		t.Errorf("reset.c is back, or a key was lost: %v", slices.Collect(maps.Keys(v.kept)))
	}
	if line := v.send(view.Do("build")).Command; line == nil || *line != "ld years.o && ./a.out" {
		t.Errorf("the kept recipe was not followed: %+v", v.engine.desk.command)
	}
	v.send(view.Do("example", "value", ""))
	v.want("view", `text="int own;"`)
}

func TestAReloadShowsNoLinkThatDidNotHappen(t *testing.T) {
	v := begin(t, nil)
	begin(t, v.kept).want("result", "Linked prog")
	v.send(view.Do("remove", "file", "libvector.a"))
	again := begin(t, v.kept)
	again.want("view", "Nothing has been linked")
	again.want("files", "Download prog")
}

func TestOnlyWhatChangedIsSent(t *testing.T) {
	reply := begin(t, nil).send(view.Do("theme", "value", "dark"))
	if panels := slices.Collect(maps.Keys(reply.Panels)); !slices.Equal(panels, []string{"top"}) || len(reply.Keep) != 1 {
		t.Errorf("panels %v, and %d things to keep", panels, len(reply.Keep))
	}
}

func TestAFaultInAViewLeavesTheRestInUse(t *testing.T) {
	addView(t, view.View{
		ID:     "faulty",
		Render: func(*view.Context) g.Node { panic("in <drawing>") },
		Act:    func(*view.Context, view.Action) view.Task { panic("in acting") },
	})
	v := begin(t, nil)
	v.send(view.Open("faulty"))
	v.want("view", "in &lt;drawing&gt;")
	v.send(view.Do("anything"))
	v.want("result", "in acting")
	v.run("echo alive")
	v.want("result", "alive")
}

type endless struct{ steps, stops int }

func (e *endless) Step() view.Progress { e.steps++; return view.Running }
func (e *endless) Stop()               { e.stops++ }

func TestLongWorkLetsOtherRequestsThroughUntilItIsStopped(t *testing.T) {
	work := &endless{}
	addView(t, view.View{
		ID:     "busy",
		Render: func(*view.Context) g.Node { return nil },
		Act:    func(*view.Context, view.Action) view.Task { return work },
	})
	v := begin(t, nil)
	v.send(view.Open("busy"))
	v.send(view.Do("go"))
	stillWorking := v.send(view.Open("source")).Working
	v.want("view", "code-editor")
	if stopped := !v.send(view.Do("stop")).Working; !stillWorking || !stopped || *work != (endless{steps: 2, stops: 1}) {
		t.Errorf("went on: %v; stopped: %v; %+v", stillWorking, stopped, *work)
	}
}
