// The way from the root to the folder shown, and a menu of what is in it, however small its tile.

class Trail {
  constructor() {
    Object.assign(this, { steps: byId("trail"), menu: byId("menu") });
    this.opener = this.menu.querySelector("summary");
    this.opener.addEventListener("click", () => this.fillMenu());
    this.menu.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      this.menu.open = false;
      this.opener.focus();
    });
    for (const type of ["pointerdown", "focusin"]) {
      document.addEventListener(
        type,
        (event) => (this.menu.open &&= this.menu.contains(event.target)),
      );
    }
  }

  show(node) {
    this.groups = node.children.filter((child) => !child.module);
    const steps = [this.step(baseName(node.path) || data.project, node.path)];
    mark(steps[0], "aria-current", "location");
    for (let { path } = node; path;) {
      path = parentPath(path);
      steps.unshift(this.step(baseName(path) || data.project, path), make("span.quiet", "/"));
    }
    this.steps.replaceChildren(...steps);
    byId("total").textContent = node.expectedFixes ? figureOf(node) : "";
    this.menu.open = false;
    this.menu.hidden = !this.groups.length;
  }

  focus() {
    this.steps.lastChild.focus();
  }

  step(label, path) {
    return button(".plain", label, () => {
      enter(path);
      this.focus();
    });
  }

  fillMenu() {
    const groups = this.groups.toSorted(
      (a, b) => isFolder(b) - isFolder(a) || collate(a.name, b.name),
    );
    this.menu.querySelector("ul").replaceChildren(
      ...groups.map((node) => {
        const item = this.step(breakable(labelOf(node)), passThrough(node).path);
        item.append(make("span.quiet", figureOf(node)));
        return make("li", item);
      }),
    );
  }
}
