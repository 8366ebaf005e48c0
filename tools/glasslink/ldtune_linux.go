package main

import (
	"os"
	"syscall"
)

const hugePage = 2 << 20

// outputBuffer asks for huge pages, since a fault on each small one costs more than filling it.
func outputBuffer(_ string, size int) ([]byte, error) {
	if size < hugePage {
		return make([]byte, size), nil
	}
	buffer, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err == nil {
		syscall.Madvise(buffer, syscall.MADV_HUGEPAGE) // only advice, which a kernel may refuse
	}
	return buffer, err
}

// reserve allocates a file's blocks at once. Otherwise ext4 writes it out when it is renamed.
func reserve(f *os.File, size int) {
	syscall.Fallocate(int(f.Fd()), 0, 0, int64(size)) // if it fails, so will the write
}
