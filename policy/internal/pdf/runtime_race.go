//go:build race

package pdf

import "github.com/tetratelabs/wazero"

// newRuntimeConfig interprets, since the race detector makes compiling take half a minute.
func newRuntimeConfig() wazero.RuntimeConfig { return wazero.NewRuntimeConfigInterpreter() }
