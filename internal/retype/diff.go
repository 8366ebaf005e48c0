package retype

// maxCompared bounds the table that diff fills.
const maxCompared = 1 << 20

// A fate is what a fix does with one of the linker's inputs.
type fate struct {
	kept  bool
	added []string // the inputs that the fix adds after this one, or in its place
}

// diff finds the fewest changes from one list to another, by their longest common subsequence. An object
// weighs more than all the other inputs together, so that the result moves a library and not an object, as
// the advice says.
func diff(old, mended []string) (first []string, fates []fate, ok bool) {
	if len(old)*len(mended) > maxCompared {
		return nil, nil, false
	}
	// best[i][j] is the weight of what old[i:] and mended[j:] can keep in common.
	best := make([][]int, len(old)+1)
	for i := len(old); i >= 0; i-- {
		best[i] = make([]int, len(mended)+1)
		for j := len(mended) - 1; j >= 0 && i < len(old); j-- {
			switch {
			case old[i] != mended[j]:
				best[i][j] = max(best[i+1][j], best[i][j+1])
			case isObject(old[i]):
				best[i][j] = best[i+1][j+1] + len(old)
			default:
				best[i][j] = best[i+1][j+1] + 1
			}
		}
	}
	fates = make([]fate, len(old))
	added := &first
	for i, j := 0, 0; j < len(mended); {
		switch {
		case i < len(old) && old[i] == mended[j]:
			fates[i].kept, added = true, &fates[i].added
			i, j = i+1, j+1
		case i < len(old) && best[i+1][j] >= best[i][j+1]:
			added = &fates[i].added
			i++
		default:
			*added = append(*added, mended[j])
			j++
		}
	}
	return first, fates, true
}
