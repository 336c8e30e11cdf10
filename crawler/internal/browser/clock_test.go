package browser_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/heedbot/heedbot/crawler/internal/browser"
)

func TestLateText(t *testing.T) {
	s := newSite(t, map[string]string{"/1.txt": "/2.txt", "/2.txt": "chain", "/late.js": `export default 'import'`})
	job := s.job(app(`
		const get = (url) => fetch(url).then((r) => r.text());
		setTimeout(() => show('timer'), 4000);
		requestAnimationFrame(() => requestAnimationFrame(() => show('frame')));
		requestIdleCallback((idle) => { while (idle.timeRemaining() > 0); show('idle') });
		new IntersectionObserver(([e]) => e.isIntersecting && show('in view')).observe(root);
		new ResizeObserver((_, observer) => { observer.disconnect(); show('resized') }).observe(root);
		for (const method in new IntersectionObserver(() => {})) if (method === 'observe') show('enumerable');
		root.animate({ opacity: 0 }, 300).finished.then(() => show('animated'));
		const { port1, port2 } = new MessageChannel();
		port1.onmessage = ({ data }) => data < 500 ? port2.postMessage(data + 1) : show('message');
		setTimeout(() => port2.postMessage(0), 1000);
		setTimeout(() => get('/1.txt').then(get).then(show), 1500);
		setTimeout(() => import('/late.js').then((m) => show(m.default)), 3000);`))
	job.Load = func(ctx context.Context, r browser.Request) (browser.Response, error) {
		time.Sleep(300 * time.Millisecond)
		return s.load(ctx, r)
	}
	wantShown(t, render(t, common, job), "timer", "frame", "idle", "in view", "resized", "animated", "enumerable", "message", "chain", "import")
}

// The page's tasks are so many that they move the clock on while its other request waits.
func TestSlowRequestOutlastsTheClock(t *testing.T) {
	s := newSite(t, map[string]string{"/slow.txt": "slow", "/quick.txt": "quick"})
	job := s.job(app(`
		fetch('/slow.txt').then((r) => r.text()).then((text) => setTimeout(show, 1000, text));
		(async () => { for (let i = 0; i < 400; i++) await (await fetch('/quick.txt')).text(); fetch('/done') })()`))
	done := make(chan struct{})
	job.Load = func(ctx context.Context, r browser.Request) (browser.Response, error) {
		switch strings.TrimPrefix(r.URL, s.origin) {
		case "/done":
			close(done)
		case "/slow.txt":
			select {
			case <-done:
			case <-ctx.Done():
			case <-time.After(3 * time.Second):
			}
		}
		return s.load(ctx, r)
	}
	wantShown(t, render(t, common, job), "slow")
}

func TestWorkOffTheMainThread(t *testing.T) {
	wantShown(t, newSite(t, nil).render(app(`
		new Blob(['blob']).text().then(show);
		crypto.subtle.importKey('raw', new Uint8Array(8), 'PBKDF2', false, ['deriveBits'])
			.then((key) => crypto.subtle.deriveBits({ name: 'PBKDF2', hash: 'SHA-256', salt: new Uint8Array(8), iterations: 5e5 }, key, 256))
			.then(() => show('key'));
		WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])).then(() => show('wasm'));
		indexedDB.open('db').onsuccess = () => show('database');`)), "blob", "key", "wasm", "database")
}

func TestRestlessPagesFinish(t *testing.T) {
	for name, script := range map[string]string{
		"polling":     `setInterval(() => fetch('/poll.txt'), 20)`,
		"tight poll":  `(async () => { for (;;) await (await fetch('/poll.txt')).text() })()`,
		"unread body": `fetch('/big.txt')`,
		"animation":   `(function step(t) { root.style.left = t + 'px'; requestAnimationFrame(step) })()`,
		"timers":      `(function step() { setTimeout(step) })()`,
		"messages":    `const c = new MessageChannel(); c.port1.onmessage = () => c.port2.postMessage(0); c.port2.postMessage(0)`,
		"dialogs":     `alert('a'); confirm('b'); prompt('c'); print(); onbeforeunload = (e) => e.preventDefault()`,
		"wait":        `for (const end = Date.now() + 50; Date.now() < end;); for (const start = new Date(); new Date() - start < 50;); for (const end = performance.now() + 50; performance.now() < end;);`,
		"list": `const end = document.body.appendChild(document.createElement('hr'));
			new IntersectionObserver(([e], o) => { if (e.isIntersecting) { root.style.height = root.offsetHeight + 3000 + 'px'; o.unobserve(end); o.observe(end) } }).observe(end)`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t, map[string]string{"/poll.txt": "same", "/big.txt": strings.Repeat("x", 5<<20)})
			wantShown(t, s.render(app(`setTimeout(() => show('late'), 3000);`+script)), "late")
			if loaded := s.loaded(); len(loaded) > 3 {
				t.Errorf("one address was loaded %d times", len(loaded))
			}
		})
	}
}

func TestTimeCap(t *testing.T) {
	for name, script := range map[string]string{
		"loop":                `for (;;);`,
		"promises":            `(function next() { Promise.resolve().then(next) })()`,
		"loop with a request": `fetch('/never'); fetch('/go').then(() => { for (;;); })`,
	} {
		t.Run(name, func(t *testing.T) {
			job := newSite(t, nil).job(app(script))
			job.ScriptTime = 500 * time.Millisecond
			job.Load = func(ctx context.Context, r browser.Request) (browser.Response, error) {
				if strings.HasSuffix(r.URL, "/never") {
					<-ctx.Done()
				}
				return browser.Response{Status: 200}, ctx.Err()
			}
			_, err := common.Render(t.Context(), job)
			wantCause(t, err, browser.Time, "500ms")
		})
	}
}

func TestWaitingIsFree(t *testing.T) {
	for name, script := range map[string]string{
		"fetch":       `fetch('/slow.txt').then((r) => r.text()).then(show)`,
		"synchronous": `const x = new XMLHttpRequest(); x.open('GET', '/slow.txt', false); x.send(); show(x.responseText)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, map[string]string{"/slow.txt": "slow"})
			job := s.job(app(script))
			job.ScriptTime = 5 * time.Second
			job.Load = func(ctx context.Context, r browser.Request) (browser.Response, error) {
				time.Sleep(job.ScriptTime + time.Second)
				return s.load(ctx, r)
			}
			wantShown(t, render(t, common, job), "slow")
		})
	}
}
