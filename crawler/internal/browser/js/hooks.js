// Hooks in the page's own world. They take what they need now, before a script can replace it.

const { apply, construct } = Reflect;
const { dispatchEvent } = EventTarget.prototype;
const Message = FocusEvent;

// A frame of the same origin can lend its functions to the page, so it reports to the page's watcher.
function watcherChannel() {
  try {
    return top.performance;
  } catch {
    return performance;
  }
}

const channel = watcherChannel();

// tell sends the watcher a message. An event's related target is the one way to pass a node between worlds.
function tell(type, node = null) {
  apply(dispatchEvent, channel, [new Message(type, { relatedTarget: node })]);
}

// wrap puts a function around a method or a getter, which keeps its name and still looks native.
function wrap(owner, name, around) {
  const property = Object.getOwnPropertyDescriptor(owner, name);
  if (!property) return;
  const part = property.get ? 'get' : 'value';
  Object.defineProperty(owner, name, { [part]: new Proxy(property[part], { apply: around }) });
}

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

// Blobs are kept in the process that serves all pages, where no cap on a renderer sees them.
let blobBytes = 0;

function countBlob(blob) {
  blobBytes += blob.size;
  if (blobBytes > settings.maxBlobBytes) tell('heedbot-blobs');
  return blob;
}

function checkBlobRoom() {
  if (blobBytes > settings.maxBlobBytes) throw new RangeError('too many blobs');
}

for (const name of ['Blob', 'File']) {
  window[name] = new Proxy(window[name], {
    construct(type, args, subtype) {
      checkBlobRoom();
      return countBlob(construct(type, args, subtype));
    },
  });
  window[name].prototype.constructor = window[name];
}
for (const type of [Request, Response]) {
  wrap(type.prototype, 'blob', async (read, body) => {
    checkBlobRoom();
    return countBlob(await apply(read, body, []));
  });
}

// A request with a body is refused in any case, and the browser would first copy the body several times to show it to us.
wrap(window, 'fetch', (send, owner, args) => {
  if (args[1]?.body) args[1] = { __proto__: args[1], body: '' };
  return apply(send, owner, args);
});
wrap(XMLHttpRequest.prototype, 'send', (send, request) => apply(send, request, []));

// The requests of a worklet, and of a frame without an address, would pass for the page's own.
if (window.Worklet) Worklet.prototype.addModule = async () => {};

function forbidRequests() {
  const meta = document.createElement('meta');
  meta.httpEquiv = 'Content-Security-Policy';
  meta.content = "default-src 'unsafe-inline' 'unsafe-eval'";
  const head = document.createElement('head');
  const html = document.documentElement ?? document.appendChild(document.createElement('html'));
  const wasEmpty = !html.hasChildNodes();
  html.prepend(head);
  // The policy stays in force when its element has gone.
  head.append(meta);
  (wasEmpty ? html : head).remove();
}

if (window !== top) forbidRequests();

// WebRTC can look up a peer by multicast, which no flag forbids.
delete window.RTCPeerConnection;
delete window.webkitRTCPeerConnection;

// Going back past the page's own entries would lead to the blank page that the tab began with.
const ownHistory = navigation;
const staysInPage = (steps) => (ownHistory.currentEntry?.index ?? 0) + steps >= 0;
wrap(History.prototype, 'back', (back, owner) => (staysInPage(-1) ? apply(back, owner, []) : undefined));
wrap(History.prototype, 'go', (go, owner, [steps = 0]) => (staysInPage(+steps) ? apply(go, owner, [steps]) : undefined));

// Our sandbox would make this setter throw, and end the script that calls it.
Object.defineProperty(Document.prototype, 'domain', { set() {} });

// The browser would send us all that is logged, and keep the logged objects alive.
for (const name of Object.keys(console)) {
  if (typeof console[name] === 'function' && name !== 'createTask') console[name] = () => {};
}
