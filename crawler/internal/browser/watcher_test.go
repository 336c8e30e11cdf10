package browser_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/heedbot/heedbot/crawler/internal/browser"
	"github.com/heedbot/heedbot/policy"
)

// seen builds a sighting. Its Text may be any one line of the real one's.
func seen(tag, selector, text, last string) policy.Sighting {
	return policy.Sighting{Tag: tag, Selector: selector, Text: text, Last: last}
}

func wantSighting(t *testing.T, rendering *policy.Rendering, want policy.Sighting) {
	t.Helper()
	found := slices.ContainsFunc(rendering.Sightings, func(got policy.Sighting) bool {
		if strings.Contains("\n"+got.Text+"\n", "\n"+want.Text+"\n") {
			got.Text = want.Text
		}
		return got == want
	})
	if !found {
		t.Errorf("no sighting %q among %.200q", want, rendering.Sightings[:min(20, len(rendering.Sightings))])
	}
}

func TestSightings(t *testing.T) {
	const (
		mark    = `<b mlnoindex="">`
		helpers = `const make = (html) => { root.insertAdjacentHTML('beforeend', html); return root.lastChild };
			const flash = (e) => { e.setAttribute('mlnoindex', ''); e.removeAttribute('mlnoindex') };
			const soon = (f) => setTimeout(f, 100);`
	)
	kept := seen(mark, "", "secret", mark)
	unmarked := seen(mark, "", "secret", "<b>")
	removed := seen(mark, "", "secret", "")
	for name, c := range map[string]struct {
		script string
		want   policy.Sighting
	}{
		"added":             {`make('<b mlnoindex>secret</b>')`, kept},
		"upper case":        {`make('<b class=MLNoIndex>secret</b>')`, seen(`<b class="MLNoIndex">`, "", "secret", `<b class="MLNoIndex">`)},
		"blocks":            {`make('<b mlnoindex><p>o<i>n</i>\ne</p><style>x</style><script>y<\/script>two<br>three</b>')`, seen(mark, "", "on e\ntwo\nthree", mark)},
		"unmarked later":    {`const b = make('<b mlnoindex>secret</b>'); soon(() => b.removeAttribute('mlnoindex'))`, unmarked},
		"unmarked at once":  {`const b = make('<b>secret</b>'); soon(() => flash(b))`, unmarked},
		"removed at once":   {`make('<b mlnoindex>secret</b>').remove()`, removed},
		"taken apart":       {`const d = make('<div><b mlnoindex>secret</b></div>'), b = d.firstChild; d.remove(); b.remove(); b.removeAttribute('mlnoindex'); b.textContent = ''`, removed},
		"text replaced":     {`make('<b mlnoindex>secret</b>').textContent = 'other'`, kept},
		"line replaced":     {`make('<b mlnoindex>s<i>ecre</i>t</b>').textContent = ''`, kept},
		"data replaced":     {`const t = make('<b mlnoindex>a</b>').firstChild; soon(() => { t.data = 'secret'; t.data = 'b' })`, kept},
		"moved through":     {`const b = make('<b mlnoindex></b>'), p = make('<p>secret</p>'); soon(() => { b.append(p); root.append(p) })`, kept},
		"line completed":    {`const b = make('<b mlnoindex>sec</b>'); soon(() => { b.append('ret'); soon(() => b.textContent = '') })`, kept},
		"changed when away": {`const b = make('<b mlnoindex></b>'); b.remove(); soon(() => { b.append('secret'); root.append(b); b.textContent = '' })`, kept},
		"meta":              {`const m = make('<meta name=a content=b>'); soon(() => { m.name = 'robots'; m.content = 'noai'; m.content = 'all' })`, seen(`<meta name="robots" content="noai">`, "", "", `<meta name="robots" content="all">`)},
		"licence":           {`make('<script type=application/RSL+xml><rsl>\n</rsl><\/script>').remove()`, seen(`<script type="application/RSL+xml">`, "", "<rsl>\n</rsl>", "")},
		"comment":           {`const c = make('<!--a-->'); soon(() => { c.data = 'googleoff: all'; c.data = 'b' })`, seen("<!--googleoff: all-->", "", "", "<!--b-->")},
		"range":             {`const d = make('<div><i>a<!--googleoff: all--></i><p>secret</p><p>b<!--googleon: all-->c</p></div>'); soon(() => root.append(d.children[1]))`, seen("<!--googleoff: all-->", "", "secret\nb", "<!--googleoff: all-->")},
		"form fields":       {`make('<form mlnoindex><input name=attributes><input name=firstChild><input name=parentNode>secret</form>')`, seen(`<form mlnoindex="">`, "", "secret", `<form mlnoindex="">`)},

		"selector":            {`make('<b class=paid>secret</b>')`, seen(`<b class="paid">`, ".paid", "secret", `<b class="paid">`)},
		"selector at once":    {`const b = make('<b>secret</b>'); soon(() => { b.className = 'paid'; b.className = '' })`, seen(`<b class="paid">`, ".paid", "secret", "")},
		"ancestor":            {`make('<p>secret</p>'); soon(() => root.className = 'wall')`, seen("<p>", ".wall p", "secret", "<p>")},
		"ancestor at once":    {`make('<p>secret</p>'); soon(() => { root.className = 'wall'; root.className = '' })`, seen("<p>", ".wall p", "secret", "")},
		"descendant at once":  {`root.className = 'wall'; soon(() => make('<p>secret</p>').remove())`, seen("<p>", ".wall p", "secret", "")},
		"ancestor, taken out": {`soon(() => { root.className = 'wall'; make('<p>secret</p>').remove(); root.className = '' })`, seen("<p>", ".wall p", "secret", "")},

		"closed root":       {`const r = make('<div></div>').attachShadow({ mode: 'closed' }); r.innerHTML = '<b>secret</b>'; flash(r.firstChild)`, unmarked},
		"nested root":       {`const h = document.createElement('div'), r = h.attachShadow({ mode: 'closed' }).appendChild(document.createElement('div')).attachShadow({ mode: 'closed' }); root.append(h); r.innerHTML = '<b>secret</b>'; flash(r.firstChild)`, unmarked},
		"cloned root":       {`const h = document.createElement('div'); h.attachShadow({ mode: 'closed', clonable: true }).innerHTML = '<b mlnoindex>secret</b>'; root.append(h.cloneNode(true))`, kept},
		"written root":      {`document.write('<div><template shadowrootmode=closed><b mlnoindex>secret</b></template></div>')`, kept},
		"parsed root":       {`root.setHTMLUnsafe('<div><template shadowrootmode=closed><b mlnoindex>secret</b></template></div>')`, kept},
		"declared root":     {`</script><div><template shadowrootmode=CLOSED><b mlnoindex>secret</b></template></div><script>`, kept},
		"component in copy": {`customElements.define('x-y', class extends HTMLElement { connectedCallback() { flash(this.firstChild) } }); const h = document.createElement('div'); h.attachShadow({ mode: 'closed', clonable: true }).innerHTML = '<x-y><b>secret</b></x-y>'; root.append(h.cloneNode(true))`, unmarked},
		"marked host":       {`const h = make('<p mlnoindex></p>'); soon(() => h.attachShadow({ mode: 'open' }).append('secret'))`, seen(`<p mlnoindex="">`, "", "secret", `<p mlnoindex="">`)},
		"slotted":           {`make('<div>secret</div>').attachShadow({ mode: 'open' }).innerHTML = '<b mlnoindex><slot></slot></b>'`, kept},
		"slotted at once":   {`const h = make('<div></div>'); h.attachShadow({ mode: 'open' }).innerHTML = '<b mlnoindex><slot></slot></b>'; soon(() => { h.append('secret'); root.append(h.firstChild) })`, kept},
		"slot renamed":      {`const r = make('<div>secret</div>').attachShadow({ mode: 'open' }); r.innerHTML = '<b mlnoindex><slot name=a></slot></b>'; const s = r.querySelector('slot'); soon(() => { s.name = ''; soon(() => s.name = 'a') })`, kept},

		"document.open": {`soon(() => { document.open(); document.write('<div></div>'); document.close(); const r = document.querySelector('div').attachShadow({ mode: 'closed' }); r.innerHTML = '<b>secret</b>'; flash(r.firstChild) })`, unmarked},
		"polyfills":     {`JSON = MutationObserver = Promise = Map = Set = WeakSet = Reflect = FocusEvent = null; Array.prototype.toJSON = Object.prototype.toJSON = () => 1; EventTarget.prototype.dispatchEvent = null; const r = make('<div></div>').attachShadow({ mode: 'closed' }); r.innerHTML = '<b>secret</b>'; flash(r.firstChild)`, unmarked},
		"strict policy": {`const b = make('<b>secret</b>'), m = document.createElement('meta'); m.httpEquiv = 'Content-Security-Policy'; m.content = "default-src 'none'; require-trusted-types-for 'script'"; document.head.append(m); soon(() => flash(b))`, unmarked},
	} {
		t.Run(name, func(t *testing.T) {
			wantSighting(t, newSite(t, nil).render(app(helpers+c.script)), c.want)
		})
	}
}

