package browser

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"
)

// A process is a running Chromium, with its children and the folder that holds all their files.
type process struct {
	folder string
	group  *group
	pipe   *chromedp.PipeConn
	output *startOutput
}

// startProcess runs the browser, and talks to it over pipes, which no other program can reach.
func startProcess(path string) (*process, error) {
	theirIn, ourOut, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirIn.Close()
	ourIn, theirOut, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, ourOut.Close())
	}
	defer theirOut.Close()
	p := &process{pipe: chromedp.NewPipeConn(newEventFilter(ourIn), ourOut), output: &startOutput{}}

	p.folder, err = makeFolder()
	if err != nil {
		return nil, errors.Join(err, p.pipe.Close())
	}
	p.group, err = startGroup(p.command(path), theirIn, theirOut)
	if err != nil {
		return nil, errors.Join(err, p.pipe.Close(), os.RemoveAll(p.folder))
	}
	return p, nil
}

// makeFolder returns an absolute path, since the browser runs in another working directory.
func makeFolder() (string, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	return os.MkdirTemp(parent, "heedbot-browser-")
}

func (p *process) command(path string) *exec.Cmd {
	cmd := exec.Command(path, flags(p.folder)...)
	cmd.Dir = p.folder
	cmd.Stderr = p.output
	// Children share the browser's stderr, so its end shows that they have gone too.
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// stop kills the browser, which has nothing worth saving, and removes its files.
func (p *process) stop() error {
	p.group.kill()
	_ = p.pipe.Close()
	err := os.RemoveAll(p.folder)
	p.group.release()
	return err
}

// startOutput keeps what the browser prints while it starts.
// What it prints later can quote pages, and is dropped.
type startOutput struct {
	mu     sync.Mutex
	text   []byte
	sealed bool
}

func (o *startOutput) Write(b []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.sealed && len(o.text) < 16<<10 {
		o.text = append(o.text, b...)
	}
	return len(b), nil
}

// seal stops the keeping, and returns what was kept.
func (o *startOutput) seal() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.sealed = true
	return string(o.text)
}

// diagnose turns the output of a browser that did not start into a cause and a fix.
func diagnose(output string) string {
	if lacksSandbox(output) {
		return "it has no usable sandbox; allow unprivileged user namespaces, " +
			"or install the sandbox helper (on Debian: apt-get install chromium-sandbox)"
	}
	line := tellingLine(output)
	if line == "" {
		return "it did not answer; check that it is Chromium or Chrome"
	}
	return "it printed: " + line[:min(len(line), 300)]
}

func lacksSandbox(output string) bool {
	for _, sign := range []string{"No usable sandbox", "SUID sandbox helper", "Failed to move to new namespace"} {
		if strings.Contains(output, sign) {
			return true
		}
	}
	return false
}

// tellingLine returns the line of a fatal error, or else the last.
func tellingLine(output string) string {
	var line string
	for line = range strings.Lines(strings.TrimSpace(output)) {
		if strings.Contains(line, "FATAL") {
			break
		}
	}
	return strings.TrimSpace(line)
}
