package homework

import (
	"iter"
	"sync"
)

// lookAhead is how many results for each job may wait behind a slow submission.
const lookAhead = 16

// GradeAll marks bundles on several goroutines, each with a grader of its own, and yields the
// results in order. It holds only a few at a time, whatever the size of the class.
func GradeAll(x *Exercise, bundles []Bundle, read func(Bundle) *Submission, newGrader func() *Grader, jobs int) iter.Seq2[*Result, error] {
	type job struct {
		bundle Bundle
		result *Result
		err    error
		done   chan struct{}
	}
	jobs = min(jobs, len(bundles))
	return func(yield func(*Result, error) bool) {
		todo, inOrder, stop := make(chan *job), make(chan *job, lookAhead*jobs), make(chan struct{})
		var workers sync.WaitGroup
		defer workers.Wait()
		defer close(stop)
		for range jobs {
			workers.Go(func() {
				g := newGrader()
				for j := range todo {
					j.result, j.err = g.Grade(x, read(j.bundle))
					close(j.done)
				}
			})
		}
		workers.Go(func() {
			defer close(todo)
			defer close(inOrder)
			for _, bundle := range bundles {
				j := &job{bundle: bundle, done: make(chan struct{})}
				select {
				case inOrder <- j:
					todo <- j
				case <-stop:
					return
				}
			}
		})
		for j := range inOrder {
			if <-j.done; !yield(j.result, j.err) {
				return
			}
		}
	}
}
