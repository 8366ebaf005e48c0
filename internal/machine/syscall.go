package machine

import (
	"errors"

	"glasslink/internal/machine/vfs"
	"glasslink/internal/machine/x86"
)

// args are a system call's arguments.
type args [6]uint64

// Call is a system call that has returned.
type Call struct {
	Process *Process
	Name    string
	Args    [6]uint64
	Result  uint64
	Errno   vfs.Errno // 0 on success
	Err     error     // what the Errno was taken from, such as an *ExecError
}

// A system call can end with one of these errors, as well as with a result, an Errno or *vfs.NotArrived. A
// call that has to wait is made again later, and its Thread holds any progress that it has made.
var (
	errBlocked    = errors.New("waiting for another thread, or for time to pass")
	errNeedsInput = errors.New("waiting for input")
	errNoReturn   = errors.New("the registers are already as they should be")
)

type systemCall struct {
	name string
	run  func(*Process, args) (uint64, error)
}

// absent stands for the number of a call that an architecture does not have.
const absent = -1

// systemCalls gives each call with its number on x86-64 and on i386. Any other returns ENOSYS.
func systemCalls(add func(name string, amd64, i386 int, run func(*Process, args) (uint64, error))) {
	type P = Process
	add("read", 0, 3, (*P).sysRead)
	add("write", 1, 4, (*P).sysWrite)
	add("pread64", 17, 180, (*P).sysPread)
	add("pwrite64", 18, 181, (*P).sysPwrite)
	add("readv", 19, 145, (*P).sysReadv)
	add("writev", 20, 146, (*P).sysWritev)
	add("lseek", 8, 19, (*P).sysLseek)
	add("_llseek", absent, 140, (*P).sysLlseek)
	add("close", 3, 6, (*P).sysClose)
	add("dup", 32, 41, (*P).sysDup)
	add("dup2", 33, 63, (*P).sysDup2)
	add("dup3", 292, 330, (*P).sysDup3)
	add("fcntl", 72, 55, (*P).sysFcntl)
	add("fcntl64", absent, 221, (*P).sysFcntl)
	add("ioctl", 16, 54, (*P).sysIoctl)
	add("pipe", 22, 42, func(p *P, a args) (uint64, error) { return p.sysPipe2(args{a[0]}) })
	add("poll", 7, 168, (*P).sysPoll)
	add("ppoll", 271, 309, withLongTime((*P).sysPpoll))
	add("ppoll_time64", absent, 414, withTime64((*P).sysPpoll))
	add("select", 23, 142, (*P).sysSelect)
	add("pselect6", 270, 308, withLongTime((*P).sysPselect))
	add("pselect6_time64", absent, 413, withTime64((*P).sysPselect))
	add("pipe2", 293, 331, (*P).sysPipe2)
	add("ftruncate", 77, 93, (*P).sysFtruncate)
	add("ftruncate64", absent, 194, (*P).sysFtruncate)
	add("truncate", 76, 92, (*P).sysTruncate)
	add("truncate64", absent, 193, (*P).sysTruncate)
	add("fsync", 74, 118, (*P).sysFsync)
	add("fdatasync", 75, 148, (*P).sysFsync)

	add("open", 2, 5, inWorkingDir((*P).sysOpenat))
	add("creat", 85, 8, func(p *P, a args) (uint64, error) {
		return p.sysOpenat(args{atWorkingDir, a[0], oCreate | oWriteOnly | oTruncate, a[1]})
	})
	add("openat", 257, 295, (*P).sysOpenat)
	add("stat", 4, 195, func(p *P, a args) (uint64, error) { return p.sysFstatat(args{atWorkingDir, a[0], a[1]}) })
	add("lstat", 6, 196, func(p *P, a args) (uint64, error) { return p.sysFstatat(args{atWorkingDir, a[0], a[1], atNoFollow}) })
	add("fstat", 5, 197, func(p *P, a args) (uint64, error) { return p.sysFstatat(args{a[0], 0, a[1], atEmptyPath}) })
	add("newfstatat", 262, 300, (*P).sysFstatat)
	add("statx", 332, 383, (*P).sysStatx)
	add("access", 21, 33, inWorkingDir((*P).sysFaccessat))
	add("faccessat", 269, 307, (*P).sysFaccessat)
	add("faccessat2", 439, 439, (*P).sysFaccessat)
	add("readlink", 89, 85, inWorkingDir((*P).sysReadlinkat))
	add("readlinkat", 267, 305, (*P).sysReadlinkat)
	add("getdents64", 217, 220, (*P).sysGetdents)
	add("getcwd", 79, 183, (*P).sysGetcwd)
	add("chdir", 80, 12, (*P).sysChdir)
	add("fchdir", 81, 133, (*P).sysFchdir)
	add("mkdir", 83, 39, inWorkingDir((*P).sysMkdirat))
	add("mkdirat", 258, 296, (*P).sysMkdirat)
	add("unlink", 87, 10, func(p *P, a args) (uint64, error) { return p.sysUnlinkat(args{atWorkingDir, a[0]}) })
	add("rmdir", 84, 40, func(p *P, a args) (uint64, error) { return p.sysUnlinkat(args{atWorkingDir, a[0], atRemoveDir}) })
	add("unlinkat", 263, 301, (*P).sysUnlinkat)
	add("rename", 82, 38, func(p *P, a args) (uint64, error) { return p.sysRenameat(args{atWorkingDir, a[0], atWorkingDir, a[1]}) })
	add("renameat", 264, 302, (*P).sysRenameat)
	add("symlink", 88, 83, func(p *P, a args) (uint64, error) { return p.sysSymlinkat(args{a[0], atWorkingDir, a[1]}) })
	add("symlinkat", 266, 304, (*P).sysSymlinkat)
	add("chmod", 90, 15, inWorkingDir((*P).sysFchmodat))
	add("fchmodat", 268, 306, (*P).sysFchmodat)
	add("fchmod", 91, 94, (*P).sysFchmod)
	add("fchown", 93, 207, (*P).sysFchown)
	add("utimensat", 280, 320, (*P).sysUtimensat)
	add("getxattr", 191, 229, failing(vfs.EOPNOTSUPP)) // ls -l calls it, and complains of any other error
	add("lgetxattr", 192, 230, failing(vfs.EOPNOTSUPP))
	add("listxattr", 194, 232, failing(vfs.EOPNOTSUPP))
	add("llistxattr", 195, 233, failing(vfs.EOPNOTSUPP))
	add("umask", 95, 60, (*P).sysUmask)

	add("brk", 12, 45, (*P).sysBrk)
	add("mmap", 9, 192, (*P).sysMmap)
	add("munmap", 11, 91, (*P).sysMunmap)
	add("mprotect", 10, 125, (*P).sysMprotect)
	add("msync", 26, 144, (*P).sysMsync)
	add("madvise", 28, 219, (*P).sysMadvise)

	add("fork", 57, 2, (*P).sysFork)
	add("vfork", 58, 190, (*P).sysVfork)
	add("clone", 56, 120, (*P).sysClone)
	add("clone3", 435, 435, (*P).sysClone3)
	add("execve", 59, 11, (*P).sysExecve)
	add("exit", 60, 1, (*P).sysExit)
	add("exit_group", 231, 252, (*P).sysExitGroup)
	add("wait4", 61, 114, (*P).sysWait4)
	add("waitpid", absent, 7, (*P).sysWaitpid)
	add("waitid", 247, 284, (*P).sysWaitid)
	add("getpid", 39, 20, (*P).sysGetpid)
	add("gettid", 186, 224, (*P).sysGettid)
	add("getppid", 110, 64, (*P).sysGetppid)
	add("getpgrp", 111, 65, (*P).sysGetpgrp)
	add("getpgid", 121, 132, (*P).sysGetpgid)
	add("setpgid", 109, 57, (*P).sysSetpgid)
	add("getsid", 124, 147, (*P).sysGetsid)
	add("setsid", 112, 66, (*P).sysSetsid)
	add("getuid", 102, 199, constant(userID))
	add("geteuid", 107, 201, constant(userID))
	add("getgid", 104, 200, constant(userID))
	add("getegid", 108, 202, constant(userID))
	add("setresuid", 117, 208, (*P).sysSetIDs)
	add("setresgid", 119, 210, (*P).sysSetIDs)

	add("rt_sigaction", 13, 174, (*P).sysSigaction)
	add("rt_sigprocmask", 14, 175, (*P).sysSigprocmask)
	add("sigprocmask", absent, 126, (*P).sysOldSigprocmask)
	add("rt_sigsuspend", 130, 179, (*P).sysSigsuspend)
	add("rt_sigpending", 127, 176, (*P).sysSigpending)
	add("rt_sigtimedwait", 128, 177, withLongTime((*P).sysSigtimedwait))
	add("rt_sigtimedwait_time64", absent, 421, withTime64((*P).sysSigtimedwait))
	add("rt_sigqueueinfo", 129, 178, (*P).sysSigqueueinfo)
	add("rt_tgsigqueueinfo", 297, 335, (*P).sysTgsigqueueinfo)
	add("sigaltstack", 131, 186, (*P).sysSigaltstack)
	add("rt_sigreturn", 15, 173, (*P).sysSigreturn)
	add("sigreturn", absent, 119, (*P).sysSigreturn)
	add("kill", 62, 37, (*P).sysKill)
	add("tkill", 200, 238, (*P).sysTkill)
	add("tgkill", 234, 270, (*P).sysTgkill)
	add("pause", 34, 29, (*P).sysPause)
	add("alarm", 37, 27, (*P).sysAlarm)

	add("arch_prctl", 158, absent, (*P).sysArchPrctl)
	add("set_thread_area", absent, 243, (*P).sysSetThreadArea)
	add("set_tid_address", 218, 258, (*P).sysSetTIDAddress)
	add("set_robust_list", 273, 311, (*P).sysSetRobustList)
	add("futex", 202, 240, withLongTime((*P).sysFutex))
	add("futex_time64", absent, 422, withTime64((*P).sysFutex))
	add("sched_yield", 24, 158, (*P).sysYield)
	add("sched_getaffinity", 204, 242, (*P).sysGetaffinity)

	add("uname", 63, 122, (*P).sysUname)
	add("sysinfo", 99, 116, (*P).sysSysinfo)
	add("getrlimit", 97, 191, (*P).sysGetrlimit)
	add("setrlimit", 160, 75, (*P).sysSetrlimit)
	add("prlimit64", 302, 340, (*P).sysPrlimit)
	add("getrusage", 98, 77, (*P).sysGetrusage)
	add("getrandom", 318, 355, (*P).sysGetrandom)
	add("time", 201, 13, (*P).sysTime)
	add("times", 100, 43, (*P).sysTimes)
	add("gettimeofday", 96, 78, (*P).sysGettimeofday)
	add("clock_gettime", 228, 403, (*P).sysClockGettime)
	add("clock_getres", 229, 406, (*P).sysClockGetres)
	add("nanosleep", 35, 162, (*P).sysNanosleep)
	add("clock_nanosleep", 230, 267, withLongTime((*P).sysClockNanosleep))
	add("clock_nanosleep_time64", absent, 407, withTime64((*P).sysClockNanosleep))
	add("socket", 41, 359, (*P).sysSocket)
	add("socketcall", absent, 102, (*P).sysSocketcall)
}

