// Keeps the count and the inbox fresh, without disturbing a note that is being typed.
"use strict";

const POLL_MILLISECONDS = 4000;
const liveUrl = document.currentScript.dataset.live;
const title = document.title;
const tasks = document.getElementById("tasks");
let touched = false;

for (const event of ["pointerdown", "pointermove", "keydown"]) {
  addEventListener(event, () => { touched = true; }, { passive: true });
}

function showCount(fresh) {
  const count = document.getElementById("count");
  if (!count.isEqualNode(fresh)) count.replaceWith(fresh);
  document.title = fresh.hidden ? title : `${fresh.textContent} · ${title}`;
}

function replaceCard(card, fresh) {
  const [note, freshNote] = [card, fresh].map((each) => each.querySelector("[name=note]"));
  const hadFocus = card.contains(document.activeElement);
  const wasTyping = document.activeElement === note;
  if (note && freshNote) freshNote.value = note.value;
  card.replaceWith(fresh);
  if (hadFocus) (wasTyping ? freshNote : fresh).focus({ preventScroll: true });
}

function showTasks(freshCards) {
  const ids = new Set(freshCards.map((fresh) => fresh.id));
  for (const card of [...tasks.children]) {
    // One that a colleague has closed stays while it holds an unsaved note.
    if (!ids.has(card.id) && !card.querySelector("[name=note]")?.value) card.remove();
  }
  let previous = null;
  for (const fresh of freshCards) {
    const card = document.getElementById(fresh.id);
    if (!card) previous ? previous.after(fresh) : tasks.prepend(fresh);
    else if (!card.isEqualNode(fresh)) replaceCard(card, fresh);
    previous = document.getElementById(fresh.id);
  }
}

async function poll() {
  const query = new URLSearchParams({ ...(tasks && { tasks: 1 }), ...(!touched && { idle: 1 }) });
  touched = false;
  const reply = await fetch(`${liveUrl}?${query}`, { signal: AbortSignal.timeout(10000) }).catch(() => null);
  // The session has ended, and patients' details should leave the screen with it.
  if (reply?.redirected) return location.replace(reply.url);
  const text = reply?.ok && (await reply.text().catch(() => ""));
  document.getElementById("offline").hidden = Boolean(text);
  setTimeout(poll, POLL_MILLISECONDS);
  if (text) {
    const fresh = new DOMParser().parseFromString(text, "text/html");
    showCount(fresh.getElementById("count"));
    if (tasks) showTasks([...fresh.getElementById("tasks").children]);
  }
}

showCount(document.getElementById("count"));
setTimeout(poll, POLL_MILLISECONDS);
