// What ranking_data.py sends, as objects.

const data = JSON.parse(byId("data").textContent);
const phrases = (numbers) => numbers.map((number) => data.phrases[number]);
const baseName = (path) => path.slice(path.lastIndexOf("/") + 1);
const parentPath = (path) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));
const isWithin = (path, folder) => !folder || path === folder || path.startsWith(`${folder}/`);

/** A function that computes its result once for each key. */
function cached(compute) {
  const results = new Map();
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key);
  };
}

const isComponent = (level) => level in data.components;
const nounFor = (level, number) =>
  counted(number, level, level === "repository" ? "repositories" : undefined);

/** A level's modules or components, in the report's order. */
const rowsAt = cached((level) =>
  isComponent(level)
    ? data.components[level].map((component) => ({ ...component, level, id: component.name }))
    : data.modules[level].map((row) => readModule(row, level)),
);

function readModule(row, level) {
  const module = Object.fromEntries(data.fields.map((field, index) => [field, row[index]]));
  const { name, overload, line } = module;
  const file = data.files[module.file];
  return Object.assign(module, {
    level,
    file,
    path: file.path,
    name: name ?? baseName(file.path),
    // Without a line, so that a link still fits a later report at the same address.
    id: name ? `${file.path}:${name}${overload ? `~${overload}` : ""}` : file.path,
    place: line ? `${file.path}:${line}` : file.path,
    url: file.url && line ? file.url + file.lineAnchor + line : file.url,
    chance: data.phrases[module.chance],
  });
}