// callTable holds the calls by number.
type callTable map[callNumber]systemCall

type callNumber struct {
	i386   bool
	number int
}

func newCallTable() callTable {
	table := callTable{}
	systemCalls(func(name string, amd64, i386 int, run func(*Process, args) (uint64, error)) {
		table[callNumber{false, amd64}], table[callNumber{true, i386}] = systemCall{name, run}, systemCall{name, run}
	})
	delete(table, callNumber{false, absent})
	delete(table, callNumber{true, absent})
	return table
}

func constant(result uint64) func(*Process, args) (uint64, error) {
	return func(*Process, args) (uint64, error) { return result, nil }
}

func failing(errno vfs.Errno) func(*Process, args) (uint64, error) {
	return func(*Process, args) (uint64, error) { return 0, errno }
}

// inWorkingDir makes an old call, such as open, from its successor, such as openat.
func inWorkingDir(at func(*Process, args) (uint64, error)) func(*Process, args) (uint64, error) {
	return func(p *Process, a args) (uint64, error) { return at(p, args{atWorkingDir, a[0], a[1], a[2]}) }
}

func (p *Process) beginCall(stop x86.Stop) {
	p.inCall, p.call, p.began = true, stop, p.m.retired
	p.m.calls++
	if p.m.calls > p.m.config.Limits.SystemCalls {
		p.m.exceed(SystemCallLimit, p.m.config.Limits.SystemCalls)
	}
}

