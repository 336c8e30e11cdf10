//go:build !linux

package browser

// A memoryWatch does nothing here, so a page's memory has only the caps on its heap and blobs.
type memoryWatch struct{}

func (*memoryWatch) run(*instance, *group) {}

func (*memoryWatch) killedLately() bool { return false }
