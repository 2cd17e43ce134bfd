// A slider and a number box for each param.

const list = document.getElementById("sliders");
const reset = document.getElementById("reset");
const overrides = document.getElementById("overrides");

let rows = [];
let layout = "";
const unsent = new Map();
let sending = false;
let touchedAt = -Infinity;
const HANDS_OFF_MS = 700; // The server's values lag behind a drag, and must not pull the handle back.

export function showSliders(sliders) {
  const newLayout = JSON.stringify(sliders.map(({ value, ...fixed }) => fixed));
  const rebuilt = newLayout !== layout;
  if (rebuilt) {
    layout = newLayout;
    rows = sliders.map(makeRow);
    list.replaceChildren(...rows.map((row) => row.element));
    document.getElementById("params").hidden = !rows.length;
  }
  if (rebuilt || (!sending && performance.now() - touchedAt > HANDS_OFF_MS)) {
    sliders.forEach(({ value }, place) => rows[place].value !== value && show(rows[place], value));
  }
  showOverrides();
}

export function resetSliders() {
  for (const row of rows) if (row.value !== row.start) move(row, row.start);
}

function makeRow({ name, unit, start, low, high, step }) {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const box = make("input", { type: "number", step: "any", ariaLabel: `${name} as a number` });
  const range = make("input", { type: "range", min: low, max: high, step, ariaLabel: name });
  const element = make("div", { className: "slider" });
  element.append(make("span", { textContent: name }), box, make("span", { textContent: unit }), range);
  const row = { name, unit, start, element, box, range };
  range.addEventListener("input", () => move(row, range.valueAsNumber));
  box.addEventListener("change", () => move(row, Number.isFinite(box.valueAsNumber) ? box.valueAsNumber : start));
  return row;
}

function show(row, value) {
  row.value = row.box.value = row.range.value = value;
  row.element.classList.toggle("moved", value !== row.start);
}

function showOverrides() {
  const moved = rows.filter((row) => row.value !== row.start);
  overrides.textContent = moved.map((row) => `--set ${row.name}=${row.value}`).join(" ");
  overrides.hidden = reset.disabled = !moved.length;
}

async function move(row, value) {
  touchedAt = performance.now();
  show(row, value);
  showOverrides();
  unsent.set(row.name, value);
  if (sending) return;
  sending = true; // One request at a time, so that they cannot overtake each other.
  while (unsent.size) {
    const body = JSON.stringify(Object.fromEntries(unsent));
    unsent.clear();
    // If this fails, the next status says why, and puts the handle back.
    await fetch("/sliders", { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(() => {});
  }
  sending = false;
}

reset.addEventListener("click", resetSliders);
