// Shows the frame. widget.py joins this file to readout.js and gestures.js.

function sender(model) {
  const view = Math.random(); // a picture can be shown twice
  let next;
  model.on("msg:custom", (reply) => reply.done === view && next());
  return inTurn((event, done) => {
    next = done;
    model.send({ ...event, view });
  });
}

function render({ model, el }) {
  el.classList.add("kernellab-picture");
  el.innerHTML = `<div class="kernellab-frame">
      <img class="widget-image" alt="The explorer's picture" draggable="false">
      <div class="kernellab-ring" hidden></div><div class="kernellab-refusal" role="alert"></div>
    </div><div class="kernellab-help"></div>`;
  const [frame, help] = el.children;
  const [img, ring] = frame.children;
  el.style.setProperty("--shape", model.get("shape"));
  help.textContent = model.get("help");

  // The browser keeps the old frame on show until the next is ready.
  const show = () => {
    const old = img.src;
    img.src = URL.createObjectURL(new Blob([model.get("value")], { type: "image/jpeg" }));
    URL.revokeObjectURL(old);
  };
  const placeRing = () => {
    const at = model.get("targets").ring;
    ring.hidden = !at;
    if (at) Object.assign(ring.style, { left: `${100 * at[0]}%`, bottom: `${100 * at[1]}%` });
  };
  model.on("change:value", show);
  model.on("change:targets", placeRing);
  show();
  placeRing();

  guardReadouts();
  const send = sender(model);
  if (model.get("help")) followPointer(frame, () => model.get("targets"), send);
  const life = new AbortController();
  if (model.get("targets").keys) followKeys(frame, send, life.signal);
  return () => {
    life.abort();
    URL.revokeObjectURL(img.src);
  };
}

export default { render };
