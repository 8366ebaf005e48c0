package view

// Desk is what a view may do to the student's work, beyond drawing it.
type Desk interface {
	// Write replaces a file.
	Write(name string, data []byte)
	// Given is a file as the example or exercise came with it, or nil.
	Given(name string) []byte
	// Save puts a file on the user's disk.
	Save(File)
	// Show runs a line, unless it is empty, and opens the view with an ID.
	Show(line, id string)
	// Kept is for what must outlive a link, by view. It lasts until another example is opened.
	Kept() map[string]any
}
