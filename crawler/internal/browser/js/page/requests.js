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
