// Draws a few variables, causes above effects. A large graph has too many close-ups to draw them beforehand.

const { boxHeight, markSize, badgeRadius } = contents.sizes;
const LAYER_HEIGHT = 92; // straight edges need more room than curved ones
const BOX_GAP = 34; // leaves room for the count of edges that are not shown
const PORT_SPACING = 18;
const SWEEPS = 6;
const LEFT_OUT = "+n: edges left out";

const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;
const pairKey = (a, b) => `${Math.min(a, b)} ${Math.max(a, b)}`;
const edgesOf = (figure) => figure.lines.filter((line) => line.nodes.length === 2);

// Each adjacent pair once, as [upper, lower], in an order that follows the arrows wherever they make no cycle.
function downwardPairs(figure) {
  const parents = new Map(figure.nodes.map((node) => [node, []]));
  for (const { nodes, marks } of edgesOf(figure)) if (marks[1] === "head") parents.get(nodes[1]).push(nodes[0]);
  const seen = new Set();
  const rank = new Map();
  const visit = (node) => {
    if (seen.has(node)) return;
    seen.add(node);
    parents.get(node).forEach(visit);
    rank.set(node, rank.size);
  };
  figure.nodes.forEach(visit);
  const byRank = (a, b) => rank.get(a) - rank.get(b);
  const pairs = new Map(edgesOf(figure).map(({ nodes }) => [pairKey(...nodes), [...nodes].sort(byRank)]));
  return [...pairs.values()].sort(([a], [b]) => byRank(a, b));
}

// A place for each variable, and a chain of places for each pair: a long edge gets one in every layer that it crosses.
function arrange(figure) {
  const pairs = downwardPairs(figure);
  const place = (level, width) => ({ level, width, x: 0, links: [] });
  const places = new Map(figure.nodes.map((node) => [node, place(0, contents.variables[node].width)]));
  const ends = pairs.map((pair) => pair.map((node) => places.get(node)));
  for (const [upper, lower] of ends) lower.level = Math.max(lower.level, upper.level + 1);
  for (const source of [...places.values()].filter(({ level }) => level === 0)) {
    const below = ends.filter(([upper]) => upper === source).map(([, lower]) => lower.level);
    if (below.length) source.level = Math.min(...below) - 1;
  }
  const chains = new Map();
  ends.forEach(([upper, lower], at) => {
    const between = Array.from({ length: lower.level - upper.level - 1 }, (_, step) => place(upper.level + step + 1, 0));
    const chain = [upper, ...between, lower];
    chain.forEach((link, step) => link.links.push(...[chain[step - 1], chain[step + 1]].filter(Boolean)));
    chains.set(pairKey(...pairs[at]), chain);
  });
  const everything = [...new Set([...places.values(), ...[...chains.values()].flat()])];
  const layers = [];
  for (const each of everything) (layers[each.level] ??= []).push(each);
  for (let sweep = 0; sweep < SWEEPS; sweep++) (sweep % 2 ? [...layers].reverse() : layers).forEach(spread);
  const left = Math.min(...everything.map(({ x, width }) => x - width / 2)) - BOX_GAP;
  for (const each of everything) Object.assign(each, { x: each.x - left, y: each.level * LAYER_HEIGHT + boxHeight });
  const width = Math.max(...everything.map((each) => each.x + each.width / 2)) + BOX_GAP;
  return { places, chains, width, height: (layers.length - 1) * LAYER_HEIGHT + 2 * boxHeight };
}

// Moves one layer's places towards their neighbours, without overlap.
function spread(layer) {
  for (const each of layer) each.wanted = each.links.length ? mean(each.links.map(({ x }) => x)) : each.x;
  layer.sort((a, b) => a.wanted - b.wanted);
  let edge = -Infinity;
  for (const each of layer) {
    each.x = Math.max(each.wanted, edge + each.width / 2);
    edge = each.x + each.width / 2 + BOX_GAP;
  }
  const drift = mean(layer.map(({ x, wanted }) => x - wanted));
  for (const each of layer) each.x -= drift;
}

// Where the edge towards `next` leaves a box.
function port(box, next) {
  const side = box.links.filter(({ level }) => level === next.level).sort((a, b) => a.x - b.x);
  const step = Math.min(PORT_SPACING, (box.width - markSize) / side.length);
  return [box.x + (side.indexOf(next) - (side.length - 1) / 2) * step, box.y + (Math.sign(next.y - box.y) * boxHeight) / 2];
}

function route({ places, chains }, from, to) {
  const stored = chains.get(pairKey(from, to));
  const chain = stored[0] === places.get(from) ? stored : [...stored].reverse();
  const rise = (Math.sign(chain[1].y - chain[0].y) * boxHeight) / 2;
  const between = chain.slice(1, -1).flatMap(({ x, y }) => [[x, y - rise], [x, y + rise]]);
  return [port(chain[0], chain[1]), ...between, port(chain.at(-1), chain.at(-2))];
}

const along = ([ax, ay], [bx, by], share) => [ax + (bx - ax) * share, ay + (by - ay) * share];

