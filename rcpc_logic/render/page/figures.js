// What the scripts do to a drawing: mark paths in it, give it a legend, and save it.

const SMALLEST_FIGURE = 0.7; // a wider figure scrolls
const SAVED = { margin: 16, row: 22, letter: 8.1, sample: 54 }; // pixels
const PNG_SCALE = 3; // sharp on a projector
const LARGEST_PNG = 8000; // pixels along a side; browsers refuse much larger canvases
const LEFT_OUT = "+n: edges left out";

function legendEntries({ legend, cut, marks, paths }) {
  return [
    ...legend.map(([number, words]) => html("li", {}, number !== null && drawing(number), words)),
    marks && paths.length > 0 && html("li", {}, html("span", { class: "marked" }), marks),
    cut && html("li", { class: "quiet" }, LEFT_OUT),
  ].filter(Boolean);
}

// Marks the variables and the edges on these paths, and returns their shapes. `related` variables stay undimmed.
function markPaths(drawn, figure, paths, related = []) {
  const nodes = new Set(paths.flat());
  const near = new Set([...nodes, ...related]);
  const runs = paths.flatMap((path) => path.flatMap((_, at) => [path.slice(at, at + 2), path.slice(at, at + 3)]));
  const onPaths = new Set(runs.flatMap((run) => [String(run), String([...run].reverse())]));
  const mark = (shape, chosen, isNear) => {
    shape.classList.toggle("chosen", chosen);
    shape.classList.toggle("related", isNear);
  };
  drawn.querySelectorAll(".stroke").forEach((shape, at) => {
    const ends = figure.lines[at];
    mark(shape, onPaths.has(String(ends)), ends.every((node) => near.has(node)));
  });
  drawn.querySelectorAll(".node").forEach((shape, at) => mark(shape, nodes.has(figure.nodes[at]), near.has(figure.nodes[at])));
  return [...drawn.querySelectorAll(".chosen")];
}

function figureElement(figure) {
  const drawn = drawing(figure.drawing);
  markPaths(drawn, figure, figure.paths);
  const { width } = drawn.viewBox.baseVal;
  Object.assign(drawn.style, { width: `clamp(${width * SMALLEST_FIGURE}px, 100%, ${width}px)`, height: "auto" });
  return html("figure", {}, drawn, html("ul", { class: "legend" }, legendEntries(figure)));
}

// A fresh copy with its legend below. Away from the page's styles it is unmarked, and dark on white.
function standalone(figure) {
  const { margin, row, letter, sample } = SAVED;
  const graph = drawing(figure.drawing);
  const size = graph.viewBox.baseVal;
  const entries = [...figure.legend, ...(figure.cut ? [[null, LEFT_OUT]] : [])];
  const width = Math.ceil(Math.max(size.width, ...entries.map(([, words]) => 2 * margin + sample + letter * words.length)));
  const height = size.height + entries.length * row + margin;
  const legend = entries.map(([number, words], at) =>
    svg("g", { transform: `translate(${margin} ${size.height + at * row})` }, number !== null && drawing(number), svg("text", { x: number === null ? 2 : sample, y: 14 }, words)),
  );
  graph.setAttribute("x", (width - size.width) / 2);
  const font = Object.fromEntries(["font-family", "font-size"].map((name) => [name, graph.getAttribute(name)]));
  return svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, ...font }, svg("rect", { width, height, fill: "white" }), graph, legend);
}

async function asPng(text) {
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const scale = Math.min(PNG_SCALE, LARGEST_PNG / Math.max(image.width, image.height));
  const canvas = html("canvas", { width: Math.round(image.width * scale), height: Math.round(image.height * scale) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

async function save(figure, kind) {
  const text = new XMLSerializer().serializeToString(standalone(figure));
  const file = kind === "png" ? await asPng(text) : new Blob([text], { type: "image/svg+xml" });
  html("a", { href: URL.createObjectURL(file), download: `graph.${kind}` }).click();
}
