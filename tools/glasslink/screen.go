package main

import (
	"context"
	"errors"
	"io"
	"os"
	"syscall"

	"glasslink/internal/machine/vfs"
	"glasslink/internal/workspace"
)

// A screen forwards a job's output. It ends the job when the reader has gone, as SIGPIPE would. A signal
// can still end the job while the reader is not reading.
type screen struct {
	stopped context.Context
	job     *workspace.Job
	closed  bool
}

type writerFunc func(data []byte) (int, error)

func (write writerFunc) Write(data []byte) (int, error) { return write(data) }

func (s *screen) writer(file *os.File) io.Writer {
	return writerFunc(func(data []byte) (int, error) {
		done := make(chan error, 1)
		go func() {
			_, err := file.Write(data)
			done <- err
		}()
		select {
		case err := <-done:
			if errors.Is(err, syscall.EPIPE) {
				s.closed = true
				s.job.GiveUp()
			}
			if err != nil {
				return 0, err
			}
			return len(data), nil
		case <-s.stopped.Done():
			s.job.GiveUp()
			return 0, vfs.EIO
		}
	})
}
