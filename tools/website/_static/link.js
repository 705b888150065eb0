// An explorer's view in an address: page.html?sigma=0.5&kernel=Gaussian#explorer-1a2b3c4d

export function writeLink(id, { labels }, steps, edits) {
  const settings = Object.entries(steps).map(([name, step]) => [name, labels[name][step]]);
  const edited = Object.entries(edits).filter(([, text]) => text);
  return `${location.pathname}?${new URLSearchParams([...settings, ...edited])}#${id}`;
}

/** Returns what the page's address holds for an explorer, and a sentence on each bad setting. */
export function readLink(id, { labels, points }) {
  const view = { steps: {}, edits: {}, problems: [] };
  const given = location.hash === `#${id}` ? new URLSearchParams(location.search) : [];
  for (const [name, text] of given) {
    if (points.includes(name)) view.edits[name] = text;
    if (!Object.hasOwn(labels, name)) continue; // mail programs add names of their own
    const step = labels[name].findIndex((label) => label === text || +label === +(text || NaN));
    if (step >= 0) view.steps[name] = step;
    else view.problems.push(`The link sets ${name} to “${text}”, which is not one of its values.`);
  }
  return view;
}
