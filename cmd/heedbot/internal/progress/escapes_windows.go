package progress

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes has a Windows console obey the codes that move the cursor.
func enableEscapes(terminal *os.File) {
	var mode uint32
	if handle := windows.Handle(terminal.Fd()); windows.GetConsoleMode(handle, &mode) == nil {
		_ = windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	}
}
