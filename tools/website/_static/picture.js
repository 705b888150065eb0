// An explorer's canvas: it has as many pixels as the screen gives it, and is painted once a frame.

import { paint } from "./paint.js";
import { unpack } from "./wire.js";

export class Picture {
  #request = 0;

  constructor(frame, size) {
    Object.assign(this, { frame, size, canvas: frame.querySelector("canvas") });
    new ResizeObserver(() => this.#repaint()).observe(frame);
    visualViewport.addEventListener("resize", () => this.#repaint()); // a pinch
    this.#followDensity();
  }

  #followDensity() {
    this.#repaint();
    const present = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    present.addEventListener("change", () => this.#followDensity(), { once: true });
  }

  show({ backdrop, marks, targets: { ring } }) {
    if (backdrop) this.backdrop = unpack(backdrop);
    Object.assign(this, { marks, ring });
    this.#repaint();
  }

  #repaint() {
    if (this.marks) this.#request ||= requestAnimationFrame(() => this.#paint());
  }

  #paint() {
    const { frame, canvas, size, ring } = this;
    const density = Math.min(devicePixelRatio * visualViewport.scale, 6);
    const width = Math.min(Math.round(frame.getBoundingClientRect().width * density), 3000);
    const height = Math.round((width * size[1]) / size[0]);
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    paint(canvas, size, [...this.backdrop, ...this.marks]);
    frame.querySelector("img").ariaHidden = true;
    canvas.hidden = false;
    const circle = frame.querySelector(".ring");
    circle.hidden = !ring;
    if (ring)
      Object.assign(circle.style, { left: `${100 * ring[0]}%`, bottom: `${100 * ring[1]}%` });
    this.#request = 0;
  }
}
