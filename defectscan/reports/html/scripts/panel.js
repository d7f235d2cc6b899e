// Where details go: beside the table or, in a narrow window, in a sheet over the page.

class Panel {
  constructor() {
    Object.assign(this, { aside: byId("aside"), sheet: byId("sheet"), content: byId("details") });
    this.aside.addEventListener(
      "keydown",
      (event) => event.key === "Escape" && this.opener?.focus(),
    );
    byId("close").addEventListener("click", () => this.sheet.close());
    // The sheet's content fills it, so only its backdrop can be the target.
    this.sheet.addEventListener(
      "click",
      (event) => event.target === this.sheet && this.sheet.close(),
    );
    this.sheet.addEventListener("close", () => this.needsSheet() && navigate({ show: null }));
    addEventListener("resize", () => this.place());
  }

  /** The sheet opens only for what was chosen, and not for a row that is merely the first. */
  show(parts, isChosen) {
    this.isChosen = isChosen;
    this.content.replaceChildren(...parts.filter(Boolean));
    this.place();
    this.aside.scrollTop = this.sheet.scrollTop = 0;
  }

  /** Takes the focus, so that its links are next for the keyboard, until Escape gives it back. */
  focus() {
    if (this.sheet.open) return;
    this.opener = document.activeElement;
    this.aside.focus({ preventScroll: true });
  }

  needsSheet() {
    return this.isChosen && !this.aside.checkVisibility();
  }

  place() {
    const home = this.needsSheet() ? this.sheet : this.aside;
    if (this.content.parentNode !== home) home.append(this.content);
    if (home === this.aside) this.sheet.close();
    else if (!this.sheet.open) this.sheet.showModal();
  }
}
