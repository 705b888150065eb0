// Stands in for the release's Python: a cell with no blank passes.
export const judge = async (_, source) => ({ passed: !source.includes("..."), message: "done" });
export function stop() {}
