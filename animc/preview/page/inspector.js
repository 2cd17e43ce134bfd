// The model's values, and the scene's coordinates under the pointer.

const table = document.getElementById("values");
const pointer = document.getElementById("pointer");
const picture = document.getElementById("picture");

let info = null; // of the frame shown
let spot = null; // the pointer, in shares of the picture's width and height

export function showInspector(newInfo) {
  info = newInfo;
  const rows = info.values;
  while (table.rows.length > rows.length) table.deleteRow(-1);
  rows.forEach(([name, numbers], place) => {
    const row = table.rows[place] ?? table.insertRow();
    const text = numbers.map(written).join(", ");
    const isAngle = info.angles.includes(name) && numbers.length === 1 && numbers[0] !== null;
    const per = ["", "/s", "/s²", "/s³"][name.length - name.replace(/'+$/, "").length] ?? "/sⁿ";
    const cells = isAngle
      ? [name, `${text} rad${per}`, `${written(Number(((numbers[0] * 180) / Math.PI).toPrecision(12)))}°${per}`]
      : [name, "", numbers.length > 1 ? `[${text}]` : text];
    cells.forEach((content, column) => {
      const cell = row.cells[column] ?? row.insertCell();
      if (cell.textContent !== content) cell.textContent = content;
    });
  });
  showPointer();
}

function written(number) {
  if (number === null) return "not finite";
  const size = Math.abs(number);
  if (Number.isInteger(number) && size < 1e9) return String(number);
  return size < 1e-3 || size >= 1e5 ? number.toExponential(3) : number.toPrecision(5);
}

function showPointer() {
  pointer.textContent = "";
  if (!info || !spot) return;
  const [x, y] = [spot.x * info.width, spot.y * info.height];
  const view = info.views.findLast(({ window: [l, t, r, b] }) => l <= x && x <= r && t <= y && y <= b);
  if (!view) return;
  if (view.camera) {
    const [azimuth, elevation] = view.camera.map((angle) => Math.round(angle));
    pointer.textContent = `azimuth ${azimuth}°, elevation ${elevation}°${view.name && ` in ${view.name}`}`;
    return;
  }
  const [left, top, right, bottom] = view.window;
  const [readX, readY] = [0, 1].map((axis) => (view.logs?.[axis] ? alongLog : along));
  const point = [readX(view.x, x - left, right - left, view.unit), readY(view.y, y - top, bottom - top, view.unit)];
  pointer.textContent = [`[${point.join(", ")}]`, view.unit, view.name && `in ${view.name}`].filter(Boolean).join(" ");
}

// A coordinate, with as many digits as tell one pixel from the next.
function along([first, last], pixels, length, unit) {
  const pixel = (last - first) / length;
  const digits = unit === "px" ? 0 : Math.ceil(-Math.log10(Math.abs(pixel)) - 1e-6);
  const value = first + pixels * pixel;
  return digits < -3 || digits > 8 ? value.toExponential(3) : value.toFixed(Math.max(digits, 0));
}

// The ends of a logarithmic axis are powers of ten.
function alongLog([first, last], pixels, length) {
  return (10 ** (first + (pixels * (last - first)) / length)).toPrecision(4);
}

picture.addEventListener("pointermove", (event) => {
  const box = picture.getBoundingClientRect();
  spot = { x: (event.clientX - box.left) / box.width, y: (event.clientY - box.top) / box.height };
  showPointer();
});
picture.addEventListener("pointerleave", () => {
  spot = null;
  showPointer();
});
