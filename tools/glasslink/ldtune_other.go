//go:build !linux

package main

import "os"

func outputBuffer(_ string, size int) ([]byte, error) { return make([]byte, size), nil }

func reserve(*os.File, int) {}
