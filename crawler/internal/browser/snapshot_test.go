package browser_test

import (
	"bytes"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func TestDocumentIsKeptWhole(t *testing.T) {
	const head = `<!DOCTYPE html><!--first--><html lang="en"><head><meta name="a" content="&quot;b&quot;"><link rel="x"><title>a &amp; b</title></head>`
	const script = `<script>document.querySelector('div').attachShadow({ mode: 'closed' }).innerHTML = '<p>é<slot></slot></p>'</script>`
	rendering := newSite(t, nil).render(head + `<body><div>light</div><template><i>inert</i></template>` + script)
	want := head + `<body><div><template shadowrootmode="open"><p>é<slot></slot></p></template>light</div><template><i>inert</i></template>` + script + `</body></html>`
	if string(rendering.HTML) != want {
		t.Errorf("got  %s\nwant %s", rendering.HTML, want)
	}
}

func TestTextStaysInItsNode(t *testing.T) {
	rendering := newSite(t, nil).render(app(`
		for (const data of ['--> stray', '--!> stray', '> stray', '-> stray']) root.append(new Comment(data));
		const add = (parent, name, ...content) => {
			const e = parent.appendChild(document.createElement(name));
			e.type = 'text/plain';
			e.append(...content);
			return e;
		};
		for (const name of ['script', 'style', 'xmp', 'iframe', 'noembed', 'noframes', 'noscript', 'textarea', 'title']) {
			add(root, name, '<', '/' + name.toUpperCase() + '> stray');
			add(add(root, name), name).after('stray');
		}
		add(root, 'script', '<' + '!-- <' + 'script>');
		add(root, 'br', 'stray');
		add(root, 'plaintext');
		add(root.appendChild(document.createElementNS('http://www.w3.org/2000/svg', 'svg')), 'style', '<p>stray</p>');
		show('end\ud800');`))
	document, err := html.Parse(bytes.NewReader(rendering.HTML))
	ok(t, err)
	var loose string
	for n := range document.Descendants() {
		if n.Type == html.TextNode && strings.Contains(" div p body svg pre ", " "+n.Parent.Data+" ") {
			loose += n.Data
		}
	}
	if loose != "end\ufffd" {
		t.Errorf("the loose text is %q in %s", loose, rendering.HTML)
	}
}

func TestXHTML(t *testing.T) {
	job := newSite(t, nil).job(`<html xmlns="http://www.w3.org/1999/xhtml"><body><p/><script><![CDATA[
		document.querySelector('p').textContent = 1 < 2 ]]></script></body></html>`)
	job.Header.Set("Content-Type", "application/xhtml+xml")
	wantShown(t, render(t, common, job), "true")
}
