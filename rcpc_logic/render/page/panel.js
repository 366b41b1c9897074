// The panel: an overview of all claims, the variables that match a search, or the reasons for one choice.

const ROWS_AT_FIRST = 12; // so that a long list does not bury the next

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

const verdictLabel = (words, style) => words && html("span", { class: `verdict ${style}` }, words);

const leadIn = (text) => text.split(/^(Why:|How sure:|Doubtful:)/).map((part, at) => (at === 1 ? html("b", {}, part) : prose(part)));

const remarks = ({ notes = [], warnings = [] }, tag) => [
  notes.filter(Boolean).map((note) => html(tag, { class: "note" }, leadIn(note))),
  warnings.map((warning) => html(tag, { class: "warning" }, leadIn(warning))),
];

function itemRows(numbers) {
  return rowList(
    numbers.map((number) => {
      const item = contents.items[number];
      const head = html("span", { class: "head" }, html("span", {}, prose(item.text)), verdictLabel(contents.labels[item.style], item.style));
      return html("button", { "data-item": number, click: () => choose({ item: number }) }, head, remarks(item, "small"));
    }),
  );
}

function variableRows(nodes) {
  const row = (node) => html("button", { click: () => choose({ variable: node }) }, html("bdi", {}, contents.variables[node]));
  return rowList(nodes.map(row));
}

// Each step comes indented under the supposition within which it holds.
function argumentElement(steps) {
  const lists = [html("ul", { class: "argument" })];
  for (const [depth, text, figure] of steps) {
    const inner = html("ul");
    lists[Math.min(depth, lists.length - 1)].append(html("li", {}, prose(text), inner, figure && figureElement(figure)));
    lists.splice(depth + 1, Infinity, inner);
  }
  return lists[0];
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
  plot: (number, caption) => html("figure", { class: "plot" }, drawing(number), html("figcaption", { class: "quiet" }, prose(caption))),
  items: itemRows,
  verdict: (claim, verdict, style, meaning) => [claim && html("h3", { class: "claim" }, prose(claim)), html("p", {}, verdictLabel(verdict, style), `: ${meaning}.`)],
  ask: (claim, explained) => {
    const lead = explained ? "To ask for this again, in full:" : "The page has no room for this claim's full reason. To ask for it:";
    return html("div", { class: "ask" }, BLOCKS.aside(lead), html("pre", {}, contents.command + claim));
  },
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
  return group;
}

// The counts that answer the page's question. Each leads to its list.
function tallyElement(lists) {
  const buttons = contents.groups.flatMap(({ tally, items }, at) => {
    const go = () => {
      lists[at].open = true;
      lists[at].scrollIntoView();
      lists[at].querySelector("summary").focus();
    };
    const styles = new Set(items.map((number) => contents.items[number].style));
    const look = `verdict ${styles.size === 1 ? [...styles][0] : ""}`;
    return tally && items.length ? html("button", { class: look, click: go }, `${items.length.toLocaleString("en")} ${tally}`) : [];
  });
  return html("p", { id: "tally", class: "buttons", hidden: buttons.length < 2 && "" }, buttons);
}

const itemElements = (item) => [remarks(item, "p"), blockElements(item.blocks)];

function variableElements(node) {
  const numbers = contents.items.map((_, number) => number).filter((number) => contents.items[number].paths.flat().includes(node));
  const isEdge = ({ paths }) => paths.length === 1 && paths[0].length === 2;
  const isCentred = ({ paths }) => paths.length > 1 || paths[0].length !== 3 || paths[0][1] === node;
  const edges = numbers.filter((number) => isEdge(contents.items[number]));
  const others = numbers.filter((number) => !isEdge(contents.items[number]) && isCentred(contents.items[number]));
  return [
    blockElements(contents.views[node]),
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
  const title = isItem ? prose(contents.items[item].text) : html("bdi", {}, contents.variables[variable]);
  const body = isItem ? itemElements(contents.items[item]) : variableElements(variable);
  return [navigation(item), html("h2", { id: "detail-title" }, title), body];
}

// The name itself comes first, then names that start with it, then those that hold it.
function matchingVariables(query) {
  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = folded(query.trim());
  const name = (node) => contents.variables[node];
  const rank = (node) => [name(node) === query, folded(name(node)) === wanted, folded(name(node)).startsWith(wanted), true].indexOf(true);
  const { compare } = new Intl.Collator("en", { numeric: true });
  const found = contents.graph.nodes.filter((node) => folded(name(node)).includes(wanted));
  return found.sort((a, b) => rank(a) - rank(b) || compare(name(a), name(b)));
}
