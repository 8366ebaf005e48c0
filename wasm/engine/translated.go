//go:build wasip1

package main

import (
	"unsafe"

	"glasslink/internal/machine/accelerate"
)

// This file is the engine's end of site/src/translated.ts. Modules, memories and instances are known by number,
// and 0 is a failure.

//go:wasmimport translated compile
func compileModule(code unsafe.Pointer, size uint32) uint32

//go:wasmimport translated allocate
func allocateMemory(pages uint32) uint32

//go:wasmimport translated instantiate
func instantiateModule(module, memory uint32) uint32

//go:wasmimport translated run
func runInstance(instance uint32) bool

//go:wasmimport translated read
func readMemory(memory, offset uint32, to unsafe.Pointer, size uint32)

//go:wasmimport translated write
func writeMemory(memory, offset uint32, from unsafe.Pointer, size uint32)

//go:wasmimport translated clear
func clearMemory(memory, offset, size uint32)

type (
	browser     struct{}
	module      uint32
	guestMemory uint32
)

func (browser) Compile(code []byte) accelerate.Module {
	if m := compileModule(unsafe.Pointer(unsafe.SliceData(code)), uint32(len(code))); m != 0 {
		return module(m)
	}
	return nil
}

func (browser) NewMemory(pages int) accelerate.Memory {
	if m := allocateMemory(uint32(pages)); m != 0 {
		return guestMemory(m)
	}
	return nil
}

func (m module) Instantiate(memory accelerate.Memory) func() bool {
	if instance := instantiateModule(uint32(m), uint32(memory.(guestMemory))); instance != 0 {
		return func() bool { return runInstance(instance) }
	}
	return nil
}

func (m guestMemory) Read(offset uint32, buf []byte) {
	readMemory(uint32(m), offset, unsafe.Pointer(unsafe.SliceData(buf)), uint32(len(buf)))
}

func (m guestMemory) Write(offset uint32, data []byte) {
	writeMemory(uint32(m), offset, unsafe.Pointer(unsafe.SliceData(data)), uint32(len(data)))
}

func (m guestMemory) Clear(offset, size uint32) { clearMemory(uint32(m), offset, size) }
