// Starts Pyodide with numpy and kernellab: in a page's worker, and under Node.js for the build.

/** Returns a function that calls tools/site/page/start.py, once the files that it names are there. */
export async function startPython(loadPyodide, read) {
  const [pyodide, ...archives] = await Promise.all([
    loadPyodide(),
    read("libraries.zip"),
    read("kernellab.zip"),
  ]);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) pyodide.unpackArchive(archive, "zip", { extractDir });
  const { call } = pyodide.pyimport("tools.site.page.start");
  const present = new Set();
  return async (name, values, files) => {
    for (const file of files.filter((file) => !present.has(file))) {
      pyodide.FS.writeFile(file, await read(file));
      present.add(file);
    }
    const answer = call(name, JSON.stringify(values));
    const bytes = answer.toJs();
    answer.destroy();
    return bytes;
  };
}
