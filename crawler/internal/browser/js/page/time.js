// The virtual clock stands still within a task, so a script that waits by reading the time
// would never end. Reading the time therefore moves it on a little.

const readingsPerMillisecond = 1000;
const { floor } = Math;
let readings = 0;

const drift = () => floor(++readings / readingsPerMillisecond);

for (const owner of [Date, Performance.prototype]) {
  wrap(owner, 'now', (read, clock) => apply(read, clock, []) + drift());
}

const { now: dateNow } = Date;

window.Date = new Proxy(Date, {
  construct: (type, args, subtype) => construct(type, args.length > 0 ? args : [dateNow()], subtype),
});
Date.prototype.constructor = Date;

// The clock does not wait for work on other threads, so the watcher is told when there is some.
const { then } = Promise.prototype;
const endWork = () => tell('heedbot-work-ended');

function holdClock(work, owner, args) {
  const promise = apply(work, owner, args);
  tell('heedbot-work-begun');
  apply(then, promise, [endWork, endWork]);
  return promise;
}

for (const [owner, methods] of [
  [Blob.prototype, 'arrayBuffer bytes text'],
  [WebAssembly, 'compile compileStreaming instantiate instantiateStreaming'],
  [window.SubtleCrypto?.prototype, 'decrypt deriveBits deriveKey digest encrypt exportKey generateKey importKey sign unwrapKey verify'],
  [window.CacheStorage?.prototype, 'has keys match open'],
  [window.Cache?.prototype, 'keys match put'],
]) {
  for (const name of owner ? methods.split(' ') : []) wrap(owner, name, holdClock);
}
