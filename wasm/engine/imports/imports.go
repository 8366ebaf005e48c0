// Package imports declares the functions of site/src/translated.ts. Modules, memories and instances are known by
// number, and 0 is a failure.
package imports

import "unsafe"

//go:wasmimport translated compile
func Compile(code unsafe.Pointer, size uint32) uint32

//go:wasmimport translated allocate
func Allocate(pages uint32) uint32

//go:wasmimport translated instantiate
func Instantiate(module, memory uint32) uint32

//go:wasmimport translated run
func Run(memory, instance uint32) bool

//go:wasmimport translated read
func Read(memory, offset uint32, to unsafe.Pointer, size uint32)

//go:wasmimport translated write
func Write(memory, offset uint32, from unsafe.Pointer, size uint32)

//go:wasmimport translated clear
func Clear(memory, offset, size uint32)

//go:wasmimport translated free
func Free(memory uint32)
