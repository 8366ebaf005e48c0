package machine

import "slices"

// A shell continues its stopped jobs, as their parent in another group of the same session. A process group with
// no such parent is orphaned. Nobody would continue it, so Linux keeps it from staying stopped.

func (m *Machine) isOrphaned(group int) bool {
	return !slices.ContainsFunc(m.processes, func(p *Process) bool {
		if p.exited || p.group != group {
			return false
		}
		if parent := m.process(p.parent); parent != nil {
			return parent.group != group && parent.session == p.session
		}
		return p.parent == shellPID && p.session == shellPID
	})
}

// stoppedJobs lists the groups that have a stopped process and are not orphaned.
func (m *Machine) stoppedJobs() (groups []int) {
	for _, p := range m.processes {
		if p.stoppedBy != 0 && !slices.Contains(groups, p.group) && !m.isOrphaned(p.group) {
			groups = append(groups, p.group)
		}
	}
	return groups
}

// hangUpOrphans sends SIGHUP and SIGCONT to those of the groups that a process's end has orphaned while they are stopped.
func (m *Machine) hangUpOrphans(groups []int) {
	for _, group := range groups {
		isStoppedMember := func(p *Process) bool { return p.group == group && p.stoppedBy != 0 }
		if !m.isOrphaned(group) || !slices.ContainsFunc(m.processes, isStoppedMember) {
			continue
		}
		for _, p := range m.processes {
			if p.group == group {
				p.send(nil, siginfo{signal: SIGHUP, code: sentByKernel})
				p.send(nil, siginfo{signal: SIGCONT, code: sentByKernel})
			}
		}
	}
}
