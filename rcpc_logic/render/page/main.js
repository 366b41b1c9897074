// Ties the picture and the panel to one choice: {item}, {variable} or null. The browser's Back button undoes a choice.

const ROWS_PRINTED = 200; // a longer list that the reader left closed stays closed, and the page says so

const picture = new Picture({ onItem: (item) => choose({ item }), onVariable: (variable) => choose({ variable }) });
const [overview, matches, detail, search] = ["overview", "matches", "detail", "search"].map(byId);

let current = null;
let lastRow = null;

function showSheet(wanted) {
  for (const sheet of [overview, matches, detail]) sheet.hidden = sheet !== wanted;
}

function marksOf(choice) {
  if (choice?.variable === undefined) return choice && contents.items[choice.item];
  const edges = edgesOf(contents.graph).filter(({ nodes }) => nodes.includes(choice.variable));
  return { paths: [[choice.variable], ...edges.map(({ nodes }) => nodes)], alone: true };
}

function choose(choice) {
  history.pushState(choice, "");
  show(choice);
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

// On paper nothing can be opened or chosen, so the lists unfold, and the reasons that matter most follow them.
function preparePrint() {
  const troubles = contents.groups.filter((group) => group.troubles).flatMap(({ items }) => items);
  const printed = [...new Set([current?.item, ...troubles])].map((number) => contents.items[number]).filter(Boolean);
  const article = (item) => html("article", {}, html("h2", {}, prose(item.text)), itemElements(item));
  byId("appendix").replaceChildren(...printed.map(article));
  const closed = [...document.querySelectorAll("details:not([open])")];
  const unfolded = closed.filter((folded) => folded.querySelectorAll("li").length <= ROWS_PRINTED);
  for (const folded of unfolded) folded.open = true;
  showSheet(overview);
  const restore = () => {
    for (const folded of unfolded) folded.open = false;
    byId("appendix").replaceChildren();
    showSheet(current ? detail : overview);
  };
  addEventListener("afterprint", restore, { once: true });
}

overview.append(...contents.groups.flatMap(groupElements));
overview.prepend(tallyElement(overview.querySelectorAll(".group")));
picture.show(null);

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
addEventListener("keydown", ({ key }) => key === "Escape" && overview.hidden && choose(null));
addEventListener("popstate", ({ state }) => show(state));
addEventListener("beforeprint", preparePrint);

// A phone's address bar changes the height at every scroll, so only a new width refits the picture.
let knownWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth === knownWidth) return;
  knownWidth = innerWidth;
  picture.fit();
  picture.show(marksOf(current));
});
