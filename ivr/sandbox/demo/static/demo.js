// Draws the scene that the server reports, and sends it what the person does.

import { element, phone } from "/console/static/phone.js";

const POLL_MILLISECONDS = 500;
const STOPPED = "The demo has stopped. Start it again with `ivr demo`.";
const FIELDS = { dial: "caller", say: "words", press: "keys" };

const $ = (selector) => document.querySelector(selector);
const handset = phone((action, value) => act(action, action in FIELDS ? { [FIELDS[action]]: value } : {}), complain);
let scene = { messages: [], calendar: [] };
let channel = "sms";
let lastTexted = null;
let latestRequest = 0;

function complain(problem) {
  Object.assign($("#problem"), { textContent: problem ?? "", hidden: !problem });
}

async function act(action, values = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(values) };
  const reply = await fetch(`/demo/${action}`, request);
  complain(reply.ok ? await reply.json() : "That did not work. The demo's terminal may say why.");
  await refresh();
}

async function refresh() {
  const request = ++latestRequest;
  const fresh = await (await fetch("/demo/scene")).json();
  if (request !== latestRequest) return;
  const before = scene;
  scene = fresh;
  const changed = (part) => JSON.stringify(before[part]) !== JSON.stringify(scene[part]);
  handset.draw(scene);
  $("#now").textContent = scene.now;
  $("#demo-only").hidden = $("#cancellation").hidden = scene.is_rehearsal;
  if (scene.is_rehearsal) $("#setting").textContent = "Your own openings, with pretend patients";
  if (changed("calendar")) drawCalendar(before.calendar);
  if (changed("messages")) {
    lastTexted = scene.messages.findLast((message) => message.channel !== "email" && message.to)?.to ?? null;
    showInbox(scene.messages.at(-1)?.channel ?? channel);
  }
  $("#rung").hidden = !scene.rung;
  $("#rung span").textContent = scene.rung ?? "";
  if (changed("switches")) for (const box of $("#switches").querySelectorAll("input")) box.checked = scene.switches.includes(box.name);
}

function drawCalendar(earlier) {
  const known = new Set(earlier.map((visit) => JSON.stringify(visit)));
  $("#calendar").replaceChildren(...scene.calendar.map((visit) =>
    element("li", { className: known.size && !known.has(JSON.stringify(visit)) ? "changed" : "" },
      element("span", {}, visit.who, element("small", {}, visit.when), element("small", {}, visit.what)),
      element("span", { className: ["booked", "confirmed"].includes(visit.status) ? "tag good" : "tag" }, visit.status))));
  const changed = $("#calendar .changed");
  if (changed) $("#calendar").scrollTop = changed.offsetTop - $("#calendar").offsetTop - changed.offsetHeight;
}

function withLinks(text) {
  return text.split(/(https?:\/\/\S*[^\s.,])/).map((part, at) =>
    at % 2 ? element("a", { href: part, target: "_blank" }, part) : part);
}

function showInbox(wanted) {
  channel = wanted;
  for (const button of $("#channels").children) button.setAttribute("aria-pressed", button.value === channel);
  $("#messages").replaceChildren(...scene.messages.filter((message) => message.channel === channel).map(({ to, body, is_own }) =>
    is_own ? element("p", { className: "by-caller" }, body) : element("p", {}, element("small", {}, `To ${to}`), ...withLinks(body))));
  $("#messages").scrollTop = $("#messages").scrollHeight;
}

// A reply comes from the phone that was last texted, until another caller is chosen.
const text = (words) => act("text", { words, sender: lastTexted ?? handset.number() });

$("#caller").addEventListener("change", () => { lastTexted = null; });
$("#cancellation").onclick = () => act("cancellation", { sender: handset.number() });
for (const button of $("#rung").querySelectorAll("button")) button.onclick = () => act("pick-up", { answered_by: button.value });
for (const idea of $("#to-text").querySelectorAll("button")) idea.onclick = () => text(idea.textContent);
$("#jump").onclick = () => act("jump");
$("#switches").onchange = ({ target }) => act("switch", { name: target.name, on: target.checked });
for (const button of $("#channels").children) button.onclick = () => showInbox(button.value);
for (const idea of $("#ideas").querySelectorAll("button")) {
  idea.onclick = async () => {
    if (!scene.connected) await handset.dial();
    await handset.say(idea.textContent);
  };
}
$("#reply").onsubmit = (event) => {
  event.preventDefault();
  text(event.target.words.value.trim());
  event.target.reset();
};
showInbox(channel);

for (;;) {
  await refresh().then(() => $("#problem").textContent === STOPPED && complain(null), () => complain(STOPPED));
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
}
