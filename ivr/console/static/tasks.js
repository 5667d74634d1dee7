// Keeps the tasks on a page up to date without moving one. A task changes inside its own outline, a closed
// one stays where it was, and a new one goes at the end. Only "Tidy the list" puts them in order again.

import { poll, read } from "./alerts.js";

const NOT_SENT = "That did not reach the line. Reload the page, and try again. Your note is still here.";

const arrivals = document.getElementById("arrivals");
const cards = () => [...document.querySelectorAll(".task")];
const idOf = (card) => card.id.replace("task-", "");
let turns = Promise.resolve();

// One request at a time, so that a draft cannot land after its note, or an old state after a new one.
const inTurn = (step) => (turns = turns.then(() => step()).catch(reportError));

async function post(url, fields) {
  const request = { method: "POST", body: new URLSearchParams(fields), keepalive: true, signal: AbortSignal.timeout(10000) };
  const reply = await fetch(url, request).catch(() => null);
  return reply?.ok && !reply.redirected ? reply : null;
}

function update(card, fresh, isOwnDoing) {
  const height = `${card.getBoundingClientRect().height}px`;
  const hadFocus = card.contains(document.activeElement);
  const notesBefore = card.querySelectorAll(".note").length;
  const changed = [...fresh.querySelectorAll("[data-part]")]
    .map((part) => [card.querySelector(`[data-part=${part.dataset.part}]`), part])
    .filter(([old, part]) => !old.isEqualNode(part));
  if (!changed.length && !isOwnDoing) return;
  for (const [old, part] of changed) old.replaceWith(part);
  card.dataset.state = fresh.dataset.state;
  // It may grow to show a note of one's own, but nobody else's doing moves the tasks below.
  const hasNewNote = card.querySelectorAll(".note").length > notesBefore;
  Object.assign(card.style, isOwnDoing && hasNewNote ? { minHeight: height, height: "" } : { height });
  const content = card.querySelector(".content");
  if (hasNewNote) content.scrollTop = content.scrollHeight;
  if (hadFocus && !card.contains(document.activeElement)) card.focus({ preventScroll: true });
}

function offerToTidy() {
  const offer = document.getElementById("out-of-order");
  const [added, closed] = [arrivals.children.length, document.querySelectorAll(".task[data-state=closed]").length];
  const news = [added && `${added} added at the end.`, closed && `${closed} closed.`].filter(Boolean).join(" ");
  if (offer.firstElementChild.textContent !== news) offer.firstElementChild.textContent = news;
  offer.hidden = !news;
}

async function refresh(actedOn) {
  const isOnCall = Boolean(document.querySelector(".transcript"));
  const watched = cards().filter((card) => isOnCall || card === actedOn || card.dataset.state !== "closed");
  if (!arrivals && !watched.length) return;
  const query = new URLSearchParams(arrivals ? location.search : "");
  query.set("ids", [...new Set([actedOn, ...watched])].filter(Boolean).slice(0, 200).map(idOf).join());
  query.set("idle", 1);
  if (arrivals) query.set("tasks", 1);
  if (isOnCall) query.set("on_call", 1);
  const text = await read(`/live?${query}`);
  if (text === null || (arrivals && !arrivals.isConnected)) return;
  const page = new DOMParser().parseFromString(text, "text/html");
  for (const fresh of page.querySelectorAll(".task")) {
    const card = document.getElementById(fresh.id);
    if (card) update(card, fresh, card === actedOn);
    else if (arrivals) add(fresh);
  }
  for (const pager of document.querySelectorAll("[data-pager]")) {
    const fresh = page.querySelector(`[data-pager=${pager.dataset.pager}]`);
    if (!pager.isEqualNode(fresh) && !pager.contains(document.activeElement)) pager.replaceWith(fresh);
  }
  if (arrivals) offerToTidy();
}

function add(card) {
  const isFirst = !cards().length;
  document.getElementById("no-tasks")?.remove();
  (isFirst ? document.getElementById("tasks") : arrivals).append(card);
}

function keepDraft(form) {
  if (form.dataset.unsaved) return;
  form.dataset.unsaved = "1";
  inTurn(() => sendDraft(form));
}

function sendDraft(form) {
  delete form.dataset.unsaved;
  return post(`${form.getAttribute("action")}/draft`, { csrf: form.csrf.value, note: form.note.value });
}

async function act(form, fields) {
  const card = form.closest(".task");
  const reply = await post(form.getAttribute("action"), fields);
  const problem = reply ? (await reply.json()).problem : NOT_SENT;
  if (reply && form.note.value === fields.get("note")) form.note.value = "";
  Object.assign(card.querySelector(".problem"), { textContent: problem ?? "", hidden: !problem });
  if (problem) card.style.height = "";
  await refresh(card);
  poll();
}

addEventListener("polled", () => inTurn(refresh));
addEventListener("input", ({ target }) => target.name === "note" && keepDraft(target.form));
addEventListener("pagehide", () => document.querySelectorAll("form[data-unsaved]").forEach(sendDraft));
addEventListener("submit", (event) => {
  if (!event.target.closest(".task")) return;
  event.preventDefault();
  const fields = new FormData(event.target, event.submitter);
  fields.set("in_place", 1);
  inTurn(() => act(event.target, fields));
});
addEventListener("click", (event) => {
  // The second half of a double click would land on whichever button has taken the first one's place.
  if (event.detail > 1 && event.target.closest(".task button")) event.preventDefault();
  if (event.target.closest("#out-of-order button")) inTurn(() => location.reload());
});
