package server

import (
	"container/list"
	"errors"
	"sync"
)

// transit bounds the memory of the bodies that are being received or sent. When it is full it drops the
// oldest, so clients that stall or send slowly cannot keep others out.
type transit struct {
	mu         sync.Mutex
	room, held int       // bytes
	transfers  list.List // of *transfer, the oldest first
}

// A transfer is one body in transit.
type transfer struct {
	*transit
	place   *list.Element // nil while it holds nothing
	data    []byte
	dropped bool
	onDrop  func() // may be nil
}

var errDropped = errors.New("the transfer gave way to newer ones")

// Write keeps a piece of a request's body.
func (t *transfer) Write(piece []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.dropped {
		return 0, errDropped
	}
	t.keep(append(t.data, piece...))
	return len(piece), nil
}

// hold counts a response's body while it is written.
func (t *transfer) hold(data []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.keep(data)
}

// end gives the body, unless it was dropped, and frees its room.
func (t *transfer) end() (data []byte, dropped bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	data = t.data
	t.release()
	return data, t.dropped
}

func (t *transfer) keep(data []byte) {
	if t.place == nil {
		t.place = t.transfers.PushBack(t)
	}
	t.held += cap(data) - cap(t.data)
	t.data = data
	for next := t.transfers.Front(); next != nil && t.held > t.room; {
		oldest := next.Value.(*transfer)
		next = next.Next()
		if oldest != t {
			oldest.drop()
		}
	}
}

func (t *transfer) drop() {
	t.release()
	t.dropped = true
	if t.onDrop != nil {
		t.onDrop()
	}
}

func (t *transfer) release() {
	if t.place != nil {
		t.transfers.Remove(t.place)
	}
	t.held -= cap(t.data)
	t.place, t.data = nil, nil
}
