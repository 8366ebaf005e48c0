//go:build !linux

package earlylink

func canUseHugePages(int) bool { return false }

func useHugePages([]byte) {}

func largeBuffer(size int) ([]byte, error) { return make([]byte, size), nil }
