// What the keys and the mouse do.

import { ahead, answerHtml, chosenGroup, follow, groupsOf, mark, place, problem, sections, send, view, waits } from "./model.js";
import { $, drawAnswer, drawClass, drawHandBack, drawList, drawPanel, drawStatus, element, isListed, markCurrent } from "./render.js";

const FETCHED_AHEAD = 3;
const FONT_DELAY_MS = 300;
const TYPING_PAUSE_MS = 1500;

// Moving about

function go(of, at, group = "") {
  saveFields();
  const isSameProblem = of.number === view.number;
  Object.assign(view, { number: of.number, name: view.state.students[at].name, group });
  if (!isSameProblem) drawClass();
  markCurrent()?.scrollIntoView({ block: "nearest" });
  $("problems").querySelector("[aria-selected=true]").scrollIntoView({ block: "nearest" });
  drawPanel(true);
  drawAnswer();
  history.replaceState(null, "", `?${new URLSearchParams({ problem: view.number, student: view.name })}`);
  const next = ahead();
  for (const one of [...next.slice(0, FETCHED_AHEAD), ...next.filter(waits).slice(0, FETCHED_AHEAD)]) {
    answerHtml(one.of.number, view.state.students[one.at].name);
  }
}

function step(by) {
  const here = place();
  const order = sections(problem()).flatMap((section) => section.places).filter((at) => at === here || isListed(at));
  const at = order[order.indexOf(here) + by];
  if (at !== undefined) go(problem(), at);
}

function openProblem(of) {
  if (!of) return;
  const order = sections(of).flatMap((section) => section.places);
  go(of, order.find((at) => waits({ of, at })) ?? order[0]);
}

const neighbour = (by) => view.state.problems[view.state.problems.indexOf(problem()) + by];

// It does not wait for the last click to be saved, so it passes over what that click was about.
function nextWaiting() {
  saveFields();
  const passed = view.pending ? (chosenGroup()?.students ?? []) : [];
  const next = ahead().find((one) => waits(one) && !(one.of === problem() && [place(), ...passed].includes(one.at)));
  if (next) go(next.of, next.at);
  else showHandBack();
}

function nextScope() {
  const names = ["", ...groupsOf(place()).map((group) => group.name)];
  go(problem(), place(), names[(names.indexOf(view.group) + 1) % names.length]);
}

// Deciding

const target = () => ({ problem: view.number, student: view.name, group: chosenGroup()?.name });

function decide(click, refused) {
  const done = send(click, refused);
  drawStatus();
  return done;
}

function act(action, more = {}) {
  saveFields();
  return decide({ action, ...target(), ...more });
}

