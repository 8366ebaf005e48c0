package x86

// A Cache keeps decoded code between runs.
type Cache struct{}

// NewCache returns an empty cache.
func NewCache() *Cache { return &Cache{} }

// Run executes at most budget instructions.
func (c *CPU) Run(budget uint64) Stop { return Stop{Reason: Unsupported, PC: c.RIP} }
