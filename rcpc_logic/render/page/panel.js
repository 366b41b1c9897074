// The panel: an overview of all claims, the variables that match a search, or the reasons for one choice.

const ROWS_AT_FIRST = 12; // so that a long list does not bury the next
const SMALLEST_FIGURE = 0.7; // a wider figure scrolls

// One Tab stop for the whole list; the arrow keys move within it.
function rowList(rows) {
  const short = rows.length > ROWS_AT_FIRST + 1;
  const entries = rows.map((row, at) => html("li", { class: short && at >= ROWS_AT_FIRST && "beyond" }, row));
  const list = html("ul", { class: short ? "rows short" : "rows" }, entries);
  const showAll = ({ currentTarget }) => {
    list.classList.remove("short");
    rows[ROWS_AT_FIRST].focus();
    currentTarget.parentElement.remove();
  };
  const more = html("button", { click: showAll }, `Show all ${rows.length.toLocaleString("en")}`);
  if (short) list.append(html("li", { class: "show-all" }, more));
  const tabTo = (stop) => [...rows, more].forEach((row) => (row.tabIndex = row === stop ? 0 : -1));
  tabTo(rows[0]);
  list.addEventListener("focusin", ({ target }) => tabTo(target));
  list.addEventListener("keydown", (event) => {
    const shown = [...list.querySelectorAll("button")].filter((row) => row.offsetParent);
    const at = shown.indexOf(event.target);
    const next = shown[{ ArrowDown: at + 1, ArrowUp: at - 1, Home: 0, End: shown.length - 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
  return list;
}

const verdictLabel = ({ verdict, style = verdict }) => verdict && html("span", { class: `verdict ${style}` }, verdict);

function itemRows(numbers) {
  return rowList(
    numbers.map((number) => {
      const item = contents.items[number];
      const text = html("span", {}, prose(item.text), item.note && html("small", {}, prose(item.note)));
      return html("button", { "data-item": number, click: () => choose({ item: number }) }, text, verdictLabel(item));
    }),
  );
}

function variableRows(nodes) {
  const row = (node) => html("button", { click: () => choose({ variable: node }) }, html("bdi", {}, contents.variables[node].name));
  return rowList(nodes.map(row));
}

function figureElement(figure) {
  const drawing = drawFigure(figure);
  markPaths(drawing, figure, figure.paths);
  const { width } = drawing.viewBox.baseVal;
  Object.assign(drawing.style, { width: `clamp(${width * SMALLEST_FIGURE}px, 100%, ${width}px)`, height: "auto" });
  const cut = Object.keys(figure.more).length > 0 && html("li", { class: "quiet" }, LEFT_OUT);
  return html("figure", {}, drawing, html("ul", { class: "legend" }, legendEntries(figure), cut));
}

// Each step comes indented under the supposition within which it holds.
function argumentElement(steps) {
  const open = [{ indent: -1, list: html("ul", { class: "argument" }) }];
  for (const step of steps) {
    const [indent, list] = [step.search(/\S/), html("ul")];
    while (open.at(-1).indent >= indent) open.pop();
    open.at(-1).list.append(html("li", {}, prose(step.trim()), list));
    open.push({ indent, list });
  }
  return open[0].list;
}

// The kinds of block that parts.py names.
const BLOCKS = {
  heading: (text) => html("h3", {}, prose(text)),
  paragraph: (text) => html("p", {}, prose(text)),
  aside: (text) => html("p", { class: "quiet" }, prose(text)),
  bullets: (lines) => html("ul", {}, lines.map((line) => html("li", {}, prose(line)))),
  argument: argumentElement,
  facts: (lines) => html("ol", {}, lines.map(([line, remark]) => html("li", {}, prose(line), html("small", {}, prose(remark))))),
  folded: (title, text) => html("details", {}, html("summary", {}, title), html("p", {}, prose(text))),
  figure: figureElement,
  items: itemRows,
};

const blockElements = (blocks = []) => blocks.map(([kind, ...parts]) => BLOCKS[kind](...parts));

function groupElements({ title, about, open, items, blocks }) {
  const count = items.length > 0 && html("span", { class: "count" }, items.length.toLocaleString("en"));
  const group = html(
    "details",
    { class: "group", open: open && "" },
    html("summary", {}, title, count),
    about && BLOCKS.aside(about),
    items.length > 0 && itemRows(items),
    blockElements(blocks),
  );
  return [group, html("p", { class: "unprinted quiet" }, "Not printed. Open this list before printing to include it.")];
}

// The counts that answer the page's question. Each leads to its list.
function tallyElement(lists) {
  const buttons = contents.groups.flatMap(({ tally, items }, at) => {
    const go = () => {
      lists[at].open = true;
      lists[at].scrollIntoView();
      lists[at].querySelector("summary").focus();
    };
    return tally ? html("button", { class: `verdict ${tally[1]}`, click: go }, `${items.length.toLocaleString("en")} ${tally[0]}`) : [];
  });
  return html("p", { id: "tally", class: "buttons", hidden: buttons.length < 2 && "" }, buttons);
}

function itemElements(item) {
  const meaning = item.meaning ?? contents.meanings[item.verdict];
  const lead = item.explained ? "To ask for this again, in full:" : "There are too many claims for this page to hold every reason. For this one:";
  return [
    meaning && html("p", {}, verdictLabel(item), item.verdict && ": ", prose(meaning)),
    blockElements(item.blocks),
    item.command && [BLOCKS.aside(lead), html("pre", {}, contents.command + item.command)],
  ];
}

function variableElements(node) {
  const numbers = contents.items.map((_, number) => number).filter((number) => contents.items[number].paths.flat().includes(node));
  const isEdge = ({ paths }) => paths.length === 1 && paths[0].length === 2;
  const isCentred = ({ paths }) => paths.length > 1 || paths[0].length !== 3 || paths[0][1] === node;
  const edges = numbers.filter((number) => isEdge(contents.items[number]));
  const others = numbers.filter((number) => !isEdge(contents.items[number]) && isCentred(contents.items[number]));
  return [
    edges.length ? [BLOCKS.heading("Its edges"), itemRows(edges)] : BLOCKS.paragraph("It has no edge."),
    others.length > 0 && [BLOCKS.heading("Triples through it, and more"), itemRows(others)],
  ];
}

function navigation(number) {
  const siblings = contents.groups.find(({ items }) => items.includes(number))?.items ?? [];
  const step = (label, by) => {
    const item = siblings[siblings.indexOf(number) + by];
    return html("button", { id: `step${by}`, disabled: item === undefined && "", click: () => choose({ item }) }, label);
  };
  return html(
    "nav",
    {},
    html("span", { class: "buttons" }, html("button", { id: "back", click: () => choose(null) }, "← All claims")),
    siblings.length > 1 && html("span", { class: "buttons" }, step("Previous", -1), step("Next", 1)),
  );
}

function detailElements({ item, variable }) {
  const isItem = item !== undefined;
  const title = isItem ? prose(contents.items[item].text) : html("bdi", {}, contents.variables[variable].name);
  const body = isItem ? itemElements(contents.items[item]) : variableElements(variable);
  return [navigation(item), html("h2", { id: "detail-title" }, title), body];
}

// The name itself comes first, then names that start with it, then those that hold it.
function matchingVariables(query) {
  const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = plain(query.trim());
  const name = (node) => contents.variables[node].name;
  const rank = (node) => [name(node) === query, plain(name(node)) === wanted, plain(name(node)).startsWith(wanted), true].indexOf(true);
  const { compare } = new Intl.Collator("en", { numeric: true });
  const found = contents.graph.nodes.filter((node) => plain(name(node)).includes(wanted));
  return found.sort((a, b) => rank(a) - rank(b) || compare(name(a), name(b)));
}
