// Makes a textarea fit for a few lines of Python.

// Deprecated, but the only way to edit that keeps Undo.
const type = (text) => document.execCommand("insertText", false, text);

export function replaceText(area, text) {
  area.focus();
  area.select();
  type(text);
}

export function activateEditor(area, submit) {
  let escaped = false;
  const fit = () => {
    area.rows = area.value.split("\n").length + 1;
  };
  area.addEventListener("input", fit);
  area.addEventListener("keydown", (event) => {
    const line = area.value.slice(0, area.selectionStart).split("\n").pop();
    const [indent] = line.match(/^ */);
    const caret = area.selectionStart === area.selectionEnd;
    const leaving = escaped || event.shiftKey;
    escaped = event.key === "Escape";
    if (event.isComposing) return;
    if (event.key === "Enter" && (event.shiftKey || event.ctrlKey || event.metaKey)) submit();
    else if (event.key === "Enter") type(`\n${indent}${/:\s*$/.test(line) ? "    " : ""}`);
    else if (event.key === "Tab" && caret && !leaving) type("    ");
    else return;
    event.preventDefault();
  });
  area.readOnly = false;
  fit();
}
