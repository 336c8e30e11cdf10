// A browser paints by the real clock, if at all, and the virtual one runs out between two frames.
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

const { finish } = Animation.prototype;

function finishIfFinite(animation) {
  try {
    if (animation.playState === 'running') apply(finish, animation, []);
  } catch {
    // An endless animation cannot be finished.
  }
}

wrap(Element.prototype, 'animate', (animate, element, args) => {
  const animation = apply(animate, element, args);
  later(finishIfFinite, frameTime, animation);
  return animation;
});

// Without this method, a router updates the page at once.
delete Document.prototype.startViewTransition;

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

function sizeOf(target) {
  const { width, height } = apply(getBoundingClientRect, target, []);
  const size = [{ inlineSize: width, blockSize: height }];
  const contentRect = new DOMRect(0, 0, width, height);
  return { target, contentRect, borderBoxSize: size, contentBoxSize: size, devicePixelContentBoxSize: size };
}

const NativeMap = Map;

// onTimers returns a class of observer that measures its targets now and then, and reports
// each measure whose summary has changed.
function onTimers(Native, measure, summarise) {
  class Observer extends Native {
    #callback;
    // #reported maps each target to the summary that was last reported.
    #reported = new NativeMap();
    #timer = 0;

    constructor(callback, options) {
      super(callback, options);
      this.#callback = callback;
    }

    observe(target) {
      // This throws for what is no element, as the native method does.
      super.unobserve(target);
      if (this.#reported.has(target)) return;
      this.#reported.set(target, null);
      this.#lookAfter(frameTime);
    }

    unobserve(target) {
      this.#reported.delete(target);
    }

    disconnect() {
      this.#reported.clear();
    }

    #lookAfter(delay) {
      this.#timer ||= later(() => this.#look(), delay);
    }

    #look() {
      const entries = [];
      this.#reported.forEach((reported, target) => {
        const entry = measure(target);
        if (summarise(entry) !== reported) entries.push(entry);
        this.#reported.set(target, summarise(entry));
      });
      this.#timer = 0;
      if (this.#reported.size > 0) this.#lookAfter(lookInterval);
      if (entries.length > 0) apply(this.#callback, this, [entries, this]);
    }
  }
  // zone.js wraps an observer by enumerating its methods.
  for (const name of ['observe', 'unobserve', 'disconnect']) Object.defineProperty(Observer.prototype, name, { enumerable: true });
  return Observer;
}

window.IntersectionObserver = onTimers(IntersectionObserver, intersectionOf, (entry) => entry.isIntersecting);
window.ResizeObserver = onTimers(ResizeObserver, sizeOf, ({ contentRect }) => `${contentRect.width} ${contentRect.height}`);
