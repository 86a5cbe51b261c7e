const SYMBOLS = { C: "♣", D: "♦", H: "♥", S: "♠" };
const AS_TEXT = "\uFE0E"; // or phones draw the suits as emoji
const byId = (id) => document.getElementById(id);
const last = steps.length - 1;
let shown = 0;

// A step has only the columns that it changed.
steps.forEach((step, number) => {
  step.columns = Object.assign(number ? [...steps[number - 1].columns] : [], step.changed);
});

function box(className, ...contents) {
  const element = document.createElement("div");
  element.className = className;
  element.append(...contents);
  return element;
}

function drawCard(name, { isDown = false, isFresh = false } = {}) {
  if (isDown && !(name && byId("reveal").checked)) return box("card down back");
  const [rank, suit] = name;
  const card = box("card", rank.replace("T", "10") + SYMBOLS[suit] + AS_TEXT);
  card.dataset.suit = SYMBOLS[suit] + AS_TEXT;
  card.classList.toggle("red", "DH".includes(suit));
  card.classList.toggle("down", isDown);
  card.classList.toggle("fresh", isFresh);
  return card;
}

function drawColumn(column, before, place) {
  const cards = column.cards.map((name, depth) => {
    const isDown = depth < column.down;
    const isFresh = !isDown && (depth < before.down || name !== before.cards[depth]);
    return drawCard(name, { isDown, isFresh });
  });
  return box("column", box("label", place + 1), box("place", ...cards));
}

function show(number) {
  shown = Math.min(Math.max(number, 0), last);
  const step = steps[shown];
  const before = steps[Math.max(shown - 1, 0)];
  byId("slider").value = shown;
  byId("count").textContent = `Move ${shown} of ${last}.`;
  byId("words").textContent = step.words;
  byId("first").disabled = byId("back").disabled = shown === 0;
  byId("last").disabled = byId("next").disabled = shown === last;

  byId("stock-label").textContent = `Stock ${step.stock}`;
  byId("stock").replaceChildren(step.stock ? drawCard(null, { isDown: true }) : "");
  byId("pile-label").textContent = `Pile ${step.piled}`;
  const isFresh = step.piled > before.piled;
  byId("pile").replaceChildren(step.top ? drawCard(step.top, { isFresh }) : "");
  byId("aces").replaceChildren(
    ...step.aces.map((ace, place) => drawCard(ace, { isFresh: place >= before.aces.length })),
  );
  byId("columns").classList.toggle("revealed", byId("reveal").checked);
  byId("columns").replaceChildren(
    ...step.columns.map((column, place) => drawColumn(column, before.columns[place], place)),
  );
  // The table never shrinks, so that the page keeps still.
  byId("columns").style.minHeight = `${byId("columns").offsetHeight}px`;
}

const jumps = { first: () => 0, back: () => shown - 1, next: () => shown + 1, last: () => last };
const keys = { Home: "first", ArrowLeft: "back", ArrowRight: "next", End: "last" };
for (const [id, target] of Object.entries(jumps)) byId(id).onclick = () => show(target());
byId("slider").oninput = (event) => show(Number(event.target.value));
byId("reveal").onchange = () => show(shown);
document.onkeydown = (event) => {
  if (!(event.key in keys) || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault(); // or a slider with the focus would step as well
  show(jumps[keys[event.key]]());
};
show(0);
