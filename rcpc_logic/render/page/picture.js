// The main picture: the whole graph where it can be read, and otherwise a close-up. The browser's scrolling pans it.

const LARGEST_FIT = 1.7; // a tiny graph is enlarged so far, and no further
const READABLE = 0.85;
const TOO_SMALL = 0.6; // below this scale, what was chosen is shown in a close-up
const ZOOM_STEP = 1.3;
const ZOOM_RANGE = [0.05, 4];
const TANGLE = 0.35; // below this one, the page opens with a close-up of the findings
const FRAME = 30; // pixels kept clear round what is brought into view
const DRAG_SLACK = 4; // pixels that a click may move

class Picture {
  #viewport = byId("viewport");
  #whole = contents.graph.drawing !== null && drawing(contents.graph.drawing);
  #choice = null;
  #staysClose = false;
  #drawing;
  #figure;
  #scale = 1;

  constructor({ onItem, onVariable }) {
    byId("views").hidden = !this.#whole || !contents.closeUps.length;
    this.#listenToControls();
    this.#listenToPointer(onItem, onVariable);
  }

  // A choice has `paths` to mark, and perhaps `related` variables.
  show(choice) {
    this.#choice = choice;
    if (this.#whole && !(this.#staysClose && choice)) {
      const scale = this.#showWhole();
      const readable = choice ? scale >= TOO_SMALL : scale >= TANGLE;
      if (readable || !contents.closeUps.length) return;
    }
    this.#showCloseUp();
  }

  fit() {
    const { width, height } = this.#drawing.viewBox.baseVal;
    const room = this.#viewport;
    this.#zoom(Math.min(LARGEST_FIT, (room.offsetWidth - 2) / width, (room.offsetHeight - 2) / height));
  }

  #showWhole() {
    if (this.#drawing !== this.#whole || !this.#choice) this.#display(this.#whole, contents.graph);
    byId("caption").textContent = this.#choice ? "" : "Choose a line or a variable to see why.";
    return this.#mark();
  }

  // The close-up that has most of the choice. Before anything is chosen that is the first, which has the first finding.
  #showCloseUp() {
    const [wanted, related] = [new Set(this.#choice?.paths.flat()), new Set(this.#choice?.related)];
    const worth = ({ nodes }) => nodes.reduce((sum, node) => sum + (wanted.has(node) ? nodes.length : related.has(node) / 2) / nodes.length, 0);
    const figure = contents.closeUps.reduce((best, other) => (worth(other) > worth(best) ? other : best));
    this.#display(drawing(figure.drawing), figure);
    byId("caption").textContent = `${figure.nodes.length} of ${contents.graph.nodes.length.toLocaleString("en")} variables.`;
    if (this.#scale < TOO_SMALL) this.#zoom(TOO_SMALL);
    this.#mark();
  }

  #display(drawing, figure) {
    [this.#drawing, this.#figure] = [drawing, figure];
    this.#viewport.replaceChildren(drawing);
    byId("caption").classList.toggle("hint", drawing === this.#whole);
    byId("legend").replaceChildren(...legendEntries(figure));
    byId("view-whole").setAttribute("aria-pressed", drawing === this.#whole);
    byId("view-close").setAttribute("aria-pressed", drawing !== this.#whole);
    this.fit();
  }

  // Marks the choice and brings it into view. Returns the scale that this takes.
  #mark() {
    const shapes = markPaths(this.#drawing, this.#figure, this.#choice?.paths ?? [], this.#choice?.related);
    this.#drawing.classList.toggle("choosing", shapes.length > 0 && this.#drawing === this.#whole);
    if (!shapes.length) return this.#scale;
    const [boxes, room] = [shapes.map((shape) => shape.getBBox()), this.#viewport];
    const extent = (start, length) => [Math.min(...boxes.map((b) => b[start])), Math.max(...boxes.map((b) => b[start] + b[length]))];
    const [[left, right], [top, bottom]] = [extent("x", "width"), extent("y", "height")];
    const fitting = Math.min((room.clientWidth - FRAME) / (right - left), (room.clientHeight - FRAME) / (bottom - top));
    const readable = this.#scale < TOO_SMALL ? READABLE : this.#scale;
    this.#zoom(Math.min(readable, fitting), [(left + right) / 2, (top + bottom) / 2]);
    return this.#scale;
  }

  // `centre` is the point of the drawing to put in the middle: by default, the one that is there now.
  #zoom(scale, centre = this.#centre()) {
    const [room, { width, height }] = [this.#viewport, this.#drawing.viewBox.baseVal];
    this.#scale = Math.min(Math.max(scale, ZOOM_RANGE[0]), ZOOM_RANGE[1]);
    Object.assign(this.#drawing.style, { width: `${width * this.#scale}px`, height: `${height * this.#scale}px` });
    room.scrollTo(centre[0] * this.#scale - room.clientWidth / 2, centre[1] * this.#scale - room.clientHeight / 2);
  }

  #centre() {
    const [room, drawn] = [this.#viewport, this.#drawing].map((element) => element.getBoundingClientRect());
    return [(room.x + room.width / 2 - drawn.x) / this.#scale, (room.y + room.height / 2 - drawn.y) / this.#scale];
  }

  #listenToControls() {
    const zoomBy = (factor) => this.#zoom(this.#scale * factor);
    const view = (close) => {
      this.#staysClose = close;
      close ? this.#showCloseUp() : this.#showWhole();
    };
    byId("view-whole").addEventListener("click", () => view(false));
    byId("view-close").addEventListener("click", () => view(true));
    for (const kind of ["svg", "png"]) byId(`save-${kind}`).addEventListener("click", () => save(this.#figure, kind));
    byId("zoom-in").addEventListener("click", () => zoomBy(ZOOM_STEP));
    byId("zoom-out").addEventListener("click", () => zoomBy(1 / ZOOM_STEP));
    byId("zoom-fit").addEventListener("click", () => this.fit());
    this.#viewport.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      const factor = { "+": ZOOM_STEP, "=": ZOOM_STEP, "-": 1 / ZOOM_STEP }[key];
      if (factor && !ctrlKey && !metaKey) zoomBy(factor);
    });
    this.#viewport.addEventListener("wheel", (event) => {
      if (!event.ctrlKey) return; // a touchpad's pinch arrives as this too
      event.preventDefault();
      zoomBy(ZOOM_STEP ** (-event.deltaY / 100));
    });
  }

  #listenToPointer(onItem, onVariable) {
    const room = this.#viewport;
    let dragged = 0;
    room.addEventListener("pointerdown", () => (dragged = 0));
    room.addEventListener("pointermove", ({ buttons, pointerType, movementX, movementY }) => {
      if (buttons !== 1 || pointerType !== "mouse") return;
      dragged += Math.hypot(movementX, movementY);
      room.scrollBy(-movementX, -movementY);
    });
    room.addEventListener("click", ({ target }) => {
      if (dragged > DRAG_SLACK) return;
      const place = (selector) => [...room.querySelectorAll(selector)].indexOf(target.closest(selector));
      const [node, item] = [this.#figure.nodes[place(".node")], this.#figure.items[place(".stroke")]];
      if (node !== undefined) onVariable(node);
      else if (Number.isInteger(item)) onItem(item);
    });
  }
}
