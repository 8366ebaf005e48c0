package recipe

import (
	"path"
	"slices"
)

// A Chain is the files that one source became on its way to an object.
type Chain []Stage

// A Stage is a file, and the program that made it. A source has no Args.
type Stage struct {
	Args []string
	Path string // absolute
	Data []byte
}

// Follow adds a program that ran to the chain whose last file it reads, or begins a chain with it. It
// ignores every program but the compiler proper and the assembler.
func Follow(chains []Chain, c Command) []Chain {
	if !slices.Contains([]string{"cc1", "cc1plus", "as"}, path.Base(c.Args[0])) || c.output() == "" {
		return chains
	}
	operands := c.operands()
	i := slices.IndexFunc(operands, func(i int) bool { return isSource(c.Args[i]) })
	if i < 0 {
		return chains
	}
	input, made := c.resolve(c.Args[operands[i]]), Stage{Args: c.Args, Path: c.resolve(c.output())}
	for i, chain := range chains {
		if chain[len(chain)-1].Path == input {
			chains[i] = append(chain, made)
			return chains
		}
	}
	return append(chains, Chain{{Path: input}, made})
}
