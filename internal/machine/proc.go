package machine

import (
	"fmt"
	"path"
	"strings"

	"glasslink/internal/machine/vfs"
)

// procFile gives the content of one of the few files that the machine has under /proc/self.
func (p *Process) procFile(name string) (content []byte, found bool) {
	dir, file := path.Split(name)
	if !strings.HasPrefix(dir, "/proc/") || dir != "/proc/self/" && dir != fmt.Sprintf("/proc/%d/", p.PID) {
		return nil, false
	}
	switch file {
	case "maps":
		return p.maps(), true
	case "cmdline":
		return terminated(p.Launch.Args), true
	case "environ":
		return terminated(p.Launch.Env), true
	}
	return nil, false
}

func terminated(texts []string) (data []byte) {
	for _, text := range texts {
		data = append(append(data, text...), 0)
	}
	return data
}

// maps lists the address space in the format of /proc/PID/maps.
func (p *Process) maps() []byte {
	var text []byte
	for _, m := range p.CPU.Mem.Mappings() {
		var ino vfs.Ino
		if node, err := p.fs().Stat(m.Name); err == nil && m.File != nil {
			ino = node.Ino
		}
		sharing := 'p'
		if m.Shared != 0 {
			sharing, ino = 's', p.m.shared.objects[m.Shared].file
		}
		line := fmt.Sprintf("%08x-%08x %v%c %08x 00:%02x %d ", m.Start, m.End, m.Perm, sharing, m.Offset, min(ino, fileDevice), ino)
		if m.Name != "" {
			line = fmt.Sprintf("%-73s%s", line, m.Name)
		}
		text = append(text, line+"\n"...)
	}
	return text
}
