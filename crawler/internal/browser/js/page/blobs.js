// Blobs are kept in the process that serves all pages, where no cap on a renderer sees them.
let blobBytes = 0;

function countBlob(blob) {
  blobBytes += blob.size;
  if (blobBytes > settings.maxBlobBytes) tell('heedbot-blobs');
  return blob;
}

function checkBlobRoom() {
  if (blobBytes > settings.maxBlobBytes) throw new RangeError('too many blobs');
}

for (const name of ['Blob', 'File']) {
  window[name] = new Proxy(window[name], {
    construct(type, args, subtype) {
      checkBlobRoom();
      return countBlob(construct(type, args, subtype));
    },
  });
  window[name].prototype.constructor = window[name];
}
for (const type of [Request, Response]) {
  wrap(type.prototype, 'blob', async (read, body) => {
    checkBlobRoom();
    return countBlob(await apply(read, body, []));
  });
}
