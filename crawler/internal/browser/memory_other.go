//go:build !linux

package browser

import "github.com/chromedp/cdproto/systeminfo"

// A memoryWatch does nothing here, so a page's memory has only the caps on its heap and blobs.
type memoryWatch struct{}

func (*memoryWatch) enforce(*group, []*systeminfo.ProcessInfo) bool { return true }

func (*memoryWatch) killedLately() bool { return false }
