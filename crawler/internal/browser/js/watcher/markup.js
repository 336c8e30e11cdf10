// Writing the DOM as HTML. A browser's own serialiser leaves out shadow roots, and lets the
// content of a comment or a script close it early and come back as the page's text.

const voidElements = setOf('area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr');
const rawTextElements = setOf('script style xmp iframe noembed noframes noscript');
const escapedTextElements = setOf('textarea title');
// Inside these, a parser goes from SVG or MathML back to HTML.
const integrationPoints = setOf('foreignobject desc title mi mo mn ms mtext');

const entities = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const escapeText = (text) => text.replace(/[&<>]/g, (c) => entities[c]);
const escapeValue = (value) => value.replace(/[&<>"]/g, (c) => entities[c]);

const attributeMarkup = ([name, value]) => ` ${name}="${escapeValue(value)}"`;
const startTag = (name, attributes) => `<${name}${[...attributes].map(attributeMarkup).join('')}>`;
const commentMarkup = (data) => `<!--${data.replace(/(^-?|--!?)>/g, '$1&gt;')}-->`;

// confine keeps raw text from ending its element, with escapes that JSON and JavaScript undo.
function confine(name, text) {
  const confined = text.replace(new RegExp(`</(?=${name})`, 'gi'), '<\\/');
  // After "<!--" and "<script", a parser would pass over the real end tag.
  const hidesEnd = name === 'script' && confined.includes('<!--');
  return hidesEnd ? confined.replace(/<(?=script)/gi, '\\u003c') : confined;
}

function doctypeMarkup({ name, publicId, systemId }) {
  const quoted = (id) => (id ? ` "${escapeValue(id)}"` : '');
  const keyword = publicId ? ' PUBLIC' : systemId ? ' SYSTEM' : '';
  return `<!DOCTYPE ${name}${keyword}${quoted(publicId)}${quoted(systemId)}>`;
}

// A Serialiser writes one document. Its methods take the way in which a parser will read
// what they write: as 'html', as 'foreign' content or as 'raw' text.
class Serialiser {
  #length = 0;

  children(parent, mode) {
    let markup = '';
    for (const child of childrenOf(parent)) markup += this.#node(child, mode);
    return markup;
  }

  #node(node, mode) {
    if (isElement(node)) return this.#element(node, mode);
    if (isText(node)) return this.#count(mode === 'raw' ? node.data : escapeText(node.data));
    if (isComment(node)) return this.#count(commentMarkup(node.data));
    return typeOf(node) === Node.DOCUMENT_TYPE_NODE ? doctypeMarkup(node) : '';
  }

  #element(element, mode) {
    // Nothing can end a plaintext element.
    const name = nameOf(element).toLowerCase().replace(/^plaintext$/, 'pre');
    const attributes = attributesOf(element);
    if (name === 'template') {
      // The browser showed nothing of a template that is still here, so it must not pass for a root.
      attributes.delete('shadowrootmode');
      attributes.delete('shadowroot');
    }
    const start = this.#count(startTag(name, attributes));
    if (mode !== 'foreign' && voidElements.has(name)) return start;
    return `${start}${this.#content(element, name, mode)}</${name}>`;
  }

  #content(element, name, mode) {
    if (mode === 'foreign') return this.children(element, integrationPoints.has(name) ? 'html' : mode);
    if (name === 'svg' || name === 'math') return this.children(element, 'foreign');
    if (name === 'template') return this.children(element.content ?? element, 'html');
    if (rawTextElements.has(name)) return confine(name, this.children(element, 'raw'));
    if (escapedTextElements.has(name)) return confine(name, this.children(element, 'html'));
    const root = rootOf(element);
    const shadow = root ? `<template shadowrootmode="open">${this.children(root, 'html')}</template>` : '';
    return shadow + this.children(element, 'html');
  }

  #count(markup) {
    this.#length += markup.length;
    if (this.#length > settings.maxDocumentBytes) throw new Failure('size');
    return markup;
  }
}
