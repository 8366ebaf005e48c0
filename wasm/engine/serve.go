//go:build wasip1 && !page

package main

import (
	"strconv"

	"glasslink/internal/api"
)

// serve answers a request to the HTTP API. Its parts are the method, the path, the content type
// and the body, and those of the reply are the status and the body. The site's build leaves it out,
// since it holds every built-in exercise.
//
//lint:ignore U1000 the host calls it
//go:wasmexport serve
func serve() uint32 {
	r := api.Request{Method: string(request[0]), Path: string(request[1]), ContentType: string(request[2]), Body: request[3]}
	request = nil
	status, body := api.Answer(r)
	reply = [][]byte{[]byte(strconv.Itoa(status)), body}
	return uint32(len(reply))
}
