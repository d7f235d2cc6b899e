// What an address asks to be listed. Whatever this report lacks falls back to the nearest it has.

const LEVELS = Object.keys(data.rows).filter((level) => data.rows[level].length);
const collate = new Intl.Collator("en", { numeric: true }).compare;

function listingFor({ level: wanted, in: place = "", q: query = "", reasons, sort = "" }) {
  const level = [wanted, data.level, ...LEVELS].find((each) => LEVELS.includes(each));
  const path = nearestGroup(place, level);
  const isHere = (module) => isWithin(module.path, path);
  const found = search(modulesAt(level), query);
  const [named, byReason] = [found.named.filter(isHere), found.byReason.filter(isHere)];
  const withReasons = Boolean(reasons) || !found.named.length;
  const matches = withReasons ? [...named, ...byReason] : named;
  const columns = columnsAt(level);
  const sorting = readSorting(sort, columns);
  return {
    level, path, query, columns, sorting,
    matches: sorting ? matches.toSorted(comparison(sorting)) : matches,
    total: modulesAt(level).filter(isHere).length,
    unlistedByReason: withReasons ? 0 : byReason.length,
    elsewhere: query.trim() ? found.named.length - named.length : 0,
  };
}

/** A file is a group of functions, but not of files. */
function nearestGroup(path, level) {
  const isInside = (module) => isWithin(level === "file" ? parentPath(module.path) : module.path, path);
  while (!modulesAt(level).some(isInside)) path = parentPath(path);
  return path;
}

/** From "lines" or "-lines". Null leaves the report's own order. */
function readSorting(sort, columns) {
  const column = columns.find(({ key }) => key === sort.replace(/^-/, ""));
  return column ? { key: column.key, rising: !sort.startsWith("-") } : null;
}

function comparison({ key, rising }) {
  const compare = key === "name" ? collate : (a, b) => a - b;
  return (a, b) => (rising ? 1 : -1) * compare(a[key], b[key]) || a.rank - b.rank;
}
