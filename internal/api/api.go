// Package api answers the JSON API that docs/api.md describes. It keeps no state and knows no
// network, so that `glasslink serve` and the Cloudflare Worker give the same bytes.
package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"glasslink/internal/homework"
	"glasslink/internal/lang"
)

// Prefix begins every path of this version.
const Prefix = "/api/v1/"

const version = 1

// MaxBody is the largest request, in bytes.
const MaxBody = 8 << 20

// A Request is what matters of an HTTP request.
type Request struct {
	Method, Path, ContentType string
	Body                      []byte // at most MaxBody+1 bytes of it
	// Fetch and Pause are a homework.Grader's. Either may be nil.
	Fetch func(name string) ([]byte, error)
	Pause func() error
}

// A Refusal is the error response to a request. Its Code stays the same from one release to the next.
type Refusal struct {
	Status  int    `json:"-"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }

// JSON is the body of the response.
func (r *Refusal) JSON() []byte { return encode(map[string]any{"version": version, "error": r}) }

func badRequest(format string, args ...any) *Refusal {
	return &Refusal{400, "bad-request", fmt.Sprintf(format, args...)}
}

func encode(value any) []byte {
	data, _ := json.Marshal(value) // strings and whole numbers cannot fail
	return append(data, '\n')
}

// Answer gives the HTTP status and the JSON body.
func Answer(r Request) (status int, body []byte) {
	defer func() {
		if cause := recover(); cause != nil {
			status, body = 500, (&Refusal{500, "fault", fmt.Sprint("glasslink met a fault of its own: ", cause)}).JSON()
		}
	}()
	body, refusal := route(r)
	if refusal != nil {
		return refusal.Status, refusal.JSON()
	}
	return 200, body
}

var routes = map[string]func(Request) ([]byte, *Refusal){Prefix + "link": link, Prefix + "check": check}

func route(r Request) ([]byte, *Refusal) {
	if refusal := Screen(r, int64(len(r.Body))); refusal != nil {
		return nil, refusal
	}
	return routes[r.Path](r)
}

// Screen checks a request's headers and the size of its body, before the body is read. It returns a refusal, or nil.
func Screen(r Request, size int64) *Refusal {
	mediaType, _, _ := bytes.Cut([]byte(r.ContentType), []byte(";"))
	switch {
	case routes[r.Path] == nil:
		return &Refusal{404, "not-found", "the routes are POST " + Prefix + "link and POST " + Prefix + "check"}
	case r.Method != "POST":
		return &Refusal{405, "method", "use POST"}
	// A browser sends this content type to another origin only after a CORS preflight, so a web page cannot
	// make a visitor's local server do work.
	case !bytes.EqualFold(bytes.TrimSpace(mediaType), []byte("application/json")):
		return &Refusal{415, "content-type", "send Content-Type: application/json"}
	case size > MaxBody:
		return &Refusal{413, "too-large", fmt.Sprintf("a request may be %d MiB at most", MaxBody>>20)}
	}
	return nil
}

func decode(body []byte, into any) *Refusal {
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\ufeff"))))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return badRequest("the body is not this route's JSON: %v", err)
	}
	if _, err := decoder.Token(); err != io.EOF {
		return badRequest("the body goes on after its JSON")
	}
	return nil
}

// unusable refuses an exercise, unless it was the caller's Pause that ended the work.
func unusable(l lang.Lang, err error) *Refusal {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal
	}
	return &Refusal{422, "bad-exercise", homework.Explain(l, err)}
}
