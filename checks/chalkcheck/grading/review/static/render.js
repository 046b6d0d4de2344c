// Draws what the model knows. Text goes in as text; only what the server marks with `_html` goes in as markup.

import { answerHtml, chosenGroup, errors, groupsOf, mark, place, problem, sections, view } from "./model.js";

export const $ = (id) => document.getElementById(id);

const MOST_WORDY_TABS = 7;
const LOOKS = { correct: ["proved", "✓"], flawed: ["refuted", "✗"], review: ["undecided", "○"], missing: ["unread", "…"] };
const GROUPS = { mistake: "the same mistake", answer: "the same answer", missing: "no work" };
const DOWNLOADS = {
  "canvas.csv": "For Canvas: Grades, Import.",
  "moodle.csv": "For Moodle: the assignment's submissions, Upload grading worksheet.",
  "feedback.zip": "A page for each student who has a total.",
  "totals.csv": "A row for each student.",
  "grades.csv": "A row for each answer.",
};

export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "html") made.innerHTML = value;
    else made.setAttribute(name, value);
  }
  made.append(...children.filter(Boolean));
  return made;
}

const counted = (count, one, many) => `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
const signed = (deduction) => (deduction < 0 ? `+${-deduction}` : `−${deduction}`);
const groupTitle = (group) => `${group.students.length} ${group.is_dissolved ? "of a former group" : `with ${GROUPS[group.kind]}`}`;

export function drawStatus(said = "Saved") {
  $("saved").textContent = view.pending ? "Saving…" : view.refusal || view.isCutOff ? "Not saved" : said;
  $("errors").replaceChildren(...errors().map((text) => element("p", {}, text)));
}

export function drawClass() {
  const marks = view.state.problems.flatMap((of) => of.marks);
  const unset = marks.filter((one) => one.points === null).length;
  const doubted = marks.filter((one) => one.is_waiting).length - unset;
  const disputed = marks.filter((one) => one.disputes).length;
  $("waiting").textContent = [
    unset ? `${counted(unset, "answer has", "answers have")} no points` : "Every answer has its points",
    doubted && `${doubted} to look at again`,
    disputed && `${counted(disputed, "differs", "differ")} from overrides.csv`,
  ].filter(Boolean).join(" · ");
  $("waiting").classList.toggle("done", !unset && !doubted && !disputed);
  $("undo").disabled = !view.state.undo;
  $("undo").title = view.state.undo ? `Undo ${view.state.undo.label}` : "";
  $("problems").replaceChildren(...view.state.problems.map(tab));
  drawList();
  if ($("hand-back").open) drawHandBack();
}

function tab(of) {
  const left = of.marks.filter((one) => one.is_waiting).length;
  const isShort = view.state.problems.length > MOST_WORDY_TABS;
  const count = element("small", { class: left ? "" : "done" }, left ? `${left}${isShort ? "" : " left"}` : "✓");
  return element("button", { role: "tab", "aria-selected": of === problem(), "data-problem": of.number }, isShort ? of.number : `Problem ${of.number}`, count);
}

export function isListed(at) {
  const sought = $("search").value.trim().toLowerCase();
  const one = problem().marks[at];
  const fits = !$("only-waiting").checked || one.is_waiting || one.disputes;
  return fits && view.state.students[at].name.toLowerCase().includes(sought);
}

export function drawList() {
  const of = problem();
  const rows = sections(of).flatMap(({ group, title, places }) => {
    const listed = places.filter(isListed);
    return listed.length ? [group ? groupHeading(group, listed[0]) : element("h3", { class: "section" }, title), ...listed.map((at) => row(of, at))] : [];
  });
  $("list").replaceChildren(...rows);
  markCurrent();
}

function groupHeading(group, first) {
  const formula = element("span", { class: "formula", html: group.formula_html });
  return element("button", { class: "section", tabindex: -1, "data-group": group.name, "data-at": first }, groupTitle(group), formula);
}

function row(of, at) {
  const one = of.marks[at];
  const [look, sign] = LOOKS[one.outcome];
  const score = one.points === null ? "to grade" : `${one.is_waiting || one.disputes ? "! " : ""}${one.points}`;
  return element(
    "button",
    { class: `row${one.is_waiting ? " waits" : ""}${one.disputes ? " disputed" : ""}`, tabindex: -1, "data-at": at },
    element("span", { class: `badge ${look}`, title: one.outcome }, element("i", {}, sign)),
    element("span", { class: "name" }, view.state.students[at].name),
    element("span", { class: "score" }, score),
  );
}

export function markCurrent() {
  for (const old of $("list").querySelectorAll("[aria-current]")) old.removeAttribute("aria-current");
  const current = $("list").querySelector(`.row[data-at="${place()}"]`);
  current?.setAttribute("aria-current", true);
  return current;
}

let shown = "";

export async function drawAnswer() {
  const [of, student] = [problem(), view.state.students[place()]];
  $("student").textContent = student.name;
  const total = student.total === null ? "no total yet" : `total ${student.total}`;
  $("about").textContent = [student.late && "late", total].filter(Boolean).join(" · ");
  drawDoubts();
  const wanted = JSON.stringify([view.state.edition, of.number, student.name]);
  if (shown !== wanted) {
    shown = wanted;
    drawQuestion(of);
    $("answer").replaceChildren(); // never one student's work under another's name
    const html = await answerHtml(of.number, student.name).catch(() => null);
    if (shown !== wanted) return;
    if (html === null) return (shown = ""), drawStatus();
    $("answer").innerHTML = html;
    drawPassages();
    showFirstDoubt();
  } else drawPassages();
}

function drawQuestion(of) {
  const expected = of.expected_html.map((html) => element("span", { class: "expected", html }));
  $("question").firstElementChild.replaceChildren(`Problem ${of.number}`, ...expected);
  $("question").lastElementChild.innerHTML = of.statement_html;
}

function drawDoubts() {
  const one = mark();
  const button = (action, label) => element("button", { "data-action": action }, label);
  const alike = problem().marks.filter((other) => other.flag === one.flag).length;
  $("doubts").replaceChildren(
    ...(one.flag ? [element("p", {}, `${one.flag} It still applies.`, button("confirm", "Confirm"), alike > 1 && button("confirm-alike", `Confirm all ${alike}`))] : []),
    ...(one.rivalries ?? []).map((text) => element("p", {}, text, button("confirm", "Confirm"))),
    ...(one.disputes ?? []).map((text) => element("p", {}, text, one.own && button("clear", "Use the row"))),
  );
}

function drawPassages() {
  const placed = view.state.students[place()].placed ?? {};
  for (const passage of $("answer").querySelectorAll(".passage")) {
    const number = placed[passage.dataset.passage] ?? "";
    passage.querySelector("select").value = number;
    passage.firstElementChild.textContent = number ? `Text assigned to problem ${number}` : "Text under no problem's label";
    if (number === problem().number && !("checked" in passage.dataset)) passage.open = true;
  }
}

function showFirstDoubt() {
  const typed = $("answer").querySelector(".typed");
  const line = Number($("answer").querySelector(".finding").dataset.line);
  const doubts = [...typed.querySelectorAll(".step:not(.proved)")];
  const lineOf = (step) => Number(step.querySelector(".place")?.textContent.match(/(\d+)\s*$/)?.[1]);
  const step = typed.querySelector(".step.refuted, .step.ill-formed, .step.suspect") ?? doubts.find((one) => lineOf(one) === line);
  const atLine = [...typed.querySelectorAll(".text[data-line]")].findLast((text) => Number(text.dataset.line) <= line);
  const block = (step ?? atLine ?? (mark().found === "correct" ? null : doubts[0]))?.closest(".block");
  if (!block) return;
  if (step) step.open = true;
  block.classList.add("doubtful");
  const [work, box] = [typed.parentElement, block.getBoundingClientRect()];
  const frame = work.getBoundingClientRect();
  const links = work.querySelector(".files").offsetHeight;
  if (box.bottom > frame.bottom) work.scrollTop += box.top - frame.top - Math.max(links, (frame.height - box.height) / 2);
}

// A field that someone is typing in keeps its text, unless the page has moved to another answer.
function fill(field, value, hasMoved) {
  if (!hasMoved && field.value !== (field.dataset.saved ?? "")) return;
  field.value = field.dataset.saved = value;
}

export function drawPanel(hasMoved) {
  const [of, one, group] = [problem(), mark(), chosenGroup()];
  const own = (group ?? one).own ?? {};
  const groups = groupsOf(place());
  const choice = (name, label) => {
    const input = element("input", { type: "radio", name: "scope", value: name });
    input.checked = name === (group?.name ?? "");
    return element("label", {}, input, ` ${label}`);
  };
  $("scope").hidden = !groups.length;
  $("scope").lastElementChild.replaceChildren(choice("", "this answer"), ...groups.map((each) => choice(each.name, `all ${groupTitle(each)}`)));
  $("panel").classList.toggle("for-group", Boolean(group));
  const items = (group ? own.items : one.items) ?? [];
  const deducted = of.rubric.filter((item) => items.includes(item.id)).reduce((sum, item) => sum + item.deduction, 0);
  const byRubric = items.length && of.points !== null ? Math.max(0, Number((of.points - deducted).toFixed(6))) : null;
  if (hasMoved || !view.pending) {
    fill($("points"), String((group ? (own.points ?? byRubric) : one.points) ?? ""), hasMoved);
    fill($("comment"), own.comment ?? "", hasMoved);
    $("outcome").value = own.outcome ?? "";
  }
  $("most").textContent = of.points === null ? "" : `of ${of.points}`;
  $("most").classList.toggle("exceeded", of.points !== null && Number($("points").dataset.saved) > of.points);
  $("full").disabled = of.points === null;
  $("clear").disabled = !Object.keys(own).length;
  $("outcome").options[0].textContent = !group && one.inherited?.some((each) => each.outcome) ? "as its group" : "as checked";
  $("inherited").replaceChildren(...(group ? exceptions(of, group) : (one.inherited ?? []).flatMap(inherited)));
  $("rubric").replaceChildren(...of.rubric.flatMap((item, at) => rubricItem(item, at, items.includes(item.id))));
}

function inherited({ source, points, comment, outcome }) {
  const said = [points !== null && counted(points, "point", "points"), outcome, comment].filter(Boolean);
  return said.length ? [element("p", { class: "comment" }, `${source}: ${said.join(". ")}`)] : [];
}

function exceptions(of, group) {
  const hasOwn = (one) => [one.own, ...(one.inherited ?? []).filter((each) => !each.is_groups)].some((each) => (each?.points ?? null) !== null);
  const count = group.students.filter((at) => hasOwn(of.marks[at])).length;
  return count ? [element("p", {}, `${counted(count, "student keeps", "students keep")} points of their own.`)] : [];
}

function rubricItem(item, at, isOn) {
  const parts = [at < 9 && element("kbd", {}, String(at + 1)), element("b", {}, signed(item.deduction)), element("span", { html: item.comment_html })];
  return [
    element("button", { class: "item", "aria-pressed": isOn, "data-item": item.id }, ...parts),
    element("button", { class: "edit", "data-edit": item.id }, "edit"),
  ];
}

export function drawHandBack() {
  const { students, problems, downloads, notes } = view.state;
  const ungraded = [...students.keys()].filter((at) => students[at].total === null);
  $("readiness").textContent = ungraded.length
    ? `${counted(ungraded.length, "student has", "students have")} no total yet, and will be left out of the gradebook's file and the zip.`
    : "Every student has a total.";
  const open = (at) => problems.filter((of) => of.marks[at].points === null).map((of) => of.number).join(", ");
  $("ungraded").replaceChildren(...ungraded.map((at) => element("li", {}, `${students[at].name}: problem ${open(at)}`)));
  $("downloads").replaceChildren(
    ...downloads.flatMap((name) => [element("dt", {}, element("a", { href: `download/${name}` }, name)), element("dd", {}, DOWNLOADS[name])]),
  );
  $("notes").replaceChildren(...notes.map((note) => element("p", { class: "card note suspect" }, note)));
}
