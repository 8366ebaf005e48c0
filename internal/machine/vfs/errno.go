package vfs

import (
	"io/fs"
	"strconv"
)

// Errno is a Linux error number. The numbers are the same on x86-64 and i386.
type Errno int

// These are the errors that the machine's system calls return.
const (
	EPERM        Errno = 1
	ENOENT       Errno = 2
	ESRCH        Errno = 3
	EINTR        Errno = 4
	EIO          Errno = 5
	E2BIG        Errno = 7
	ENOEXEC      Errno = 8
	EBADF        Errno = 9
	ECHILD       Errno = 10
	EAGAIN       Errno = 11
	ENOMEM       Errno = 12
	EACCES       Errno = 13
	EFAULT       Errno = 14
	EBUSY        Errno = 16
	EEXIST       Errno = 17
	ENODEV       Errno = 19
	ENOTDIR      Errno = 20
	EISDIR       Errno = 21
	EINVAL       Errno = 22
	EMFILE       Errno = 24
	ENOTTY       Errno = 25
	EFBIG        Errno = 27
	ENOSPC       Errno = 28
	ESPIPE       Errno = 29
	EPIPE        Errno = 32
	ERANGE       Errno = 34
	ENAMETOOLONG Errno = 36
	ENOSYS       Errno = 38
	ENOTEMPTY    Errno = 39
	ELOOP        Errno = 40
	ELIBBAD      Errno = 80
	EOPNOTSUPP   Errno = 95
	ETIMEDOUT    Errno = 110
)

// errnoText holds the C library's wording for the errors that a shell reports.
var errnoText = map[Errno]string{
	EPERM:        "Operation not permitted",
	ENOENT:       "No such file or directory",
	EIO:          "Input/output error",
	E2BIG:        "Argument list too long",
	ENOEXEC:      "Exec format error",
	ENOMEM:       "Cannot allocate memory",
	EACCES:       "Permission denied",
	EBUSY:        "Device or resource busy",
	EEXIST:       "File exists",
	ENOTDIR:      "Not a directory",
	EISDIR:       "Is a directory",
	EINVAL:       "Invalid argument",
	EFBIG:        "File too large",
	ENOSPC:       "No space left on device",
	ENAMETOOLONG: "File name too long",
	ENOTEMPTY:    "Directory not empty",
	ELOOP:        "Too many levels of symbolic links",
	ELIBBAD:      "Accessing a corrupted shared library",
}

func (e Errno) Error() string {
	if text, ok := errnoText[e]; ok {
		return text
	}
	return "error " + strconv.Itoa(int(e))
}

// Is lets errors.Is recognise a missing file as io/fs does.
func (e Errno) Is(target error) bool { return e == ENOENT && target == fs.ErrNotExist }

// NotArrived says that a file exists but its bytes are still to be fetched. The operation that
// returned it changed nothing, and can be repeated once they are here.
type NotArrived struct{ Path string }

func (e *NotArrived) Error() string { return e.Path + " has not been fetched yet" }
