//go:build !wasm

// With an assembly file, functions may lack bodies. So the linters can check the engine for the host.
