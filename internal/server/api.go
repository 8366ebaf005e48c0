package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"strconv"
	"time"

	"glasslink/internal/api"
)

// Limits keep one client from taking the whole server.
type Limits struct {
	Time    time.Duration // for one request, from its first byte to its result
	Working int           // requests at once
	Waiting int           // further requests that have arrived whole, and may wait their turn
	Transit int           // bytes of all the bodies that are still arriving or leaving
}

// DefaultLimits has one request at work for each core.
func DefaultLimits() Limits {
	return Limits{Time: 30 * time.Second, Working: runtime.GOMAXPROCS(0), Waiting: 32, Transit: 128 << 20}
}

// drainTimeout is how long a client has, once it is answered, to finish sending and to read.
const drainTimeout = 30 * time.Second

var (
	busy   = &api.Refusal{Status: http.StatusServiceUnavailable, Code: "busy", Message: "too many requests are under way: try again shortly"}
	broken = &api.Refusal{Status: http.StatusBadRequest, Code: "bad-request", Message: "the body did not arrive whole"}
)

type apiHandler struct {
	limits            Limits
	fetch             func(name string) ([]byte, error)
	transit           transit
	admitted, working chan struct{}
}

// API serves the routes under /api/. fetch gives a file of the toolchain pack, and may be nil.
func API(limits Limits, fetch func(name string) ([]byte, error)) http.Handler {
	return Draining(&apiHandler{limits: limits, fetch: fetch, transit: transit{room: limits.Transit},
		admitted: make(chan struct{}, limits.Working+limits.Waiting), working: make(chan struct{}, limits.Working)})
}

// Draining reads and discards whatever a handler leaves of a request's body. Many clients send the
// whole body before they read, and would get a broken pipe in place of the refusal.
func Draining(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// The controller's errors are ignored: it fails only where there is no connection to control.
		control := http.NewResponseController(w)
		_ = control.EnableFullDuplex()
		handler.ServeHTTP(w, r)
		if r.ContentLength != 0 {
			_ = control.SetReadDeadline(time.Now().Add(drainTimeout))
			_, _ = io.Copy(io.Discard, r.Body)
		}
	})
}

func (h *apiHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), h.limits.Time)
	defer cancel()
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(h.limits.Time))
	request := api.Request{Method: r.Method, Path: r.URL.Path, ContentType: r.Header.Get("Content-Type"), Fetch: h.fetch}
	refusal := api.Screen(request, r.ContentLength)
	if refusal == nil {
		refusal = h.receive(r.Body, &request)
	}
	if refusal != nil {
		// The client may stop in the middle of its body, so the connection cannot be used for another request.
		w.Header().Set("Connection", "close")
		h.send(w, refusal.Status, refusal.JSON())
		return
	}
	status, body := h.answer(ctx, request)
	h.send(w, status, body)
}

// receive reads the body before the request joins the queue, so that a slow sender holds no place in it.
func (h *apiHandler) receive(body io.Reader, request *api.Request) *api.Refusal {
	upload := &transfer{transit: &h.transit}
	size, err := io.CopyBuffer(upload, io.LimitReader(body, api.MaxBody+1), make([]byte, 8<<10))
	data, dropped := upload.end()
	switch refusal := api.Screen(*request, size); {
	case refusal != nil:
		return refusal
	case dropped:
		return busy
	case err != nil:
		return broken
	}
	request.Body = data
	return nil
}

func (h *apiHandler) answer(ctx context.Context, request api.Request) (status int, body []byte) {
	select {
	case h.admitted <- struct{}{}:
		defer func() { <-h.admitted }()
	default:
		return busy.Status, busy.JSON()
	}
	select {
	case h.working <- struct{}{}:
		defer func() { <-h.working }()
	case <-ctx.Done():
		return busy.Status, busy.JSON()
	}
	request.Pause = func() error {
		if ctx.Err() != nil {
			return &api.Refusal{Status: http.StatusGatewayTimeout, Code: "time-limit", Message: fmt.Sprintf("the request took longer than %v", h.limits.Time)}
		}
		return nil
	}
	return api.Answer(request)
}

// send writes a whole response at once, so that a client that is still sending can stop.
func (h *apiHandler) send(w http.ResponseWriter, status int, body []byte) {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(drainTimeout))
	download := &transfer{transit: &h.transit, onDrop: func() { _ = control.SetWriteDeadline(time.Now()) }}
	download.hold(body)
	defer download.end()

	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch status {
	case http.StatusServiceUnavailable:
		w.Header().Set("Retry-After", "1")
	case http.StatusMethodNotAllowed:
		w.Header().Set("Allow", http.MethodPost)
	}
	w.WriteHeader(status)
	_, _ = w.Write(body) // a failure means that the client has gone
	_ = control.Flush()
}
