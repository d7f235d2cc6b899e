// Modules as a tree of folders and files.

/** A folder, a file or a function. Only a leaf has a module; `riskiest` is the riskiest below it. */
function addNode(parent, name, path, module = null) {
  const node = { parent, name, path, module, children: [], lines: 0, weighted: 0, riskiest: null };
  parent?.children.push(node);
  return node;
}

/** The node at `top`, which holds all of the modules. Children come largest first. */
function buildTree(modules, top, expectedFixes) {
  const groups = new Map([[top, addNode(null, baseName(top), top)]]);
  function groupAt(path) {
    if (!groups.has(path))
      groups.set(path, addNode(groupAt(parentPath(path)), baseName(path), path));
    return groups.get(path);
  }
  for (const module of modules) {
    const parent = groupAt(module.level === "file" ? parentPath(module.path) : module.path);
    for (let node = addNode(parent, module.name, module.path, module); node; node = node.parent) {
      const lines = Math.max(module.lines, 1);
      node.lines += lines;
      node.weighted += lines * module.score;
      if (!node.riskiest || module.score > node.riskiest.score) node.riskiest = module;
    }
  }
  for (const group of groups.values()) {
    group.children.sort((a, b) => b.lines - a.lines);
    group.expectedFixes = expectedFixes.get(group.path);
  }
  return groups.get(top);
}

/** A folder that holds only one thing is passed through, as "src/lib". */
function passThrough(node) {
  while (node.children.length === 1 && !node.children[0].module) node = node.children[0];
  return node;
}

const isFolder = (node) => node.riskiest.path !== node.path;

/** Its name, with all that is passed through. */
function labelOf(node) {
  const end = passThrough(node);
  return node.name + end.path.slice(node.path.length) + (isFolder(end) ? "/" : "");
}

/** A module's score; a folder's expected fixes if all of it is shown; or else the highest score. */
function figureOf(node) {
  if (node.expectedFixes) return `${node.expectedFixes} expected fixes`;
  return node.module ? node.module.chance : `up to ${node.riskiest.chance}`;
}
