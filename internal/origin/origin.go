// Package origin remembers which sources made which object or program, by their contents. A name
// proves nothing: main.c may have been edited since, or main.o brought from elsewhere.
package origin

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"path"
	"slices"

	"glasslink/internal/userfile"
)

// Hash stands for a file's contents.
type Hash string

// HashOf gives the first half of the data's SHA-256, in hex.
func HashOf(data []byte) Hash {
	sum := sha256.Sum256(data)
	return Hash(hex.EncodeToString(sum[:sha256.Size/2]))
}

// Shorten turns a whole SHA-256 in hex into a Hash. It fails for any other text.
func Shorten(whole string) (Hash, bool) {
	sum, err := hex.DecodeString(whole)
	if err != nil || len(sum) != sha256.Size {
		return "", false
	}
	return Hash(whole[:len(whole)/2]), true
}

// Sources gives the hash of each source, as it was when it was used, by its name in the student's folder.
type Sources map[string]Hash

// Ledger gives the sources of each product that is known, by the product's hash.
type Ledger map[Hash]Sources

// Note records that some sources went into a product, and returns the product's hash. The sources replace
// any of the same names that were recorded for it.
func (l Ledger) Note(product []byte, sources Sources) Hash {
	hash := HashOf(product)
	if len(sources) == 0 {
		return hash
	}
	all := Sources{}
	maps.Copy(all, l[hash])
	maps.Copy(all, sources)
	l[hash] = all
	return hash
}

// Of gives the sources that are known to have made a product.
func (l Ledger) Of(product []byte) Sources { return l[HashOf(product)] }

// Standing is how a source relates to a product.
type Standing uint8

// Only a Current source may be quoted.
const (
	Unknown Standing = iota // nothing says that it made the product
	Current                 // it made the product, and is as it was then
	Changed                 // it made the product, and has been edited or removed since
)

// Match gives the source that debugging information or a symbol table names, or "". That name may lack
// the folder or have another one, so the source with the longest common ending is taken.
func (s Sources) Match(name string) string {
	best, longest, tied := "", 0, false
	for _, known := range slices.Sorted(maps.Keys(s)) {
		switch n := commonEnding(known, name); {
		case n > longest:
			best, longest, tied = known, n, false
		case n == longest:
			tied = true
		}
	}
	if tied {
		return ""
	}
	return best
}

// Find looks among files for the source that Match gives.
func (s Sources) Find(name string, files []userfile.File) (userfile.File, Standing) {
	best := s.Match(name)
	if best == "" {
		return userfile.File{}, Unknown
	}
	for _, f := range files {
		if f.Name == best && HashOf(f.Data) == s[best] {
			return f, Current
		}
	}
	return userfile.File{Name: best}, Changed
}

// commonEnding scores how far two paths end alike: 2 for each element, and 1 more if that is all of a.
func commonEnding(a, b string) (score int) {
	for a, b = path.Clean(a), path.Clean(b); a != "." && path.Base(a) == path.Base(b); a, b = path.Dir(a), path.Dir(b) {
		score += 2
	}
	if a == "." && score > 0 {
		score++
	}
	return score
}
