// Draws the page from its address. Controls change the address, and never each other.

class Page {
  constructor() {
    const onChoose = (module) => this.choose(module);
    this.title = document.title;
    this.panel = new Panel();
    this.trail = new Trail();
    this.table = new Table({ onChoose });
    this.treemap = new Treemap({ onChoose, onLeave: () => this.leave() });
    for (const choice of byId("levels").children) {
      choice.hidden = !LEVELS.includes(choice.value);
      choice.addEventListener("click", () => navigate({ level: choice.value, show: null }));
    }
  }

  draw() {
    const { show, ...request } = readAddress();
    // Choosing a row leaves the table and the map as they are, and so the focus where it is.
    if (JSON.stringify(request) !== this.request) this.drawListing(listingFor(request));
    this.request = JSON.stringify(request);
    const { level, matches, path, owner, query } = this.listing;
    const chosen = matches.find(({ id }) => id === show);
    this.drawSelection(chosen ?? matches[0], Boolean(chosen));
    const view =
      level !== data.level && document.querySelector(`#levels [value=${level}]`).textContent;
    document.title = [chosen?.name, query && `“${query}”`, owner, path, view, this.title]
      .filter(Boolean)
      .join(" · ");
  }

  drawListing(listing) {
    this.listing = listing;
    for (const choice of byId("levels").children)
      choice.setAttribute("aria-pressed", choice.value === listing.level);
    this.table.show(listing);
    byId("map-card").hidden = isComponent(listing.level);
    if (!isComponent(listing.level)) this.drawMap(listing);
  }

  drawMap({ level, path, query, owner, matches }) {
    const isNarrowed = Boolean(query || owner);
    const tree = buildTree(matches, path, new Map(isNarrowed ? [] : data.folderFixes));
    // While the map is narrowed, the trail goes on saying where the search looks.
    const node = isNarrowed ? tree : passThrough(tree);
    this.trail.show(node);
    this.treemap.show(node, level);
  }

  drawSelection(row, isChosen) {
    this.table.select(row);
    this.treemap.select(row);
    const onJump = (changes) => {
      navigate({ q: null, show: null, sort: null, ...changes });
      this.trail.focus();
    };
    const describe = isComponent(this.listing.level) ? componentDetails : moduleDetails;
    this.panel.show(
      row ? describe(row, { onJump }) : [make("p.quiet", "Nothing matches.")],
      isChosen,
    );
  }

  choose(module) {
    navigate({ show: module.id });
    this.panel.focus();
  }

  /** To the nearest folder above that holds more than this one does. */
  leave() {
    const countIn = (folder) =>
      rowsAt(this.listing.level).filter((module) => isWithin(module.path, folder)).length;
    let { path } = this.listing;
    const here = countIn(path);
    while (path && countIn(path) === here) path = parentPath(path);
    enter(path);
  }
}

if (LEVELS.length) {
  byId("workspace").hidden = false;
  const page = new Page();
  addEventListener("hashchange", () => page.draw());
  page.draw();
}
