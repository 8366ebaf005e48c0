package machine

import (
	"io"
	"slices"

	"glasslink/internal/machine/memory"
)

// terminal holds a run's input and output. A machine and its clones share one terminal, and each has its
// own cursor into it, so a replay reads the same input and repeats no output.
type terminal struct {
	typed [][]byte // an empty piece is an end of input
	out   [3]io.Writer
	shown uint64 // bytes written to out
}

type cursor struct {
	piece, offset int
	written       uint64
}

// Type adds to standard input. One read gives no more than one piece, as a terminal gives one line.
func (m *Machine) Type(piece []byte) {
	if len(piece) > 0 {
		m.terminal.typed = append(m.terminal.typed, slices.Clone(piece))
	}
}

// EndInput ends standard input, as Ctrl-D or the end of a pipe does.
func (m *Machine) EndInput() { m.terminal.typed = append(m.terminal.typed, nil) }

// Typed gives all the input so far, which must not be changed. An empty piece is an end of input.
func (m *Machine) Typed() [][]byte { return m.terminal.typed }

// inputDelay is how long a reader lets busy threads run before it asks for input. They may be waiting for it in a loop.
const inputDelay = 16 * quantum

// readTyped takes input only when no thread can do anything else, or after inputDelay, so that the moment at
// which it was typed makes no difference to the run.
func (m *Machine) readTyped(size uint64) ([]byte, error) {
	switch {
	case m.threadCount() > 1 && !m.stalled() && m.retired-m.Current().began < inputDelay:
		return nil, errBlocked
	case m.cursor.piece == len(m.terminal.typed):
		return nil, errNeedsInput
	}
	piece := m.terminal.typed[m.cursor.piece]
	rest := piece[m.cursor.offset:]
	rest = rest[:min(size, uint64(len(rest)))]
	m.cursor.offset += len(rest)
	// More can be typed after Ctrl-D, but a pipe stays at its end.
	if m.cursor.offset == len(piece) && (len(piece) > 0 || m.config.Terminal[0]) {
		m.cursor.piece, m.cursor.offset = m.cursor.piece+1, 0
	}
	return rest, nil
}

func (m *Machine) show(stream int, data []byte) error {
	t, limit := m.terminal, m.config.Limits.Output
	if room := limit - m.cursor.written; uint64(len(data)) > room {
		data = data[:room]
		m.exceed(OutputLimit, limit)
	}
	m.cursor.written += uint64(len(data))
	if m.cursor.written <= t.shown {
		return nil
	}
	unseen := data[uint64(len(data))-min(uint64(len(data)), m.cursor.written-t.shown):]
	t.shown = m.cursor.written
	out := t.out[max(stream, 1)]
	if out == nil {
		return nil
	}
	_, err := out.Write(unseen)
	return err
}

// Clone is a snapshot: it has its own processes, memory and files, and runs as m would.
func (m *Machine) Clone() *Machine {
	c := *m
	c.OnCall, c.ReportsSleep = nil, false
	c.config.FS = m.config.FS.Clone()
	c.shared = m.shared.clone(c.config.FS)
	c.outcome.Lacked = slices.Clone(m.outcome.Lacked)
	c.processes = nil

	// Processes that share memory or an open file must share it in the clone too.
	spaces := map[*memory.Space]*memory.Space{}
	descriptions := map[*description]*description{nil: nil}
	pipes := map[*pipe]*pipe{nil: nil}
	for _, p := range m.processes {
		if spaces[p.CPU.Mem] == nil {
			spaces[p.CPU.Mem] = p.CPU.Mem.Clone()
			spaces[p.CPU.Mem].SetStore(c.shared)
		}
		twin := p.copy(spaces[p.CPU.Mem])
		twin.m = &c
		for i, fd := range twin.fds {
			if _, done := descriptions[fd.description]; !done {
				d := *fd.description
				if _, done := pipes[d.pipe]; !done {
					pipes[d.pipe] = &pipe{slices.Clone(d.pipe.data), d.pipe.readers, d.pipe.writers}
				}
				d.pipe = pipes[d.pipe]
				descriptions[fd.description] = &d
			}
			twin.fds[i].description = descriptions[fd.description]
		}
		c.processes = append(c.processes, twin)
	}
	c.first = c.processes[0]
	return &c
}

// Detach is a Clone with a terminal of its own. It starts with the input typed so far, and all that
// it prints from here on goes to out, which may be nil.
func (m *Machine) Detach(out io.Writer) *Machine {
	c := m.Clone()
	c.terminal = &terminal{slices.Clone(m.terminal.typed), [3]io.Writer{1: out, 2: out}, m.cursor.written}
	return c
}
