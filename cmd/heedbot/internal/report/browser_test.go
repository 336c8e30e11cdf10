package report

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/heedbot/heedbot/storage"
)

func browser(t *testing.T) context.Context {
	t.Helper()
	path := ""
	// Chrome comes first. Ubuntu 24.04 lets a browser have its sandbox only if AppArmor has a
	// profile for it, and on GitHub's runners there is one for Chrome but none for their Chromium.
	for _, name := range []string{"google-chrome", "google-chrome-stable", "chromium", "chromium-browser", "chrome"} {
		if found, err := exec.LookPath(name); err == nil {
			path = found
			break
		}
	}
	if path == "" {
		if os.Getenv("HEEDBOT_REQUIRE_BROWSER") == "1" {
			t.Fatal("HEEDBOT_REQUIRE_BROWSER is 1, but no Chromium or Chrome is on PATH")
		}
		t.Skip("no Chromium or Chrome on PATH; install one to test the report in a browser")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ^NOTFOUND, EXCLUDE 127.0.0.1"),
	})...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return ctx
}

func TestInBrowser(t *testing.T) {
	ctx := browser(t)
	var pages []storage.Page
	for host := 1; host <= 12; host++ {
		for n := range host {
			pages = append(pages, storage.Page{URL: fmt.Sprintf("https://h%02d.test/%d", host, n)})
		}
	}
	_, page := render(t, storeOf(t, pages...))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, page) }))
	defer server.Close()

	var mu sync.Mutex
	var requests, complaints []string
	ok(t, chromedp.Listen(ctx, func(event any) {
		mu.Lock()
		defer mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Request.URL != "data:," {
				requests = append(requests, e.Request.URL)
			}
		case *log.EventEntryAdded: // where a breach of the content security policy shows
			complaints = append(complaints, e.Entry.Text)
		case *runtime.EventExceptionThrown:
			complaints = append(complaints, e.ExceptionDetails.Text)
		case *runtime.EventConsoleAPICalled:
			complaints = append(complaints, fmt.Sprint("console.", e.Type))
		}
	}))
	expect := func(expression, want string, after ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		ok(t, chromedp.Do(ctx, after...))
		got, err := chromedp.Run(ctx, chromedp.Evaluate[string]("String("+expression+")"))
		ok(t, err)
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", expression, got, want)
		}
	}
	const hosts = `[...document.querySelectorAll("#hosts tbody tr")].filter(r => r.checkVisibility()).map(r => r.cells[0].textContent.slice(1, 3))`
	sortBy := func(column int) chromedp.Action[chromedp.Void] {
		return chromedp.Click(chromedp.CSS(fmt.Sprintf("#hosts th:nth-child(%d) button", column)))
	}
	expect(hosts, "12,11,10,09,08,07,06,05,04,03", chromedp.Navigate(server.URL))
	expect(hosts, "01,02,03,04,05,06,07,08,09,10", sortBy(1))
	expect(hosts, "12,11,10,09,08,07,06,05,04,03", sortBy(3)) // by bytes, although 1.0 kB reads as less than 924 B
	expect(hosts, "01,02,03,04,05,06,07,08,09,10", sortBy(2), sortBy(2))
	expect(hosts+".length", "12", chromedp.Click(chromedp.CSS("#hosts .foot button")))
	expect(hosts, "10,11,12", chromedp.SendKeys(chromedp.CSS("#hosts input"), "H1"))
	expect(`document.querySelector("#hosts output").value`, "Showing 3 of 3 matching")
	expect(`document.querySelector("article h3").textContent`, markup)
	expect(`[window.ran, document.images.length, document.scripts.length]`, ",0,1")
	expect(`document.documentElement.scrollWidth <= innerWidth`, "true", chromedp.EmulateViewport(360, 740))

	mu.Lock()
	defer mu.Unlock()
	if !slices.Equal(requests, []string{server.URL + "/"}) || len(complaints) > 0 {
		t.Errorf("the page requested %q, and the console showed %q", requests, complaints)
	}
}
