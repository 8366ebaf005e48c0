package earlylink

import "golang.org/x/sys/unix"

func mapZeros(size int) ([]byte, error) {
	return unix.Mmap(-1, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
}

// canUseHugePages is false if a limit on the process leaves no room to spare for a block of some size.
func canUseHugePages(size int) bool {
	const margin = 4
	trial, err := mapZeros(margin * size)
	return err == nil && unix.Munmap(trial) == nil
}

func useHugePages(memory []byte) {
	unix.Madvise(memory, unix.MADV_HUGEPAGE) // only advice, which a kernel may refuse
}

// largeBuffer gives zeroed memory outside Go's heap, where running out is an error and not a crash.
func largeBuffer(size int) ([]byte, error) {
	buffer, err := mapZeros(size)
	useHugePages(buffer)
	return buffer, err
}
