// Package e2e tests the built site in Chromium. All browser tests live here, so that they
// share one build of the site and one browser: open gives a test a tab with empty storage.
//
// Chromium is found on PATH, or through the variable CHROMIUM. With -snapshots DIR, each
// call of Snap writes a picture there.
package e2e
