// Squarified treemap layout: Bruls, Huizing and van Wijk, "Squarified Treemaps" (2000).

/** A cell for each node, with an area in proportion to its lines. Nodes come largest first. */
function squarify(nodes, { x, y, width, height }) {
  const cells = [];
  let unplaced = nodes.reduce((sum, node) => sum + node.lines, 0);
  while (cells.length < nodes.length) {
    const upright = width >= height;
    const side = upright ? height : width;
    const strip = nextStrip(nodes, cells.length, side, (width * height) / unplaced);
    const thickness = ((upright ? width : height) * strip.lines) / unplaced;
    let offset = 0;
    for (const node of nodes.slice(cells.length, strip.end)) {
      const length = (side * node.lines) / strip.lines;
      cells.push(
        upright
          ? { node, x, y: y + offset, width: thickness, height: length }
          : { node, x: x + offset, y, width: length, height: thickness },
      );
      offset += length;
    }
    if (upright) [x, width] = [x + thickness, width - thickness];
    else [y, height] = [y + thickness, height - thickness];
    unplaced -= strip.lines;
  }
  return cells;
}

/** Takes nodes into a strip along `side` while its most elongated cell gets squarer. */
function nextStrip(nodes, start, side, areaPerLine) {
  let [end, lines, best] = [start, 0, Infinity];
  for (; end < nodes.length; end++) {
    const longer = lines + nodes[end].lines;
    const linesOfSquare = (longer * longer * areaPerLine) / (side * side);
    const elongation = Math.max(
      nodes[start].lines / linesOfSquare,
      linesOfSquare / nodes[end].lines,
    );
    if (elongation > best) break;
    [lines, best] = [longer, elongation];
  }
  return { end, lines };
}

function inset({ x, y, width, height }, margin, top = margin) {
  return { x: x + margin, y: y + top, width: width - 2 * margin, height: height - margin - top };
}

function covers(cell, { x, y }) {
  return x >= cell.x && x < cell.x + cell.width && y >= cell.y && y < cell.y + cell.height;
}
