for (const scene of document.querySelectorAll(".scene")) {
  const buttons = [...scene.querySelectorAll(".frames button")];
  const diffs = [...scene.querySelectorAll(".frame-diff")];
  const show = (chosen) => {
    buttons.forEach((button, n) => button.setAttribute("aria-pressed", n === chosen));
    diffs.forEach((diff, n) => (diff.hidden = n !== chosen));
    scene.querySelector(".track").style.setProperty("--at", buttons[chosen].dataset.at);
  };
  buttons.forEach((button, n) => button.addEventListener("click", () => show(n)));
  if (buttons.length) show(Math.max(0, diffs.findIndex((diff) => diff.querySelector(".wipe"))));
}

for (const wipe of document.querySelectorAll(".wipe")) {
  for (const image of wipe.querySelectorAll("img")) {
    image.src = wipe.parentElement.querySelector(`.${image.alt} img`).src;
  }
  const slider = wipe.querySelector("input");
  slider.addEventListener("input", () => wipe.style.setProperty("--wipe", `${slider.value}%`));
}
