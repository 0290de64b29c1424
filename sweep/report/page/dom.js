// Building elements. A string always becomes a text node, so nothing that users wrote is ever parsed as markup.
/* exported pick, html, svg, styled, note */

function pick(selector) {
  return document.querySelector(selector);
}

// An attribute whose value is a function listens for the event of that name. Null attributes and children are left out.
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== null) element.append(child);
  }
  return element;
}

function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// The page's policy forbids the style attribute, but not this.
function styled(element, property, value) {
  element.style.setProperty(property, value);
  return element;
}

function note(...text) {
  return html("p", { class: "note" }, text);
}
