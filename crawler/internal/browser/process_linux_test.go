package browser_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/heedbot/heedbot/crawler/internal/browser"
	"github.com/heedbot/heedbot/crawler/internal/browser/browsertest"
)

// privateFolder becomes TMPDIR and HOME. Its name is long, as a socket's path must not be.
func privateFolder(t *testing.T) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), strings.Repeat("long", 20))
	ok(t, os.Mkdir(folder, 0o700))
	t.Setenv("TMPDIR", folder)
	t.Setenv("HOME", folder)
	return folder
}

// processesOf returns the live processes that work in the folder, or name it in their arguments.
func processesOf(folder string) []int {
	var pids []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		directory, _ := os.Readlink(filepath.Join("/proc", entry.Name(), "cwd"))
		arguments, _ := os.ReadFile(filepath.Join("/proc", entry.Name(), "cmdline"))
		if err == nil && strings.Contains(directory+string(arguments), folder) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// signalBrowser signals the process group of the browser in the folder, and not its guard.
func signalBrowser(folder string, signal syscall.Signal) {
	for _, pid := range processesOf("--user-data-dir=" + folder) {
		_ = syscall.Kill(-pid, signal)
	}
}

// awaitNothingLeft allows for the moment that a killed process takes to go.
func awaitNothingLeft(t *testing.T, folder string) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		files, err := os.ReadDir(folder)
		ok(t, err)
		pids := processesOf(folder)
		if len(files)+len(pids) == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("the files %v and the processes %v are left", files, pids)
		}
	}
}

// interrupted returns a job that calls f while the page waits for a request.
func interrupted(s *site, f func()) browser.Job {
	job := s.job(app(`fetch('/wait')`))
	job.Load = func(ctx context.Context, _ browser.Request) (browser.Response, error) {
		f()
		<-ctx.Done()
		return browser.Response{}, ctx.Err()
	}
	return job
}

func TestCloseEndsEverything(t *testing.T) {
	s, folder := newSite(t, nil), privateFolder(t)
	b := newBrowser(t)
	if pids := processesOf(folder); len(pids) > 0 {
		t.Errorf("New started %v", pids)
	}
	_, during := b.Render(t.Context(), interrupted(s, b.Close))
	_, after := b.Render(t.Context(), s.job(""))
	if !errors.Is(during, browser.ErrClosed) || !errors.Is(after, browser.ErrClosed) {
		t.Errorf("got %v during Close, and %v after it", during, after)
	}
	awaitNothingLeft(t, folder)
}

func TestDeadOrHungBrowserIsReplaced(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"dead": syscall.SIGKILL, "hung": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			s, folder := newSite(t, nil), privateFolder(t)
			b := newBrowser(t)
			_, err := b.Render(t.Context(), interrupted(s, func() {
				b.ShortenPatience()
				signalBrowser(folder, signal)
			}))
			if !errors.Is(err, browser.ErrDied) {
				t.Errorf("got %v", err)
			}
			wantShown(t, render(t, b, s.job(app(`show('again')`))), "again")
			b.Close()
			awaitNothingLeft(t, folder)
		})
	}
}

// TestBrowserEndsWithUs runs itself in a child, which it kills in the middle of a page.
func TestBrowserEndsWithUs(t *testing.T) {
	if os.Getenv("HEEDBOT_TEST_CHILD") == "1" {
		_, err := common.Render(t.Context(), interrupted(newSite(t, nil), func() { fmt.Println("rendering") }))
		t.Fatal(err)
	}
	browsertest.Path(t)
	folder := privateFolder(t)
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "HEEDBOT_TEST_CHILD=1")
	child.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := child.StdoutPipe()
	ok(t, err)
	ok(t, child.Start())
	line, _ := bufio.NewReader(output).ReadString('\n')
	if line != "rendering\n" || len(processesOf(folder)) == 0 {
		t.Errorf("the child printed %q, and started %v", line, processesOf(folder))
	}
	for _, pid := range processesOf(folder) {
		if group, _ := syscall.Getpgid(pid); group == child.Process.Pid {
			t.Errorf("process %d would get the terminal's Ctrl-C", pid)
		}
	}
	// A stopped browser cannot notice that its pipe has closed.
	signalBrowser(folder, syscall.SIGSTOP)
	ok(t, child.Process.Kill())
	_ = child.Wait()
	awaitNothingLeft(t, folder)
}

