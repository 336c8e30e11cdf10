package browser

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/chromedp/cdproto/systeminfo"
)

// maxSharedBytes caps each process that serves all pages. Passing it costs the whole browser.
const maxSharedBytes = 2048 * mib

// A memoryWatch kills a renderer that grows too large. The cap on the heap is not enough,
// since buffers, nodes and canvases lie outside it.
type memoryWatch struct {
	lastKill atomic.Pointer[time.Time]
}

// enforce kills the renderers that are too large, and reports whether the browser may go on.
func (w *memoryWatch) enforce(g *group, processes []*systeminfo.ProcessInfo) bool {
	for _, p := range processes {
		switch used := g.memoryOf(int(p.ID)); {
		case p.Type == "renderer" && used > maxRendererBytes:
			w.lastKill.Store(new(time.Now()))
			_ = syscall.Kill(int(p.ID), syscall.SIGKILL)
		case used > maxSharedBytes:
			return false
		}
	}
	return true
}

// killedLately reports whether a killed renderer is likely to be the watch's doing.
// The browser does not say which process serves which page.
func (w *memoryWatch) killedLately() bool {
	last := w.lastKill.Load()
	return last != nil && time.Since(*last) < hangTimeout
}

// memoryOf returns the bytes that a process holds, without its mapped files. It is zero
// outside the group: a browser in a PID namespace reports IDs that mean other processes to us.
func (g *group) memoryOf(pid int) int64 {
	groupID, err := syscall.Getpgid(pid)
	if err != nil || groupID != g.id() {
		return 0
	}
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	if err != nil {
		return 0
	}
	var total int64
	for line := range strings.Lines(string(status)) {
		switch name, value, _ := strings.Cut(line, ":"); name {
		case "RssAnon", "RssShmem", "VmSwap":
			kib, _ := strconv.ParseInt(strings.Trim(value, " \t\nkB"), 10, 64)
			total += kib << 10
		}
	}
	return total
}
