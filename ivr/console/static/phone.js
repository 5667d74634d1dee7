// The phone in the browser, for the demo and for rehearsals. It draws a scene, and reports what the person does.

import { canListen, canSpeak, hush, listen, speak } from "./voice.js";

const KEYS = { 1: "", 2: "ABC", 3: "DEF", 4: "GHI", 5: "JKL", 6: "MNO", 7: "PQRS", 8: "TUV", 9: "WXYZ" };
const LAST_ROW = ["*", "0", "#"];
const OTHER_CALLERS = [
  { name: "Someone new", phone: "5125550177" },
  { name: "Number withheld", phone: "" },
];
const MARKUP = `
  <div class="line">
    <div><h2 id="practice"></h2><span id="status" class="quiet" role="status">Not connected</span></div>
    <label id="aloud" class="check end" hidden><input type="checkbox" checked> Read aloud</label>
    <button id="dial" class="primary">Call</button>
    <button id="hang-up" hidden>Hang up</button>
  </div>
  <div><label>Who is calling <select id="caller"></select></label><small id="details"></small></div>
  <div id="transcript" role="log" aria-label="Transcript" tabindex="0"></div>
  <fieldset id="controls" disabled>
    <form id="speak" class="line">
      <input name="words" aria-label="What you say" placeholder="Type what you would say" autocomplete="off" maxlength="2000">
      <button class="primary">Say</button>
      <button id="microphone" type="button" title="Your browser may send the audio to its maker" hidden>Talk</button>
      <button id="silence" type="button">Stay silent</button>
    </form>
    <div id="keypad" role="group" aria-label="Keypad"></div>
  </fieldset>`;

const $ = (selector) => document.querySelector(selector);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// `send` is given an action (dial, say, press or hang-up) and its words, keys or number.
export function phone(send, complain) {
  let scene = { transcript: [] };
  let callers = [];
  let language = "en-US";
  let keys = "";
  let keyTimer;

  function drawStatus() {
    const state = !scene.connected ? "Not connected" : scene.ringing ? "Ringing the desk…" : scene.speaking ? "Speaking. You can interrupt." : scene.asking === "hold" ? "On hold" : "Listening";
    const status = keys ? `Keying ${keys}. Press # when done.` : state;
    if ($("#status").textContent !== status) $("#status").textContent = status;
  }

  function drawCaller() {
    const { born, phone: number } = callers[$("#caller").selectedIndex];
    const digits = number.replace(/\D/g, "").replace(/(\d{3})(\d{3})(\d{4})$/, "$1-$2-$3");
    $("#details").textContent = [born && `Born ${born}`, digits].filter(Boolean).join(" · ") || "No caller ID";
  }

  function drawCallers() {
    const name = $("#caller").value;
    callers = [...scene.patients, ...OTHER_CALLERS];
    $("#caller").replaceChildren(...callers.map((each) => element("option", { selected: each.name === name }, each.name)));
    drawCaller();
  }

  function draw(fresh) {
    const [before, log] = [scene, $("#transcript")];
    scene = fresh;
    language = scene.language ?? language;
    if (scene.call !== before.call) log.replaceChildren();
    for (const [by, text] of scene.transcript.slice(log.children.length)) {
      log.append(element("p", { className: `by-${by}` }, text));
      log.scrollTop = log.scrollHeight;
      if (by === "line" && before.now && canSpeak && $("#aloud input").checked) speak(text, language);
    }
    if (JSON.stringify(scene.patients) !== JSON.stringify(before.patients)) drawCallers();
    log.dataset.asking = scene.asking ?? "";
    $("#practice").textContent = scene.practice;
    $("#dial").hidden = $("#caller").disabled = scene.connected;
    $("#hang-up").hidden = $("#controls").disabled = !scene.connected;
    if (scene.connected && !before.connected) $("#speak").words.focus({ preventScroll: true });
    drawStatus();
  }

  function finish(action, value = "") {
    hush();
    clearTimeout(keyTimer);
    keys = "";
    drawStatus();
    return send(action, value);
  }

  // As Twilio does, it waits as long after each key as the question waits for an answer.
  function press(key) {
    hush();
    clearTimeout(keyTimer);
    keys += key;
    drawStatus();
    if (key === "#" || keys.length === scene.most_keys) finish("press", keys);
    else keyTimer = setTimeout(() => finish("press", keys), scene.seconds_between_keys * 1000);
  }

  const say = (words) => finish("say", words);
  const number = () => callers[$("#caller").selectedIndex].phone;
  const dial = () => finish("dial", number());

  $("#phone").innerHTML = MARKUP;
  for (const [key, letters] of [...Object.entries(KEYS), ...LAST_ROW.map((each) => [each, ""])]) {
    $("#keypad").append(element("button", { onclick: () => press(key) }, key, " ", element("small", {}, letters)));
  }
  $("#caller").onchange = drawCaller;
  $("#dial").onclick = dial;
  $("#hang-up").onclick = () => finish("hang-up");
  $("#silence").onclick = () => say("");
  $("#aloud").hidden = !canSpeak;
  $("#aloud").onchange = hush;
  $("#microphone").hidden = !canListen;
  $("#microphone").onclick = async ({ target }) => {
    target.disabled = true;
    await listen(language).then((words) => words && say(words), (error) => complain(error.message));
    target.disabled = false;
  };
  $("#speak").onsubmit = (event) => {
    event.preventDefault();
    say(event.target.words.value.trim());
    event.target.reset();
  };
  return { draw, dial, say, number };
}
