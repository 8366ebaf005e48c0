package objfile

import "sort"

// A LineRun is instructions in a row that one source line was compiled to: those from the offset Start of a
// section up to End.
type LineRun struct {
	Line
	Section    int
	Start, End uint64
}

// LineRuns divides the file's code among its source lines. It gives none if there is no line table.
func (f *File) LineRuns() (runs []LineRun) {
	table := f.lineTable()
	rows := table.rows
	for index := range f.Sections {
		if !f.Sections[index].IsCode() {
			continue
		}
		base, size := table.bases[index], uint64(len(f.Sections[index].Data))
		first := sort.Search(len(rows), func(i int) bool { return rows[i].address >= base })
		for i := first; i+1 < len(rows) && rows[i].address-base < size; i++ {
			run := LineRun{rows[i].line, index, rows[i].address - base, min(rows[i+1].address-base, size)}
			switch last := len(runs) - 1; {
			case run.Number <= 0 || run.Start == run.End: // of several rows for one address, the last has the bytes
			case last >= 0 && runs[last].Line == run.Line && runs[last].Section == index && runs[last].End == run.Start:
				runs[last].End = run.End
			default:
				runs = append(runs, run)
			}
		}
	}
	return runs
}
