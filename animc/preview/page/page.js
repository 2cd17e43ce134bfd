// Follows the server's status, and plays the frames that it draws.

import { showInspector } from "/inspector.js";
import { resetSliders, showSliders } from "/sliders.js";

const element = (id) => document.getElementById(id);
const [stage, picture, scrubber, play] = ["stage", "picture", "scrubber", "play"].map(element);
const MARGIN = 20; // px around the picture
const SLOW_MS = 400; // Quicker work is not announced.
const IDLE_MS = 200;
const NEWLINE = 10;

let status = { scene: null, busy: true };
let connected = true;
let time = Number(sessionStorage.getItem("time")) || 0; // The place is a time, so it outlasts a new fps.
let playing = null; // the moment, by performance.now(), that was time 0
let shown = ""; // the request that the picture answers
let drawingSince = null;
let busySince = 0;
let frameError = null;
let timer;

const frameNumber = () => Math.min(Math.floor(time * status.scene.fps + 1e-6), status.scene.frames - 1);

async function followStatus() {
  for (;;) {
    try {
      const after = connected && status.version !== undefined ? `?after=${status.version}` : "";
      const wasBusy = status.busy;
      status = await (await fetch(`/status${after}`)).json();
      connected = true;
      if (!wasBusy) busySince = performance.now();
    } catch {
      connected = false;
      await new Promise((resolve) => setTimeout(resolve, 1000));
      continue;
    }
    showStatus();
    refresh();
  }
}

function showStatus() {
  const { scene, file } = status;
  element("title").textContent = scene?.title || file;
  document.title = `${scene?.title || file} · animc`;
  showSliders(status.sliders);
  if (!scene) return;
  const about = [scene.title && file, scene.size.join(" × "), `${Number(scene.fps.toFixed(3))} fps`];
  element("about").textContent = about.filter(Boolean).join("  ·  ");
  scrubber.max = scene.frames - 1;
}

function setText(id, text) {
  const target = element(id);
  if (target.textContent !== (text ?? "")) target.textContent = text;
  target.hidden = !text;
}

function showState(now) {
  const error = status.error ?? frameError;
  setText("error", error);
  setText("warnings", error ? null : status.scene?.warnings);
  let [text, mood] = ["Up to date", "good"];
  if (!connected) [text, mood] = ["The preview has stopped", "bad"];
  else if (status.busy && (!status.scene || now - busySince > SLOW_MS)) [text, mood] = ["Simulating…", ""];
  else if (error) [text, mood] = [picture.hidden ? "Error" : "Error: this is the last good picture", "bad"];
  else if (drawingSince !== null && now - drawingSince > SLOW_MS) [text, mood] = ["Drawing…", ""];
  setText("state", text);
  element("state").className = mood;
}

// Brings the page up to date. While it is paused, it does no more than that a few times a second.
function refresh() {
  clearTimeout(timer);
  const now = performance.now();
  showState(now);
  const halfFrame = playing !== null && status.scene ? 500 / status.scene.fps : Infinity; // ms
  timer = setTimeout(refresh, Math.min(halfFrame, IDLE_MS));
  if (!status.scene) return;
  const { fps, frames } = status.scene;
  if (playing !== null && !document.hidden) time = ((now - playing) / 1000) % (frames / fps);
  const number = frameNumber();
  if (scrubber.valueAsNumber !== number) scrubber.value = number;
  setText("time", `${(number / fps).toFixed(2)} / ${(frames / fps).toFixed(2)} s`);
  setText("frame", `frame ${number}`);
  draw();
}

// One frame is asked for at a time, and always the newest: a slow scene drops frames but keeps its pace.
async function draw() {
  const [width, height] = status.scene.size;
  const zoom = Math.min((stage.clientWidth - 2 * MARGIN) / width, (stage.clientHeight - 2 * MARGIN) / height);
  const pixels = Math.min(Math.max(Math.floor(width * zoom * devicePixelRatio), 16), 4096);
  const number = frameNumber();
  const request = `/frame?number=${number}&width=${pixels}&version=${status.frames_version}`;
  if (drawingSince !== null || request === shown || !connected) return;
  drawingSince = performance.now();
  try {
    const response = await fetch(request);
    if (!response.ok) return;
    const bytes = new Uint8ClampedArray(await response.arrayBuffer());
    const end = bytes.indexOf(NEWLINE);
    const info = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
    shown = request;
    frameError = info.error;
    if (frameError) return;
    if (picture.width !== info.width || picture.height !== info.height) {
      Object.assign(picture, { width: info.width, height: info.height });
    }
    picture.getContext("2d").putImageData(new ImageData(bytes.subarray(end + 1), info.width), 0, 0);
    picture.style.width = `${pixels / devicePixelRatio}px`;
    picture.dataset.frame = number;
    picture.hidden = false;
    showInspector(info);
  } catch (error) {
    if (!(error instanceof TypeError)) throw error; // A lost connection is followStatus's to report.
  } finally {
    drawingSince = null;
    if (shown === request) refresh();
  }
}

function setPlaying(on) {
  if (!status.scene) return;
  time = frameNumber() / status.scene.fps;
  playing = on ? performance.now() - time * 1000 : null;
  play.classList.toggle("playing", on);
  play.ariaLabel = on ? "Pause" : "Play";
  refresh();
}

function goTo(number) {
  if (!status.scene) return;
  time = Math.min(Math.max(number, 0), status.scene.frames - 1) / status.scene.fps;
  setPlaying(false);
}

const toggle = () => setPlaying(playing === null);
const step = (frames) => status.scene && goTo(frameNumber() + frames);

play.addEventListener("click", toggle);
element("back").addEventListener("click", () => step(-1));
element("forward").addEventListener("click", () => step(1));
scrubber.addEventListener("input", () => goTo(scrubber.valueAsNumber));
addEventListener("pagehide", () => sessionStorage.setItem("time", time));

// A clicked button gives up the focus, so that Space plays. One reached with Tab keeps Space for itself.
addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target.type === "number") return;
  const stride = event.shiftKey && status.scene ? Math.max(Math.round(status.scene.fps), 1) : 1;
  const anywhere = { " ": target.tagName === "BUTTON" ? null : toggle, r: resetSliders, R: resetSliders };
  const moves = {
    ArrowLeft: () => step(-stride),
    ArrowRight: () => step(stride),
    Home: () => goTo(0),
    End: () => goTo(Infinity),
  };
  const action = anywhere[key] ?? (target.closest(".slider") ? null : moves[key]);
  if (!action) return;
  event.preventDefault();
  action();
});

followStatus();
refresh();
