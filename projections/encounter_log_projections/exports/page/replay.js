// Shows what the export worked out. Text only ever enters the page as text nodes.
"use strict";
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const steps = data.steps;
const SIGNS = { dead: "✕", down: "▼", corrected: "◆" };
const CHART = { width: 300, top: 16, bottom: 84 };
const PLAY_MS = 1600;
const followers = []; // each is told when the step changes
let current = 0;
let timer = null;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}
const el = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const span = (kind, ...children) => el("span", { class: kind }, ...children);
const list = (kind, lines) => lines.length > 0 && el("ul", { class: kind }, lines.map((x) => el("li", {}, x)));
const show = (id, ...children) => { $(id).replaceChildren(); fill($(id), {}, children); };
const struck = (step) => (["undone", "lapsed"].includes(step.mark) ? "struck" : "");
const link = (step) => `#entry-${step.entry}`;

// The step and its Status Boxes

function stepCard(step) {
  const corrections = step.corrections.map(([text, why]) => el("p", {}, text, why && el("q", {}, why)));
  const ruling = [step.mark && el("b", {}, `${SIGNS.corrected} ${step.mark}`), ...step.notes.map((x) => el("p", {}, x)), ...corrections];
  return [
    el("p", { class: "eyebrow" }, step.place.filter(Boolean).join(" · ") || "Between Episodes"),
    el("h2", { class: struck(step) }, step.text),
    list("", step.details),
    ruling.some(Boolean) && el("div", { class: "ruling" }, ruling),
    el("p", { class: "hint" }, el("a", { href: link(step), title: "A link to this step" }, `Entry ${step.entry}`), ` · ${step.time}`),
  ];
}

function picture(gauge, change) {
  if (gauge.style === "boxes" && gauge.max <= 12) {
    return span("ticks", Array.from({ length: gauge.max }, (_, n) => el("i", {}, n < gauge.ticked && "✕")));
  }
  const part = (kind, value) => el("i", { class: kind, style: `width:${(100 * value) / (gauge.max || Infinity)}%` });
  return span("bar", change && part("was", change.was), part("", gauge.value));
}

function gaugeRow(gauge, change) {
  const number = span("", change && span("by", change.by), span("reading", gauge.reading));
  const attributes = { "data-gauge": gauge.label, title: gauge.note };
  if (gauge.style === "counter") return el("span", attributes, span("label", gauge.label), number);
  return el("div", { ...attributes, class: `gauge as-${gauge.style}${gauge.echo ? " echo" : ""}` }, span("label", gauge.label), picture(gauge, change), number);
}

function statusBox(box, step) {
  const changed = step.changed[box.id];
  const moved = new Map(Object.entries(changed ? changed.gauges : {}));
  const rows = (counters) =>
    box.gauges.filter((g) => (g.style === "counter") === counters).map((g) => gaugeRow(g, moved.get(g.label)));
  const chip = (text) => el("li", { class: changed && changed.chips.includes(text) ? "new" : "" }, text);
  const kind = ["box", changed && "changed", box.offstage && "offstage"].filter(Boolean).join(" ");
  return el(
    "article",
    { class: kind, "data-name": box.name, "data-word": box.word },
    el("h3", {}, box.name, box.npc && span("eyebrow", "NPC"), step.turn === box.id && span("eyebrow turn", "▸ Turn")),
    rows(false),
    rows(true).length > 0 && el("div", { class: "counters" }, rows(true)),
    box.chips.length > 0 && el("ul", { class: "chips" }, box.chips.map(chip)),
    list("lines", box.lines),
  );
}

function nearby() {
  const first = Math.max(0, Math.min(current - 3, steps.length - 7));
  return steps.slice(first, first + 7).map((step) => {
    const here = step === steps[current] ? { "aria-current": "step" } : {};
    const text = span(struck(step), step.mark && span("corrected", `${SIGNS.corrected} `), step.text);
    return el("li", {}, el("a", { href: link(step), ...here }, span("", String(step.entry)), text));
  });
}

// The timeline, the charts and the statistics

function timeline() {
  const grow = (size) => `flex-grow:${size}`;
  show("scenes", data.scenes.map((scene) => el(
    "div",
    { class: scene.fight ? "scene fight" : "scene", style: grow(scene.size) },
    span("", scene.label),
    el("div", { class: "rounds" }, scene.rounds.map(([name, size]) => el("div", { class: "round", style: grow(size) }, name))),
  )));
  const pins = new Map(data.charts.flatMap((chart) => chart.marks));
  steps.forEach((step, index) => step.mark && pins.set(index, "corrected"));
  show("pins", [...pins].map(([index, kind]) =>
    el("span", { class: kind, style: `left:${(100 * (index + 0.5)) / steps.length}%` }, SIGNS[kind])));
  // The thumb stands in the middle of its step's share of the timeline.
  const margin = 50 / steps.length;
  Object.assign($("scrubber").style, { left: `calc(${margin}% - 3px)`, width: `calc(${100 - 2 * margin}% + 6px)` });
  $("scrubber").max = steps.length - 1;
}

