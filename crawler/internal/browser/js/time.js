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
