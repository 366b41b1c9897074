// The report's contents, and ways to make elements. Text is only ever added as text.

const contents = JSON.parse(document.getElementById("contents").textContent);

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

// Python draws every picture. Each is a template of the page, so that it costs nothing until it is shown.
const drawings = document.querySelectorAll("template");
const drawing = (number) => document.importNode(drawings[number].content.firstElementChild, true);

// A text as it can stand in an address or a file's name.
const plain = (text) => text.replace(/[\u2068\u2069]/g, "");

// Python puts Unicode's isolates round each name that is not a plain word, and backticks round commands. An option is code too.
function prose(text) {
  return text.split(/(\u2068[^\u2069]*\u2069|`[^`\u2068]+`|(?<= )--[a-z][a-z-]+)/).map((part, at) => {
    if (at % 2 === 0) return part;
    if (part[0] === "-") return html("code", { class: "option" }, part);
    const inner = part.slice(1, -1);
    if (part[0] === "`") return html("code", {}, inner);
    return html("bdi", { class: /[\s,>]/.test(inner) && "phrase", title: inner }, inner);
  });
}
