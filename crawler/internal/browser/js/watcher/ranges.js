// Ranges are the stretches of a page that follow watched comments. A comment holds
// nothing, so the text of its range is read again after each batch of changes.
class Ranges {
  // #tags maps each watched comment in the page to its markup.
  #tags = new Map();
  #sightings;

  constructor(sightings) {
    this.#sightings = sightings;
  }

  // note records a state of a comment, which is watched if tag is not empty.
  note(comment, tag) {
    if (tag === '') {
      this.#tags.delete(comment);
      return;
    }
    this.#tags.set(comment, tag);
    this.#sightings.add(comment, commentState(tag), []);
  }

  recordText() {
    for (const [comment, tag] of this.#tags) {
      if (isConnected(comment)) this.#sightings.add(comment, commentState(tag), linesIn(this.#textAfter(comment)));
      else this.#tags.delete(comment);
    }
  }

  // #textAfter reads as far as the next watched comment, or else to the end of the tree.
  #textAfter(comment) {
    let text = '';
    for (let node = comment; node; node = parentOf(node)) {
      for (let next = nextSiblingOf(node); next; next = nextSiblingOf(next)) {
        const { read, ended } = this.#read(next);
        text += read;
        if (ended) return text;
      }
      text += parentOf(node) && isBlock(parentOf(node)) ? '\n' : '';
    }
    return text;
  }

  #read(node) {
    if (!isElement(node) || isCode(node) || rootOf(node)) return { read: textOf(node), ended: this.#tags.has(node) };
    const gap = isBlock(node) ? '\n' : '';
    let text = gap;
    for (const child of childrenOf(node)) {
      const { read, ended } = this.#read(child);
      text += read;
      if (ended) return { read: text, ended };
    }
    return { read: text + gap, ended: false };
  }
}

const commentState = (tag) => ({ tag, selector: '', gist: tag });
