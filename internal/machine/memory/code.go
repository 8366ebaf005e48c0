package memory

// A CodeVersion identifies one state of a space's executable mappings. Instructions decoded from a mapping
// that is not writable stay valid for as long as the version is the same, even in a clone.
type CodeVersion struct{ identity *byte }

func newCodeVersion() CodeVersion { return CodeVersion{new(byte)} }

// CodeVersion returns the current version.
func (s *Space) CodeVersion() CodeVersion { return s.code }

// changed notes that a mapping's extent, permissions or bytes are changing.
func (s *Space) changed(m Mapping) {
	if m.Perm&Exec != 0 {
		s.code = newCodeVersion()
	}
}

// Pristine reports whether the mapping holds just its file's bytes, so that
// code decoded from it serves every process that maps the file there.
func (m Mapping) Pristine() bool { return len(m.File) > 0 && !m.patched }
