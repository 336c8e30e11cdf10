// The Watcher follows the document and its shadow roots from before the first script.
class Watcher {
  #watchlist = new Watchlist(settings);
  #sightings = new Sightings();
  #ranges = new Ranges(this.#sightings);
  #observer = new MutationObserver((records) => this.#guard(() => this.#review(records)));
  #observed = new WeakSet();
  // #trees holds the document and the roots that have been in it.
  #trees = new Set([document]);
  // #states maps each element that is watched now to its states.
  #states = new Map();
  #failure = '';
  #forward = '';
  #backgroundWork = 0;

  start() {
    this.#observe(document);
    // The hooks in the page's world speak through this target, whose listeners survive document.open.
    performance.addEventListener('heedbot-root', (event) => this.#guard(() => this.#observe(event.relatedTarget)));
    performance.addEventListener('heedbot-copy', (event) => this.#guard(() => this.#observeRootsIn(event.relatedTarget)));
    performance.addEventListener('heedbot-blobs', () => this.#fail('memory'));
    performance.addEventListener('heedbot-work-begun', () => this.#backgroundWork++);
    performance.addEventListener('heedbot-work-ended', () => this.#backgroundWork--);
    navigation.addEventListener('navigate', (event) => this.#stay(event));
    // No record tells of a root that the parser attaches to an element we have already seen.
    document.addEventListener('DOMContentLoaded', () => this.#guard(() => this.#reviewAll()));
  }

  hasBackgroundWork() {
    return this.#backgroundWork > 0;
  }

  // report returns what the Go type of that name holds.
  report() {
    let report;
    this.#guard(() => {
      const html = new Serialiser().children(document, 'html').toWellFormed();
      this.#reviewAll();
      report = { url: location.href, html, forward: this.#forward, sightings: this.#sightings.list() };
    });
    return report ?? { failure: this.#failure };
  }

  // #guard makes any error final, since the sightings are incomplete after it.
  #guard(work) {
    if (this.#failure) return;
    try {
      work();
    } catch (error) {
      this.#fail(error instanceof Failure ? error.message : 'unwatched');
    }
  }

  #fail(cause) {
    this.#failure ||= cause;
    this.#observer.disconnect();
  }

  // #stay cancels a navigation before it can stop the parser, and also one that makes no request.
  #stay(event) {
    if (event.destination.sameDocument) return;
    event.preventDefault();
    if (event.downloadRequest === null) this.#forward ||= event.destination.url;
  }

  #observe(tree) {
    if (this.#observed.has(tree)) return;
    if (tree !== document && !isRoot(tree)) throw new Failure('unwatched');
    this.#observed.add(tree);
    if (isConnected(tree)) this.#trees.add(tree);
    this.#observer.observe(tree, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
    tree.addEventListener('slotchange', ({ target }) => this.#guard(() => this.#review(this.#observer.takeRecords(), target)));
  }

  #observeRootsIn(node) {
    const root = rootOf(node);
    if (root) {
      this.#observe(root);
      this.#observeRootsIn(root);
    }
    for (const child of childrenOf(node)) this.#observeRootsIn(child);
  }

  #reviewAll() {
    this.#review(this.#observer.takeRecords(), document);
  }

  // #review records what a batch of changes showed. It reads the node in extra as if it had moved.
  #review(records, extra) {
    const changes = new Changes(records);
    if (extra) changes.moved.add(extra);
    const review = new Review(changes, this.#watchlist, this.#sightings, this.#states, this.#ranges);
    review.scanMoved((root) => {
      this.#observe(root);
      this.#trees.add(root);
    });
    review.checkAttributes();
    review.checkComments();
    if (this.#watchlist.needsContext) review.checkContext(this.#trees);
    review.recordText();
    this.#ranges.recordText();
  }
}

if (window === top) {
  globalThis.watcher = new Watcher();
  watcher.start();
}
