// Paints marks on a canvas. tools/site/page/recorder/__init__.py says what a mark is.

const [MOVE, QUADRATIC, CUBIC, CLOSE] = [1, 3, 4, 79]; // matplotlib's codes

function trace({ xy, codes }) {
  const path = new Path2D();
  let gap = true;
  for (let i = 0; i < xy.length; i += 2) {
    const code = codes?.[i / 2];
    const [x, y] = [xy[i], xy[i + 1]];
    const missing = Number.isNaN(x + y);
    if (code === CLOSE) path.closePath();
    else if (code === QUADRATIC || code === CUBIC) {
      const numbers = xy.subarray(i, i + 2 * (code - 1));
      if (code === CUBIC) path.bezierCurveTo(...numbers);
      else path.quadraticCurveTo(...numbers);
      i += numbers.length - 2;
    } else if (!missing && (gap || code === MOVE)) path.moveTo(x, y);
    else if (!missing) path.lineTo(x, y);
    gap = missing;
  }
  return path;
}

function paintPath(context, mark, scale) {
  const { fill, at = [0, 0] } = mark;
  // Areas that touch would show a hairline between them, so each opaque one overlaps a little.
  const overlaps = mark.seamless && fill?.endsWith("ff");
  const stroke = overlaps ? fill : mark.stroke;
  mark.path ??= trace(mark);
  if (fill) context.fillStyle = fill;
  if (stroke) {
    context.strokeStyle = stroke;
    context.lineWidth = overlaps ? 0.9 / scale : mark.width;
    context.lineCap = mark.cap === "projecting" ? "square" : (mark.cap ?? "butt");
    context.lineJoin = overlaps ? "round" : (mark.join ?? "round");
    context.setLineDash(mark.dash ?? []);
  }
  const { a, d, f } = context.getTransform();
  for (let i = 0; i < at.length; i += 2) {
    if (Number.isNaN(at[i] + at[i + 1])) continue;
    context.setTransform(a, 0, 0, d, a * at[i], f + d * at[i + 1]);
    if (fill) context.fill(mark.path);
    if (stroke) context.stroke(mark.path);
  }
}

function paintImage(context, { pixels, size, box: [x0, y0, x1, y1] }) {
  const image = new OffscreenCanvas(...size);
  image.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(pixels), ...size), 0, 0);
  context.imageSmoothingEnabled = false;
  context.transform(x1 - x0, 0, 0, y1 - y0, x0, y0);
  context.drawImage(image, 0, 0, 1, 1);
}

/** Fills the canvas with a picture that is `width` by `height` in the marks' own units. */
export function paint(canvas, [width, height], marks) {
  const context = canvas.getContext("2d", { alpha: false });
  const [across, up] = [canvas.width / width, canvas.height / height];
  let clip = "";
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.save();
  for (const mark of marks.toSorted((one, other) => one.z - other.z)) {
    const newClip = clip !== String(mark.clip);
    if (newClip) {
      context.restore();
      context.save();
      clip = String(mark.clip);
    }
    if (newClip && mark.clip) {
      // On whole pixels, a clip costs nothing.
      const [left, low, right, high] = mark.clip.map((v, i) =>
        Math.round(v * (i % 2 ? up : across)),
      );
      context.beginPath();
      context.rect(left, canvas.height - high, right - left, high - low);
      context.clip();
    }
    context.setTransform(across, 0, 0, -up, 0, canvas.height);
    if (mark.pixels) paintImage(context, mark);
    else paintPath(context, mark, across);
  }
  context.restore();
}
