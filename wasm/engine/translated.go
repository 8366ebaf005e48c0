//go:build wasip1

package main

import (
	"unsafe"

	"glasslink/internal/machine/accelerate"
	"glasslink/wasm/engine/imports"
)

// This file is the accelerate.Host that the browser provides.

type (
	browser     struct{}
	module      uint32
	guestMemory uint32
)

func (browser) Compile(code []byte) accelerate.Module {
	if m := imports.Compile(unsafe.Pointer(unsafe.SliceData(code)), uint32(len(code))); m != 0 {
		return module(m)
	}
	return nil
}

func (browser) NewMemory(pages int) accelerate.Memory {
	if m := imports.Allocate(uint32(pages)); m != 0 {
		return guestMemory(m)
	}
	return nil
}

func (m module) Instantiate(memory accelerate.Memory) func() bool {
	in := uint32(memory.(guestMemory))
	if instance := imports.Instantiate(uint32(m), in); instance != 0 {
		return func() bool { return imports.Run(in, instance) }
	}
	return nil
}

func (m guestMemory) Read(offset uint32, buf []byte) {
	imports.Read(uint32(m), offset, unsafe.Pointer(unsafe.SliceData(buf)), uint32(len(buf)))
}

func (m guestMemory) Write(offset uint32, data []byte) {
	imports.Write(uint32(m), offset, unsafe.Pointer(unsafe.SliceData(data)), uint32(len(data)))
}

func (m guestMemory) Clear(offset, size uint32) { imports.Clear(uint32(m), offset, size) }

func (m guestMemory) Free() { imports.Free(uint32(m)) }
