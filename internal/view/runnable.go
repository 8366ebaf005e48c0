package view

import (
	"bytes"
	"debug/elf"
	"slices"
	"strings"

	"glasslink/internal/loading"
	"glasslink/linker/record"
)

// This file judges whether a link's output is a program for Linux. A script can as well make a kernel or a ROM.

// Runnable says that the output may be a program for Linux, and is still where the link left it.
func (l *Link) Runnable() bool {
	return l.Output.Data != nil && l.Unwritten == "" && !l.Record.Flat && !l.OutputChanged && !strings.HasPrefix(l.Place, "/dev/") &&
		(l.Record.Kind == record.Executable || l.Record.Kind == record.PIE) && !loading.IsForBareMachine(l.Output.Data) &&
		(l.HasDefaultScript() || l.callsLinux())
}

// RunsOnLinux says that the page may promise so: the default script alone laid the program out, and it calls on Linux.
func (l *Link) RunsOnLinux() bool { return l.Runnable() && !l.RanScriptFile() && l.callsLinux() }

// HasDefaultScript says that the link ran the default script, alone or with additions.
func (l *Link) HasDefaultScript() bool {
	script := l.Record.Script
	return script != nil && slices.ContainsFunc(script.Sources, func(source record.ScriptSource) bool { return source.BuiltIn })
}

// RanScriptFile says that some statement of the script came from a file.
func (l *Link) RanScriptFile() bool {
	script := l.Record.Script
	return script != nil && slices.ContainsFunc(script.Statements, func(s record.Statement) bool {
		return s.Source != record.None && script.Sources[s.Source].IsFile
	})
}

// callsLinux says that the output names a dynamic loader, or that its code has the bytes of syscall or int $0x80.
func (l *Link) callsLinux() bool {
	if slices.ContainsFunc(l.Record.Segments, func(s record.Segment) bool { return s.Type == elf.PT_INTERP }) {
		return true
	}
	return slices.ContainsFunc(l.Record.Outputs, func(o record.Output) bool {
		if o.Flags&elf.SHF_EXECINSTR == 0 || o.Offset+o.FileSize > uint64(len(l.Output.Data)) {
			return false
		}
		code := l.Output.Data[o.Offset:][:o.FileSize]
		return bytes.Contains(code, []byte{0x0f, 0x05}) || bytes.Contains(code, []byte{0xcd, 0x80})
	})
}
