package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"time"

	"glasslink/internal/api"
)

// Limits keep one client from taking the whole server.
type Limits struct {
	Time    time.Duration // for one request, from its first byte to its result
	Working int           // requests at once
	Waiting int           // further requests that may wait their turn
}

// DefaultLimits has one request at work for each core.
func DefaultLimits() Limits {
	return Limits{Time: 30 * time.Second, Working: runtime.GOMAXPROCS(0), Waiting: 32}
}

// API serves the routes under /api/. fetch gives a file of the toolchain pack, and may be nil.
func API(limits Limits, fetch func(name string) ([]byte, error)) http.Handler {
	admitted, working := make(chan struct{}, limits.Working+limits.Waiting), make(chan struct{}, limits.Working)
	busy := &api.Refusal{Status: http.StatusServiceUnavailable, Code: "busy", Message: "too many requests are under way: try again shortly"}
	late := &api.Refusal{Status: http.StatusGatewayTimeout, Code: "time-limit", Message: fmt.Sprintf("the request took longer than %v", limits.Time)}

	answer := func(ctx context.Context, r *http.Request) (int, []byte) {
		// The body is read before a turn is taken, so that a slow sender holds up no work.
		body, err := io.ReadAll(io.LimitReader(r.Body, api.MaxBody+1))
		if err != nil {
			return http.StatusBadRequest, (&api.Refusal{Code: "bad-request", Message: "the body did not arrive whole"}).JSON()
		}
		select {
		case working <- struct{}{}:
			defer func() { <-working }()
		case <-ctx.Done():
			return busy.Status, busy.JSON()
		}
		pause := func() error {
			if ctx.Err() != nil {
				return late
			}
			return nil
		}
		return api.Answer(api.Request{Method: r.Method, Path: r.URL.Path, ContentType: r.Header.Get("Content-Type"), Body: body, Fetch: fetch, Pause: pause})
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), limits.Time)
		defer cancel()
		// These fail only where there is no connection to time.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(limits.Time))
		status, body := busy.Status, busy.JSON()
		select {
		case admitted <- struct{}{}:
			defer func() { <-admitted }()
			status, body = answer(ctx, r)
		default:
		}
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(DefaultLimits().Time))
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch status {
		case http.StatusServiceUnavailable:
			w.Header().Set("Retry-After", "1")
		case http.StatusMethodNotAllowed:
			w.Header().Set("Allow", http.MethodPost)
		}
		w.WriteHeader(status)
		_, _ = w.Write(body) // the client has gone
	})
}