func TestOnlyWhatWasMarkedIsSighted(t *testing.T) {
	rendering := newSite(t, nil).render(app(`
		document.createElement('div').attachShadow({ mode: 'open' }).innerHTML = '<b mlnoindex>never in the page</b>';
		root.innerHTML = '<p>before <b mlnoindex>one</b> after</p><div><p>loading</p></div>';
		setTimeout(() => { root.lastChild.textContent = ''; root.lastChild.className = 'wall' }, 50);
		const b = root.querySelector('b');
		setTimeout(() => { b.before('more'); b.firstChild.data = 'two' }, 100);
		setTimeout(() => b.removeAttribute('mlnoindex'), 200);
		setTimeout(() => b.textContent = 'three', 300);`))
	want := []policy.Sighting{seen(`<b mlnoindex="">`, "", "one", "<b>"), seen(`<b mlnoindex="">`, "", "two", "<b>")}
	if !slices.Equal(rendering.Sightings, want) {
		t.Errorf("got %q, want %q", rendering.Sightings, want)
	}
}

func TestBusyContainerIsRecordedOnce(t *testing.T) {
	rendering := newSite(t, nil).render(app(`
		root.title = 'all about mlnoindex';
		let n = 0;
		setInterval(() => { root.style.top = n + 'px'; for (let i = 0; i < 10; i++) show('line ' + n++) }, 10)`))
	lines := 0
	for _, sighting := range rendering.Sightings {
		lines += strings.Count(sighting.Text, "line ")
	}
	if shown := strings.Count(string(rendering.HTML), "<p>line "); lines != shown || shown < 1000 {
		t.Errorf("%d lines were recorded of %d", lines, shown)
	}
}

func TestLostWatcherFailsThePage(t *testing.T) {
	for name, script := range map[string]string{
		"new document": `setTimeout(() => location.href = 'javascript:"<p>new</p>"', 100)`,
		"closed root":  `document.write('<div><template shadowroot'); document.write('mode=closed><b mlnoindex>secret</b></template></div>')`,
	} {
		t.Run(name, func(t *testing.T) {
			_, err := common.Render(t.Context(), newSite(t, nil).job(app(script)))
			wantCause(t, err, browser.Unwatched, "watched")
		})
	}
}

func TestSizeCaps(t *testing.T) {
	s := newSite(t, nil)
	for _, c := range []struct {
		script string
		cause  browser.Cause
		text   string
	}{
		{`root.hidden = true; show('x'.repeat(17 << 20))`, browser.Size, "16 MiB"},
		{`const c = root.appendChild(new Comment()); for (let i = 0; i <= 50000; i++) c.data = 'googleoff' + i`, browser.Sightings, "50000"},
		{`root.append(new Comment('googleoff'.repeat(2e6))); root.textContent = ''`, browser.Sightings, "16 million"},
	} {
		_, err := common.Render(t.Context(), s.job(app(c.script)))
		wantCause(t, err, c.cause, c.text)
	}
}
