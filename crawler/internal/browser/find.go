package browser

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// Find returns the browser to run. That is path, a file or a name on PATH, unless it is
// empty. Then it is the first installed of Chromium's headless shell, Chromium and Chrome.
func Find(path string) (string, error) {
	if path != "" {
		found, err := exec.LookPath(path)
		if err != nil {
			return "", fmt.Errorf("cannot run %q: %w; %s", path, errors.Unwrap(err), installAdvice())
		}
		return filepath.Abs(found)
	}
	for _, candidate := range candidates() {
		found, err := exec.LookPath(candidate)
		if err == nil {
			return found, nil
		}
	}
	return "", fmt.Errorf("no Chromium or Chrome is on PATH; %s", installAdvice())
}

// candidates lists the headless shell first, because it renders a page with the least work.
func candidates() []string {
	names := []string{
		"chromium-headless-shell", "chrome-headless-shell", "headless-shell",
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
	}
	switch runtime.GOOS {
	case "darwin":
		for _, app := range []string{"Chromium", "Google Chrome"} {
			program := filepath.Join("/Applications", app+".app", "Contents", "MacOS", app)
			names = append(names, program, filepath.Join(os.Getenv("HOME"), program))
		}
	case "windows":
		for _, app := range []string{"Chromium", `Google\Chrome`} {
			for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				names = append(names, filepath.Join(os.Getenv(variable), app, "Application", "chrome.exe"))
			}
		}
	}
	return names
}

func installAdvice() string {
	if runtime.GOOS == "linux" {
		return "install Chromium (on Debian: apt-get install chromium-headless-shell)"
	}
	return "install Chromium or Google Chrome"
}