func TestPagesLeaveNoTrace(t *testing.T) {
	s, folder := newSite(t, map[string]string{"/secret77.js": "// secret77"}), privateFolder(t)
	b := newBrowser(t)
	job := s.job(app(`
		const secret = document.title = localStorage.key = sessionStorage.key = document.cookie = 'secret77';
		const blob = new Blob([secret.repeat(2e6)]);
		console.error(secret);
		history.pushState(secret, '', '/secret77/next');
		indexedDB.open(secret).onupgradeneeded = (e) => e.target.result.createObjectStore(secret).put(blob, secret);
		caches.open(secret).then((cache) => cache.put('/secret77', new Response(secret)));
		navigator.storage.getDirectory().then((d) => d.getFileHandle(secret, { create: true }));
		Object.assign(document.createElement('a'), { href: URL.createObjectURL(blob), download: secret }).click();
		import('/secret77.js').then(() => show('stored'));`))
	job.URL = s.origin + "/secret77"
	wantShown(t, render(t, b, job), "stored")
	job.Body = []byte(app(`const all = ['secret77'], numbers = new Array(4e6).fill(0.5); for (;;) all.push(numbers.slice())`))
	_, err := b.Render(t.Context(), job)
	wantCause(t, err, browser.Crash, "512 MiB")

	var wide []byte
	for _, unit := range utf16.Encode([]rune("secret77")) {
		wide = append(wide, byte(unit), 0)
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil
		}
		content, _ := os.ReadFile(path)
		if strings.Contains(path+string(content), "secret77") || bytes.Contains(content, wide) || strings.HasSuffix(path, ".dmp") {
			t.Errorf("%s holds a trace of the page", path)
		}
		return nil
	})
}

func TestMemoryCapsCostOnlyThePage(t *testing.T) {
	for name, c := range map[string]struct{ script, text string }{
		"buffers":  {`new Uint8Array(64 << 20).fill(1)`, "1024 MiB"},
		"canvases": {`(() => { const c = new OffscreenCanvas(4096, 4096).getContext('2d'); c.fillRect(0, 0, 4096, 4096); c.getImageData(0, 0, 1, 1); return c })()`, "1024 MiB"},
		"blobs":    {`new Blob([new Uint8Array(16 << 20)])`, "128 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, nil)
			bystander := s.job(app(`fetch('/wait').then(() => show('unharmed'))`))
			bystander.Load = func(ctx context.Context, _ browser.Request) (browser.Response, error) {
				_, err := common.Render(ctx, s.job(app(`const all = []; for (let i = 0; i < 24; i++) all.push(`+c.script+`); for (;;);`)))
				wantCause(t, err, browser.Memory, c.text)
				return browser.Response{Status: 200}, nil
			}
			wantShown(t, render(t, common, bystander), "unharmed")
		})
	}
}

func TestStartErrors(t *testing.T) {
	folder := privateFolder(t)
	for script, want := range map[string]string{
		`echo '[0:FATAL:zygote] No usable sandbox!' >&2`:        "chromium-sandbox",
		`echo 'libnss3.so: cannot open shared object file' >&2`: "libnss3.so",
		`exit 1`: "check that it is Chromium",
	} {
		path := filepath.Join(t.TempDir(), "browser")
		ok(t, os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700))
		b := browser.New(browser.Options{Path: path})
		_, err := b.Render(t.Context(), browser.Job{})
		b.Close()
		if !errors.Is(err, browser.ErrStart) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
	awaitNothingLeft(t, folder)
}

func TestFind(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("PATH", folder)
	for _, path := range []string{"", "missing", filepath.Join(folder, "missing")} {
		_, err := browser.Find(path)
		if err == nil || !strings.Contains(err.Error(), "apt-get install chromium-headless-shell") {
			t.Errorf("Find(%q): got %v", path, err)
		}
	}
	for _, name := range []string{"google-chrome", "chromium", "chromium-headless-shell"} {
		want := filepath.Join(folder, name)
		ok(t, os.WriteFile(want, nil, 0o700))
		for _, path := range []string{"", name, want} {
			if got, err := browser.Find(path); got != want {
				t.Errorf("Find(%q) = %q, %v; want %q", path, got, err, want)
			}
		}
	}
}
