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
