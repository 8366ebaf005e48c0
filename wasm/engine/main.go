//go:build wasip1

// Command engine is internal/engine as a WASI reactor: the one build that browsers and
// wazero run. A host writes each part of a request (see package wire) where request_part
// says, calls handle, and reads the reply's parts before it asks anything else.
package main

import (
	"unsafe"

	"glasslink/internal/engine"
	"glasslink/internal/engine/wire"
	"glasslink/internal/machine/accelerate"
)

var (
	theEngine      = engine.NewFetching().WithAccelerator(accelerate.New(browser{}))
	request, reply [][]byte
)

func main() {}

//lint:ignore U1000 the host calls it
//go:wasmexport request_part
func requestPart(size uint32) unsafe.Pointer {
	part := make([]byte, size)
	request = append(request, part)
	return unsafe.Pointer(unsafe.SliceData(part))
}

// handle gives the number of parts in the reply, or 0 if the request could not be read.
//
//lint:ignore U1000 the host calls it
//go:wasmexport handle
func handle() uint32 {
	var r wire.Request
	err := wire.Decode(request, &r)
	request, reply = nil, nil
	collect()
	if err == nil {
		reply = wire.Encode(theEngine.Handle(r))
	}
	return uint32(len(reply))
}

//lint:ignore U1000 the host calls it
//go:wasmexport reply_address
func replyAddress(part uint32) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(reply[part])) }

//lint:ignore U1000 the host calls it
//go:wasmexport reply_size
func replySize(part uint32) uint32 { return uint32(len(reply[part])) }
