const SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const AS_TEXT = "\uFE0E"; // or phones draw the suits as emoji
const COLUMNS = 10;
const byId = (id) => document.getElementById(id);
const last = steps.length - 1;
const deals = [...steps.keys()].filter((number) => steps[number].isDeal);
let shown = 0;

// A step has only the columns that it changed.
steps.forEach((step, number) => {
  step.columns = Object.assign(number ? [...steps[number - 1].columns] : [], step.changed);
});

const withPlainSuits = (text) => text.replace(/[♣♦♥♠]/g, `$&${AS_TEXT}`);

function box(className, ...contents) {
  const element = document.createElement("div");
  element.className = className;
  element.append(...contents);
  return element;
}

function drawCard([rank, suit], mark = "") {
  const face = document.createElement("span");
  face.textContent = withPlainSuits(rank.replace("T", "10") + SYMBOLS[suit]);
  face.dataset.suit = withPlainSuits(SYMBOLS[suit]);
  return box(`card ${"DH".includes(suit) ? "red" : ""} ${mark}`, face);
}

// The marks are those of the last cards.
function drawCards(names, marks = []) {
  return names.map((name, depth) => drawCard(name, marks[marks.length - names.length + depth]));
}

function drawColumn({ cards, down }, place, marks) {
  const hidden = cards
    .slice(0, down)
    .map((name) => (byId("reveal").checked ? drawCard(name, "down") : box("card back")));
  return box("column", box("label", place + 1), ...hidden, ...drawCards(cards.slice(down), marks));
}

function drawOrder(left) {
  if (!byId("show-stock").checked) return [];
  const cards = stock.slice(stock.length - left);
  const rows = [];
  while (cards.length) rows.push(box("row", ...drawCards(cards.splice(0, COLUMNS))));
  const caption = left ? "The stock from its top, a row for each deal" : "The stock is empty";
  return [box("label", caption), ...rows];
}

const [STRIP, BACK, ABOVE_THE_COLUMNS] = [11.5, 3, 105]; // in pixels, at least
const CHOICES = ["reveal", "show-stock"];

function show(number) {
  shown = Math.min(Math.max(number, 0), last);
  const step = steps[shown];
  byId("slider").value = shown;
  byId("count").textContent = `Move ${shown} of ${last}.`;
  byId("move").textContent = withPlainSuits(step.words);
  byId("happenings").textContent = withPlainSuits(step.happenings);
  byId("ending").textContent = shown === last ? ending : "";
  for (const [id, target] of Object.entries(jumps)) {
    byId(id).disabled = !(target() in steps) || target() === shown;
  }

  byId("stock-label").textContent = `Stock ${step.stock}`;
  byId("stock").replaceChildren(step.stock ? box("card back") : "");
  byId("pile-label").textContent = `Pile ${step.piled}`;
  byId("pile").replaceChildren(...drawCards(step.pile, step.marks.pile));
  byId("aces").replaceChildren(...drawCards(step.aces, step.marks.aces));
  byId("columns").replaceChildren(
    ...step.columns.map((column, place) => drawColumn(column, place, step.marks[place])),
  );
  byId("order").replaceChildren(...drawOrder(step.stock));
  byId("laying-out").hidden = shown > 0;
  byId("grey").hidden = !byId("reveal").checked;

  // The page scrolls rather than make the type too small to read.
  const back = byId("reveal").checked ? STRIP : BACK;
  const heights = step.columns.map(({ cards, down }) => down * back + (cards.length - down) * STRIP);
  const least = ABOVE_THE_COLUMNS + Math.max(...heights) + byId("order").offsetHeight;
  document.body.style.setProperty("--least-table", `${least}px`);
}

// Browsers refuse a page that changes its address too often, as a held key would.
const MOST_WRITES = 25;
let recentWrites = 0;
let postponed;

function goTo(number) {
  show(number ?? shown);
  const address = [`#move-${shown}`, ...CHOICES.filter((id) => byId(id).checked)].join("&");
  const write = () => history.replaceState(null, "", address);
  clearTimeout(postponed);
  if (recentWrites < MOST_WRITES) {
    recentWrites++;
    setTimeout(() => recentWrites--, 10_000);
    write();
  } else {
    postponed = setTimeout(write, 250);
  }
}

const jumps = {
  first: () => 0,
  back: () => shown - 1,
  next: () => shown + 1,
  last: () => last,
  "previous-deal": () => deals.findLast((number) => number < shown),
  "next-deal": () => deals.find((number) => number > shown),
};
const keys = {
  Home: "first",
  ArrowLeft: "back",
  ArrowRight: "next",
  End: "last",
  PageUp: "previous-deal",
  PageDown: "next-deal",
};
for (const [id, target] of Object.entries(jumps)) byId(id).onclick = () => goTo(target());
byId("slider").oninput = (event) => goTo(Number(event.target.value));
for (const id of CHOICES) byId(id).onchange = () => goTo(shown);
document.onkeydown = (event) => {
  if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault(); // or a slider with the focus would step as well
  goTo(jumps[keys[event.key]]());
};
window.onhashchange = () => {
  for (const id of CHOICES) byId(id).checked = location.hash.split("&").includes(id);
  show(Number(location.hash.match(/\d+/) ?? 0));
};
window.onhashchange();