function chartFigure(chart) {
  const x = (step) => (CHART.width * step) / Math.max(steps.length - 1, 1);
  const series = Object.values(chart.series);
  const lines = series.flatMap((each, index) => {
    const y = (height) => CHART.bottom - ((CHART.bottom - CHART.top) * height) / each.top;
    const start = x(each.points[0][0]);
    const path = `M${start} ${y(each.points[0][1])}${each.points.map(([s, h]) => `H${x(s)}V${y(h)}`).join("")}H${x(chart.last)}`;
    const area = index === 0 && svg("path", { class: "area", d: `${path}V${CHART.bottom}H${start}Z` });
    return [area, svg("path", { class: index ? "line second" : "line", d: path })];
  });
  const marks = chart.marks.map(([step, kind]) =>
    svg("text", { class: kind, x: x(step), y: kind === "corrected" ? 10 : CHART.bottom + 12 }, SIGNS[kind]));
  const cursor = svg("path", { class: "cursor" });
  const axis = svg("path", { class: "axis", d: `M0 ${CHART.bottom}H${CHART.width}` });
  const about = { viewBox: `0 0 ${CHART.width} 98`, role: "img", "aria-label": `${chart.name} over time` };
  const drawing = svg("svg", about, axis, lines, cursor, marks);
  drawing.addEventListener("click", (event) => {
    const frame = drawing.getBoundingClientRect();
    seek(Math.round(((event.clientX - frame.left) / frame.width) * (steps.length - 1)));
  });
  const keys = series.map(() => el("span", {}));
  followers.push(() => {
    cursor.setAttribute("d", `M${x(current)} ${CHART.top - 4}V${CHART.bottom}`);
    series.forEach((each, index) => {
      const point = current <= chart.last && each.points.filter(([step]) => step <= current).pop();
      keys[index].textContent = point ? `${each.label} ${point[2]}` : each.label;
    });
  });
  return el("figure", {}, el("figcaption", {}, el("b", {}, chart.name), keys), drawing);
}

function statsTable(grid) {
  const head = el("tr", {}, grid.header.map((cell) => el("th", { scope: "col" }, cell)));
  const row = ([name, ...cells]) => el("tr", {}, el("th", { scope: "row" }, name), cells.map((cell) => el("td", {}, cell)));
  return el("div", { class: "sheet", tabindex: 0 }, el("table", {}, el("thead", {}, head), el("tbody", {}, grid.rows.map(row))));
}

// Moving through the story

function go(index) {
  current = Math.max(0, Math.min(index, steps.length - 1));
  const step = steps[current];
  show("step", stepCard(step));
  show("boxes", step.boxes.map((box) => statusBox(data.boxes[box], step)));
  if (!step.boxes.length) show("boxes", el("p", { class: "empty" }, "Nobody is on stage yet."));
  show("story", nearby());
  show("position", `${current + 1} / ${steps.length}`);
  $("scrubber").value = current;
  $("scrubber").setAttribute("aria-valuetext", `Entry ${step.entry}: ${step.text}`);
  for (const follow of followers) follow();
  // Browsers refuse to change the address at the speed of a drag.
  clearTimeout(go.pending);
  go.pending = setTimeout(() => history.replaceState(null, "", link(step)), 150);
}

function play(on) {
  clearInterval(timer);
  timer = on ? setInterval(() => (current < steps.length - 1 ? go(current + 1) : play(false)), PLAY_MS) : null;
  $("play").setAttribute("aria-pressed", on);
  if (on) go(current === steps.length - 1 ? 0 : current + 1);
}

function seek(index) {
  play(false);
  go(index);
}

function byRound(direction) {
  const begins = (index) => String(steps[index].place) !== String(steps[index - 1].place);
  let index = current + direction;
  while (index > 0 && index < steps.length && !begins(index)) index += direction;
  seek(index);
}

function followLink() {
  const index = steps.findIndex((step) => link(step) === location.hash);
  seek(index < 0 ? current : index);
}

function start() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const theme = (isDark) => { document.documentElement.dataset.theme = isDark ? "dark" : "light"; };
  theme(dark.matches);
  dark.addEventListener("change", () => theme(dark.matches));
  $("theme").addEventListener("click", () => theme(document.documentElement.dataset.theme !== "dark"));
  show("about", `${data.game} · ${data.version}`);
  if (!steps.length) return show("step", "Nothing has happened yet.");

  timeline();
  show("charts", data.charts.map(chartFigure));
  show("stats", data.stats.map(statsTable));
  show("legend", data.legend);
  const moves = [
    ["back", "ArrowLeft", () => seek(current - 1)],
    ["forward", "ArrowRight", () => seek(current + 1)],
    ["round-back", "PageUp", () => byRound(-1)],
    ["round-forward", "PageDown", () => byRound(1)],
    ["play", " ", () => play(!timer)],
    [null, "Home", () => seek(0)],
    [null, "End", () => seek(steps.length)],
  ];
  for (const [id, , move] of moves) if (id) $(id).addEventListener("click", move);
  addEventListener("keydown", (event) => {
    const found = moves.find(([, key]) => key === event.key);
    const taken = event.target.matches(event.key === " " ? "button" : ".sheet");
    if (!found || taken || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    found[2]();
  });
  $("scrubber").addEventListener("input", (event) => seek(Number(event.target.value)));
  addEventListener("hashchange", followLink);
  current = data.opening;
  followLink();
}

start();
