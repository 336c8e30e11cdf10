// Sightings are the recorded states of watched nodes, within the caps.
//
// A state is {tag, selector, gist}. Tags with one gist are the same mark, or the same
// non-mark, so a line of text is recorded once for each node, selector and gist.
class Sightings {
  #all = [];
  #chars = 0;
  #histories = new WeakMap();

  // add records that a node held some lines while it was in a state.
  add(node, state, lines) {
    const { tag, selector } = state;
    const histories = entry(this.#histories, node, () => new Map());
    const history = entry(histories, keyOf(state), () => ({ tags: new Set(), lines: new Set(), last: null }));
    const fresh = lines.filter((line) => !history.lines.has(line));
    if (fresh.length === 0 && history.tags.has(tag)) return;
    const text = fresh.join('\n');
    if (history.last?.tag === tag && isOutgrown(history.last.text, text)) {
      history.lines.delete(history.last.text);
    } else {
      history.last = { node, tag, selector, text: '' };
      this.#all.push(history.last);
      this.#chars += tag.length;
    }
    this.#chars += text.length - history.last.text.length;
    history.last.text = text;
    history.tags.add(tag);
    for (const line of fresh) history.lines.add(line);
    this.#checkCaps(this.#chars);
  }

  // list returns the sightings as the Go type has them.
  list() {
    let chars = this.#chars;
    return this.#all.map(({ node, tag, selector, text }) => {
      const last = lastTag(node, selector);
      chars += last.length;
      this.#checkCaps(chars);
      return { Tag: tag.toWellFormed(), Selector: selector, Text: text.toWellFormed(), Last: last.toWellFormed() };
    });
  }

  #checkCaps(chars) {
    if (this.#all.length > settings.maxSightings || chars > settings.maxSightingChars) throw new Failure('sightings');
  }
}

const keyOf = ({ selector, gist }) => `${selector}\n${gist}`;

// isOutgrown reports whether a text can give way to the next. Keeping every stage of a long
// line that grows would take quadratic room.
const isOutgrown = (text, next) => text === '' || (text.length > 1000 && next.includes(text));

function lastTag(node, selector) {
  if (!isConnected(node) || documentOf(node) !== document) return '';
  if (isComment(node)) return commentMarkup(node.data);
  if (selector !== '' && !matches.call(node, selector)) return '';
  return startTag(nameOf(node), attributesOf(node));
}
