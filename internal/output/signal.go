package output

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// A Stop is a signal that asked the process to end.
type Stop struct{ Signal syscall.Signal }

func (s Stop) Error() string { return s.Signal.String() }

// CatchStop keeps Ctrl-C, kill and a closed terminal from ending the process in the middle of its
// writing, until release is called. They end the context instead, with a Stop as the cause.
func CatchStop() (stopped context.Context, release func()) {
	caught := make(chan os.Signal, 1)
	signal.Notify(caught, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT)
	if !signal.Ignored(syscall.SIGHUP) { // nohup ignores SIGHUP, and it must stay ignored
		signal.Notify(caught, syscall.SIGHUP)
	}
	stopped, cancel := context.WithCancelCause(context.Background())
	go func() {
		select {
		case s := <-caught:
			cancel(Stop{s.(syscall.Signal)})
		case <-stopped.Done():
		}
	}()
	return stopped, func() {
		signal.Stop(caught)
		cancel(nil)
	}
}
