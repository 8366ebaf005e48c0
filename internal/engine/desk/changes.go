package desk

import (
	"slices"

	"glasslink/internal/linkdiff"
	"glasslink/internal/origin"
	"glasslink/internal/view"
)

// mostDigests bounds the outputs whose last successful link is remembered.
const mostDigests = 8

// A digest is what is kept of an output's last successful link.
type digest struct {
	place string
	*linkdiff.Digest
}

// compareWithEarlier tells a new link how it differs from the last successful one of the same output. earlier
// holds what the same command has already linked again.
func (d *Desk) compareWithEarlier(made *view.Link, output origin.Hash, earlier []view.Relink) {
	if made.Output.Data == nil || made.Record == nil || made.Unwritten != "" {
		return
	}
	now := digest{made.Place, linkdiff.Of(made.Record, output)}
	made.Relinked = slices.DeleteFunc(slices.Clone(earlier), func(r view.Relink) bool { return r.Output == made.Output.Name })
	if i := slices.IndexFunc(d.digests, func(old digest) bool { return old.place == now.place }); i >= 0 {
		made.Relinked = append(made.Relinked, view.Relink{Output: made.Output.Name, Changes: linkdiff.Compare(d.digests[i].Digest, now.Digest)})
		d.digests = slices.Delete(d.digests, i, i+1)
	}
	d.digests = append(d.digests[max(len(d.digests)-mostDigests+1, 0):], now)
}
