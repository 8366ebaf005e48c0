// Package wazerohost runs translations in wazero, for tests. The page's host is site/src/translated.ts.
package wazerohost

import (
	"context"
	"encoding/binary"
	"testing"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"glasslink/internal/machine/accelerate"
)

// A host gives each memory a runtime of its own, since a module finds its memory by name.
type host struct {
	t      testing.TB
	config wazero.RuntimeConfig
}

// New returns a host that fails the test if it cannot load a module. wazero's interpreter starts at once, and its
// compiler repays its start only in a long run.
func New(t testing.TB, config wazero.RuntimeConfig) accelerate.Host {
	return host{t, config.WithCompilationCache(wazero.NewCompilationCache())}
}

type module struct {
	t    testing.TB
	code []byte
}

func (h host) Compile(code []byte) accelerate.Module { return module{h.t, code} }

func (m module) Instantiate(in accelerate.Memory) func() bool {
	instance, err := in.(memory).runtime.InstantiateWithConfig(context.Background(), m.code, wazero.NewModuleConfig().WithName(""))
	if err != nil {
		m.t.Error(err)
		return nil
	}
	run := instance.ExportedFunction("run")
	return func() bool { return run.CallWithStack(context.Background(), nil) == nil }
}

type memory struct {
	runtime wazero.Runtime
	bytes   api.Memory
}

func (h host) NewMemory(pages int) accelerate.Memory {
	runtime := wazero.NewRuntimeWithConfig(context.Background(), h.config)
	h.t.Cleanup(func() { runtime.Close(context.Background()) })
	// This module only defines a memory, and exports it.
	size := binary.AppendUvarint([]byte{1, 0}, uint64(pages))
	code := "\x00asm\x01\x00\x00\x00\x05" + string(rune(len(size))) + string(size) + "\x07\x0a\x01\x06memory\x02\x00"
	owner, err := runtime.InstantiateWithConfig(context.Background(), []byte(code), wazero.NewModuleConfig().WithName("guest"))
	if err != nil {
		h.t.Error(err)
		return nil
	}
	return memory{runtime, owner.Memory()}
}

func (m memory) at(offset uint32, size int) []byte {
	view, _ := m.bytes.Read(offset, uint32(size))
	return view[:size]
}

func (m memory) Read(offset uint32, buf []byte)   { copy(buf, m.at(offset, len(buf))) }
func (m memory) Write(offset uint32, data []byte) { copy(m.at(offset, len(data)), data) }
func (m memory) Clear(offset, size uint32)        { clear(m.at(offset, int(size))) }
func (m memory) Free()                            { m.runtime.Close(context.Background()) }
