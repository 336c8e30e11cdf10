// A browser paints by the real clock, and the virtual one would run out between two frames.
// So all that waits for a frame is put on timers.

const { setTimeout: later, clearTimeout: cancelTimer } = window;
const now = performance.now.bind(performance);
const { getBoundingClientRect, getClientRects } = Element.prototype;
const frameTime = 16;
const lookInterval = 100;

window.requestAnimationFrame = (callback) => later(() => callback(now()), frameTime);
window.webkitRequestAnimationFrame = window.requestAnimationFrame;
window.cancelAnimationFrame = (id) => cancelTimer(id);
window.webkitCancelAnimationFrame = window.cancelAnimationFrame;

// The virtual clock stands still within a task, so idle time runs out by being asked for.
function idleDeadline() {
  let left = 50;
  return { didTimeout: false, timeRemaining: () => (left > 0 ? left-- : 0) };
}

window.requestIdleCallback = (callback) => later(() => callback(idleDeadline()), frameTime);
window.cancelIdleCallback = (id) => cancelTimer(id);

// An element is in view if it has a box that starts above the viewport's lower edge.
// That ends an endless list, which would otherwise load until it met a cap.
function intersectionOf(target) {
  const box = apply(getBoundingClientRect, target, []);
  const isIntersecting = apply(getClientRects, target, []).length > 0 && box.top <= innerHeight;
  return {
    target,
    isIntersecting,
    intersectionRatio: isIntersecting ? 1 : 0,
    boundingClientRect: box,
    intersectionRect: isIntersecting ? box : new DOMRect(),
    rootBounds: new DOMRect(0, 0, innerWidth, innerHeight),
    time: now(),
  };
}

const NativeMap = Map;

window.IntersectionObserver = class IntersectionObserver extends window.IntersectionObserver {
  #callback;
  // #inView maps each target to what was last reported of it.
  #inView = new NativeMap();
  #timer = 0;

  constructor(callback, options) {
    super(callback, options);
    this.#callback = callback;
  }

  observe(target) {
    // This throws for what is no element, as the native method does.
    super.unobserve(target);
    if (!this.#inView.has(target)) this.#inView.set(target, null);
    this.#timer ||= later(() => this.#look(), frameTime);
  }

  unobserve(target) {
    this.#inView.delete(target);
  }

  disconnect() {
    this.#inView.clear();
  }

  #look() {
    const entries = [];
    this.#inView.forEach((wasInView, target) => {
      const intersection = intersectionOf(target);
      if (intersection.isIntersecting !== wasInView) entries.push(intersection);
      this.#inView.set(target, intersection.isIntersecting);
    });
    this.#timer = this.#inView.size > 0 ? later(() => this.#look(), lookInterval) : 0;
    if (entries.length > 0) apply(this.#callback, this, [entries, this]);
  }
};
