// The filter. It takes what people paste: name, name(), path, ./path, path:name and path:line.

/** One word of a query, as a test of a module. */
function readTerm(word) {
  const term = word.replaceAll("\\", "/").replace(/\(\)$|(?<!:):$/, "");
  const [, path, line] = term.match(/^([^:]+):(\d+)(?::\d+)?$/) ?? [];
  if (line) return (module) => hasPath(module, path) && hasLine(module, Number(line));
  const [, file, name] = term.match(/^([^:]+):{1,2}(.+)$/) ?? [];
  return (module) =>
    hasName(module, term) ||
    hasPath(module, term) ||
    (name && hasPath(module, file) && (module.level === "file" || hasName(module, name)));
}

// So that C++'s `Parser::read` and pytest's way to write `Parser.read` are one name.
const dotted = (name) => name.toLowerCase().replaceAll("::", ".");
const hasName = (module, name) => dotted(module.name).includes(dotted(name));
const hasLine = (module, line) =>
  module.level === "file" || (module.startLine <= line && line <= module.endLine);

function hasPath(module, term) {
  const path = module.path.toLowerCase();
  if (term.startsWith("./")) return path.startsWith(term.slice(2));
  return path.includes(term) || (path && term.endsWith(`/${path}`));
}

function hasReason(module, word) {
  return phrases(module.reasons ?? []).some((reason) => reason.toLowerCase().includes(word));
}

/** 0 if a word ends with the module's own name, 1 if its name holds a word, and otherwise 2. */
function distance(module, words) {
  const ownName = dotted(module.name)
    .split(".")
    .at(module.level === "file" ? 0 : -1);
  const isExact = (word) =>
    word
      .replace(/\(\)$/, "")
      .split(/[:./\\]/)
      .includes(ownName);
  if (words.some(isExact)) return 0;
  return words.some((word) => hasName(module, word)) ? 1 : 2;
}

/** The modules whose name or path has every word, nearest first, and those that need their reasons. */
function search(modules, query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return { named: modules, byReason: [] };
  const terms = words.map(readTerm);
  const byDistance = [[], [], []];
  const byReason = [];
  for (const module of modules) {
    const unmatched = words.filter((_, index) => !terms[index](module));
    if (!unmatched.length) byDistance[distance(module, words)].push(module);
    else if (unmatched.every((word) => hasReason(module, word))) byReason.push(module);
  }
  return { named: byDistance.flat(), byReason };
}
