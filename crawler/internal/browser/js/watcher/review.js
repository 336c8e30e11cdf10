// A Review works through one batch of changes. It first finds the states that elements were
// in during the batch, and then gives each state all text that the element held during it.
class Review {
  #changes;
  #watchlist;
  #sightings;
  #states;
  #ranges;
  // #during maps each element that was looked at to its states in this batch, by their keys.
  #during = new Map();
  #scanned = new Set();

  constructor(changes, watchlist, sightings, states, ranges) {
    this.#changes = changes;
    this.#watchlist = watchlist;
    this.#sightings = sightings;
    this.#states = states;
    this.#ranges = ranges;
  }

  scanMoved(onRoot) {
    const pending = [...this.#changes.moved].filter((node) => this.#changes.wasInPage(node)).reverse();
    while (pending.length > 0) {
      const node = pending.pop();
      if (this.#scanned.has(node)) continue;
      this.#scanned.add(node);
      if (isElement(node)) this.#checkElement(node);
      if (isComment(node)) this.#checkComment(node, node.data);
      if (isRoot(node)) onRoot(node);
      for (const child of [...childrenOf(node)].reverse()) pending.push(child);
      if (rootOf(node)) pending.push(rootOf(node));
    }
  }

  checkAttributes() {
    for (const element of this.#changes.attributeRecords.keys()) {
      if (!this.#changes.wasInPage(element)) continue;
      for (const past of this.#changes.pastAttributesOf(element)) {
        if (this.#watchlist.watchesTag(nameOf(element), past.attributes)) this.#note(element, past.attributes, '');
        if (this.#watchlist.mayAffectSelectors(past)) this.#checkPast(element, past.attributes);
      }
      this.#checkElement(element);
    }
  }

  checkComments() {
    for (const [node, oldData] of this.#changes.oldData) {
      if (!isComment(node) || !this.#changes.wasInPage(node)) continue;
      for (const data of [...oldData, node.data]) this.#checkComment(node, data);
    }
  }

  // checkContext finds the elements that came to match a selector, or ceased to, by a change elsewhere.
  checkContext(trees) {
    for (const node of this.#changes.removed) {
      if (isElement(node) && this.#changes.wasInPage(node)) this.#checkPast(node, attributesOf(node));
    }
    const matching = [...trees].filter(isConnected).flatMap((tree) => this.#watchlist.contextualMatchesIn(tree));
    for (const element of new Set([...matching, ...this.#states.keys()])) {
      const known = (this.#states.get(element) ?? []).filter((state) => state.selector !== '');
      const selectors = this.#watchlist.selectorsOf(element);
      if (String(selectors) !== String(known.map((state) => state.selector))) this.#checkElement(element);
    }
  }

  recordText() {
    if (this.#during.size === 0 && this.#states.size === 0) return;
    const gathered = new Map();
    for (const node of this.#changes.contentNodes()) {
      const holders = this.#changes.holdersOf(node);
      if (!holders.has(document)) continue;
      for (const holder of holders) {
        if (holder === node || this.#statesOf(holder).length === 0) continue;
        entry(gathered, holder, () => new ChangedText(holder, this.#changes, this.#scanned)).add(node);
      }
    }
    for (const [element, text] of gathered) {
      for (const state of this.#statesOf(element)) this.#sightings.add(element, state, [...text.lines]);
    }
  }

  #statesOf(element) {
    return this.#during.has(element) ? [...this.#during.get(element).values()] : (this.#states.get(element) ?? []);
  }

  #checkComment(comment, data) {
    this.#ranges.note(comment, this.#watchlist.mentions(data) ? commentMarkup(data) : '');
  }

  // #checkElement notes the states that an element is in now.
  #checkElement(element) {
    const attributes = attributesOf(element);
    const selectors = this.#watchlist.selectorsOf(element);
    if (this.#watchlist.watchesTag(nameOf(element), attributes)) selectors.unshift('');
    if (this.#states.has(element)) this.#statesDuring(element);
    const states = selectors.map((selector) => this.#note(element, attributes, selector));
    if (states.length > 0 && isConnected(element)) this.#states.set(element, states);
    else this.#states.delete(element);
  }

  #checkPast(element, attributes) {
    for (const ancestry of this.#changes.ancestriesOf(element)) {
      for (const [match, selector] of this.#watchlist.pastMatches(element, attributes, ancestry)) {
        this.#note(match, match === element ? attributes : attributesOf(match), selector);
      }
    }
  }

  #statesDuring(element) {
    const keyed = (state) => [keyOf(state), state];
    return entry(this.#during, element, () => new Map((this.#states.get(element) ?? []).map(keyed)));
  }

  // #note records a state. It reads the element's text unless its changes have been followed in that state.
  #note(element, attributes, selector) {
    const name = nameOf(element);
    const state = { tag: startTag(name, attributes), selector, gist: this.#watchlist.gist(name, attributes) };
    const during = this.#statesDuring(element);
    const followed = during.has(keyOf(state)) && !this.#scanned.has(element);
    during.set(keyOf(state), state);
    this.#sightings.add(element, state, followed ? [] : linesOf(element));
    return state;
  }
}
