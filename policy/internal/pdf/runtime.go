//go:build !race

package pdf

import "github.com/tetratelabs/wazero"

// newRuntimeConfig compiles to machine code where wazero can, and interprets elsewhere.
func newRuntimeConfig() wazero.RuntimeConfig { return wazero.NewRuntimeConfig() }
