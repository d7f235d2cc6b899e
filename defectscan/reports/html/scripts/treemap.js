// The map. Buttons over its canvas stand for the shown node's children.

const SMALLEST_TILE = 6;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

class Treemap {
  constructor({ onChoose, onLeave }) {
    Object.assign(this, { onChoose, map: byId("map"), tip: byId("tip"), cells: [], tiles: [] });
    const canvas = this.map.querySelector("canvas");
    this.painter = new Painter(canvas);
    // The canvas itself is hit only where a cell is too small for a button.
    canvas.addEventListener("click", (event) => this.open(this.cellAt(this.cells, event)?.node));
    this.map.addEventListener("pointermove", (event) => this.describePointed(event));
    this.map.addEventListener("focusin", () => this.describeFocused());
    for (const type of ["pointerleave", "focusout"])
      this.map.addEventListener(type, () => (this.tip.hidden = true));
    this.map.addEventListener("keydown", (event) => {
      if (event.key === "Escape" || event.key === "Backspace") onLeave();
      else if (event.key in ARROWS && !event.altKey) this.moveFocus(...ARROWS[event.key]);
      else return;
      event.preventDefault();
    });
    new ResizeObserver(() => this.draw(this.focused()?.node.path)).observe(this.map);
    document.addEventListener("themechange", () => this.paint());
  }

  show(node, level) {
    const cameFrom = this.node?.path;
    this.node = node;
    byId("scale").replaceChildren(...scaleLegend(level));
    byId("unmatched").hidden = node.children.length > 0;
    this.draw(cameFrom);
  }

  select(module) {
    this.selected = module;
    this.paint();
  }

  open(node) {
    if (node?.module) this.onChoose(node.module);
    else if (node) enter(passThrough(node).path);
  }

  /** The keyboard's way in is the tile that holds `focusPath`, or else the largest. */
  draw(focusPath = "") {
    if (!this.map.checkVisibility()) return;
    const hadFocus = this.map.contains(document.activeElement);
    const { clientWidth: width, clientHeight: height } = this.map;
    this.cells = squarify(this.node.children, { x: 0, y: 0, width, height });
    this.tiles = this.cells.filter((cell) => Math.min(cell.width, cell.height) >= SMALLEST_TILE);
    for (const cell of this.tiles) cell.button = this.tile(cell);
    byId("tiles").replaceChildren(...this.tiles.map((cell) => cell.button));
    this.tip.hidden = true;
    const first = this.tiles.find(({ node }) => isWithin(focusPath, node.path)) ?? this.tiles[0];
    if (first) first.button.tabIndex = 0;
    if (hadFocus) first?.button.focus({ preventScroll: true });
    this.paint();
  }

  paint() {
    this.painter.paint(this.cells, this.selected);
  }

  tile({ node, x, y, width, height }) {
    const tile = button(".tile", null, () => this.open(node));
    tile.tabIndex = -1;
    tile.setAttribute(
      "aria-label",
      `${node.name}, ${counted(node.lines, "line")}, ${figureOf(node)}`,
    );
    Object.assign(tile.style, {
      left: `${x}px`,
      top: `${y}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    return tile;
  }

  focused() {
    return this.tiles.find((cell) => cell.button === document.activeElement);
  }

  /** To the nearest tile whose centre lies that way, preferring those straight ahead. */
  moveFocus(right, down) {
    const from = this.focused();
    const effort = (to) => {
      const across = to.x + to.width / 2 - from.x - from.width / 2;
      const below = to.y + to.height / 2 - from.y - from.height / 2;
      const ahead = across * right + below * down;
      return ahead > 1 ? ahead + 2 * Math.abs(across * down + below * right) : Infinity;
    };
    const next = this.tiles.reduce(
      (best, cell) => (effort(cell) < effort(best) ? cell : best),
      from,
    );
    from.button.tabIndex = -1;
    next.button.tabIndex = 0;
    next.button.focus();
  }

  pointOf({ clientX, clientY }) {
    const { left, top } = this.map.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  cellAt(cells, event) {
    return cells.find((cell) => covers(cell, this.pointOf(event)));
  }

  describePointed(event) {
    const node = this.cellAt(this.cells, event)?.node;
    if (!node || event.pointerType === "touch") return;
    const { x, y } = this.pointOf(event);
    this.showTip(
      node,
      (this.cellAt(this.painter.leaves, event)?.node ?? node).riskiest,
      x + 12,
      y + 18,
    );
  }

  describeFocused() {
    const { button: tile, node, x, y, height } = this.focused();
    if (tile.matches(":focus-visible")) this.showTip(node, node.riskiest, x, y + height + 4);
  }

  /** Names a tile, and one module in it. */
  showTip(node, module, x, y) {
    const { tip } = this;
    const summary = make("span.quiet", `${counted(node.lines, "line")}, ${figureOf(node)}`);
    tip.replaceChildren(
      scoreChip(module),
      make("span.name", breakable(module.name)),
      make("span.place", breakable(module.place)),
    );
    if (!node.module)
      tip.prepend(make("p.group", make("b", breakable(labelOf(node))), " ", summary));
    tip.hidden = false;
    tip.style.left = `${Math.min(x, this.map.clientWidth - tip.offsetWidth)}px`;
    tip.style.top = `${y}px`;
  }
}
