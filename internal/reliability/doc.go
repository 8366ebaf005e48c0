// Package reliability holds the tests of what the linker does with damaged input, input past its
// limits, and an output that cannot be written. docs/limits.md says how to run its fuzz targets.
package reliability
