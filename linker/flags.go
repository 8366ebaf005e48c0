package linker

import "glasslink/linker/internal/options"

// Version is the number of this version of glasslink.
const Version = options.Release

// A Flag is one name of a flag, with what a shell needs to complete it.
type Flag struct {
	Name       string   // with its customary dashes
	Means      string   // the first of the flag's names, without dashes
	NeedsValue bool     // the next word is its value, unless one follows "="
	Choices    []string // its values, if they are few; one that ends in "=" needs a value of its own
}

// Flags lists the flags that take effect in a link.
func Flags() (flags []Flag) {
	for _, s := range options.Spellings() {
		flags = append(flags, Flag(s))
	}
	return flags
}
