package main

import (
	"bytes"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/heedbot/heedbot/crawler"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"heedbot": main})
}

// TestScripts runs testdata/script. Each script's site folder is served at $SITE.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/script",
		Setup: serveSite,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "interrupt": interrupt, "hanging": hanging, "spoil": spoil, "record": record, "needsbrowser": needsBrowser,
		},
	})
}

// serveSite logs requests to the file "requests". It never answers /hang.
func serveSite(env *testscript.Env) error {
	log, err := os.OpenFile(filepath.Join(env.WorkDir, "requests"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	files := http.FileServer(http.Dir(filepath.Join(env.WorkDir, "site")))
	hanging := make(chan struct{}, 16)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = log.WriteString(r.URL.Path + " " + r.UserAgent() + "\n")
		if r.URL.Path == "/hang" {
			hanging <- struct{}{}
			<-r.Context().Done()
			return
		}
		files.ServeHTTP(w, r)
	}))
	env.Defer(func() {
		server.Close()
		log.Close()
	})
	env.Setenv("SITE", server.URL)
	env.Values["hanging"], env.Values["t"] = hanging, env.T()
	return nil
}

// exits STATUS ARGS... runs heedbot, and demands that exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec("heedbot", args[1:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// spoil FILE TEXT flips a bit wherever a file has the text.
func spoil(ts *testscript.TestScript, _ bool, args []string) {
	data, text := []byte(ts.ReadFile(args[0])), []byte(args[1])
	if !bytes.Contains(data, text) {
		ts.Fatalf("%s does not have %q", args[0], text)
	}
	spoilt := bytes.Clone(text)
	spoilt[1] ^= 1
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), bytes.ReplaceAll(data, text, spoilt), 0o600))
}

// record ARCHIVE URL FILE adds a response with that file as its body to a WARC.
func record(ts *testscript.TestScript, _ bool, args []string) {
	block := "HTTP/1.1 200 OK\r\nContent-Type: " + mime.TypeByExtension(filepath.Ext(args[2])) + "\r\n\r\n" + ts.ReadFile(args[2])
	archive, _ := os.ReadFile(ts.MkAbs(args[0])) // The first record makes it.
	archive = fmt.Appendf(archive, "WARC/1.1\r\nWARC-Type: response\r\nWARC-Date: 2024-05-18T01:58:10Z\r\nWARC-Target-URI: %s\r\n", args[1])
	archive = fmt.Appendf(archive, "Content-Length: %d\r\n\r\n%s\r\n\r\n", len(block), block)
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), archive, 0o600))
}

// needsbrowser ends the script here if there is nothing to render with. It puts HEEDBOT_TEST_BROWSER first on PATH.
func needsBrowser(ts *testscript.TestScript, _ bool, _ []string) {
	cfg := crawler.Config{Browser: os.Getenv("HEEDBOT_TEST_BROWSER"), Seeds: []crawler.Seed{{Reach: &crawler.Reach{Render: crawler.RenderAuto}}}}
	err := cfg.CheckBrowser()
	if err != nil && os.Getenv("HEEDBOT_REQUIRE_BROWSER") != "1" {
		ts.Value("t").(testscript.T).Skip(err)
	}
	ts.Check(err)
	if cfg.Browser == "" {
		return
	}
	chosen, err := exec.LookPath(cfg.Browser)
	ts.Check(err)
	ts.Check(os.Symlink(chosen, ts.MkAbs("chromium-headless-shell")))
	ts.Setenv("PATH", ts.MkAbs(".")+string(filepath.ListSeparator)+ts.Getenv("PATH"))
}

// hanging waits until /hang has been requested.
func hanging(ts *testscript.TestScript, _ bool, _ []string) {
	select {
	case <-ts.Value("hanging").(chan struct{}):
	case <-time.After(time.Minute):
		ts.Fatalf("/hang was never requested")
	}
}

// interrupt INT|TERM STATUS signals the background command, and demands that exit status.
func interrupt(ts *testscript.TestScript, _ bool, args []string) {
	signals := map[string]os.Signal{"INT": os.Interrupt, "TERM": syscall.SIGTERM}
	cmd := ts.BackgroundCmds()[0]
	ts.Check(cmd.Process.Signal(signals[args[0]]))
	ts.Defer(func() { // the script has waited for it by then
		if status := strconv.Itoa(cmd.ProcessState.ExitCode()); status != args[1] {
			ts.Value("t").(testscript.T).Fatal("exit status " + status + ", want " + args[1])
		}
	})
}

func TestVersionIsAToken(t *testing.T) {
	for v, want := range map[string]string{
		"": "dev", "(devel)": "dev", "v1.2.3": "1.2.3", "v0.0.0-1-abc+dirty": "0.0.0-1-abc+dirty", "1.0 (a/b)\n": "1.0--a-b-",
	} {
		if got := versionToken(v); got != want {
			t.Errorf("versionToken(%q) = %q, want %q", v, got, want)
		}
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, cmd := range newRoot().Commands() {
		if cmd.Example == "" {
			t.Errorf("%s has no example", cmd.Name())
		}
	}
}

// closedPipe is a reader that has gone away.
type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, syscall.EPIPE }

func TestClosedPipeIsQuiet(t *testing.T) {
	data := t.TempDir()
	for _, verb := range []string{"demo", "export"} {
		var stderr bytes.Buffer
		if status := run([]string{verb, "--data", data}, closedPipe{}, &stderr); status != 0 || stderr.Len() > 0 {
			t.Errorf("%s: exit status %d, %s", verb, status, &stderr)
		}
	}
}
