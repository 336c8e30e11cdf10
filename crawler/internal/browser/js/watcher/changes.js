// Changes are one batch of mutation records. An observer hears of them only after a script
// has run to its end, so they are all that is left of the states in between.
class Changes {
  // moved holds the nodes that were added or removed.
  moved = new Set();
  // removed holds those that were taken from a parent.
  removed = new Set();
  // oldData maps a text or a comment to what it held before.
  oldData = new Map();
  // attributeRecords maps an element to the changes of its attributes, oldest first.
  attributeRecords = new Map();
  // #formerParents maps a node to each parent that it left, and to the record of that.
  #formerParents = new Map();
  // #order maps a record to its place in the batch.
  #order = new Map();
  #pasts = new Map();

  constructor(records) {
    for (const record of records) {
      const { target } = record;
      this.#order.set(record, this.#order.size);
      if (record.type === 'attributes') entry(this.attributeRecords, target, () => []).push(record);
      if (record.type === 'characterData') entry(this.oldData, target, () => new Set()).add(record.oldValue);
      for (const node of record.addedNodes) this.moved.add(node);
      for (const node of record.removedNodes) {
        this.moved.add(node);
        this.removed.add(node);
        entry(this.#formerParents, node, () => new Map()).set(target, record);
      }
    }
  }

  // contentNodes returns the nodes that may have brought text to an element, or taken it away.
  contentNodes() {
    const changedSlot = (element) => this.attributeRecords.get(element).some((record) => record.attributeName === 'slot');
    const reslotted = [...this.attributeRecords.keys()].filter(changedSlot);
    return [...new Set([...this.moved, ...this.oldData.keys(), ...reslotted])].filter((node) => !isComment(node));
  }

  formerParentsOf(node) {
    return [...(this.#formerParents.get(node)?.keys() ?? [])];
  }

  // removalsFrom returns the records of a node's leaving a holder, or anything that the holder held.
  removalsFrom(holder, node) {
    return [...(this.#formerParents.get(node)?.values() ?? [])].filter(({ target }) => this.holdersOf(target).has(holder));
  }

  // holdersOf returns a node and all that held it or showed it at any time in this batch.
  holdersOf(node) {
    const holders = new Set([node]);
    for (const held of holders) {
      const parent = isRoot(held) ? held.host : parentOf(held);
      for (const holder of [parent, slotOf(held), ...this.formerParentsOf(held), ...this.#formerSlotsOf(held)]) {
        if (holder) holders.add(holder);
      }
    }
    return holders;
  }

  wasInPage(node) {
    return isConnected(node) || this.holdersOf(node).has(document);
  }

  // pastAttributesOf returns the attributes that an element had before each change, with the name that then changed.
  pastAttributesOf(element) {
    return entry(this.#pasts, element, () => this.#undoAttributes(element));
  }

  #undoAttributes(element) {
    const past = [];
    let attributes = attributesOf(element);
    for (const record of (this.attributeRecords.get(element) ?? []).toReversed()) {
      const { attributeName: name, oldValue } = record;
      const newValue = attributes.get(name) ?? null;
      attributes = new Map(attributes);
      if (oldValue === null) attributes.delete(name);
      else attributes.set(name, oldValue);
      past.push({ attributes, name, oldValue, newValue, moment: this.#order.get(record) });
    }
    return past.reverse();
  }

  // ancestriesOf returns each line of ancestors that a node had, nearest first, as [element, attributes].
  // Those that it has left have the attributes that they had then.
  ancestriesOf(node) {
    const departures = [...(this.#formerParents.get(node) ?? [])].map(([parent, record]) => [parent, this.#order.get(record)]);
    return [[parentOf(node), Infinity], ...departures].map(([parent, moment]) => {
      const ancestry = [];
      for (let ancestor = parent; ancestor && isElement(ancestor); ancestor = parentOf(ancestor)) {
        const next = this.pastAttributesOf(ancestor).find((past) => past.moment > moment);
        ancestry.push([ancestor, next?.attributes ?? attributesOf(ancestor)]);
      }
      return ancestry;
    });
  }

  // The slots that may have shown a node go by each name that it asked for, in each host that it had.
  #formerSlotsOf(node) {
    const renames = (this.attributeRecords.get(node) ?? []).filter((record) => record.attributeName === 'slot');
    if (renames.length === 0 && !this.removed.has(node)) return [];
    const names = renames.map((record) => record.oldValue ?? '');
    names.push((isElement(node) && getAttribute.call(node, 'slot')) || '');
    const roots = [parentOf(node), ...this.formerParentsOf(node)].map((host) => host && rootOf(host)).filter(Boolean);
    return roots.flatMap((root) => [...root.querySelectorAll('slot')]).filter((slot) => names.includes(slot.name));
  }
}
