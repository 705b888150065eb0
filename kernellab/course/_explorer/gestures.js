// Turns the pointer and the keys into the events of hand.py, in Jupyter and on the website.

const REACH = { mouse: 9, pen: 12, touch: 20 }; // pixels within which a press takes a point
const SLACK = { mouse: 3, pen: 5, touch: 8 }; // pixels within which a press is not yet a drag
const DOUBLE = 500; // milliseconds

export function followPointer(frame, targets, send) {
  // Returns the pointer's place in fractions of the picture, and what lies under it.
  const locate = ({ clientX, clientY }, type) => {
    const box = frame.getBoundingClientRect();
    const [u, v] = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    const reach = [REACH[type] / box.width, REACH[type] / box.height];
    const near = ([x, y]) => Math.hypot((x - u) / reach[0], (y - v) / reach[1]) <= 1;
    const inside = ([left, bottom, right, top]) => left <= u && u <= right && bottom <= v && v <= top;
    const { marks, adding, dragging } = targets();
    const over = marks.some(near) ? "point" : adding.some(inside) ? "space" : dragging.some(inside) ? "panel" : "";
    return { at: [u, v], reach, over };
  };
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  let press = null;
  let click = null; // the last press, if it did not become a drag
  const begin = () => {
    if (!press.sent) send({ kind: "press", at: press.at, reach: press.reach });
    press.sent = true;
  };

  frame.style.touchAction = "pan-y pinch-zoom";
  // Only a finger on a point keeps the page from scrolling.
  const holdPage = (event) => press?.over === "point" && event.cancelable && event.preventDefault();
  frame.addEventListener("touchstart", holdPage, { passive: false });

  frame.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    const type = event.pointerType || "mouse";
    press = { event, type, ...locate(event, type) };
    frame.setPointerCapture(event.pointerId);
    if (type === "mouse" || press.over === "point") begin(); // else it may be the start of a scroll
  });
  frame.addEventListener("pointermove", (event) => {
    if (!press) frame.dataset.over = locate(event, "mouse").over;
    if (press?.event.pointerId !== event.pointerId) return;
    press.moved ||= apart(event, press.event) > SLACK[press.type];
    if (!press.moved) return;
    const sideways = Math.abs(event.clientX - press.event.clientX) > 0.7 * apart(event, press.event);
    if (press.over === "panel" && sideways) begin();
    if (press.sent) send({ kind: "move", at: locate(event, press.type).at });
  });
  frame.addEventListener("pointerup", (event) => {
    if (press?.event.pointerId !== event.pointerId) return;
    const soon = click && press.event.timeStamp - click.timeStamp < DOUBLE;
    const double = !press.moved && soon && apart(event, click) < REACH[press.type];
    if (!press.moved) begin();
    if (double) send({ kind: "double" });
    click = press.moved || double ? null : event;
    press = null;
  });
  frame.addEventListener("pointercancel", () => (press = click = null));
}

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export function followKeys(frame, send, signal) {
  frame.tabIndex = 0;
  frame.setAttribute("role", "application");
  frame.setAttribute("aria-label", "Editable points");
  const onKey = (event) => {
    const { key, shiftKey, target } = event;
    const leaves = key === "Tab" || key === "Escape" || (key === "Enter" && shiftKey);
    if (target !== frame || leaves || event.ctrlKey || event.metaKey || event.altKey) return;
    event.stopPropagation(); // Jupyter would take a stray letter for a command on the cell
    if (key in ARROWS) send({ kind: "nudge", by: ARROWS[key].map((by) => by * (shiftKey ? 0.1 : 0.02)) });
    else if (key === " ") send({ kind: "choose", by: shiftKey ? -1 : 1 });
    else if (key === "Enter") send({ kind: "add" });
    else if (key === "Delete" || key === "Backspace") send({ kind: "delete" });
    else return;
    event.preventDefault();
  };
  // Notebook 7 takes its shortcuts at the document, before a key reaches the picture.
  addEventListener("keydown", onKey, { capture: true, signal });
}

// Returns a function that delivers events one at a time. Like events that wait become one.
export function inTurn(deliver) {
  const waiting = [];
  let busy = false;
  const next = () => {
    busy = waiting.length > 0;
    if (busy) deliver(waiting.shift(), next);
  };
  return (event) => {
    const like = waiting.at(-1)?.kind === event.kind && waiting.at(-1);
    if (like && event.kind === "nudge") like.by = like.by.map((by, way) => by + event.by[way]);
    else if (like && event.kind === "move") like.at = event.at;
    else if (like && event.kind === "set") Object.assign(like.steps, event.steps);
    else waiting.push(event);
    if (!busy) next();
  };
}