// currentCall reads the call's number and arguments from the registers. The instruction chooses the
// convention: int $0x80 means i386's, even in a 64-bit program.
func (p *Process) currentCall() (call systemCall, a args) {
	i386 := p.call.Reason == x86.Int80
	registers, mask := [...]x86.Reg{x86.RDI, x86.RSI, x86.RDX, x86.R10, x86.R8, x86.R9}, ^uint64(0)
	if i386 {
		registers, mask = [...]x86.Reg{x86.RBX, x86.RCX, x86.RDX, x86.RSI, x86.RDI, x86.RBP}, 1<<32-1
	}
	for i, r := range registers {
		a[i] = p.CPU.Reg(r) & mask
	}
	call, ok := p.m.table[callNumber{i386, int(int32(p.CPU.Reg(x86.RAX)))}]
	if !ok {
		call.run = func(*Process, args) (uint64, error) { return 0, vfs.ENOSYS }
	}
	return call, a
}

// continueCall makes the call that the current thread is in, perhaps not for the first time.
func (p *Process) continueCall() Status {
	m, t := p.m, p.Thread
	call, a := p.currentCall()
	m.shareMemory(p)
	m.stored = x86.Stop{}
	result, err := call.run(p, a)
	if absent, ok := errors.AsType[*vfs.NotArrived](err); ok {
		m.missing = absent.Path
		return NeedsFile
	}
	switch err {
	case errNeedsInput:
		return NeedsInput
	case errBlocked:
		p.waitOrInterrupt()
	case errNoReturn:
		t.inCall, m.idle = false, 0
	default:
		errno, ok := errors.AsType[vfs.Errno](err)
		if err != nil && !ok {
			errno, m.outcome.ReadError = vfs.EIO, err
		}
		p.finishCall(result, errno)
		if m.WatchesCalls && m.stored.Reason == x86.Watch {
			m.stop, m.PausedIn = m.stored, call.name
			return Paused
		}
		if m.OnCall != nil {
			m.OnCall(Call{p, call.name, a, result, errno, err})
		}
	}
	return Running
}

// waitOrInterrupt passes the turn, unless a handler is due. Then the call fails, or is set to begin again after the handler.
func (p *Process) waitOrInterrupt() {
	switch s := p.interruption(); {
	case s == 0:
		p.m.passTurn()
	case p.actions[s].flags&saRestart == 0:
		p.finishCall(0, vfs.EINTR)
	default:
		p.CPU.RIP = p.call.PC
		p.leaveCall()
	}
}

func (p *Process) leaveCall() {
	p.inCall, p.wake, p.piped, p.futex, p.awaited, p.m.idle = false, 0, 0, futexWait{}, 0, 0
}

// finishCall returns to the program. Linux gives an error as a small negative result.
func (p *Process) finishCall(result uint64, errno vfs.Errno) {
	if errno != 0 {
		result = uint64(-errno)
	}
	p.CPU.SetReg(x86.RAX, result)
	p.leaveCall()
}
