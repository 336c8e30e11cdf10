// A Watchlist says which nodes are watched. It mirrors the Go type of that name.
class Watchlist {
  #words;
  #selectors;
  // The matches of these selectors can change while the element itself does not.
  #contextual;
  #selectorText;
  // Nothing loads or runs in this document, so past states can be rebuilt in it.
  #inert;

  constructor({ words, selectors }) {
    this.#words = words ?? [];
    this.#selectors = (selectors ?? []).filter(isValidSelector);
    this.#contextual = this.#selectors.filter((selector) => /[\s>+~:]/.test(selector));
    this.#selectorText = this.#selectors.join(' ').replaceAll('\\', '').toLowerCase();
  }

  mentions(text) {
    const lower = text.toLowerCase();
    return this.#words.some((word) => lower.includes(word));
  }

  // watchesTag reports whether an element is watched for a cause other than a selector.
  watchesTag(name, attributes) {
    const mayLicense = (name === 'link' || name === 'script') && /rsl/i.test(attributes.get('type') ?? '');
    return name === 'meta' || mayLicense || this.mentions(startTag(name, attributes));
  }

  // gist leaves out the attributes that cannot make a mark of the element, such as an animated style.
  gist(name, attributes) {
    if (name === 'meta' || name === 'link' || name === 'script') return startTag(name, attributes);
    return startTag(name, [...attributes].filter((attribute) => this.mentions(attributeMarkup(attribute))));
  }

  selectorsOf(element) {
    return this.#selectors.filter((selector) => matches.call(element, selector));
  }

  get needsContext() {
    return this.#contextual.length > 0;
  }

  // contextualMatchesIn returns the elements of a document or a root that match by their surroundings.
  contextualMatchesIn(tree) {
    return this.#contextual.flatMap((selector) => [...tree.querySelectorAll(selector)]);
  }

  // mayAffectSelectors reports whether a selector names what an attribute's change added or took away.
  mayAffectSelectors({ name, oldValue, newValue }) {
    const before = setOf(oldValue ?? '');
    const after = setOf(newValue ?? '');
    const changed = [...before, ...after].filter((token) => token && before.has(token) !== after.has(token));
    const names = name === 'class' || name === 'id' ? [name, ...changed] : [name];
    return names.some((word) => this.#selectorText.includes(word.toLowerCase()));
  }

  // pastMatches yields each [element, selector] that held in an element's subtree while
  // it had the given attributes and ancestors.
  *pastMatches(element, attributes, ancestry) {
    const copy = this.#copy(element, attributes, this.needsContext);
    const copies = [copy, ...querySelectorAll.call(copy, '*')];
    const originals = this.needsContext ? [element, ...querySelectorAll.call(element, '*')] : [element];
    let top = copy;
    for (const [ancestor, itsAttributes] of this.needsContext ? ancestry : []) {
      const holder = this.#copy(ancestor, itsAttributes, false);
      holder.appendChild(top);
      top = holder;
    }
    for (const [i, original] of originals.entries()) {
      for (const selector of this.selectorsOf(copies[i])) yield [original, selector];
    }
  }

  #copy(element, attributes, deep) {
    this.#inert ??= document.implementation.createHTMLDocument('');
    const copy = this.#inert.importNode(element, deep);
    for (const name of attributesOf(copy).keys()) {
      if (!attributes.has(name)) removeAttribute.call(copy, name);
    }
    for (const [name, value] of attributes) {
      // Trusted Types can forbid setting an attribute, so those that no selector names are left alone.
      const matters = this.mayAffectSelectors({ name, oldValue: value, newValue: getAttribute.call(copy, name) });
      if (matters && getAttribute.call(copy, name) !== value) setAttribute.call(copy, name, value);
    }
    return copy;
  }
}

function isValidSelector(selector) {
  try {
    document.createDocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}
