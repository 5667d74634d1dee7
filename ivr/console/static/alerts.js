// Every page's watch for an urgent task: the banner, the title, a sound and a notification.
// It also locks the page when the login lapses, and goes on watching from the locked page.

const WARNING_SECONDS = 120;
const NOTIFIED = "newest urgent task notified";

const root = new URL("..", import.meta.url).href.slice(0, -1);
const $ = (selector) => document.querySelector(selector);
const audio = new AudioContext();
let title = document.title;
let touched = false;
let polling = false;
let loggingIn = false;
let notification;

export async function read(path) {
  const reply = await fetch(root + path, { signal: AbortSignal.timeout(10000) }).catch(() => null);
  return reply?.ok && !reply.redirected ? reply.text().catch(() => null) : null;
}

const isLocked = () => Boolean($("#login"));
const canAskToNotify = () => window.Notification?.permission === "default";

function sound() {
  if (audio.state !== "running") return;
  for (const [at, frequency] of [[0, 880], [0.25, 660], [0.5, 880]]) {
    const tone = new OscillatorNode(audio, { frequency });
    tone.connect(new GainNode(audio, { gain: 0.3 })).connect(audio.destination);
    tone.start(audio.currentTime + at);
    tone.stop(audio.currentTime + at + 0.2);
  }
}

function notify(newest) {
  if (window.Notification?.permission !== "granted" || sessionStorage.getItem(NOTIFIED) === String(newest)) return;
  sessionStorage.setItem(NOTIFIED, newest);
  const options = { body: "Open the phone line's console.", tag: "urgent", renotify: true, requireInteraction: true };
  try {
    notification = Object.assign(new Notification("An urgent task is waiting", options), { onclick: () => focus() });
  } catch {
    // Android's browsers notify only from a service worker. The sound and the banner remain.
  }
}

function show(news) {
  const urgent = Boolean(news.unclaimed_urgent);
  $("#banner").classList.toggle("urgent", urgent);
  $("#urgent").hidden = !urgent;
  $("#allow-alerts").hidden = !("unclaimed_urgent" in news) || (audio.state === "running" && !canAskToNotify());
  $("#logout-warning").hidden = !(news.seconds_left < WARNING_SECONDS);
  $("#stay").hidden = !news.can_be_extended;
  if ($("#count") && "waiting" in news) {
    $("#count").textContent = news.waiting;
    $("#count").classList.toggle("urgent", news.urgent > 0);
  }
  document.title = urgent ? `URGENT · ${title}` : news.waiting ? `(${news.waiting}) ${title}` : title;
  if (urgent) {
    sound();
    notify(news.newest_urgent_at);
  } else {
    notification?.close();
    sessionStorage.removeItem(NOTIFIED);
  }
}

// In place, since a browser lets a page make sounds only once it has been touched.
async function lock() {
  $("main").replaceChildren();
  dispatchEvent(new Event("locked"));
  const page = await read("");
  if (!page) return;
  const login = new DOMParser().parseFromString(page, "text/html");
  if (!login.querySelector("#login")) return location.reload();
  login.querySelector("[name=back]").value = location.pathname + location.search;
  title = login.title;
  document.body.replaceWith(login.body);
}

export async function poll() {
  if (polling) return;
  polling = true;
  const query = touched ? "" : "?idle=1";
  touched = false;
  try {
    const news = JSON.parse(await read(`/alerts${query}`));
    $("#offline").hidden = Boolean(news);
    if (!news) return;
    const isOpen = "staff" in news;
    if (isOpen && isLocked()) {
      if (!loggingIn) location.reload();
    } else if (isOpen) dispatchEvent(new Event("polled"));
    else if (!isLocked()) await lock();
    show(news);
  } finally {
    polling = false;
  }
}

for (const event of ["pointerdown", "pointermove", "keydown", "wheel"]) {
  addEventListener(event, () => { touched = true; }, { passive: true });
}
// The login holds before its next page has come, and a reload then would cancel that page.
addEventListener("submit", () => { loggingIn = isLocked(); });
for (const event of ["click", "keydown"]) addEventListener(event, () => audio.resume());
addEventListener("click", async ({ target }) => {
  if (target.id === "allow-alerts") {
    await audio.resume();
    sound();
    if (canAskToNotify()) await Notification.requestPermission();
  }
  if (["allow-alerts", "stay"].includes(target.id)) poll();
});

// A hidden tab's own timers are slowed to once a minute, and one that holds no lock may be put to sleep.
new Worker(new URL("ticker.js", import.meta.url)).onmessage = poll;
navigator.locks?.request("awake", { mode: "shared" }, () => new Promise(() => {}));
poll();
