//go:build !linux

package earlylink

import (
	"errors"
	"os"
)

func reserve(*os.File, int) error { return errors.ErrUnsupported }

// Only Linux can make a file with no name and name it later, so there is never a draft here.
type draft struct{ data []byte }

func newDraft(string, int) *draft { return nil }

func (*draft) name(string, os.FileMode) error { return errors.ErrUnsupported }

func (*draft) close() error { return nil }
