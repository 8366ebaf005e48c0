package class

import (
	"cmp"
	"iter"
	"sync"

	"glasslink/internal/homework"
)

// lookAhead is how many results for each job may wait behind a slow submission.
const lookAhead = 16

// Mark marks one row. A group's work may be on the files of any of its members, and earns the best of their marks.
func (c *Class) Mark(g *homework.Grader, row *Row) (*homework.Result, error) {
	best, err := g.Grade(c.exercise, c.Read(row, row.Student))
	for _, number := range c.numbers {
		if err != nil || number == row.Number || best.Score == best.Points {
			continue
		}
		var result *homework.Result
		result, err = g.Grade(c.exercise, c.Read(row, homework.Student{Number: number, Name: row.Name}))
		if err == nil && result.Score > best.Score {
			best = result
		}
	}
	if fault, ok := err.(*homework.Phrase); ok && c.originals != nil { // one student's originals may be at fault
		return nil, homework.InFile(cmp.Or(row.Source, row.Number), fault)
	} else if err != nil {
		return nil, err
	}
	best.Files = row.Files()
	return best, nil
}

// MarkAll marks the rows on several goroutines, each with a grader of its own, and yields the
// results in order. It holds only a few at a time, whatever the size of the class.
func (c *Class) MarkAll(newGrader func() *homework.Grader, jobs int) iter.Seq2[*homework.Result, error] {
	type job struct {
		row    *Row
		result *homework.Result
		err    error
		done   chan struct{}
	}
	jobs = min(jobs, len(c.Rows))
	return func(yield func(*homework.Result, error) bool) {
		todo, inOrder, stop := make(chan *job), make(chan *job, lookAhead*jobs), make(chan struct{})
		var workers sync.WaitGroup
		defer workers.Wait()
		defer close(stop)
		for range jobs {
			workers.Go(func() {
				g := newGrader()
				for j := range todo {
					j.result, j.err = c.Mark(g, j.row)
					close(j.done)
				}
			})
		}
		workers.Go(func() {
			defer close(todo)
			defer close(inOrder)
			for _, row := range c.Rows {
				j := &job{row: row, done: make(chan struct{})}
				select {
				case inOrder <- j:
					todo <- j
				case <-stop:
					return
				}
			}
		})
		for j := range inOrder {
			<-j.done
			if !yield(j.result, j.err) {
				return
			}
		}
	}
}
