package options

import (
	"maps"
	"slices"
	"strings"
)

// A Spelling is one name of a flag, with what a shell needs to complete it.
type Spelling struct {
	Name       string   // with its customary dashes
	Means      string   // the first of the flag's names, without dashes
	NeedsValue bool     // the next word is its value, unless one follows "="
	Choices    []string // its values, if they are few; one that ends in "=" needs a value of its own
}

// Spellings lists the flags that take effect.
func Spellings() (all []Spelling) {
	for _, f := range slices.Concat(honoured, own) {
		for name := range strings.FieldsSeq(f.Names) {
			all = append(all, Spelling{spell(flag{}, "", name), strings.Fields(f.Names)[0], f.Value != "" && !f.optional(), choices(f.Names)})
		}
	}
	return all
}

// choices gives the fixed values of the row that has these names.
func choices(names string) []string {
	switch names {
	case "m":
		return slices.Sorted(maps.Values(Emulations))
	case "b format":
		return append(slices.Sorted(maps.Keys(formats)), BinaryFormat, "default")
	case "oformat":
		return append(slices.Sorted(maps.Keys(formats)), BinaryFormat)
	case "unresolved-symbols":
		return slices.Sorted(maps.Keys(unresolvedMethods()))
	case "hash-style":
		return []string{"gnu", "sysv", "both"}
	case "orphan-handling":
		return []string{string(PlaceOrphans), string(WarnOfOrphans), string(RefuseOrphans), string(DiscardOrphans)}
	case "sort-section":
		return []string{"name", "alignment"}
	case "sort-common":
		return []string{"descending", "ascending"}
	case "build-id":
		return []string{"sha1", "md5", "uuid", "none"}
	case "compress-debug-sections":
		return []string{"none", "zlib", "zstd"}
	case "lang":
		return []string{"en", "zh"}
	case "z":
		return keywordChoices()
	}
	return nil
}

func keywordChoices() (words []string) {
	for _, f := range keywords {
		for name := range strings.FieldsSeq(f.Names) {
			if f.Value != "" {
				name += "="
			}
			words = append(words, name)
		}
	}
	return words
}
