// Paints the map's cells on a canvas, every depth at once.

const HEADING_HEIGHT = 17;
const SMALLEST_SPLIT = 8;

class Painter {
  constructor(canvas) {
    Object.assign(this, { canvas, pen: canvas.getContext("2d") });
  }

  paint(cells, selected) {
    const { canvas, pen } = this;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.textBaseline = "middle";
    // The style sheet alone knows the theme's colours.
    const read = ({ color, backgroundColor, fontFamily }) => ({
      color,
      backgroundColor,
      fontFamily,
    });
    this.heats = [...byId("scale").children].map((step) => read(getComputedStyle(step)));
    this.plain = read(getComputedStyle(canvas));
    this.leaves = [];
    for (const cell of cells) this.paintCell(cell, 0);
    const chosen = this.leaves.find(({ node }) => node.module && node.module === selected);
    if (chosen) this.outline(chosen);
  }

  paintCell(cell, depth) {
    const node = passThrough(cell.node);
    const shortSide = Math.min(cell.width, cell.height);
    if (node.module || shortSide < SMALLEST_SPLIT) return this.paintLeaf({ ...cell, node });
    let inner = inset(cell, depth === 0 && shortSide > 20 ? 2 : 0.75);
    if (cell.width > 50 && cell.height > (depth ? 52 : 36)) {
      this.paintHeading(cell, depth);
      inner = inset(inner, 0, HEADING_HEIGHT - 2);
    }
    for (const child of squarify(node.children, inner)) this.paintCell(child, depth + 1);
  }

  /** A group's name and, in the longest form that fits, a folder's figure. */
  paintHeading(cell, depth) {
    const { x, y, width } = inset(cell, 3, HEADING_HEIGHT / 2);
    const taken =
      this.label(
        labelOf(cell.node),
        { x, y, width },
        this.plain.color,
        depth ? "11px" : "bold 12px",
      ) + 8;
    if (!isFolder(cell.node)) return;
    this.pen.font = `11px ${this.plain.fontFamily}`;
    const forms = [figureOf(cell.node), cell.node.expectedFixes ?? "", ""];
    this.pen.fillText(
      forms.find((form) => !form || taken + this.pen.measureText(form).width <= width),
      x + taken,
      y,
    );
  }

  /** A module, or a group too small to split, which takes its lines' mean score. */
  paintLeaf(cell) {
    const { node } = cell;
    const score = node.module?.score ?? node.weighted / node.lines;
    const { color, backgroundColor } = this.heats[heatOf(score, node.riskiest.level)];
    const shortSide = Math.min(cell.width, cell.height);
    const { x, y, width, height } = inset(cell, shortSide > 24 ? 0.6 : shortSide > 3 ? 0.25 : 0);
    this.pen.fillStyle = backgroundColor;
    this.pen.fillRect(x, y, width, height);
    this.leaves.push(cell);
    if (width < 48 || height < 20) return;
    // In a narrow cell, the end of a qualified name says more than its start.
    const isBrief = node.module?.level === "function" && width < node.name.length * 7;
    this.label(
      isBrief ? node.name.split(/::|\./).pop() : node.name,
      inset(cell, 5, 11),
      color,
      "11px",
    );
    if (height > 36) this.label(figureOf(node), inset(cell, 5, 25), color, "bold 11px");
  }

  /** Writes as much of the text as fits, and gives its width. */
  label(text, { x, y, width }, colour, font) {
    const { pen } = this;
    pen.font = `${font} ${this.plain.fontFamily}`;
    pen.fillStyle = colour;
    let length = Math.min(text.length, Math.ceil(width / 3));
    const shortened = () => (length < text.length ? `${text.slice(0, length)}…` : text);
    while (length > 1 && pen.measureText(shortened()).width > width) length--;
    pen.fillText(shortened(), x, y);
    return pen.measureText(shortened()).width;
  }

  outline({ x, y, width, height }) {
    for (const [strokeStyle, lineWidth] of [
      [this.plain.backgroundColor, 4],
      [this.plain.color, 2],
    ]) {
      Object.assign(this.pen, { strokeStyle, lineWidth }).strokeRect(
        x + 1,
        y + 1,
        width - 2,
        height - 2,
      );
    }
  }
}
