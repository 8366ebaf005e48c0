package e2e

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"glasslink/examples"
	"glasslink/internal/engine"
	"glasslink/internal/engine/wire"
	"glasslink/internal/matrix"
	"glasslink/internal/toolchain"
	"glasslink/internal/view"
)

// A client plays the page's part to an engine.
type client struct {
	handle func(wire.Request) *wire.Reply
	panels map[string]string
	t      *testing.T
}

func newClient(t *testing.T, handle func(wire.Request) *wire.Reply) *client {
	c := &client{handle, map[string]string{}, t}
	c.send(wire.Request{Action: view.Do("start", "language", "en").String(), Files: []wire.File{c.fetch(wire.CourseIndex)}})
	return c
}

// do carries an action through to its end, and gives what it downloaded.
func (c *client) do(a view.Action) (download wire.File) {
	return c.send(wire.Request{Action: a.String()})
}

func (c *client) send(request wire.Request) (download wire.File) {
	for {
		reply := c.handle(request)
		maps.Copy(c.panels, reply.Panels)
		for id, html := range reply.Panels {
			if faultNotice.MatchString(html) {
				c.t.Errorf("after %s, #%s has a fault notice:\n%s", request.Action, id, html)
			}
		}
		switch {
		case len(reply.Download) > 0:
			return reply.Download[0]
		case len(reply.Fetch) > 0:
			request = wire.Request{Action: "fetched", Files: []wire.File{c.fetch(reply.Fetch[0].Address)}}
		case reply.Working:
			request = wire.Request{Action: "step"}
		default:
			return wire.File{}
		}
	}
}

func (c *client) fetch(address string) wire.File {
	if name, ofCourse := strings.CutPrefix(address, wire.CourseFolder); ofCourse {
		return wire.File{Name: address, Data: readAsset(c.t, siteDir, name)}
	}
	dir, err := packDir()
	if err != nil {
		c.t.Fatal(err)
	}
	data, err := os.ReadFile(filepath.Join(dir, strings.TrimPrefix(address, "pack/")))
	if err != nil {
		c.t.Fatal(err)
	}
	if unzipped, err := gzip.NewReader(bytes.NewReader(data)); err == nil { // as the page does
		data, _ = io.ReadAll(unzipped) // the engine checks its hash
	}
	return wire.File{Name: address, Data: data}
}

// compiledOnce spares each test after the first the compiling of the engine.
var compiledOnce = wazero.NewCompilationCache()

// refuseTranslations answers each of the engine's requests for a translation with a failure, as an old browser would.
func refuseTranslations(ctx context.Context, runtime wazero.Runtime, engine wazero.CompiledModule) error {
	host := runtime.NewHostModuleBuilder("translated")
	for _, f := range engine.ImportedFunctions() {
		if module, name, _ := f.Import(); module == "translated" {
			refuse := api.GoFunc(func(_ context.Context, stack []uint64) { stack[0] = 0 })
			host.NewFunctionBuilder().WithGoFunction(refuse, f.ParamTypes(), f.ResultTypes()).Export(name)
		}
	}
	_, err := host.Instantiate(ctx)
	return err
}

// inWazero starts the very engine.wasm that the site ships.
func inWazero(t *testing.T) func(wire.Request) *wire.Reply {
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	ctx := t.Context()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(compiledOnce))
	t.Cleanup(func() { check(runtime.Close(ctx)) })
	wasi_snapshot_preview1.MustInstantiate(ctx, runtime)
	compiled, err := runtime.CompileModule(ctx, shippedPrograms(t).engine)
	check(err)
	check(refuseTranslations(ctx, runtime, compiled))
	module, err := runtime.InstantiateModule(ctx, compiled,
		wazero.NewModuleConfig().WithStartFunctions("_initialize").WithStderr(os.Stderr).WithSysWalltime().WithSysNanotime())
	check(err)
	call := func(export string, args ...uint64) uint32 {
		results, err := module.ExportedFunction(export).Call(ctx, args...)
		check(err)
		return uint32(results[0])
	}
	return func(request wire.Request) *wire.Reply {
		for _, part := range wire.Encode(&request) {
			module.Memory().Write(call("request_part", uint64(len(part))), part)
		}
		var parts [][]byte
		for i := range uint64(call("handle")) {
			part, _ := module.Memory().Read(call("reply_address", i), call("reply_size", i))
			parts = append(parts, slices.Clone(part))
		}
		var reply wire.Reply
		check(wire.Decode(parts, &reply))
		return &reply
	}
}

