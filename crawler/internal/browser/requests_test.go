package browser_test

import (
	"context"
	"errors"
	"maps"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/browser"
)

func TestScriptsAndDataAreLoaded(t *testing.T) {
	s := newSite(t, map[string]string{"/classic.js": `show('classic')`, "/module.js": `import '/inner.js'`, "/inner.js": `show('inner')`, "/xhr.txt": "xhr"})
	rendering := s.render(app(`
		const x = new XMLHttpRequest();
		x.open('GET', '/xhr.txt');
		x.setRequestHeader('Accept', 'text/plain');
		x.setRequestHeader('Authorization', 'secret');
		x.onload = () => show(x.responseText);
		x.send();
		fetch('/missing').catch(() => show('failed'));
		show(navigator.userAgent);`) + `
		<link rel=preload as=script href=/preload.js><link rel=modulepreload href=/modulepreload.js>
		<link rel=stylesheet href=/style.css onload="show('styled')">
		<script src=/classic.js></script><script type=module src=/module.js></script>`)
	wantShown(t, rendering, "classic", "inner", "xhr", "failed", "styled", userAgent)
	want := []string{"/classic.js", "/inner.js", "/missing", "/module.js", "/modulepreload.js", "/preload.js", "/xhr.txt"}
	if !slices.Equal(s.loaded(), want) {
		t.Errorf("loaded %q, want %q", s.loaded(), want)
	}
	for _, r := range s.requests {
		if (r.Kind == browser.Script) != strings.HasSuffix(r.URL, ".js") {
			t.Errorf("%s has kind %d", r.URL, r.Kind)
		}
		if strings.HasSuffix(r.URL, "/xhr.txt") && (len(r.Header) != 1 || r.Header.Get("Accept") != "text/plain") {
			t.Errorf("%s has the header %v", r.URL, r.Header)
		}
	}
}

func TestNothingElseLeavesThePage(t *testing.T) {
	s := newSite(t, nil)
	udp, err := net.ListenPacket("udp", "127.0.0.1:0")
	ok(t, err)
	defer udp.Close()
	for _, name := range []string{"http_proxy", "https_proxy", "all_proxy"} {
		t.Setenv(name, "http://"+listen(t))
	}
	secret := filepath.Join(t.TempDir(), "secret.js")
	ok(t, os.WriteFile(secret, []byte(`show('read' + ' a file')`), 0o600))
	page := app(`
		for (const attempt of [
			() => fetch('/post', { method: 'POST', body: 'x' }),
			() => fetch('/head', { method: 'HEAD' }),
			() => fetch('file://SECRET').then(() => show('read' + ' a file')),
			() => navigator.sendBeacon('/beacon'),
			() => new EventSource('/events'),
			() => new WebSocket('ws://' + location.host),
			() => new WebTransport('https://UDP/'),
			() => new Worker('/worker.js'),
			() => new Worker(URL.createObjectURL(new Blob(['fetch("' + origin + '/from-worker")']))),
			() => new SharedWorker('/shared.js'),
			() => navigator.serviceWorker.register('/service.js'),
			() => CSS.paintWorklet.addModule('/worklet.js'),
			() => new FontFace('f', 'url(/font)').load(),
			() => open('/popup'),
			() => document.querySelector('[download]').click(),
			() => document.querySelector('[ping]').click(),
			() => frames[0].fetch(origin + '/from-frame'),
			() => frames[1].document.write('<script src="' + origin + '/written.js"><\/script>'),
			() => {
				const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:UDP' }] });
				peer.createDataChannel('d');
				return peer.setLocalDescription();
			},
		]) setTimeout(attempt, 100);
		setTimeout(() => show('done'), 1000);`) + `
		<iframe></iframe><iframe></iframe><iframe srcdoc="<script src=/srcdoc.js></script>"></iframe>
		<iframe src=/frame></iframe><object data=/object></object><embed src=/embed>
		<img src=/image><video src=/video poster=/poster autoplay></video><script src="file://SECRET"></script>
		<a download href=/download>d</a><a ping=/ping href=#here>p</a>
		<link rel=prefetch href=/prefetch><link rel=prefetch as=script href=/prefetch.js><link rel=prerender href=/prerender>
		<link rel=preconnect href=ORIGIN><link rel=dns-prefetch href=ORIGIN><link rel=manifest href=/manifest><link rel=icon href=/icon>
		<link rel=compression-dictionary href=/dictionary><style>@import '/import.css'; p { background: url(/background) }</style>
		<script type=speculationrules>{"prefetch": [{"urls": ["/guess"]}], "prerender": [{"urls": ["/guess2"]}]}</script>`
	page = strings.NewReplacer("SECRET", filepath.ToSlash(secret), "UDP", udp.LocalAddr().String(), "ORIGIN", s.origin).Replace(page)

	b := newBrowser(t)
	rendering := render(t, b, s.job(page))
	b.Close()
	wantShown(t, rendering, "done")
	if len(s.loaded()) > 0 || rendering.Forward != "" || strings.Contains(string(rendering.HTML), "read a file") {
		t.Errorf("loaded %q, and went to %q from %.200s", s.loaded(), rendering.Forward, rendering.HTML)
	}
	ok(t, udp.SetReadDeadline(time.Now().Add(50*time.Millisecond)))
	if _, _, err := udp.ReadFrom(make([]byte, 1)); err == nil {
		t.Error("the browser sent a datagram")
	}
}

