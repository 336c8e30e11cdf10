package visit

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// guarded calls decide, and returns the cause instead if it panics.
func guarded(decide func() Result) (result Result, cause string) {
	defer func() {
		if value := recover(); value != nil {
			// A panic's value may quote the page, so only its type is kept.
			cause = fmt.Sprintf("heedbot failed on this page (a panic of type %T in %s); please report this as a bug", value, panicSite())
		}
	}()
	return decide(), ""
}

// panicSite names the function and line that panicked. It must be called by the function that recovers.
func panicSite() string {
	const ownFrames = 3 // They are runtime.Callers, this function and its caller.
	var stack [16]uintptr
	frames := runtime.CallersFrames(stack[:runtime.Callers(ownFrames, stack[:])])
	for {
		frame, more := frames.Next()
		inRuntime := strings.HasPrefix(frame.Function, "runtime.") || strings.HasPrefix(frame.Function, "internal/")
		if !inRuntime || !more {
			return fmt.Sprintf("%s, line %d", path.Base(frame.Function), frame.Line)
		}
	}
}
