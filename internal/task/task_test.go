package task

import (
	"errors"
	"testing"
)

func TestATaskSaysWhatItWaitsFor(t *testing.T) {
	var got string
	work := New(func(t *Task) {
		got = string(t.AwaitInput())
		inner := New(func(t *Task) {
			data, _ := t.Fetch(Wanted{Name: "cc1"})
			got += string(data) + string(t.AwaitInput())
		})
		t.Await(inner)
	})
	for range 2 {
		if work.Step() != NeedsInput {
			t.Fatal("it does not wait for input")
		}
	}
	work.Type([]byte("typed "))
	for work.Step() == Running {
	}
	if work.State() != NeedsFile || work.Wanted().Name != "cc1" {
		t.Fatalf("state %d, wants %+v", work.State(), work.Wanted())
	}
	work.Deliver([]byte("fetched"), nil)
	for work.Step() == Running {
	}
	work.Stop()
	if !work.Done() || work.Stopped() || got != "typed fetched" {
		t.Errorf("state %d, stopped %v, got %q", work.State(), work.Stopped(), got)
	}
}

func TestStopReachesAnInnerTask(t *testing.T) {
	var failure error
	wentOn := true
	work := New(func(t *Task) {
		wentOn = t.Await(New(func(t *Task) { _, failure = t.Fetch(Wanted{}) }))
	})
	for work.Step() == Running {
	}
	work.Stop()
	if wentOn || !errors.Is(failure, ErrStopped) || !work.Stopped() {
		t.Errorf("went on: %v; the inner task was told: %v", wentOn, failure)
	}
}
