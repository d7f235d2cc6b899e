// Small builders. Strings only ever become text nodes, so nothing in the data can be markup.

const byId = (id) => document.getElementById(id);
const figure = new Intl.NumberFormat("en", { maximumFractionDigits: 2 }).format;
const counted = (number, noun, plural = `${noun}s`) =>
  `${figure(number)} ${number === 1 ? noun : plural}`;

/** An element from "tag.class.class". Children that are null or false are left out. */
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

function button(classes, label, onclick) {
  return Object.assign(make(`button${classes}`, label), { type: "button", onclick });
}

function link(classes, label, url) {
  if (!url) return make(`span${classes}`, label);
  return Object.assign(make(`a${classes}`, label), { href: url, target: "_blank" });
}

function definitions(classes, pairs) {
  return make(
    `dl${classes}`,
    ...pairs.map(([term, value]) => make("div", make("dt", term), make("dd", value))),
  );
}

/** A name or path that wraps between its parts if it can, and else between their words. */
function breakable(name) {
  const words = (part) =>
    part.split(/(?<=[^_]_)(?=[^_])|(?<=[a-z])(?=[A-Z])/).flatMap((word) => [word, make("wbr")]);
  return make(
    "span",
    ...name.split(/(?<=\/|::)|(?<=\.)(?=\w{4})/).map((part) => make("span.part", ...words(part))),
  );
}

/** Sets an attribute, or removes it if the value is false. */
function mark(element, attribute, value) {
  if (value) element.setAttribute(attribute, value);
  else element.removeAttribute(attribute);
}
