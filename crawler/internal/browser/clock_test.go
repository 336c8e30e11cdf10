package browser_test

import (
	"context"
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
		const { port1, port2 } = new MessageChannel();
		port1.onmessage = ({ data }) => data < 500 ? port2.postMessage(data + 1) : show('message');
		setTimeout(() => port2.postMessage(0), 1000);
		setTimeout(() => get('/1.txt').then(get).then(show), 1500);
		setTimeout(() => import('/late.js').then((m) => show(m.default)), 3000);`))
	job.Load = func(ctx context.Context, r browser.Request) (browser.Response, error) {
		time.Sleep(300 * time.Millisecond)
		return s.load(ctx, r)
	}
	wantShown(t, render(t, common, job), "timer", "frame", "idle", "in view", "message", "chain", "import")
}
