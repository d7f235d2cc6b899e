// The table and its filter. Rows are built a page at a time.

const PAGE = data.isPlan ? 500 : 50;

class Table {
  constructor({ onChoose }) {
    Object.assign(this, { onChoose, table: byId("ranking"), filter: byId("filter") });
    this.filter.addEventListener("input", () => {
      // One search is one step of Back, however many keys it took.
      const replace = Boolean(this.listing.query && this.filter.value);
      navigate({ q: this.filter.value, reasons: null, show: null }, { replace });
    });
    byId("more").addEventListener("click", () => this.addRows()[0].querySelector("button").focus());
  }

  show(listing) {
    const { level, path, owner, query, matches, total } = listing;
    this.listing = listing;
    if (this.filter.value !== query) this.filter.value = query;
    const some = query.trim() ? `${figure(matches.length)} of ` : "";
    byId("count").replaceChildren(
      some + nounFor(level, total),
      owner ? ` of ${owner}` : "",
      path && " in ",
      breakable(path),
    );
    byId("legend").textContent = data.legends[level] ?? "";
    byId("wider").replaceChildren(...this.widerSearches());
    this.drawHeadings();
    this.table.tBodies[0].replaceChildren();
    this.addRows();
  }

  select(module) {
    this.selected = module;
    for (const row of this.table.tBodies[0].rows) {
      mark(row, "aria-current", this.listing.matches[row.sectionRowIndex] === module);
    }
  }

  widerSearches() {
    const { unlistedByReason, elsewhere, owner } = this.listing;
    const offer = (label, changes) =>
      button(".plain", label, () => {
        navigate(changes);
        this.filter.focus();
      });
    return [
      owner && offer("Show all owners", { owner: null }),
      elsewhere && offer(`Show ${figure(elsewhere)} more from other folders`, { in: null }),
      unlistedByReason &&
        offer(`Show ${figure(unlistedByReason)} more whose reasons match`, { reasons: "1" }),
    ].filter(Boolean);
  }

  drawHeadings() {
    const { columns, query } = this.listing;
    const [row] = this.table.tHead.rows;
    const focused = [...row.cells].findIndex((cell) => cell.contains(document.activeElement));
    // A search puts the nearest names first, which is no column's order.
    const sorting = this.listing.sorting ?? (query.trim() ? {} : { key: "rank", rising: true });
    row.replaceChildren(
      ...columns.map(({ key, title, hint, classes = "", rising }) => {
        const isSorted = key === sorting.key;
        const risesNext = isSorted ? !sorting.rising : rising;
        const heading = make(
          `th${classes}`,
          button("", title, () => navigate({ sort: risesNext ? key : `-${key}` })),
        );
        mark(heading, "title", hint);
        mark(heading, "aria-sort", isSorted && (sorting.rising ? "ascending" : "descending"));
        return Object.assign(heading, { scope: "col" });
      }),
    );
    row.cells[focused]?.firstChild.focus();
  }

  addRows() {
    const { matches } = this.listing;
    const [body] = this.table.tBodies;
    const rows = matches
      .slice(body.rows.length, body.rows.length + PAGE)
      .map((module) => this.row(module));
    body.append(...rows);
    byId("more").hidden = body.rows.length === matches.length;
    this.select(this.selected);
    return rows;
  }

  row(module) {
    const cells = this.listing.columns.map(({ key, title, classes = "", cell }) => {
      const element = make(`td${classes}`, cell ? cell(module) : figure(module[key]));
      element.dataset.title = title;
      return element;
    });
    const row = make("tr", ...cells);
    row.onclick = () => {
      row.querySelector("button").focus({ preventScroll: true });
      this.onChoose(module);
    };
    return row;
  }
}