// Each command of each example is linked and run three times over. The verdict, the diagnostics,
// the program's output and the file must be the same, and so must every view of four unlike links.
// Only make test-all goes beyond the examples of those four.
func TestNativeWazeroAndChromiumAgree(t *testing.T) {
	t.Parallel()
	native, wasm, b := newClient(t, engine.New().Handle), newClient(t, inWazero(t)), open(t, visitor{Pack: true})
	agree := func(what string, a view.Action) {
		native.do(a)
		wasm.do(a)
		if diff := cmp.Diff(native.panels, wasm.panels); diff != "" {
			t.Fatalf("%s: -native +wazero\n%s", what, diff)
		}
		for _, id := range []string{"result", "view"} {
			texts := eval[[]string](b, `[document.getElementById(%s).textContent,
				Object.assign(document.createElement("template"), {innerHTML: %s}).content.textContent]`, id, native.panels[id])
			if texts[0] != texts[1] {
				t.Fatalf("%s: #%s -Chromium +native\n%s", what, id, cmp.Diff(texts[0], texts[1]))
			}
		}
	}
	sameOutput := func(line string) (name string) {
		want := native.do(view.Do("download-output"))
		inChromium, err := os.ReadFile(b.Saved(want.Name, b.pointer(".verdict button", "Download the result")))
		b.check(err)
		if len(want.Data) == 0 || !bytes.Equal(want.Data, wasm.do(view.Do("download-output")).Data) || !bytes.Equal(want.Data, inChromium) {
			t.Errorf("%s: the three outputs differ, or are empty", line)
		}
		return want.Name
	}
	for _, example := range examples.All() {
		unlike := slices.Contains([]string{examples.First, "library-cycle", "relocation-i386", "shared-library"}, example.ID)
		if !unlike && !matrix.Whole {
			continue
		}
		b.Example(example.ID)
		agree(example.ID, view.Do("example", "value", example.ID))
		if unlike {
			for _, id := range slices.Backward(b.Views()) {
				b.View(id)
				agree(example.ID+": "+id, view.Open(id))
			}
		}
		for _, command := range example.Commands {
			if slices.ContainsFunc(strings.Fields(command.Line), toolchain.IsSource) {
				continue // cc1 takes minutes in wazero
			}
			b.Run(command.Line)
			agree(command.Line, view.Run(command.Line))
			if example.Pack { // the line has run its programs itself
				b.Want(outcome, strings.Join(strings.Fields(command.Prints), " "))
				if b.Count(".verdict.linked") == 1 {
					sameOutput(command.Line)
				}
				continue
			}
			if failed := b.Count(".verdict.failed") == 1; failed != command.Fails {
				t.Fatalf("%s: %s", command.Line, b.Text(outcome))
			} else if failed {
				continue
			}

			name := sameOutput(command.Line)
			if example.Bare {
				continue
			}
			b.Run("./" + name)
			agree(command.Line+", run", view.Run("./"+name))
			b.Want("#output", strings.Join(strings.Fields(command.Prints), " "))
		}
	}

	b.Example("shared-library")
	agree("glibc", view.Do("example", "value", "shared-library"))
	for _, line := range []string{"gcc -shared -o libvector.so add.o scale.o", "gcc -static -o whole main.o add.o"} {
		b.Run(line)
		agree(line, view.Run(line))
		sameOutput(line)
	}
}
