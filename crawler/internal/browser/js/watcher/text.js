// Reading a node's text, as lines. Stylesheets are not loaded, so an element's name says whether it is a block.

const blocks = setOf(`address article aside blockquote body br button caption center dd details dialog dir div dl dt
  fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html legend li listing main menu nav
  noscript ol optgroup option p pre search section select summary table tbody td textarea tfoot th thead title tr ul xmp`);

const isBlock = (node) => isElement(node) && blocks.has(nameOf(node));
const isCode = (node) => isNamed(node, 'script') || isNamed(node, 'style');

const collapse = (text) => text.replace(/[ \t\r\n\f]+/g, ' ');

// contentOf yields what a node shows, and after that the children that it holds without showing.
function* contentOf(node) {
  const root = rootOf(node);
  if (root) yield root;
  if (isSlot(node)) yield* node.assignedNodes();
  for (const child of childrenOf(node)) {
    if (!root || !slotOf(child)) yield child;
  }
}

function textOf(node) {
  if (isText(node)) return collapse(node.data);
  if (isCode(node)) return '';
  // A host's or a slot's own children are not shown beside what stands in for them.
  const standsIn = rootOf(node) !== null || (isSlot(node) && node.assignedNodes().length > 0);
  let text = '';
  for (const part of contentOf(node)) {
    const unshown = standsIn && parentOf(part) === node;
    text += unshown ? `\n${textOf(part)}` : textOf(part);
  }
  return isBlock(node) ? `\n${text}\n` : text;
}

const linesIn = (text) => text.split('\n').map((line) => collapse(line).trim()).filter(Boolean);

// isSmall reports whether a node is cheap to read again at each change.
function isSmall(node) {
  const pending = [node];
  let room = 4000;
  while (pending.length > 0) {
    for (const part of contentOf(pending.pop())) {
      room -= 40 + (isText(part) ? part.length : 0);
      if (room < 0) return false;
      pending.push(part);
    }
  }
  return true;
}

// blockAround returns the nearest block that holds a node, but goes no higher than limit.
function blockAround(node, limit) {
  let around = node;
  while (around !== limit && !isBlock(around)) {
    const next = slotOf(around) ?? (isRoot(around) ? around.host : parentOf(around));
    if (!next) return null;
    around = next;
  }
  return around;
}

// linesOf returns a watched element's text. A script's code counts as one line, and is kept as it is.
function linesOf(element) {
  if (!isNamed(element, 'script')) return linesIn(textOf(element));
  return [element.textContent].filter(Boolean);
}

// A ChangedText gathers the lines that came or went in one watched element during one batch.
// It reads only around the changes, so a large element costs no more than a small one.
class ChangedText {
  lines = new Set();
  #holder;
  #changes;
  #movedNodes;
  #read = new Set();

  // movedNodes holds all that moved in the batch, with its descendants.
  constructor(holder, changes, movedNodes) {
    this.#holder = holder;
    this.#changes = changes;
    this.#movedNodes = movedNodes;
  }

  // add takes a node that the element held at some time, and that moved or changed.
  add(node) {
    const oldData = [...(this.#changes.oldData.get(node) ?? [])];
    const parents = [parentOf(node), ...this.#changes.formerParentsOf(node)].filter(Boolean);
    if (isNamed(this.#holder, 'script')) {
      const removedCode = isText(node) && this.#changes.removed.has(node) ? [node.data] : [];
      for (const code of [...oldData, ...removedCode, ...linesOf(this.#holder)]) this.lines.add(code);
    } else if (!parents.every(isCode)) {
      for (const data of oldData) this.#addText(collapse(data));
      if (this.#changes.removed.has(node)) this.#addRemoved(node);
      else if (!this.#movedNodes.has(parentOf(node))) this.#addInPlace(node);
    }
  }

  // Nodes that left together are read together, to keep their lines whole. A host's
  // children may have been in different slots.
  #addRemoved(node) {
    const removals = this.#changes.removalsFrom(this.#holder, node).filter(({ target }) => !rootOf(target));
    for (const removal of removals) this.#readOnce(removal, removal.removedNodes);
    if (removals.length === 0) this.#readOnce(node, [node]);
  }

  // The block around a node is read with it if that is cheap, to keep its line whole.
  #addInPlace(node) {
    const block = blockAround(node, this.#holder);
    const scope = block && (this.#read.has(block) || isSmall(block)) ? block : node;
    this.#readOnce(scope, [scope]);
  }

  #readOnce(key, nodes) {
    if (this.#read.has(key)) return;
    this.#read.add(key);
    this.#addText([...nodes].map(textOf).join(''));
  }

  #addText(text) {
    for (const line of linesIn(text)) this.lines.add(line);
  }
}
