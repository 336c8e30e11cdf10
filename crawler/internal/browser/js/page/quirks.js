// Where our way of running a page would trip it up, or let it burden us.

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

// The sandbox ignores dialogs, but logs each one in the process that serves all pages.
Object.assign(window, { alert() {}, confirm: () => false, prompt: () => null, print() {} });
