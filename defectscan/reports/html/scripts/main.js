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
    const { matches, path, query } = this.listing;
    const chosen = matches.find(({ id }) => id === show);
    this.drawSelection(chosen ?? matches[0], Boolean(chosen));
    document.title = [chosen?.name, query && `“${query}”`, path, this.title].filter(Boolean).join(" · ");
  }

  drawListing(listing) {
    const { level, path, query, matches } = listing;
    this.listing = listing;
    for (const choice of byId("levels").children) choice.setAttribute("aria-pressed", choice.value === level);
    const tree = buildTree(matches, path);
    // While a search narrows the map, the trail goes on saying where it looks.
    const node = query ? tree : passThrough(tree);
    this.trail.show(node);
    this.treemap.show(node, level);
    this.table.show(listing);
  }

  drawSelection(module, isChosen) {
    this.table.select(module);
    this.treemap.select(module);
    const onShowFunctions = (path) => {
      navigate({ level: "function", in: path, q: null, show: null });
      this.trail.focus();
    };
    this.panel.show(module ? moduleDetails(module, { onShowFunctions }) : [make("p.quiet", "Nothing matches.")], isChosen);
  }

  choose(module) {
    navigate({ show: module.id });
    this.panel.focus();
  }

  /** To the nearest folder above that holds more than this one does. */
  leave() {
    const { level, total } = this.listing;
    let { path } = this.listing;
    while (path && modulesAt(level).filter((module) => isWithin(module.path, path)).length === total) {
      path = parentPath(path);
    }
    enter(path);
  }
}

if (LEVELS.length) {
  byId("workspace").hidden = false;
  const page = new Page();
  addEventListener("hashchange", () => page.draw());
  page.draw();
}
