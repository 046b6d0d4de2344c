// What the page knows, and its talk with the server. The server works out all points; the page only shows them.

const KINDS = ["mistake", "answer", "missing"];
const POLL_MS = 2000;
const MOST_KEPT_ANSWERS = 200;
const UNREACHABLE = "chalkcheck review has stopped, so nothing is saved. Start it again and open its new address.";

export const view = {
  state: null, // the whole class, as the server last sent it
  number: "", // of the problem in view
  name: "", // of the student in view
  group: "", // what a click applies to; empty for the one answer
  pending: 0, // clicks on their way
  refusal: "", // why the last click was not saved
  isCutOff: false,
};

export const problem = () => view.state.problems.find((one) => one.number === view.number) ?? view.state.problems[0];
export const place = () => Math.max(0, view.state.students.findIndex((one) => one.name === view.name));
export const mark = () => problem().marks[place()];
export const groupsOf = (at) => KINDS.flatMap((kind) => problem().groups.filter((group) => group.kind === kind && group.students.includes(at)));
export const chosenGroup = () => groupsOf(place()).find((group) => group.name === view.group);
export const errors = () => [view.isCutOff && UNREACHABLE, view.refusal, ...(view.state?.errors ?? [])].filter(Boolean);

// The answers to a problem in the order of work. It depends on no click, so nothing moves while one grades.
export function sections(of) {
  const left = new Set(of.marks.keys());
  const take = (places) => places.filter((at) => left.delete(at));
  const found = (...outcomes) => take([...left].filter((at) => outcomes.includes(of.marks[at].found)));
  const groups = (kind) =>
    of.groups.filter((group) => group.kind === kind).map((group) => ({ group, places: take(group.students) }));
  const [mistakes, answers, missing] = KINDS.map(groups);
  const single = [
    { title: "Other mistakes", places: found("flawed") },
    { title: "To read", places: found("review") },
  ];
  const rest = [
    { title: "No work found", places: found("missing") },
    { title: "Checked as correct", places: found("correct") },
  ];
  return [...mistakes, ...answers, ...single, ...missing, ...rest].filter((section) => section.places.length);
}

// Every answer from the one after this, round to this one: problem by problem.
export function ahead() {
  const all = view.state.problems.flatMap((of) =>
    sections(of).flatMap((section) => section.places.map((at) => ({ of, at }))),
  );
  const [here, student] = [problem(), place()];
  const now = all.findIndex(({ of, at }) => of === here && at === student);
  const round = [...all.slice(now + 1), ...all.slice(0, now + 1)];
  return [...round.filter(({ of }) => of === here), ...round.filter(({ of }) => of !== here)];
}

export const waits = ({ of, at }) => Boolean(of.marks[at].is_waiting);

const answers = new Map();

export function answerHtml(number, name) {
  const address = `answer?${new URLSearchParams({ problem: number, student: name, edition: view.state.edition })}`;
  if (!answers.has(address)) {
    if (answers.size >= MOST_KEPT_ANSWERS) answers.delete(answers.keys().next().value);
    const asked = ask(address).then((response) => response.text());
    asked.catch(() => answers.delete(address));
    answers.set(address, asked);
  }
  return answers.get(address);
}

async function ask(address, options) {
  const response = await fetch(address, options).catch(() => null);
  view.isCutOff = !response || response.status === 403;
  if (view.isCutOff) throw new Error("The last change was not saved.");
  if (!response.ok) throw new Error(await response.text());
  return response;
}

// One request at a time, so that clicks arrive in order and an older state never follows a newer one.
let queue = Promise.resolve();
let onChange = () => {};

async function refresh() {
  const [wasCutOff, before] = [view.isCutOff, view.state];
  try {
    const response = await ask(`state?after=${view.state?.revision ?? ""}`);
    if (response.status === 200) view.state = await response.json();
  } catch (error) {
    if (!view.isCutOff) view.refusal = error.message;
    return onChange();
  }
  if (view.state !== before || wasCutOff) onChange();
}

export function follow(changed) {
  onChange = changed;
  const poll = () => (queue = queue.then(refresh).catch(reportError));
  const again = () => setTimeout(() => (document.hidden ? queue : poll()).then(again), POLL_MS);
  addEventListener("focus", poll);
  return poll().then(again);
}

// `click` may be a function, for what can only be known once the earlier clicks are through.
export function send(click, refused = () => {}) {
  const edition = view.state.edition;
  if (!view.pending) view.refusal = "";
  view.pending += 1;
  queue = queue.then(async () => {
    try {
      const body = JSON.stringify({ edition, ...(typeof click === "function" ? click() : click) });
      const headers = { "Content-Type": "application/json" };
      view.state = await (await ask("click", { method: "POST", headers, body })).json();
    } catch (error) {
      view.refusal = error.message;
      refused();
      await refresh();
    }
    view.pending -= 1;
    onChange();
  }).catch(reportError);
  return queue;
}