func TestResponseHeaders(t *testing.T) {
	s := newSite(t, nil)
	s.files[s.origin+"/moved"] = browser.Response{Status: 302, Header: http.Header{"Location": {"/data"}}}
	s.files[s.origin+"/to-file"] = browser.Response{Status: 302, Header: http.Header{"Location": {"file://" + filepath.ToSlash(t.TempDir())}}}
	s.files[s.origin+"/invalid"] = browser.Response{Status: 200, Header: http.Header{"Content-Type": {"a\nb"}}}
	s.files[s.origin+"/data"] = browser.Response{Status: 299, Body: []byte("whole body"), Header: http.Header{
		"Content-Type": {"text/plain"}, "Set-Cookie": {"a=b"}, "Content-Encoding": {"gzip"}, "Content-Length": {"1"},
		"Link": {"</linked.js>; rel=preload; as=script"}, "Refresh": {"0"}, "Report-To": {"{}"},
	}}
	job := s.job(app(`
		document.cookie = 'c=d';
		fetch('/to-file').catch(() => show('no file'));
		fetch('/invalid').catch(() => show('invalid'));
		fetch('/moved').then(async (r) => show([r.status, [...r.headers.keys()], await r.text(), document.cookie].join('|')));`))
	maps.Copy(job.Header, http.Header{"Refresh": {"0; url=/refreshed"}, "Link": {"</linked.js>; rel=preload; as=script"}, "Set-Cookie": {"e=f"}})
	rendering := render(t, common, job)
	wantShown(t, rendering, "299|content-type|whole body|", "no file", "invalid")
	if want := []string{"/data", "/invalid", "/moved", "/to-file"}; !slices.Equal(s.loaded(), want) || rendering.Forward != "" {
		t.Errorf("loaded %q and went to %q, want %q", s.loaded(), rendering.Forward, want)
	}
}

func TestCORS(t *testing.T) {
	s := newSite(t, nil)
	other := "http://" + listen(t)
	s.files[other+"/open"] = browser.Response{Status: 200, Header: http.Header{"Access-Control-Allow-Origin": {"*"}}, Body: []byte("open")}
	s.files[other+"/shut"] = browser.Response{Status: 200, Body: []byte("shut")}
	rendering := s.render(app(`
		for (const [name, headers] of [['simple', {}], ['preflight', { 'X-Key': '1' }]])
			for (const path of ['/open', '/shut'])
				fetch('` + other + `' + path, { headers }).then((r) => r.text()).catch(() => 'refused').then((t) => show(name + path + ' ' + t));`))
	wantShown(t, rendering, "simple/open open", "simple/shut refused", "preflight/open open", "preflight/shut refused")
	for _, r := range s.requests {
		if r.Header.Get("Origin") != s.origin {
			t.Errorf("%s has the header %v", r.URL, r.Header)
		}
	}
}

func TestForward(t *testing.T) {
	for name, c := range map[string]struct{ markup, forward string }{
		"script":  {`<script>location.href = '/next#/route'</script>`, "/next#/route"},
		"reload":  {`<script>location.reload()</script>`, "/page"},
		"refresh": {`<meta http-equiv=refresh content="1; url=/next">`, "/next"},
		"form":    {`<form action=/next method=post></form><script>onload = () => document.forms[0].submit()</script>`, "/next"},
		"blank":   {`<script>location.href = 'about:blank'</script>`, "about:blank"},
		"route":   {`<script>location.hash = '/route'; history.pushState(0, '', '/other')</script>`, ""},
		"back":    {`<script>history.back()</script>`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, nil)
			rendering := s.render(app(`setTimeout(() => show('late'), 2000)`) + c.markup + "<p>rest</p>")
			wantShown(t, rendering, "late", "rest")
			if got := strings.TrimPrefix(rendering.Forward, s.origin); got != c.forward || len(s.loaded()) > 0 {
				t.Errorf("went to %q, want %q; loaded %q", got, c.forward, s.loaded())
			}
		})
	}
}

func TestRouteAndCharset(t *testing.T) {
	s := newSite(t, nil)
	job := s.job(app("show(location.hash + ' caf\xe9'); location.hash = '/next'"))
	job.URL += "#/guide"
	job.Header.Set("Content-Type", "text/html; charset=iso-8859-1")
	rendering := render(t, common, job)
	wantShown(t, rendering, "#/guide café")
	if want := s.origin + "/page#/next"; rendering.URL != want {
		t.Errorf("the address is %s, want %s", rendering.URL, want)
	}
}

func TestRequestCaps(t *testing.T) {
	s := newSite(t, map[string]string{"/big.txt": strings.Repeat("x", 33<<20)})
	_, err := common.Render(t.Context(), s.job(app(`for (let i = 0; i < 150; i++) fetch('/' + i)`)))
	wantCause(t, err, browser.Requests, "100")
	if len(s.loaded()) > 100 {
		t.Errorf("%d requests were loaded", len(s.loaded()))
	}
	_, err = common.Render(t.Context(), s.job(app(`fetch('/big.txt')`)))
	wantCause(t, err, browser.Bytes, "32 MiB")
}

func TestCancelWaitsForLoad(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var returned atomic.Bool
	job := newSite(t, nil).job(app(`fetch('/slow')`))
	job.Load = func(ctx context.Context, _ browser.Request) (browser.Response, error) {
		cancel()
		<-ctx.Done()
		time.Sleep(100 * time.Millisecond)
		returned.Store(true)
		return browser.Response{}, ctx.Err()
	}
	_, err := common.Render(ctx, job)
	if !errors.Is(err, context.Canceled) || !returned.Load() {
		t.Errorf("got %v, and Load has returned: %t", err, returned.Load())
	}
}
