// Package layers tests that the project's imports point down, as docs/architecture.md draws them.
package layers
