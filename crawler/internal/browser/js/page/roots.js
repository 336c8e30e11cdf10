// Every shadow root is made open, and the watcher hears of it before a script gets hold of it.
const announced = new WeakSet();
const wasAnnounced = announced.has.bind(announced);
const markAnnounced = announced.add.bind(announced);

function announce(root) {
  if (root && !wasAnnounced(root)) {
    markAnnounced(root);
    tell('heedbot-root', root);
  }
  return root;
}

wrap(Element.prototype, 'attachShadow', (attach, host, [options]) => {
  const opened = options?.mode === 'closed' ? { __proto__: options, mode: 'open' } : options;
  return announce(apply(attach, host, [opened]));
});
for (const type of [Element, ElementInternals]) {
  wrap(type.prototype, 'shadowRoot', (get, owner) => announce(apply(get, owner, [])));
}

// A copy has roots of its own, in which components start to work as soon as it joins the page.
function announceCopy(clone, owner, args) {
  const copy = apply(clone, owner, args);
  tell('heedbot-copy', copy);
  return copy;
}

wrap(Node.prototype, 'cloneNode', announceCopy);
wrap(Document.prototype, 'importNode', announceCopy);

function parseWithOpenRoots(parse, owner, args) {
  const closedRoot = /(<template\s[^>]*?shadowrootmode\s*=\s*["']?)closed/gi;
  for (let i = 0; i < args.length; i++) {
    if (typeof args[i] === 'string') args[i] = args[i].replace(closedRoot, '$1open');
  }
  return apply(parse, owner, args);
}

for (const owner of [Element.prototype, ShadowRoot.prototype]) wrap(owner, 'setHTMLUnsafe', parseWithOpenRoots);
for (const name of ['write', 'writeln']) wrap(Document.prototype, name, parseWithOpenRoots);
wrap(Document, 'parseHTMLUnsafe', parseWithOpenRoots);
