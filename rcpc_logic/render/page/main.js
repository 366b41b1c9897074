// Ties the picture and the panel to one choice: {item}, {variable} or null. The page's address holds it.

const REASONS_PRINTED = 5; // in the short print, of each list that asks for them

const picture = new Picture({ onItem: (item) => choose({ item }), onVariable: (variable) => choose({ variable }) });
const [overview, matches, detail, search] = ["overview", "matches", "detail", "search"].map(byId);

let current = null;
let lastRow = null;

function showSheet(wanted) {
  for (const sheet of [overview, matches, detail]) sheet.hidden = sheet !== wanted;
}

function marksOf(choice) {
  if (choice?.variable === undefined) return choice && contents.items[choice.item];
  const edges = contents.graph.lines.filter((nodes) => nodes.length === 2 && nodes.includes(choice.variable));
  return { paths: [[choice.variable], ...edges] };
}

// An address names its choice in words, so that a link still works when the report is written again.
const NAMES = { item: contents.items.map(({ text }) => plain(text)), variable: contents.variables };

function choose(choice) {
  const named = Object.entries(choice ?? {}).map(([kind, number]) => [kind, NAMES[kind][number]]);
  history.pushState(null, "", `#${new URLSearchParams(named)}`);
  show(choice);
}

function addressed() {
  const address = new URLSearchParams(location.hash.slice(1));
  const found = Object.entries(NAMES).map(([kind, names]) => [kind, names.indexOf(address.get(kind))]);
  return found.filter(([, number]) => number >= 0).map((entry) => Object.fromEntries([entry]))[0] ?? null;
}

function show(choice) {
  const focused = document.activeElement;
  if (overview.contains(focused)) lastRow = focused;
  current = choice;
  search.value = "";
  showSheet(choice ? detail : overview);
  picture.show(marksOf(choice));
  if (!choice) {
    (lastRow ?? overview.querySelector("summary")).focus();
    return;
  }
  detail.replaceChildren(html("div", {}, detailElements(choice)));
  detail.scrollTop = 0;
  // Previous and Next keep the focus, so that they can be pressed again.
  (detail.querySelector(`button[id="${focused.id}"]:enabled`) ?? detail).focus({ preventScroll: true });
  byId("picture").scrollIntoView(); // on a narrow screen, where the panel is below it
}

function showMatches() {
  if (!search.value) return showSheet(current ? detail : overview);
  const found = matchingVariables(search.value);
  matches.replaceChildren(found.length ? variableRows(found) : BLOCKS.aside("No variable has such a name."));
  showSheet(matches);
}

// Paper has what the overview shows, and the reasons for the choice. The long print has every open list's reasons.
function preparePrint() {
  const lists = overview.querySelectorAll(".group");
  const inFull = document.body.classList.contains("in-full");
  const wanted = ({ items, printed }, at) => (inFull && lists[at].open ? items : printed ? items.slice(0, REASONS_PRINTED) : []);
  const numbers = new Set([current?.item, ...contents.groups.flatMap(wanted)].filter(Number.isInteger));
  const article = (item) => html("article", {}, html("h2", {}, prose(item.text)), itemElements(item));
  byId("appendix").replaceChildren(...[...numbers].map((number) => article(contents.items[number])));
  showSheet(overview);
}

function endPrint() {
  document.body.classList.remove("in-full");
  byId("appendix").replaceChildren();
  showSheet(current ? detail : overview);
}

// Escape undoes one thing: the search if there is one, and otherwise the choice.
function onEscape(event) {
  if (event.key !== "Escape") return;
  if (!search.value && document.activeElement !== search) return current && choose(null);
  event.preventDefault();
  const hadText = Boolean(search.value);
  search.value = "";
  showMatches();
  (current && !hadText ? detail : search).focus();
}

overview.append(...contents.groups.map(groupElements));
overview.prepend(tallyElement(overview.querySelectorAll(".group")));
if (addressed()) show(addressed());
else picture.show(null);

search.addEventListener("input", showMatches);
search.addEventListener("keydown", (event) => {
  if (event.key !== "ArrowDown" || matches.hidden) return;
  event.preventDefault();
  matches.querySelector("button")?.focus();
});
byId("finder").addEventListener("submit", (event) => {
  event.preventDefault();
  if (search.value) matches.querySelector("button")?.click();
});
addEventListener("keydown", onEscape);
addEventListener("popstate", () => show(addressed()));
addEventListener("beforeprint", preparePrint);
addEventListener("afterprint", endPrint);
for (const button of byId("printing").children) {
  button.addEventListener("click", () => {
    document.body.classList.toggle("in-full", button.id === "print-all");
    print();
  });
}

// A phone's address bar changes the height at every scroll, so only a new width refits the picture.
let knownWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth === knownWidth) return;
  knownWidth = innerWidth;
  picture.fit();
  picture.show(marksOf(current));
});
