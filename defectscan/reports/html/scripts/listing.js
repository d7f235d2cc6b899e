// What an address asks to be listed. Whatever this report lacks falls back to the nearest it has.

const LEVELS = Object.entries({ ...data.modules, ...data.components }).flatMap(([level, rows]) =>
  rows.length ? [level] : [],
);
const collate = new Intl.Collator("en", { numeric: true }).compare;

function listingFor({ level: wanted, q: query = "", sort = "", ...scope }) {
  const level = [wanted, data.level, ...LEVELS].find((each) => LEVELS.includes(each));
  const listing = isComponent(level)
    ? componentListing(level, query)
    : moduleListing(level, query, scope);
  const sorting = readSorting(sort, listing.columns);
  if (sorting) listing.matches = listing.matches.toSorted(comparison(sorting));
  return { ...listing, level, query, sorting };
}

function componentListing(level, query) {
  const components = rowsAt(level);
  const matches = search(components, query).named;
  return { matches, total: components.length, columns: componentColumns(level), path: "" };
}

function moduleListing(level, query, { in: place = "", owner, reasons }) {
  const path = nearestGroup(place, level);
  const isHere = (module) => isWithin(module.path, path);
  const modules = rowsAt(level).filter(({ file }) => !owner || file.owners.includes(owner));
  const found = search(modules, query);
  const [named, byReason] = [found.named.filter(isHere), found.byReason.filter(isHere)];
  const withReasons = Boolean(reasons) || !found.named.length;
  return {
    path,
    owner,
    matches: withReasons ? [...named, ...byReason] : named,
    total: modules.filter(isHere).length,
    columns: moduleColumns(level),
    unlistedByReason: withReasons ? 0 : byReason.length,
    elsewhere: query.trim() ? found.named.length - named.length : 0,
  };
}

/** A file is a group of functions, but not of files. */
function nearestGroup(path, level) {
  const isInside = (module) =>
    isWithin(level === "file" ? parentPath(module.path) : module.path, path);
  while (!rowsAt(level).some(isInside)) path = parentPath(path);
  return path;
}

/** From "lines" or "-lines". Null leaves the report's own order. */
function readSorting(sort, columns) {
  const column = columns.find(({ key }) => key === sort.replace(/^-/, ""));
  return column ? { key: column.key, rising: !sort.startsWith("-") } : null;
}

/** Rows without the figure come last either way. */
function comparison({ key, rising }) {
  const compare = key === "name" ? collate : (a, b) => a - b;
  return (a, b) =>
    (a[key] === null) - (b[key] === null) ||
    (rising ? 1 : -1) * compare(a[key], b[key]) ||
    a.rank - b.rank;
}
