package engine

import "glasslink/linker"

// link fails every request: package linker has its types, and no passes yet.
func link(linker.Request) *linker.Result { return &linker.Result{Failed: true} }