function numberIn(text) {
  const plain = text.trim().replace(",", ".").replace("−", "-");
  return /^[+-]?(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : NaN;
}

function takeTyped(field) {
  if (field.value === (field.dataset.saved ?? "")) return null;
  return (field.dataset.saved = field.value);
}

function pointsAreFit() {
  const text = $("points").value.trim();
  $("points").setCustomValidity(text && Number.isNaN(numberIn(text)) ? "Give a number, such as 7.5." : "");
  return $("points").reportValidity();
}

function saveComment() {
  const comment = takeTyped($("comment"));
  const keepAsUnsaved = () => $("comment").value === comment && ($("comment").dataset.saved = "");
  if (comment !== null) decide({ action: "comment", ...target(), comment }, keepAsUnsaved);
}

function saveFields() {
  saveComment();
  const points = pointsAreFit() ? takeTyped($("points")) : null;
  if (points !== null) decide({ action: "points", ...target(), points: points.trim() ? numberIn(points) : null });
}

function toggle(item) {
  if (!item) return;
  saveFields();
  const [about, at] = [target(), place()];
  decide(() => {
    const of = view.state.problems.find((one) => one.number === about.problem);
    const items = about.group ? of?.groups.find((one) => one.name === about.group)?.own.items : of?.marks[at].items;
    return { action: "item", ...about, item, on: !items?.includes(item) };
  });
}

function confirm() {
  const contested = groupsOf(place()).filter((group) => group.is_contested);
  for (const group of [...contested, undefined]) act("confirm", { group: group?.name });
}

async function undo() {
  saveFields();
  if (!view.state.undo && !view.pending) return;
  let undone;
  await decide(() => ({ action: "undo", ...(undone = view.state.undo) }));
  if (view.refusal) return;
  const of = view.state.problems.find((one) => one.number === undone.problem);
  const group = of?.groups.find((one) => one.name === undone.subject);
  const at = view.state.students.findIndex((one) => one.name === undone.subject);
  if (group) go(of, group.students.includes(place()) ? place() : group.students[0], group.name);
  else if (of && at >= 0) go(of, at);
  drawStatus(`Undid ${undone.label}`);
}

let editedItem;

function editItem(id) {
  saveFields();
  editedItem = problem().rubric.find((item) => item.id === id);
  $("deduction").value = editedItem?.deduction < 0 ? `+${-editedItem.deduction}` : (editedItem?.deduction ?? "");
  $("item-comment").value = editedItem?.comment ?? "";
  $("delete-item").hidden = !editedItem;
  $("item").showModal();
}

function saveItem(event) {
  event.preventDefault();
  const deduction = numberIn($("deduction").value);
  $("deduction").setCustomValidity(Number.isNaN(deduction) ? "Give a number, such as 1.5." : "");
  if (!$("deduction").reportValidity()) return;
  // People write a deduction as 2 or as −2. Only a plus sign makes it a bonus.
  const signed = $("deduction").value.trim().startsWith("+") ? -deduction : Math.abs(deduction);
  act(editedItem ? "edit-item" : "new-item", { item: editedItem?.id, deduction: signed, comment: $("item-comment").value });
  $("item").close();
}

function showHandBack() {
  saveFields();
  drawHandBack();
  $("hand-back").showModal();
}

// Keys

const focus = (id) => () => ($(id).focus(), $(id).select?.());
const scroll = (pages) => () => $("answer").querySelector(".work")?.scrollBy(0, (pages * $("answer").clientHeight) / 3);
const KEYS = [
  [["j", "ArrowRight"], "the next answer", () => step(1)],
  [["k", "ArrowLeft"], "the answer before", () => step(-1)],
  [["Enter", "n"], "the next answer that waits", nextWaiting],
  [["]", "."], "the next problem", () => openProblem(neighbour(1))],
  [["[", ","], "the problem before", () => openProblem(neighbour(-1))],
  [["ArrowDown"], "scroll the work down", scroll(1)],
  [["ArrowUp"], "scroll the work up", scroll(-1)],
  [["g"], "apply to this answer, or to its whole group", nextScope],
  [["p"], "type the points; Enter saves them and moves on", focus("points")],
  [["f"], "full points", () => $("full").click()],
  [["z"], "zero points", () => $("zero").click()],
  [[..."123456789"], "put a rubric item on, or take it off", (key) => toggle(problem().rubric[key - 1]?.id)],
  [["r"], "a new rubric item", () => editItem()],
  [["c"], "write a comment; Esc ends it, and Ctrl+Enter moves on", focus("comment")],
  [["o"], "overrule the outcome", focus("outcome")],
  [["a"], "assign unplaced text to this problem", assignHere],
  [["y"], "confirm points whose work, problem or group has changed", () => mark().is_waiting && confirm()],
  [["u"], "undo", undo],
  [["/"], "find a student", focus("search")],
  [["h"], "hand back", showHandBack],
  [["?"], "these keys", () => $("keys").showModal()],
];
const ARROWS = { ArrowRight: "→", ArrowLeft: "←", ArrowDown: "↓", ArrowUp: "↑" };

function assignHere() {
  const passage = [...$("answer").querySelectorAll(".passage")].find((one) => !one.querySelector("select").value);
  if (passage) act("assign", { passage: passage.dataset.passage, to: view.number });
}

function onKeyInField(event, field) {
  const movesOn = event.key === "Enter" && (field.id === "points" || (field.id === "comment" && (event.ctrlKey || event.metaKey)));
  if (event.key === "Enter" && field.id === "search") $("list").querySelector(".row")?.click();
  else if (!movesOn && event.key !== "Escape") return;
  event.preventDefault();
  if (field.id === "points" && event.key === "Escape") field.value = field.dataset.saved;
  if (!pointsAreFit()) return;
  field.blur();
  if (movesOn) nextWaiting();
}

function onKey(event) {
  if (!view.state || event.isComposing || document.querySelector("dialog[open]")) return;
  if (event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) return onKeyInField(event, event.target);
  const isCommand = event.metaKey || event.ctrlKey !== event.altKey; // both together are AltGr
  if (isCommand && (event.altKey || event.shiftKey || event.key !== "z")) return;
  if (event.key === "Enter" && event.target.matches("button, a, summary")) return;
  const key = isCommand ? "u" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const [, , action] = KEYS.find(([keys]) => keys.includes(key)) ?? [];
  if (!action) return;
  event.preventDefault();
  action(key);
}

// Wiring

function onClickIn(id, selector, action) {
  $(id).addEventListener("click", (event) => {
    const clicked = event.target.closest(selector);
    if (clicked) action(clicked.dataset);
  });
}

function wire() {
  const buttons = {
    waiting: nextWaiting,
    next: nextWaiting,
    undo,
    full: () => act("full"),
    zero: () => act("points", { points: 0 }),
    clear: () => act("clear"),
    "add-item": () => editItem(),
    "save-item": saveItem,
    "delete-item": () => (act("edit-item", { item: editedItem.id, delete: true }), $("item").close()),
    "show-keys": () => $("keys").showModal(),
    "show-hand-back": showHandBack,
  };
  for (const [id, action] of Object.entries(buttons)) $(id).addEventListener("click", action);
  onClickIn("problems", "button", (data) => openProblem(view.state.problems.find((of) => of.number === data.problem)));
  onClickIn("list", "button", (data) => go(problem(), Number(data.at), data.group));
  onClickIn("rubric", "button", (data) => (data.item ? toggle(data.item) : editItem(data.edit)));
  onClickIn("doubts", "button", (data) => (data.action === "confirm" ? confirm() : act(data.action, { group: undefined, flag: mark().flag })));
  $("scope").addEventListener("change", (event) => go(problem(), place(), event.target.value));
  $("outcome").addEventListener("change", () => act("outcome", { outcome: $("outcome").value }));
  $("answer").addEventListener("change", ({ target: select }) => {
    act("assign", { passage: select.closest(".passage").dataset.passage, to: select.value });
    select.blur();
  });
  let typing;
  $("comment").addEventListener("input", () => (clearTimeout(typing), (typing = setTimeout(saveComment, TYPING_PAUSE_MS))));
  for (const id of ["points", "comment"]) $(id).addEventListener("blur", saveFields);
  for (const id of ["points", "deduction"]) $(id).addEventListener("input", () => $(id).setCustomValidity(""));
  for (const id of ["search", "only-waiting"]) $(id).addEventListener("input", drawList);
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector(".close").addEventListener("click", () => dialog.close());
    dialog.addEventListener("close", () => document.activeElement.matches("button") && document.activeElement.blur());
  }
  // After a click with the mouse, Enter should move on, and not press the same button again.
  addEventListener("click", (event) => event.detail && event.target.closest("button, summary")?.blur());
  addEventListener("keydown", onKey);
  addEventListener("beforeunload", (event) => (saveFields(), view.pending && event.preventDefault()));
  for (const [keys, meaning] of KEYS) {
    const names = keys.length > 2 ? [`${keys[0]} to ${keys.at(-1)}`] : keys.map((key) => ARROWS[key] ?? (key.length > 1 ? key : key.toUpperCase()));
    $("keys").querySelector("dl").append(element("dt", {}, ...names.map((name) => element("kbd", {}, name))), element("dd", {}, meaning));
  }
}

function onChange() {
  drawStatus();
  if (!view.state) return;
  const isThere = problem().number === view.number && view.state.students[place()].name === view.name;
  if (isThere) return drawClass(), drawPanel(false), drawAnswer();
  for (const id of ["points", "comment"]) $(id).value = $(id).dataset.saved = "";
  const asked = new URLSearchParams(location.search);
  const of = view.state.problems.find((one) => one.number === asked.get("problem"));
  const at = view.state.students.findIndex((one) => one.name === asked.get("student"));
  view.number = "";
  if (of && at >= 0) go(of, at);
  else openProblem(view.state.problems.find((one) => one.marks.some((each) => each.is_waiting)) ?? view.state.problems[0]);
}

wire();
// Cutting the math font takes the server a moment, which the first answer should not wait for.
follow(onChange).then(() => setTimeout(() => document.head.append(element("link", { rel: "stylesheet", href: "font.css" })), FONT_DELAY_MS));
