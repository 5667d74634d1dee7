// Draws the scene that the server reports, and sends it what the person does.

import { canListen, canSpeak, hush, listen, speak } from "./voice.js";

const POLL_MILLISECONDS = 500;
const LONG_ANSWERS = ["dob", "phone", "code", "zip", "age"];
const OTHER_CALLERS = [
  { name: "Someone new", phone: "5125550177" },
  { name: "Number withheld", phone: "" },
];
const STOPPED = "The demo has stopped. Start it again with `ivr demo`.";

const $ = (selector) => document.querySelector(selector);
let scene = { transcript: [], messages: [], calendar: [], patients: [] };
let channel = "sms";
let language = "en-US";
let keys = "";
let keyTimer;
let latestRequest = 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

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
  drawPhone(before);
  if (changed("patients")) drawCallers();
  if (changed("calendar")) drawCalendar(before.calendar);
  if (changed("messages")) showInbox(newest(scene.messages, before.messages)?.channel ?? channel);
  if (changed("switches")) for (const box of $("#switches").querySelectorAll("input")) box.checked = scene.switches.includes(box.name);
}

function newest(items, earlier) {
  const known = new Set(earlier.map((item) => JSON.stringify(item)));
  return items.findLast((item) => !known.has(JSON.stringify(item)));
}

function drawStatus() {
  const state = !scene.connected ? "Not connected" : scene.ringing ? "Ringing the desk…" : scene.asking === "hold" ? "On hold" : "Listening";
  $("#status").textContent = keys ? `Keying ${keys}` : state;
}

function drawPhone(before) {
  const log = $("#transcript");
  language = scene.language ?? language;
  if (scene.call !== before.call) log.replaceChildren();
  for (const [by, text] of scene.transcript.slice(log.children.length)) {
    log.append(element("p", { className: `by-${by}` }, text));
    log.scrollTop = log.scrollHeight;
    if (by === "line" && before.now && canSpeak && $("#aloud input").checked) speak(text, language);
  }
  log.dataset.asking = scene.asking ?? "";
  $("#now").textContent = scene.now;
  $("#practice").textContent = scene.practice;
  $("#demo-only").hidden = scene.is_rehearsal;
  if (scene.is_rehearsal) $("#setting").textContent = "Your own openings, with pretend patients";
  $("#dial").hidden = scene.connected;
  $("#hang-up").hidden = $("#controls").disabled = !scene.connected;
  if (scene.connected && !before.connected) $("#speak").words.focus();
  drawStatus();
}

function drawCallers() {
  const chosen = $("#callers :checked")?.id ?? "caller-0";
  $("#callers").replaceChildren(...[...scene.patients, ...OTHER_CALLERS].map(({ name, born, phone }, at) => {
    const id = `caller-${at}`;
    const number = phone.replace(/\D/g, "").replace(/(\d{3})(\d{3})(\d{4})$/, "$1-$2-$3");
    return element("label", { className: "check" },
      element("input", { id, type: "radio", name: "caller", value: phone, checked: id === chosen }),
      element("span", {}, name, element("small", {}, [born, number].filter(Boolean).join(" · "))));
  }));
}

function drawCalendar(earlier) {
  $("#calendar").replaceChildren(...scene.calendar.map((visit) =>
    element("li", { className: earlier.length && newest([visit], earlier) ? "changed" : "" },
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
  $("#messages").replaceChildren(...scene.messages.filter((message) => message.channel === channel).map((message) =>
    element("p", {}, element("small", {}, `To ${message.to}`), ...withLinks(message.body))));
  $("#messages").scrollTop = $("#messages").scrollHeight;
}

function say(words) {
  hush();
  return /^[0-9*#]+$/.test(words) ? act("press", { keys: words }) : act("say", { words });
}

function pressKey(key) {
  const send = () => { say(keys); keys = ""; };
  hush();
  clearTimeout(keyTimer);
  keys += key;
  drawStatus();
  if (key === "#" || keys.length === scene.most_keys) send();
  else keyTimer = setTimeout(send, LONG_ANSWERS.includes(scene.asking) ? 3000 : 700);
}

function onSubmit(form, send) {
  form.onsubmit = (event) => {
    event.preventDefault();
    send(form.words.value.trim());
    form.reset();
  };
}

const dial = () => act("dial", { caller: $("#callers :checked").value });

$("#keypad").append(...[..."1234567890*#"].map((key) => element("button", { onclick: () => pressKey(key) }, key)));
$("#dial").onclick = dial;
$("#hang-up").onclick = () => { hush(); act("hang-up"); };
$("#silence").onclick = () => say("");
$("#jump").onclick = () => act("jump");
$("#switches").onchange = ({ target }) => act("switch", { name: target.name, on: target.checked });
$("#aloud").hidden = !canSpeak;
$("#aloud").onchange = hush;
$("#microphone").hidden = !canListen;
$("#microphone").onclick = async ({ target }) => {
  target.disabled = true;
  await listen(language).then((words) => words && act("say", { words }), (error) => complain(error.message));
  target.disabled = false;
};
for (const button of $("#channels").children) button.onclick = () => showInbox(button.value);
for (const idea of $("#ideas").querySelectorAll("button")) {
  idea.onclick = async () => {
    if (!scene.connected) await dial();
    await say(idea.textContent);
  };
}
onSubmit($("#speak"), say);
onSubmit($("#reply"), (words) => act("text", { words }));
showInbox(channel);

for (;;) {
  await refresh().then(() => $("#problem").textContent === STOPPED && complain(null), () => complain(STOPPED));
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
}
