// Reading the DOM. A form's fields shadow its properties, so that <input name="attributes">
// would hide the form's attributes. These functions go to the prototypes instead.

function reader(type, property) {
  const { get } = Object.getOwnPropertyDescriptor(type.prototype, property);
  return (node) => get.call(node);
}

const typeOf = reader(Node, 'nodeType');
const parentOf = reader(Node, 'parentNode');
const firstChildOf = reader(Node, 'firstChild');
const nextSiblingOf = reader(Node, 'nextSibling');
const isConnected = reader(Node, 'isConnected');
const documentOf = reader(Node, 'ownerDocument');
const nameOf = reader(Element, 'localName');
const attributeNodesOf = reader(Element, 'attributes');
const elementRootOf = reader(Element, 'shadowRoot');
const elementSlotOf = reader(Element, 'assignedSlot');
const { hasAttributes, getAttribute, setAttribute, removeAttribute, matches, querySelectorAll } = Element.prototype;

const isElement = (node) => typeOf(node) === Node.ELEMENT_NODE;
const isComment = (node) => typeOf(node) === Node.COMMENT_NODE;
const isText = (node) => typeOf(node) === Node.TEXT_NODE || typeOf(node) === Node.CDATA_SECTION_NODE;
const isRoot = (node) => typeOf(node) === Node.DOCUMENT_FRAGMENT_NODE && node.host !== undefined;
const isNamed = (node, name) => isElement(node) && nameOf(node) === name;
const isSlot = (node) => isNamed(node, 'slot') && node.assignedNodes !== undefined;

const rootOf = (node) => (isElement(node) ? elementRootOf(node) : null);
const slotOf = (node) => (isElement(node) ? elementSlotOf(node) : node.assignedSlot);

const setOf = (words) => new Set(words.trim().split(/\s+/));

function* childrenOf(node) {
  for (let child = firstChildOf(node); child; child = nextSiblingOf(child)) yield child;
}

// attributesOf returns a map from names to values, in the element's order.
function attributesOf(element) {
  const attributes = new Map();
  if (!hasAttributes.call(element)) return attributes;
  for (const { name, value } of attributeNodesOf(element)) attributes.set(name, value);
  return attributes;
}

// entry returns a map's value for a key, and makes one if there is none.
function entry(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

// A Failure ends the watch. Its message is one of the causes that the Go side knows.
class Failure extends Error {}