function markShape(mark, tip, towards, lacking) {
  const [dx, dy] = [towards[0] - tip[0], towards[1] - tip[1]];
  const turn = `translate(${tip}) rotate(${(Math.atan2(dy, dx) * 180) / Math.PI})`;
  const half = markSize / 2;
  if (mark === "circle") return svg("circle", { class: "hollow", cx: half, r: half, transform: turn });
  const head = { class: lacking ? "hollow" : "solid", d: `M0,0 l${markSize},${-half} v${markSize} z`, transform: turn };
  return mark === "head" && svg("path", head);
}

function strokeShape(line, path, badgeAt, ...marks) {
  const { badge } = contents.styles[line.style];
  const [x, y] = badgeAt;
  return svg(
    "g",
    { class: `stroke ${line.style}` },
    line.item !== undefined && svg("title", {}, contents.items[line.item].text),
    ["halo", "line"].map((part) => svg("path", { class: part, d: path })),
    marks,
    badge && [svg("circle", { class: "hollow", cx: x, cy: y, r: badgeRadius }), svg("text", { x, y, dy: ".35em" }, badge)],
  );
}

function edgeShape(line, whole) {
  const middle = whole.length / 2;
  const points = line.half ? [along(whole[middle - 1], whole[middle], 0.5), ...whole.slice(middle)] : whole;
  const { lacking } = contents.styles[line.style];
  const first = markShape(line.marks[0], points[0], points[1], lacking);
  const last = markShape(line.marks[1], points.at(-1), points.at(-2), lacking);
  return strokeShape(line, `M${points.join(" ")}`, along(points.at(-2), points.at(-1), 0.33), first, last);
}

function tripleShape(line, layout) {
  const [a, middle, c] = line.nodes;
  const box = layout.places.get(middle);
  const [start, end] = [a, c].map((other) => along(...route(layout, middle, other).slice(0, 2), 0.3));
  const [x, y] = along(start, end, 0.5);
  const sameSide = start[1] > box.y === end[1] > box.y;
  const control = sameSide ? [x, y + Math.sign(y - box.y) * 2 * markSize] : [2 * box.x - x - box.width - BOX_GAP, box.y];
  const dots = [start, end].map(([cx, cy]) => svg("circle", { class: "solid", cx, cy, r: 2.4 }));
  return strokeShape(line, `M${start} Q${control} ${end}`, along([x, y], control, 0.5), dots);
}

function boxShape(text, { x, y, width }, role = "", more = 0) {
  return svg(
    "g",
    { class: `node ${role}` },
    svg("rect", { x: x - width / 2, y: y - boxHeight / 2, width, height: boxHeight, rx: 6 }),
    svg("text", { x, y, dy: ".35em" }, text),
    more > 0 && svg("text", { class: "more", x: x + width / 2 + 3, y, dy: ".35em" }, `+${more}`),
  );
}

const canvas = (width, height, ...shapes) => svg("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, shapes);

// Strokes come in the order of the figure's lines, and boxes in that of its nodes, as in the whole graph's picture.
function drawFigure(figure) {
  const layout = arrange(figure);
  const strokes = figure.lines.map((line) =>
    line.nodes.length === 2 ? edgeShape(line, route(layout, ...line.nodes)) : tripleShape(line, layout),
  );
  const boxes = figure.nodes.map((node) =>
    boxShape(contents.variables[node].name, layout.places.get(node), figure.roles[node], figure.more?.[node]),
  );
  return canvas(layout.width, layout.height, strokes, boxes);
}

function legendEntries(figure) {
  const used = new Set([...figure.lines.map(({ style }) => style), ...Object.values(figure.roles)]);
  const wanted = (table) => Object.entries(table).filter(([name, { label }]) => label && used.has(name));
  const line = (style) => strokeShape({ style }, "M0,10 h40", [20, 10]);
  const box = (role) => svg("g", { class: `node ${role}` }, svg("rect", { x: 2, y: 3, width: 24, height: 14, rx: 4 }));
  return [
    ...wanted(contents.styles).map(([style, { label }]) => html("li", {}, canvas(40, 20, line(style)), label)),
    ...wanted(contents.roles).map(([role, { label }]) => html("li", {}, canvas(28, 20, box(role)), label)),
  ];
}

// Marks the variables and the edges on these paths, and returns their shapes. `related` variables stay undimmed.
function markPaths(drawing, figure, paths, related = []) {
  const nodes = new Set(paths.flat());
  const near = new Set([...nodes, ...related]);
  const runs = paths.flatMap((path) => path.flatMap((_, at) => [path.slice(at, at + 2), path.slice(at, at + 3)]));
  const onPaths = new Set(runs.flatMap((run) => [String(run), String([...run].reverse())]));
  const mark = (shape, chosen, isNear) => {
    shape.classList.toggle("chosen", chosen);
    shape.classList.toggle("related", isNear);
  };
  drawing.querySelectorAll(".stroke").forEach((shape, at) => {
    const ends = figure.lines[at].nodes;
    mark(shape, onPaths.has(String(ends)), ends.every((node) => near.has(node)));
  });
  drawing.querySelectorAll(".node").forEach((shape, at) => mark(shape, nodes.has(figure.nodes[at]), near.has(figure.nodes[at])));
  return [...drawing.querySelectorAll(".chosen")];
}
